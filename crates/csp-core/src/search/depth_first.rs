//! The search loop. Its stack is a vector, so depth costs memory and never the call stack.

use super::plan::Plan;
use super::progress::{Progress, Share, WHOLE};
use super::{Deduction, Statistics};
use crate::heuristics::ranking::SizeRanking;
use crate::heuristics::{Decision, SearchState};
use crate::propagation::engine::{Engine, Halt};
use crate::propagation::limits::{StopReason, Watchdog};
use crate::propagation::strength::Propagation;
use crate::store::{Domains, IntVar};

/// A decision whose alternative is still to be tried.
#[derive(Clone, Copy, Debug)]
struct Choice {
    var: IntVar,
    decision: Decision,
    alternative_share: Share,
}

/// What the loop does next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Move {
    Start,
    Descend,
    Backtrack,
    /// The same, but past any other ways to complete the projection.
    LeaveSolution,
    End(Option<StopReason>),
}

/// Where the loop paused.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Found {
    Solution,
    /// A node small enough to hand over. This search goes on as if it had explored it.
    Subtree,
}

#[derive(Clone, Debug)]
pub(super) struct DepthFirst {
    engine: Engine,
    plan: Plan,
    ranking: SizeRanking,
    clock: Watchdog,
    choices: Vec<Choice>,
    /// The choices above this search's root, which another search owns.
    inherited_depth: usize,
    /// Under a projection: how many choices settled its variables, while the rest are being decided.
    completing_from: Option<usize>,
    next_move: Move,
    /// The current node's share of the whole tree.
    share: Share,
    progress: Progress,
    statistics: Statistics,
}

impl DepthFirst {
    pub(super) fn new(engine: Engine, plan: Plan, clock: Watchdog, progress: Progress) -> Self {
        Self {
            engine,
            plan,
            ranking: SizeRanking::default(),
            clock,
            choices: Vec::new(),
            inherited_depth: 0,
            completing_from: None,
            next_move: Move::Start,
            share: WHOLE,
            progress,
            statistics: Statistics::default(),
        }
    }

    pub(super) fn domains(&self) -> &Domains {
        &self.engine.domains
    }

    pub(super) fn stopped(&self) -> Option<StopReason> {
        if let Move::End(reason) = self.next_move { reason } else { None }
    }

    pub(super) fn statistics(&self) -> Statistics {
        match self.next_move {
            Move::End(_) => self.statistics,
            _ => Statistics { elapsed: self.clock.elapsed(), ..self.statistics },
        }
    }

    /// Runs until the domains hold the next solution. Returns whether there is one.
    pub(super) fn next_solution(&mut self) -> bool {
        self.advance(0).is_some()
    }

    /// Runs to the next solution, or to the next node whose share is below `handover`.
    pub(super) fn advance(&mut self, handover: Share) -> Option<Found> {
        loop {
            let entered = match self.next_move {
                Move::Start => self.start(),
                Move::Descend => match self.engine.domains.seek_candidate() {
                    Some(_) if self.share < handover && self.completing_from.is_none() => {
                        return Some(self.pause(Found::Subtree));
                    }
                    Some(first_undecided) => self.descend(first_undecided),
                    None if self.plan.projection.is_some() && self.completing_from.is_none() => {
                        self.start_completing();
                        continue;
                    }
                    None => return Some(self.pause(Found::Solution)),
                },
                Move::Backtrack | Move::LeaveSolution => match self.pop_choice() {
                    Some(choice) => self.try_alternative(choice),
                    None => return self.end(None),
                },
                Move::End(_) => return None,
            };
            self.next_move = match entered {
                Ok(()) => Move::Descend,
                Err(Halt::Failed) => {
                    self.statistics.failures += 1;
                    self.progress.finish(self.share);
                    Move::Backtrack
                }
                Err(Halt::Stopped(reason)) => return self.end(Some(reason)),
            };
        }
    }

    /// A search of just the subtree at which this one has paused.
    #[cfg(feature = "parallel")]
    pub(super) fn subtree(&mut self) -> Self {
        self.progress.report();
        let mut subtree = self.clone();
        subtree.inherited_depth += std::mem::take(&mut subtree.choices).len();
        subtree.next_move = Move::Descend;
        subtree.statistics = Statistics::default();
        subtree
    }

