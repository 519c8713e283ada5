//! The search loop. Its stack is a vector, so depth costs memory and never the call stack.

mod backjumping;
mod branching;
mod covering;
mod detour;
mod discrepancies;
pub(crate) mod inference;
mod nogoods;
mod restarter;
mod restarting;
#[cfg(feature = "parallel")]
mod sharing;
mod turns;
#[cfg(test)]
mod watching;

use std::sync::Arc;

use detour::{Backjumper, Detour};
use inference::{DeadEnd, Inference};
use restarter::Restarter;

use super::cover::Cover;
use super::observer::SharedObserver;
use super::plan::Plan;
use super::progress::{Progress, Share};
use super::tracer::Tracer;
use super::{Solution, Statistics, Traversal};
use crate::compile::cover::Item;
use crate::compile::{Compiled, Problem};
use crate::heuristics::agenda::Agenda;
use crate::heuristics::history::History;
use crate::heuristics::state::SearchPosition;
use crate::heuristics::{Cause, Decision, Failure};
use crate::propagation::blame::Suspects;
use crate::propagation::engine::Halt;
use crate::propagation::limits::{Clock, StopReason};
use crate::propagation::strength::Propagation;
use crate::propagation::textbook::Textbook;
use crate::store::{Domains, IntVar};

/// What a log calls it.
const NAME: &str = "depth-first";

/// A decision whose alternative is still to be tried.
#[derive(Clone, Copy, Debug)]
struct ChoicePoint {
    var: IntVar,
    decision: Decision,
    alternative_share: Share,
    /// It comes after all of a projection, so one solution below it is enough.
    is_completing: bool,
}

/// What the loop does next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Move {
    Start,
    Descend,
    Backtrack,
    LeaveSolution,
    /// All below the root is left to the search for an exact cover.
    Cover,
    End(Option<StopReason>),
}

/// Why the loop paused.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Pause {
    Solution,
    /// It has made all the decisions that it was allowed.
    OutOfDecisions,
}

#[derive(Clone, Debug)]
pub(crate) struct DepthFirst {
    problem: Arc<Problem>,
    at: SearchPosition,
    inference: Inference,
    suspects: Suspects,
    plan: Plan,
    choices: Vec<ChoicePoint>,
    /// This many choices are above this search's root. Other threads have their alternatives.
    floor: usize,
    /// The variable of the decision that led to the current node.
    decided: Option<IntVar>,
    /// The latest of the search's own demands to fail. The engine knows only of constraints.
    unmet: Cause,
    next_move: Move,
    restarter: Restarter,
    detour: Option<Box<Detour>>,
    items: Option<Arc<[Item]>>,
    cover: Option<Box<dyn Cover>>,
    /// The current node's share of the whole tree.
    share: Share,
    progress: Progress,
    tracer: Option<Box<Tracer>>,
    statistics: Statistics,
    #[cfg(test)]
    watched: Option<super::watched::Watched>,
}

fn tell_method(observer: &SharedObserver, plan: &Plan) {
    let strength = match plan.textbook {
        Some(Textbook::Backtracking) => Propagation::Backtracking,
        Some(Textbook::ForwardChecking) => Propagation::ForwardChecking,
        None => Propagation::Full,
    };
    let traversal = match (plan.traversal, strength) {
        // At full strength only the learner can jump.
        (Traversal::Backjumping, Propagation::Full) => Traversal::DepthFirst,
        (traversal, _) => traversal,
    };
    observer.lock().on_method(strength, traversal, false);
}

impl DepthFirst {
    /// It compiles the problem unless that has been done, which a limit can stop.
    pub(crate) fn new(
        problem: &Arc<Problem>,
        mut plan: Plan,
        mut clock: Clock,
        progress: Progress,
    ) -> Result<Self, (StopReason, Statistics)> {
        let compiled = problem.compiled(plan.textbook, &mut clock);
        let objective = compiled.as_ref().ok().and_then(|it| it.objective);
        plan.objective = plan.objective.map(|it| it.on(objective));
        if let Some(observer) = &plan.observer {
            observer.lock().on_start(plan.objective.map(|it| it.goal(&problem.model)).as_ref());
            tell_method(observer, &plan);
        }
        let compiled = compiled.map_err(|reason| {
            plan.observer.iter().for_each(|it| it.lock().on_end(Some(reason)));
            (reason, Statistics { elapsed: clock.elapsed(), ..Statistics::default() })
        })?;

        let Compiled { mut engine, domains, items, .. } = Compiled::clone(&compiled);
        engine.clock = clock;
        let history = History::new(plan.seed, domains.first_auxiliary);
        Ok(Self {
            problem: Arc::clone(problem),
            tracer: plan.observer.clone().map(|it| Box::new(Tracer::new(it, &domains))),
            at: SearchPosition { domains, agenda: Agenda::default(), history },
            inference: Inference::new(engine, plan.textbook),
            suspects: Suspects::default(),
            restarter: Restarter::new(plan.restarts()),
            #[cfg(test)]
            watched: super::watched::Watched::of(problem, &plan),
            plan,
            detour: None,
            items,
            cover: None,
            choices: Vec::new(),
            floor: 0,
            decided: None,
            unmet: Cause::Constraint,
            next_move: Move::Start,
            share: progress.whole(),
            progress,
            statistics: Statistics::default(),
        })
    }

