//! Depth-first search and the learner, in turns on one thread. Each is complete, so the first to
//! finish has the answer, and each hears of the other's solutions. A specialist joins them in an optimisation
//! whose structure it knows.
//!
//! Turns are measured in work and never by the clock, so a seed repeats the search.

use std::sync::Arc;

use super::conflict_driven::{ConflictDriven, Optimizer, Verdict};
use super::depth_first::{DepthFirst, Pause};
use super::exchange::{Seat, Traded};
use super::objective::Minimand;
use super::plan::Plan;
use super::progress::Progress;
use super::specialists::Specialist;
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
/// Checking a solution takes about this much work for each constraint. In a model with more than a few, a
/// better solution waits until the search has done as much, since the next may make that needless.
const WORK_TO_CHECK: u64 = 1500;
const FEW_CONSTRAINTS: usize = 500;
/// With this many variables, a specialist goes first, since building an engine may take too long.
const MANY_VARIABLES: usize = 2000;
/// Searches on several threads trade after this much work.
const BETWEEN_TRADES: u64 = 1_000_000;

#[derive(Debug)]
pub(crate) struct Portfolio {
    problem: Arc<Problem>,
    plan: Plan,
    clock: Clock,
    progress: Progress,
    /// Each is there from its first turn, for as long as it is of use.
    depth_first: Option<DepthFirst>,
    learner: Option<Box<Optimizer>>,
    specialist: Option<Box<Specialist>>,
    is_specialist_wanted: bool,
    has_crept: bool,
    /// How many solutions of a list the learner may look for, and those of them that have been found.
    learnt_solutions: u64,
    found: Vec<Solution>,
    best: Option<(Minimand, Solution)>,
    /// The learner has still to hear of it.
    is_best_new: bool,
    /// A solution that has not been handed on, and the work at which the last one was.
    waiting: Option<(Option<Minimand>, Solution)>,
    handed_at: Option<u64>,
    cost_handed: Option<Minimand>,
    /// That of the specialist's latest solution, which needs no second check.
    cost_checked: Option<Minimand>,
    seat: Option<Seat>,
    has_depth_first: bool,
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
        let is_learners_turn = plan.only_learns() || (plan.hint.is_some() && learnt_solutions > 0);
        if let Some(observer) = &plan.observer {
            observer.lock().on_start(plan.objective.map(|it| it.goal(&problem.model)).as_ref());
        }
        let head_start =
            problem.paced(HEAD_START + HEAD_START_FOR_EACH * problem.constraints.len() as u64);
        Self {
            problem: Arc::clone(problem),
            has_depth_first: !plan.only_learns(),
            learnt_solutions: if plan.only_learns() || plan.objective.is_some() {
                u64::MAX
            } else {
                learnt_solutions
            },
            is_specialist_wanted: plan.objective.is_some() && plan.is_free() && !plan.only_learns(),
            plan,
            clock,
            progress,
            depth_first: None,
            learner: None,
            specialist: None,
            has_crept: false,
            found: Vec::new(),
            best: None,
            is_best_new: false,
            waiting: None,
            handed_at: None,
            cost_handed: None,
            cost_checked: None,
            seat: None,
            is_learners_turn,
            turn_ends_at: head_start,
            statistics: Statistics::default(),
            ended: None,
        }
    }

    /// As one of several searches. It leaves depth-first search to the first of them, if that `is_wanted`.
    #[cfg(feature = "parallel")]
    pub(crate) fn seated(mut self, seat: Seat, is_wanted: bool) -> Self {
        if seat.number > 0 || !is_wanted {
            (self.has_depth_first, self.is_learners_turn) = (false, true);
        }
        self.is_specialist_wanted &= seat.number + 1 == seat.seats;
        self.plan.seed = self.plan.seed.wrapping_add(seat.number as u64);
        Self { seat: Some(seat), ..self }
    }

    /// The cost of the last solution that it has handed on.
    #[cfg(feature = "parallel")]
    pub(crate) fn cost_handed(&self) -> Option<Minimand> {
        self.cost_handed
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
            let is_close = self.plan.scoreboard.as_ref().is_some_and(|it| it.is_close());
            let is_specialists_turn = self.is_specialists_turn();
            let turn = match self.is_learners_turn {
                _ if is_close => Err(Some(StopReason::GapLimit)),
                _ if is_specialists_turn => self.run_specialist(),
                true => self.run_learner(),
                false => self.run_depth_first(),
            };
            match turn {
                Ok(Some(solution)) => {
                    self.waiting = Some((self.best.as_ref().map(|it| it.0), solution))
                }
                Ok(None) if is_specialists_turn => {}
                Ok(None) => self.pass_turn(),
                Err(stopped) => {
                    let last = self.hand_on();
                    return self.end(stopped).or(last);
                }
            }
            let constraints = self.problem.constraints.len();
            let is_due = self
                .handed_at
                .is_none_or(|it| self.work() - it >= WORK_TO_CHECK * constraints as u64);
            if self.waiting.is_some()
                && (is_due || constraints <= FEW_CONSTRAINTS || self.best.is_none())
            {
                return self.hand_on();
            }
        }
    }

    fn work(&self) -> u64 {
        let learnt = self.learner.as_ref().map_or(0, |it| it.learner.engine.work);
        let special = self.specialist.as_ref().map_or(0, |it| it.work());
        (learnt + special + self.depth_first.as_ref().map_or(0, DepthFirst::work))
            .max(self.handed_at.unwrap_or(0))
    }

    /// The solution that waits. It is checked first, unless depth-first search alone is listing.
    fn hand_on(&mut self) -> Option<Solution> {
        let (cost, solution) = self.waiting.take()?;
        if cost.map_or(self.learner.is_some(), |it| Some(it) != self.cost_checked) {
            solution.check(&self.problem, &self.plan, cost);
        }
        (self.handed_at, self.cost_handed) = (Some(self.work()), cost);
        self.statistics.solutions += 1;
        Some(solution)
    }

    fn note_best(&mut self, cost: Minimand, solution: &Solution) {
        self.best = Some((cost, solution.clone()));
        self.seat.iter().for_each(|it| it.offer(cost, solution));
    }

    /// Tells the searches on other threads what it has learnt, and hears from them.
    fn trade(&mut self) -> Result<(), StopReason> {
        let (Some(seat), Some(optimizer)) = (&mut self.seat, &mut self.learner) else {
            return Ok(());
        };
        let Traded { nogoods, best } =
            seat.trade(optimizer.export(), self.best.as_ref().map(|it| it.0));
        // The nogoods may rule it out, so it comes first.
        if let Some((cost, solution)) = best {
            optimizer.adopt(cost, &solution)?;
            (self.best, self.is_best_new) = (Some((cost, solution)), false);
        }
        optimizer.import(&nogoods);
        Ok(())
    }

    /// Easy problems are solved in the first turn of another search.
    fn is_specialists_turn(&self) -> bool {
        let learnt = self.learner.as_ref().map_or(0, |it| it.learner.engine.work);
        let others = learnt + self.depth_first.as_ref().map_or(0, DepthFirst::work);
        let is_late = others >= self.problem.paced(HEAD_START)
            || self.has_crept
            || self.problem.model.next_index() > MANY_VARIABLES;
        self.specialist
            .as_ref()
            .map_or(self.is_specialist_wanted && is_late, |it| it.is_due(others))
    }

    fn run_specialist(&mut self) -> Result<Option<Solution>, Option<StopReason>> {
        if std::mem::take(&mut self.is_specialist_wanted) {
            self.specialist =
                Specialist::new(&self.problem, &self.plan, self.clock.clone())?.map(Box::new);
        }
        let Some(specialist) = &mut self.specialist else { return Ok(None) };
        let length = self
            .problem
            .paced(SHORTEST_TURN)
            .max(specialist.work() / 64)
            .max(WORK_TO_CHECK * self.problem.constraints.len() as u64);
        let found = specialist.advance(self.best.as_ref(), length)?;
        let (name, bound) = (specialist.name(), specialist.bound());
        self.plan.scoreboard.iter().zip(bound).for_each(|(it, least)| it.note_bound(least, name));
        let Some((cost, solution)) = found else {
            let is_proved =
                self.best.as_ref().zip(bound).is_some_and(|(best, least)| best.0 <= least);
            return if is_proved { Err(None) } else { Ok(None) };
        };
        self.plan.scoreboard.iter().for_each(|it| it.note_solution(cost, name));
        self.note_best(cost, &solution);
        (self.is_best_new, self.cost_checked) = (true, Some(cost));
        Ok(Some(solution))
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
        self.best.iter().for_each(|it| search.beat(it.0));
        let last_decision = search.decisions() + decisions_left;
        while search.work() < self.turn_ends_at {
            search.clock().allow(if is_alone { u64::MAX } else { calls * Clock::STEP as u64 });
            let pause = search.advance(last_decision.min(search.decisions() + SLICE));
            match (pause, search.stopped()) {
                (Some(Pause::Solution), _) => {
                    let solution = search.solution();
                    let projection = self.plan.projection.as_deref();
                    if let Some(cost) = search.cost() {
                        // It demands a better cost only when it branches.
                        if self.best.as_ref().is_some_and(|it| it.0 <= cost) {
                            continue;
                        }
                        self.note_best(cost, &solution);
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
        let pause_at = if self.seat.is_some() {
            optimizer.learner.engine.work + self.problem.paced(BETWEEN_TRADES)
        } else {
            u64::MAX
        };
        match optimizer.advance(self.turn_ends_at.min(pause_at))? {
            Verdict::OutOfWork => Ok(self.trade().map(|()| None)?),
            Verdict::Refuted => Err(None),
            Verdict::Solution => {
                let learner = &mut optimizer.learner;
                let solution = learner.solution();
                if let Some(((cost, _), objective)) = learner.costs().zip(self.plan.objective) {
                    self.plan
                        .scoreboard
                        .iter()
                        .for_each(|it| it.note_solution(cost, optimizer.finder));
                    self.plan
                        .observer
                        .iter()
                        .for_each(|it| it.lock().on_improvement(objective.turned(cost)));
                    optimizer.beat(cost, &solution);
                    self.note_best(cost, &solution);
                } else {
                    learner.exclude(&solution.values, self.plan.projection.as_deref());
                    self.found.extend((!self.plan.only_learns()).then(|| solution.clone()));
                }
                Ok(Some(solution))
            }
        }
    }

    fn new_learner(&mut self) -> Result<Box<Optimizer>, StopReason> {
        // Searches that trade nogoods must be compiled alike.
        let root = self.depth_first.as_ref().filter(|_| self.seat.is_none()).map(DepthFirst::root);
        if let Some(crept) = self.depth_first.take_if(|_| self.has_crept) {
            self.statistics.add_work(&crept.statistics());
        }
        let request = Request { root: root.as_ref(), ..Request::default() };
        let mut learner =
            ConflictDriven::new(&self.problem, &self.plan, request, self.clock.clone())?;
        self.found
            .iter()
            .for_each(|it| learner.exclude(&it.values, self.plan.projection.as_deref()));
        let mut optimizer = Box::new(Optimizer::new(learner, &self.plan));
        self.seat.iter().filter(|it| it.seats > 1).for_each(|it| optimizer.take_seat(it.number));
        Ok(optimizer)
    }

    fn pass_turn(&mut self) {
        let learnt = self.learner.as_ref().map_or(0, |it| it.learner.engine.work);
        let searched = self.depth_first.as_ref().map_or(0, DepthFirst::work);
        let length = self.problem.paced(SHORTEST_TURN).max((learnt + searched) / 64);
        let (bystanders, is_free) =
            (self.learner.as_ref().map(|it| it.learner.bystanders), self.plan.is_free());
        // The learner's share of the work. Where it is free, it has more than its jumps to offer.
        let share = match bystanders {
            Some(..1.0) if is_free => 0.75,
            Some(..1.0) => 0.03,
            Some(..2.0) if !is_free => 0.5,
            _ => 0.94,
        };
        self.is_learners_turn = self.has_crept
            || !self.has_depth_first
            || (learnt as f64) < share * (learnt + searched) as f64;
        self.turn_ends_at = match self.is_learners_turn {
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
