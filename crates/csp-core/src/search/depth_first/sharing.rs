//! What threads need of a search, to divide it among themselves.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use super::{DepthFirst, Move};
use crate::search::Statistics;

impl DepthFirst {
    /// Gives away the alternative of the oldest choice, the largest piece of work that this search
    /// has, as a search of its own.
    pub(crate) fn split(&mut self) -> Option<Self> {
        let cover = self.cover.as_mut().and_then(|it| it.split());
        if cover.is_none() {
            self.choices.get(self.floor).filter(|choice| !choice.is_completing)?;
        }
        self.progress.report();
        let mut other = Self { cover, ..self.clone() };
        if other.cover.is_none() {
            self.floor += 1;
            while other.choices.len() > self.floor {
                other.pop_choice();
            }
            other.next_move = Move::Backtrack;
            // The other takes the branch that stays here for refuted.
            #[cfg(test)]
            if other.has_watched() {
                other.watched = None;
            }
        }
        other.restarter.forget_failures(self.statistics.failures);
        other.statistics = Statistics::default();
        other.inference.engine.propagations = 0;
        Some(other)
    }

    pub(crate) fn abort_on(&mut self, flag: Arc<AtomicBool>) {
        self.inference.engine.clock.abort = Some(flag);
    }
}