    fn domains(&self) -> &Domains {
        &self.at.domains
    }

    /// The solution that the search has paused at.
    pub(crate) fn solution(&self) -> Solution {
        match &self.cover {
            Some(cover) => self.solution_of(&**cover),
            None => Solution::of(&self.problem.model, self.domains()),
        }
    }

    pub(crate) fn stopped(&self) -> Option<StopReason> {
        if let Move::End(reason) = self.next_move { reason } else { None }
    }

    pub(crate) fn statistics(&self) -> Statistics {
        let engine = &self.inference.engine;
        let (elapsed, propagations) = (engine.clock.elapsed(), engine.propagations);
        match self.next_move {
            Move::End(_) => self.statistics,
            _ => Statistics { elapsed, propagations, ..self.statistics },
        }
    }

    /// Runs until the domains hold the next solution. Returns whether there is one within the limits.
    pub(crate) fn next_solution(&mut self) -> bool {
        let reason = match self.next_move {
            Move::End(_) => return false,
            _ if self.statistics.solutions >= self.plan.solution_limit => {
                self.has_more().then_some(StopReason::SolutionLimit)
            }
            _ => match self.advance(self.plan.decision_limit) {
                Some(Pause::OutOfDecisions) => Some(StopReason::DecisionLimit),
                pause => return pause.is_some(),
            },
        };
        self.end(reason).is_some()
    }

    /// Whether any of the tree is left, before the start or at a solution.
    pub(super) fn has_more(&self) -> bool {
        self.next_move == Move::Start
            || self.cover.as_ref().is_some_and(|it| it.has_more())
            || matches!(self.detour.as_deref(), Some(Detour::Discrepancies(it)) if it.has_left_out)
            || self.choices.get(self.floor).is_some_and(|choice| !choice.is_completing)
    }

    /// Runs to the next solution, or until the decisions made in all come to `most_decisions`.
    pub(crate) fn advance(&mut self, most_decisions: u64) -> Option<Pause> {
        loop {
            let may_decide = self.statistics.decisions < most_decisions;
            let entered = match self.next_move {
                Move::Start => match self.start().and_then(|()| self.choose_traversal()) {
                    Ok(()) if self.next_move == Move::Cover => continue,
                    started => started,
                },
                Move::Cover => return self.advance_cover(most_decisions),
                Move::Descend if !self.at.agenda.seek(&mut self.at.domains) => {
                    if self.detour.is_some() && self.passes_over_repeat() {
                        continue;
                    }
                    return Some(self.note_solution());
                }
                Move::Descend if may_decide => self.descend(),
                Move::Descend => return Some(Pause::OutOfDecisions),
                Move::Backtrack if self.choices.len() > self.floor && !may_decide => {
                    return Some(Pause::OutOfDecisions);
                }
                Move::Backtrack if self.detour.is_some() => match self.take_detour() {
                    Some(entered) => entered,
                    None => return self.end(None),
                },
                Move::Backtrack => match self.next_choice() {
                    Some(_) if self.restarter.is_over(self.statistics.failures) => self.restart(),
                    Some(choice) => self.try_alternative(choice),
                    None => return self.end(None),
                },
                Move::LeaveSolution => {
                    self.drop_completions();
                    self.next_move = Move::Backtrack;
                    continue;
                }
                Move::End(_) => return None,
            };
            self.next_move = match entered {
                Ok(()) => Move::Descend,
                Err(Halt::Failed) => self.note_failure(),
                Err(Halt::Stopped(reason)) => return self.end(Some(reason)),
            };
        }
    }

