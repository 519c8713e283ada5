//! Depth-first search and the learner, in turns on one thread. Each is complete, so the first to
//! finish has the answer, and each hears of the other's solutions.
//!
//! Turns are measured in work and never by the clock, so a seed repeats the search.

use std::sync::Arc;

use super::conflict_driven::{ConflictDriven, Optimizer, Verdict};
use super::depth_first::{DepthFirst, Pause};
use super::objective::Minimand;
use super::plan::Plan;
use super::progress::Progress;
use super::{Solution, Statistics};
use crate::compile::Problem;
use crate::compile::learning::Request;
use crate::propagation::limits::{Clock, StopReason};

/// Depth-first search has this much work to itself, and more for each constraint, since building the
/// learner costs about as much.
const HEAD_START: u64 = 2_000_000;
const HEAD_START_FOR_EACH: u64 = 500;
const SHORTEST_TURN: u64 = 500_000;
/// It looks up after this many decisions, and is given up if they take more calls than this for each
/// constraint, beyond the first million. Then its bounds are creeping.
const SLICE: u64 = 32;
const MOST_CALLS_FOR_EACH: u64 = 1000;

#[derive(Debug)]
pub(crate) struct Portfolio {
    problem: Arc<Problem>,
    plan: Plan,
    clock: Clock,
    progress: Progress,
    /// Each is there from its first turn, for as long as it is of use.
    depth_first: Option<DepthFirst>,
    learner: Option<Box<Optimizer>>,
    has_crept: bool,
    /// How many solutions of a list the learner may look for, and those of them that have been found.
    learnt_solutions: u64,
    found: Vec<Solution>,
    best: Option<(Minimand, Solution)>,
    /// The learner has still to hear of it.
    is_best_new: bool,
    is_learners_turn: bool,
    /// The work of the search whose turn it is, at which that is over.
    turn_ends_at: u64,
    /// The solutions, and the work of the searches that are gone.
    statistics: Statistics,
    ended: Option<Option<StopReason>>,
}

impl Portfolio {
    pub(crate) fn new(
        problem: &Arc<Problem>,
        plan: Plan,
        clock: Clock,
        progress: Progress,
        learnt_solutions: u64,
    ) -> Self {
        let is_learners_turn = plan.only_learns();
        if let Some(observer) = &plan.observer {
            observer.lock().on_start(plan.objective.map(|it| it.goal(&problem.model)).as_ref());
        }
        let head_start = HEAD_START + HEAD_START_FOR_EACH * problem.constraints.len() as u64;
        Self {
            problem: Arc::clone(problem),
            learnt_solutions: if is_learners_turn || plan.objective.is_some() {
                u64::MAX
            } else {
                learnt_solutions
            },
            plan,
            clock,
            progress,
            depth_first: None,
            learner: None,
            has_crept: false,
            found: Vec::new(),
            best: None,
            is_best_new: false,
            is_learners_turn,
            turn_ends_at: if is_learners_turn { u64::MAX } else { head_start },
            statistics: Statistics::default(),
            ended: None,
        }
    }

    pub(crate) fn stopped(&self) -> Option<StopReason> {
        self.ended.flatten()
    }

    pub(crate) fn statistics(&self) -> Statistics {
        let mut total = self.statistics;
        if self.ended.is_none() {
            self.depth_first.iter().for_each(|it| total.add_work(&it.statistics()));
            self.learner.iter().for_each(|it| total.add_work(&it.learner.statistics()));
            total.elapsed = self.clock.elapsed();
        }
        total
    }

    fn decisions_left(&self) -> u64 {
        let depth_first = self.depth_first.as_ref().map_or(0, DepthFirst::decisions);
        let learner = self.learner.as_ref().map_or(0, |it| it.learner.statistics().decisions);
        self.plan.decision_limit - self.statistics.decisions - depth_first - learner
    }

    pub(crate) fn next_solution(&mut self) -> Option<Solution> {
        if self.ended.is_some() {
            return None;
        } else if self.statistics.solutions >= self.plan.solution_limit {
            let is_done = !self.is_learners_turn
                && self.depth_first.as_ref().is_some_and(|it| !it.has_more());
            return self.end((!is_done).then_some(StopReason::SolutionLimit));
        } else if self.statistics.solutions == self.learnt_solutions {
            self.learner
                .take()
                .iter()
                .for_each(|it| self.statistics.add_work(&it.learner.statistics()));
            (self.is_learners_turn, self.turn_ends_at) = (false, u64::MAX);
        }
        loop {
            let turn =
                if self.is_learners_turn { self.run_learner() } else { self.run_depth_first() };
            match turn {
                Ok(Some(solution)) => {
                    self.statistics.solutions += 1;
                    return Some(solution);
                }
                Ok(None) => self.pass_turn(),
                Err(stopped) => return self.end(stopped),
            }
        }
    }

