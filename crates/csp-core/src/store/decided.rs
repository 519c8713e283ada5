//! Which variables the search has decided. At full strength those are simply the fixed ones.

use super::{Domains, IntVar, Trail};
use crate::domain::bitmap::{self, WORD_BITS};

/// Where the set is among the trail's cells.
#[derive(Clone, Copy, Debug)]
pub(super) struct Decided {
    first_cell: usize,
    words: usize,
}

impl Decided {
    /// Constants count as decided from the start.
    pub(super) fn new(trail: &mut Trail, variables: usize) -> Self {
        let words = variables.div_ceil(WORD_BITS);
        let first_cell = trail.allocate(std::iter::repeat_n(0, words));
        trail.overwrite(first_cell, bitmap::bit(IntVar::ZERO_INDEX));
        Self { first_cell, words }
    }

    /// Which word of the set a cell is, if any.
    pub(super) fn word_in(&self, cell: usize) -> Option<usize> {
        cell.checked_sub(self.first_cell).filter(|&word| word < self.words)
    }
}

impl Domains {
    /// Only the two textbook strengths keep this.
    #[inline]
    pub(crate) fn is_decided(&self, index: usize) -> bool {
        bitmap::contains(&self.trail.cells[self.decided.first_cell..], index)
    }

    #[inline]
    pub(crate) fn mark_decided(&mut self, index: usize) {
        let cell = self.decided.first_cell + index / WORD_BITS;
        self.trail.set(cell, self.trail.get(cell) | bitmap::bit(index));
    }
}
