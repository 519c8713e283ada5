//! Which variables the search has decided. At full strength those are the fixed ones that the
//! engine has reacted to.

use super::slot::Decided;
use super::{CellTrail, Domains, IntVar};
use crate::domain::bitmap::{self, WORD_BITS};

impl Decided {
    /// Constants count as decided from the start.
    pub(super) fn new(trail: &mut CellTrail, variables: usize) -> Self {
        // A spare word lets any 64 in a row be read.
        let words = variables.div_ceil(WORD_BITS) + 1;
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
    #[inline]
    pub(crate) fn is_decided(&self, index: usize) -> bool {
        self.decided_word(index / WORD_BITS) & bitmap::bit(index) != 0
    }

    /// A bit for each of 64 variables.
    #[inline]
    pub(crate) fn decided_word(&self, word: usize) -> u64 {
        self.trail.get(self.decided.first_cell + word)
    }

    #[inline]
    pub(crate) fn mark_decided(&mut self, index: usize) {
        let word = index / WORD_BITS;
        self.set_decided_word(word, self.decided_word(word) | bitmap::bit(index));
    }

    #[inline]
    pub(super) fn set_decided_word(&mut self, word: usize, bits: u64) {
        self.trail.set(self.decided.first_cell + word, bits);
    }
}
