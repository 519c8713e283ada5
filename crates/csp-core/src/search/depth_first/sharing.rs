//! What threads need of a search, to divide it among themselves.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use super::{DepthFirst, Move};
use crate::search::Statistics;
use crate::search::objective::Minimand;

impl DepthFirst {
    /// Gives away the alternative of the oldest choice, the largest piece of work that this search
    /// has, as a search of its own.
    pub(crate) fn split(&mut self) -> Option<Self> {
        self.choices.get(self.floor).filter(|choice| !choice.is_completing)?;
        self.progress.report();
        let mut other = self.clone();
        self.floor += 1;
        while other.choices.len() > self.floor {
            other.pop_choice();
        }
        other.next_move = Move::Backtrack;
        other.restarter.forget_failures(self.statistics.failures);
        other.statistics = Statistics::default();
        other.inference.engine.propagations = 0;
        Some(other)
    }

    pub(crate) fn abort_on(&mut self, flag: Arc<AtomicBool>) {
        self.inference.engine.clock.abort = Some(flag);
    }

    pub(crate) fn decisions(&self) -> u64 {
        self.statistics.decisions
    }

    /// The cost of the solution at which it has paused, if it is optimising.
    pub(crate) fn cost(&self) -> Option<Minimand> {
        Some(self.plan.objective.as_ref()?.costs(self.domains()).0)
    }

    /// Tells it of another thread's solution.
    pub(crate) fn beat(&mut self, cost: Minimand) {
        self.plan.objective.iter_mut().for_each(|objective| objective.beat(cost));
    }

    /// The limits on decisions and on solutions.
    pub(crate) fn quotas(&self) -> (u64, u64) {
        (self.plan.decision_limit, self.plan.solution_limit)
    }
}
