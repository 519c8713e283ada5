//! Depth-first search, as a loop over the moves that it can make next. Its stack is a vector, so
//! depth costs memory and never the call stack.

mod backjumping;
mod blamed_depths;
mod branching;
mod covering;
mod detour;
mod discrepancies;
mod doomed;
pub(crate) mod inference;
mod leaves;
mod nogoods;
mod propagating;
mod restarter;
mod restarting;
mod sharing;
#[cfg(test)]
mod watching;

use std::sync::Arc;

use detour::{Backjumper, Detour};
use inference::Inference;
use restarter::Restarter;

use super::cover::Cover;
use super::observer::SharedObserver;
use super::plan::Plan;
use super::progress::{Progress, Share};
use super::tracer::Tracer;
use super::{Solution, Statistics, Traversal, Verdict};
use crate::compile::{Compiled, Problem};
use crate::heuristics::agenda::Agenda;
use crate::heuristics::history::History;
use crate::heuristics::state::SearchPosition;
use crate::heuristics::{Cause, Decision};
use crate::propagation::Atom;
use crate::propagation::blame::Suspects;
use crate::propagation::budget::Budget;
use crate::propagation::engine::{Halt, Propagated};
use crate::propagation::first_fixpoint::FirstFixpoint;
use crate::propagation::limits::StopReason;
use crate::propagation::strength::Propagation;
use crate::propagation::textbook::Textbook;
use crate::store::{Domains, IntVar};
use crate::structure::exact_cover::Item;

/// The work of choosing and making a decision, beyond that of any step.
const WORK_TO_DECIDE: usize = 40;

/// A decision whose alternative is still to be tried.
#[derive(Clone, Copy, Debug)]
struct ChoicePoint {
    var: IntVar,
    decision: Decision,
    alternative_share: Share,
    /// Whether the choice comes after all of a projection, so that one solution below it is enough.
    is_completing: bool,
}

impl ChoicePoint {
    #[inline]
    fn atom(&self) -> Atom {
        Atom { var: self.var, decision: self.decision }
    }
}

/// How the search came to a node, which says what is left to do once that is propagated.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Arrival {
    FirstBranch,
    Alternative,
    Restart {
        has_improved: bool,
    },
    /// A new round of discrepancies.
    Round,
}