    fn start(&mut self) -> Result<(), Halt> {
        self.clock.tick()?;
        let domains = &mut self.engine.domains;
        for (var, values) in self.plan.restrictions.iter() {
            domains.keep_ranges(*var, values.ranges())?;
        }
        if let Some(is_shown) = &self.plan.projection {
            domains.offer(|_, index| is_shown[index]);
        }
        self.engine.start(self.plan.strength, &mut self.clock)
    }

    /// Propagates at the root, and does not search.
    pub(super) fn deduce(mut self) -> Deduction {
        match self.start() {
            Ok(()) => Deduction::Remaining(Box::new(self.engine.domains)),
            Err(Halt::Failed) => Deduction::NoSolution,
            Err(Halt::Stopped(reason)) => Deduction::Stopped(reason),
        }
    }

    fn start_completing(&mut self) {
        self.completing_from = Some(self.choices.len());
        let is_full = self.plan.strength == Propagation::Full;
        (self.engine.domains).offer(|domains, index| {
            if is_full { domains.size_at(index) > 1 } else { !domains.is_decided(index) }
        });
    }

    fn pause(&mut self, found: Found) -> Found {
        if found == Found::Solution {
            self.statistics.solutions += 1;
            self.progress.finish(self.share);
        }
        self.next_move = Move::LeaveSolution;
        found
    }

    fn end(&mut self, reason: Option<StopReason>) -> Option<Found> {
        self.progress.report();
        self.statistics = self.statistics();
        self.next_move = Move::End(reason);
        None
    }

    #[inline]
    fn descend(&mut self, first_undecided: usize) -> Result<(), Halt> {
        let mut state = SearchState::new(&mut self.engine.domains, &mut self.ranking);
        let var = (self.plan.orders.variable.select(&mut state))
            .filter(|&var| state.is_undecided(var))
            .unwrap_or_else(|| state.layouts.handle(first_undecided));
        self.branch_on(var)
    }

    /// Enters the first branch on `var`, and remembers the other.
    #[inline]
    fn branch_on(&mut self, var: IntVar) -> Result<(), Halt> {
        let mut state = SearchState::new(&mut self.engine.domains, &mut self.ranking);
        let mut decision = self.plan.orders.value.decide(var, &mut state).or_usable(var, &state);
        if self.plan.strength != Propagation::Full {
            decision = Decision::Equal(decision.first_value(var, &state));
        }
        let first_share = match decision {
            _ if self.share == 0 => 0,
            Decision::Equal(_) => {
                Share::try_from(state.size(var)).map_or(0, |size| self.share / size)
            }
            _ => self.share / 2,
        };
        self.choices.push(Choice { var, decision, alternative_share: self.share - first_share });
        self.share = first_share;
        let depth = self.inherited_depth + self.choices.len();
        self.statistics.peak_depth = self.statistics.peak_depth.max(depth);
        self.engine.domains.open_level();
        self.enter(var, decision)
    }

    /// Undoes decisions up to the latest that has an alternative.
    #[inline]
    fn pop_choice(&mut self) -> Option<Choice> {
        loop {
            let choice = self.choices.pop()?;
            self.engine.undo_level();
            self.completing_from = self.completing_from.filter(|&it| it <= self.choices.len());
            if self.completing_from.is_some() && self.next_move == Move::LeaveSolution {
                self.progress.finish(choice.alternative_share);
            } else if self.plan.strength == Propagation::Full
                || !self.engine.domains.is_fixed(choice.var)
            {
                // The textbook strengths decide lone values too, and those have no alternative.
                return Some(choice);
            }
        }
    }

    #[inline]
    fn try_alternative(&mut self, choice: Choice) -> Result<(), Halt> {
        self.share = choice.alternative_share;
        let opposite = choice.decision.negated();
        if self.plan.strength == Propagation::Full {
            return self.enter(choice.var, opposite);
        }
        // Striking out the value just tried is no decision, and wakes nothing.
        opposite.apply(choice.var, &mut self.engine.domains)?;
        self.branch_on(choice.var)
    }

    #[inline]
    fn enter(&mut self, var: IntVar, decision: Decision) -> Result<(), Halt> {
        self.clock.tick()?;
        self.statistics.decisions += 1;
        decision.apply(var, &mut self.engine.domains)?;
        let followed =
            self.engine.follow_decision(var.index(), self.plan.strength, &mut self.clock);
        if followed == Err(Halt::Failed) {
            self.plan.orders.variable.on_failure(var);
        }
        followed
    }
}