    /// A solution, or `None` at the end of the turn. The error is how the whole search has ended.
    fn run_depth_first(&mut self) -> Result<Option<Solution>, Option<StopReason>> {
        let is_alone = self.statistics.solutions >= self.learnt_solutions;
        let calls = 1_000_000 + MOST_CALLS_FOR_EACH * self.problem.constraints.len() as u64;
        let decisions_left = self.decisions_left();
        let search = match &mut self.depth_first {
            Some(search) => search,
            none => none.insert(
                DepthFirst::new(
                    &self.problem,
                    self.plan.clone(),
                    self.clock.clone(),
                    self.progress.clone(),
                )
                .map_err(|it| it.0)?,
            ),
        };
        let last_decision = search.decisions() + decisions_left;
        while search.work() < self.turn_ends_at {
            search.clock().allow(if is_alone { u64::MAX } else { calls * Clock::STEP as u64 });
            let pause = search.advance(last_decision.min(search.decisions() + SLICE));
            match (pause, search.stopped()) {
                (Some(Pause::Solution), _) => {
                    let solution = search.solution();
                    let projection = self.plan.projection.as_deref();
                    if let Some(cost) = search.cost() {
                        self.best = Some((cost, solution.clone()));
                        self.is_best_new = true;
                    } else if self.found.iter().any(|it| it.agrees_with(&solution, projection)) {
                        continue;
                    } else if self.statistics.solutions + 1 < self.learnt_solutions {
                        self.learner
                            .iter_mut()
                            .for_each(|it| it.learner.exclude(&solution.values, projection));
                        self.found.push(solution.clone());
                    }
                    return Ok(Some(solution));
                }
                (Some(Pause::OutOfDecisions), _) if search.decisions() < last_decision => {}
                (Some(Pause::OutOfDecisions), _) => return Err(Some(StopReason::DecisionLimit)),
                (None, Some(StopReason::DecisionLimit)) => {
                    self.has_crept = true;
                    break;
                }
                (None, stopped) => return Err(stopped),
            }
        }
        Ok(None)
    }

    fn run_learner(&mut self) -> Result<Option<Solution>, Option<StopReason>> {
        let decisions_left = self.decisions_left();
        let learner = match self.learner.take() {
            Some(learner) => learner,
            None => self.new_learner()?,
        };
        let optimizer = self.learner.insert(learner);
        optimizer.learner.decision_limit =
            optimizer.learner.statistics().decisions + decisions_left;
        if let Some((cost, solution)) =
            self.best.as_ref().filter(|_| std::mem::take(&mut self.is_best_new))
        {
            optimizer.adopt(*cost, solution)?;
        }
        match optimizer.advance(self.turn_ends_at)? {
            Verdict::OutOfWork => Ok(None),
            Verdict::Refuted => Err(None),
            Verdict::Solution => {
                let learner = &mut optimizer.learner;
                let solution = learner.solution();
                if let Some(((cost, _), objective)) = learner.costs().zip(self.plan.objective) {
                    self.best = Some((cost, solution.clone()));
                    self.plan
                        .observer
                        .iter()
                        .for_each(|it| it.lock().on_improvement(objective.turned(cost)));
                    self.depth_first.iter_mut().for_each(|it| it.beat(cost));
                    optimizer.beat(cost, &solution);
                } else {
                    learner.exclude(&solution.values, self.plan.projection.as_deref());
                    self.found.extend((!self.plan.only_learns()).then(|| solution.clone()));
                }
                Ok(Some(solution))
            }
        }
    }

    fn new_learner(&mut self) -> Result<Box<Optimizer>, StopReason> {
        let root = self.depth_first.as_ref().map(DepthFirst::root);
        if let Some(crept) = self.depth_first.take_if(|_| self.has_crept) {
            self.statistics.add_work(&crept.statistics());
        }
        let request = Request { root: root.as_ref(), ..Request::default() };
        let mut learner =
            ConflictDriven::new(&self.problem, &self.plan, request, self.clock.clone())?;
        self.found
            .iter()
            .for_each(|it| learner.exclude(&it.values, self.plan.projection.as_deref()));
        Ok(Box::new(Optimizer::new(learner, &self.plan)))
    }

    fn pass_turn(&mut self) {
        let learnt = self.learner.as_ref().map_or(0, |it| it.learner.engine.work);
        let searched = self.depth_first.as_ref().map_or(0, DepthFirst::work);
        let length = SHORTEST_TURN.max((learnt + searched) / 64);
        let (bystanders, is_free) =
            (self.learner.as_ref().map(|it| it.learner.bystanders), self.plan.is_free());
        // The learner's share of the work. Where it is free, it has more than its jumps to offer.
        let share = match bystanders {
            Some(..1.0) if is_free => 0.75,
            Some(..1.0) => 0.03,
            Some(..2.0) if !is_free => 0.5,
            _ => 0.94,
        };
        self.is_learners_turn =
            self.has_crept || (learnt as f64) < share * (learnt + searched) as f64;
        self.turn_ends_at = match self.is_learners_turn {
            true if self.has_crept => u64::MAX,
            true => learnt + length,
            false => searched + length / 4,
        };
        if self.learner.is_some()
            && let Some(crept) = self.depth_first.take_if(|_| self.has_crept)
        {
            self.statistics.add_work(&crept.statistics());
        }
    }

    fn end(&mut self, stopped: Option<StopReason>) -> Option<Solution> {
        self.statistics = self.statistics();
        self.ended = Some(stopped);
        self.learner.iter_mut().for_each(|it| it.learner.end());
        self.depth_first.iter_mut().for_each(|it| _ = it.end(stopped));
        if stopped.is_none() {
            self.progress.complete();
        }
        self.plan.observer.iter().for_each(|it| it.lock().on_end(stopped));
        None
    }
}