/// What the loop does next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum NextMove {
    Start,
    /// The root's propagation has paused.
    PropagateRoot,
    /// The propagation of a node below the root has paused.
    Propagate(Arrival),
    Descend,
    Backtrack,
    LeaveSolution,
    /// All below the root is left to the search for an exact cover.
    Cover,
    End,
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
    next_move: NextMove,
    /// The work at which the current call of `advance` pauses.
    pause_at: u64,
    /// The root's propagation, at full strength.
    first_fixpoint: Option<FirstFixpoint>,
    /// The least cost that the root's propagation has left, once that is over.
    least_cost: Option<i64>,
    restarter: Restarter,
    detour: Option<Box<Detour>>,
    /// The model's items, if it is an exact cover, and the search for one, if that has taken over.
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
    /// Compiles the problem unless that has been done, which a limit can stop.
    pub(crate) fn new(
        problem: &Arc<Problem>,
        mut plan: Plan,
        mut budget: Budget,
        progress: Progress,
    ) -> Result<Self, StopReason> {
        if let Some(observer) = &plan.observer {
            tell_method(observer, &plan);
        }
        let compiled = problem.compiled(plan.textbook, &mut budget)?;
        let Compiled { mut engine, domains, objective, items } = Compiled::clone(&compiled);
        plan.objective = plan.objective.map(|stated| stated.on(objective));
        budget.forget_work();
        engine.budget = budget;

        let history = History::new(plan.seed, domains.first_auxiliary);
        Ok(Self {
            problem: Arc::clone(problem),
            tracer: plan.observer.clone().map(|observer| Box::new(Tracer::new(observer, &domains))),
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
            next_move: NextMove::Start,
            pause_at: u64::MAX,
            first_fixpoint: None,
            least_cost: None,
            share: progress.whole(),
            progress,
            statistics: Statistics::default(),
        })
    }

    fn domains(&self) -> &Domains {
        &self.at.domains
    }

    /// The solution that the search stands at.
    pub(crate) fn solution(&self) -> Solution {
        match &self.cover {
            Some(cover) => self.solution_of(&**cover),
            None => Solution::of(&self.problem.model, self.domains()),
        }
    }

    /// The cost of the solution that the search stands at, if it is optimising.
    pub(crate) fn cost(&self) -> Option<i64> {
        Some(self.plan.objective.as_ref()?.costs(self.domains()).least)
    }

    #[inline]
    pub(crate) fn work(&self) -> u64 {
        self.inference.engine.budget.work()
    }

    /// The counts so far. The time is left for the caller to fill in.
    pub(crate) fn statistics(&self) -> Statistics {
        Statistics { propagations: self.inference.engine.propagations, ..self.statistics }
    }

    /// Whether any of the tree is left, at a solution.
    pub(crate) fn has_more(&self) -> bool {
        let has_another_round = match self.detour.as_deref() {
            Some(Detour::Discrepancies(rounds)) => rounds.has_left_out,
            _ => false,
        };
        has_another_round
            || self.cover.as_ref().is_some_and(|cover| cover.has_more())
            || self.choices.get(self.floor).is_some_and(|choice| !choice.is_completing)
    }

    /// Runs to the next solution, or until its work has reached `until`. Where it pauses makes no
    /// difference to the search. It cannot go on after a limit.
    pub(crate) fn advance(&mut self, until: u64) -> Result<Verdict, StopReason> {
        self.pause_at = until;
        loop {
            let moved = match self.next_move {
                NextMove::End => return Ok(Verdict::Refuted),
                NextMove::Backtrack
                    if self.detour.is_none() && self.choices.len() == self.floor =>
                {
                    Ok(NextMove::End)
                }
                NextMove::Backtrack if self.choices.len() == self.floor => self.take_detour(),
                _ if self.work() >= until => return Ok(Verdict::Paused),
                NextMove::Start => self.start(),
                NextMove::PropagateRoot => self.propagate_root(),
                NextMove::Propagate(arrival) => self.resume_propagation(arrival),
                NextMove::Cover => return self.advance_cover(),
                NextMove::Descend => {
                    let has_open_variable = self.at.agenda.seek(&mut self.at.domains);
                    if has_open_variable {
                        self.descend()
                    } else if self.detour.is_some() && self.passes_over_repeat() {
                        Ok(NextMove::LeaveSolution)
                    } else {
                        self.note_solution();
                        self.next_move = NextMove::LeaveSolution;
                        return Ok(Verdict::Solution);
                    }
                }
                NextMove::Backtrack if self.detour.is_some() => self.take_detour(),
                NextMove::Backtrack => self.backtrack(),
                NextMove::LeaveSolution => {
                    self.drop_completions();
                    Ok(NextMove::Backtrack)
                }
            };
            self.next_move = match moved {
                Ok(next_move) => next_move,
                Err(Halt::Failed) => {
                    self.note_failure();
                    NextMove::Backtrack
                }
                Err(Halt::Stopped(reason)) => return Err(reason),
            };
        }
    }

    #[inline(always)]
    fn backtrack(&mut self) -> Propagated<NextMove> {
        match self.next_choice() {
            Some(_) if self.restarter.is_over(self.statistics.failures) => self.restart(),
            Some(choice) => self.try_alternative(choice),
            None => Ok(NextMove::End),
        }
    }

    /// Sets up the way through the tree, once the root has been propagated.
    #[inline(never)]
    fn choose_traversal(&mut self) -> Propagated<NextMove> {
        match self.plan.traversal {
            Traversal::Backjumping if self.plan.textbook.is_some() => {
                let checks = self.problem.checks(&mut self.inference.engine.budget)?;
                let jumper = Backjumper::new(checks, self.at.domains.clone());
                self.detour = Some(Box::new(Detour::Backjumping(jumper)));
            }
            Traversal::LimitedDiscrepancy => {
                // Each round would hand in the same shares again.
                self.share = 0;
                self.at.domains.open_level();
                self.detour = Some(Box::new(Detour::Discrepancies(Default::default())));
            }
            _ => self.cover = self.find_cover(),
        }
        Ok(if self.cover.is_some() { NextMove::Cover } else { NextMove::Descend })
    }

    /// Enters the next node after a dead end or a solution, by backjumping or by discrepancies.
    #[inline(never)]
    fn take_detour(&mut self) -> Propagated<NextMove> {
        let mut detour = self.detour.take().expect("the traversal has one");
        let moved = match &mut *detour {
            Detour::Backjumping(jumper) => match self.jump(jumper) {
                Ok(Some(choice)) => self.try_alternative(choice),
                Ok(None) => Ok(NextMove::End),
                Err(reason) => Err(reason.into()),
            },
            Detour::Discrepancies(rounds) => match self.next_allowed(rounds) {
                Some(choice) => self.try_alternative(choice),
                None if rounds.has_left_out => self.next_round(rounds),
                None => Ok(NextMove::End),
            },
        };
        self.detour = Some(detour);
        moved
    }

    /// Tells whoever follows the search that it is over.
    pub(crate) fn finish(&mut self) {
        self.progress.report();
        if let Some(tracer) = &mut self.tracer {
            tracer.return_to(0);
        }
    }
}
