//! Where a walk stands, with all that a move needs.

use super::candidates::{Candidates, nearest};
use super::graph::{Culprit, ScoreGraph};
use crate::propagation::budget::Budget;
use crate::propagation::limits::StopReason;
use crate::random::Rng;
use crate::store::IntVar;

#[derive(Debug)]
pub(super) struct WalkState {
    pub(super) graph: ScoreGraph,
    pub(super) candidates: Candidates,
    pub(super) rng: Rng,
    pub(super) budget: Budget,
}

impl WalkState {
    /// A constant is left as it is.
    #[inline]
    pub(super) fn set_view(&mut self, view: IntVar, value: i64) {
        if !view.is_constant() {
            self.graph.set(view.index(), view.raw(value) as i64);
        }
    }

    pub(super) fn settle(&mut self) -> Result<(), StopReason> {
        self.graph.settle(&mut self.budget)
    }

    /// Settles the graph, and keeps what has been set.
    pub(super) fn keep(&mut self) -> Result<(), StopReason> {
        self.settle()?;
        self.graph.keep();
        Ok(())
    }

    /// A value that a node suggests for the variable, or else any.
    pub(super) fn suggested_value(&mut self, variable: usize) -> i64 {
        let target = self.graph.hint(variable, &mut self.rng);
        self.value_near(variable, target)
    }

    /// Mostly another value. Of a large domain, a quarter are suggested and a quarter are near the present one.
    pub(super) fn draw_value(&mut self, variable: usize) -> i64 {
        /// The greatest power of 2 in an `i64`.
        const MOST_BITS: u32 = 62;
        /// With fewer values, any is as good a guess.
        const LARGE: u64 = 16;

        let ranked = self.candidates.of(variable);
        let now = self.graph.value(variable);
        if ranked.last_rank() < LARGE {
            let value = ranked.at(self.rng.u64(..ranked.last_rank().max(1)));
            return if value == now { ranked.at(ranked.last_rank()) } else { value };
        }
        let target = match self.rng.u8(..4) {
            0 => self.graph.hint(variable, &mut self.rng),
            // Every order of magnitude is as likely, so steps can halve a gap of any size.
            1 => {
                let bits = self.rng.u32(..=ranked.last_rank().ilog2().min(MOST_BITS));
                let size = self.rng.i64(1..=1 << bits);
                now.checked_add(if self.rng.bool() { size } else { -size })
            }
            _ => None,
        };
        self.value_near(variable, target)
    }

    fn value_near(&mut self, variable: usize, target: Option<i64>) -> i64 {
        let ranked = self.candidates.of(variable);
        let near = target.and_then(|target| nearest(&ranked.domain, target));
        near.unwrap_or_else(|| ranked.any(&mut self.rng))
    }

    pub(super) fn culprit(&mut self, requirement: usize) -> Result<Option<Culprit>, StopReason> {
        self.graph.culprit(requirement, &self.candidates, &mut self.rng, &mut self.budget)
    }

    pub(super) fn culprit_of_cost(&mut self) -> Result<Option<Culprit>, StopReason> {
        self.graph.culprit_of_cost(&self.candidates, &mut self.rng, &mut self.budget)
    }
}

/// Values for some variables, by index. The list may be short.
#[derive(Clone, Copy, Debug)]
pub(super) struct Hint<'a> {
    pub(super) values: &'a [Option<i64>],
    /// Whether tasks are to keep their times, and not only their order.
    pub(super) keeps_times: bool,
}

impl Hint<'_> {
    pub(super) fn value(self, variable: usize) -> Option<i64> {
        *self.values.get(variable)?
    }

    pub(super) fn of_view(self, view: IntVar) -> Option<i64> {
        if view.is_constant() {
            return Some(view.offset());
        }
        view.try_show(self.value(view.index())?)
    }
}