    #[inline(never)]
    fn start(&mut self) -> Result<(), Halt> {
        let Self { at: SearchPosition { domains, agenda, .. }, inference, plan, unmet, .. } = self;
        inference.engine.clock.tick()?;
        plan.settle_orders();
        let started = (plan.restrictions.iter())
            .try_for_each(|(var, values)| {
                let kept = domains.keep_ranges(*var, values.ranges());
                kept.inspect_err(|_| *unmet = Cause::Assumption(var.underlying()))
            })
            .map_err(Halt::from)
            .and_then(|()| inference.start(domains));
        *agenda =
            Agenda::new(domains, plan.textbook.is_some(), &plan.phases, plan.projection.as_deref());
        #[cfg(test)]
        self.watch_propagation(crate::watch::Sight::Node, true, started);
        self.report_prunings();
        if let Some((scoreboard, objective)) =
            self.plan.scoreboard.as_ref().zip(self.plan.objective)
            && started.is_ok()
        {
            scoreboard.note_bound(objective.costs(&self.at.domains).0, NAME);
        }
        started
    }

    /// After the root has been propagated.
    #[inline(never)]
    fn choose_traversal(&mut self) -> Result<(), Halt> {
        match self.plan.traversal {
            Traversal::Backjumping if self.plan.textbook.is_some() => {
                let checks = self.problem.checks(&mut self.inference.engine.clock)?;
                let jumper = Backjumper::new(checks, self.at.domains.clone());
                self.detour = Some(Box::new(Detour::Backjumping(jumper)));
            }
            Traversal::LimitedDiscrepancy => {
                // Each round would hand in the same shares again.
                self.share = 0;
                self.at.domains.open_level();
                self.detour = Some(Box::new(Detour::Discrepancies(Default::default())));
            }
            _ => {
                self.cover = self.find_cover();
                self.cover.iter().for_each(|_| self.next_move = Move::Cover);
            }
        }
        Ok(())
    }

    /// Enters the next node after a dead end or a solution. `None` if there is none.
    #[inline(never)]
    fn take_detour(&mut self) -> Option<Result<(), Halt>> {
        let mut detour = self.detour.take()?;
        let entered = match &mut *detour {
            Detour::Backjumping(jumper) => match self.jump(jumper) {
                Ok(choice) => choice.map(|it| self.try_alternative(it)),
                Err(reason) => Some(Err(reason.into())),
            },
            Detour::Discrepancies(rounds) => match self.next_allowed(rounds) {
                Some(choice) => Some(self.try_alternative(choice)),
                None if rounds.has_left_out => Some(self.next_round(rounds)),
                None => {
                    self.progress.complete();
                    None
                }
            },
        };
        self.detour = Some(detour);
        entered
    }

    /// Propagates at the root, and does not search.
    pub(crate) fn into_root(mut self) -> Result<Domains, Halt> {
        self.start().map(|()| self.at.domains)
    }

    #[inline(always)]
    fn report_prunings(&mut self) {
        if let Some(tracer) = &mut self.tracer {
            tracer.report_prunings(&self.at.domains);
        }
    }

    #[inline(always)]
    fn note_failure(&mut self) -> Move {
        self.statistics.failures += 1;
        self.progress.finish(self.share);
        let (SearchPosition { domains, agenda, history }, engine) =
            (&mut self.at, &self.inference.engine);
        history.note_failure(|| engine.suspects(domains, &mut self.suspects), agenda);
        let failure = Failure {
            decided: self.decided.filter(|var| var.index() < domains.first_auxiliary),
            blame: &DeadEnd { problem: &self.problem, engine, domains, unmet: &self.unmet },
        };
        self.plan.orders.iter_mut().for_each(|orders| orders.variable.on_failure(&failure));
        if let Some(tracer) = &self.tracer {
            tracer.fail(&failure);
        }
        Move::Backtrack
    }

    fn note_solution(&mut self) -> Pause {
        #[cfg(test)]
        self.unwatch_if_found();
        let domains = &self.at.domains;
        self.statistics.solutions += 1;
        self.progress.finish(self.share);
        self.plan.orders.iter_mut().for_each(|orders| orders.value.on_solution(domains));
        if let Some(tracer) = &self.tracer {
            tracer.succeed(&Solution::of(&self.problem.model, domains));
        }
        if let Some(objective) = &mut self.plan.objective {
            objective.beat(objective.costs(domains).0);
            self.plan
                .scoreboard
                .iter()
                .for_each(|it| it.note_solution(objective.costs(domains).0, NAME));
            if let Some(observer) = &self.plan.observer {
                observer.lock().on_improvement(objective.value(domains));
            }
        }
        self.restarter.probe = None;
        self.restarter.note_solution(self.plan.objective.is_some());
        self.next_move = Move::LeaveSolution;
        Pause::Solution
    }

    pub(crate) fn end(&mut self, reason: Option<StopReason>) -> Option<Pause> {
        self.progress.report();
        if let Some(tracer) = &mut self.tracer {
            tracer.return_to(0);
        }
        if let Some(observer) = &self.plan.observer {
            observer.lock().on_end(reason);
        }
        self.statistics = self.statistics();
        self.next_move = Move::End(reason);
        None
    }
}
