//! The set of variables that the search has yet to decide.
//!
//! Its cells are a cursor to the first word that is not empty, then a bitmap.

use super::{Domains, IntVar, Trail};
use crate::domain::bitmap::{self, WORD_BITS};

/// Returns the cursor's cell. Constants count as decided from the start.
pub(super) fn allocate(trail: &mut Trail, variables: usize) -> usize {
    let cursor = trail.allocate(std::iter::repeat_n(0, 1 + variables.div_ceil(WORD_BITS)));
    if variables > 1 {
        bitmap::fill(&mut trail.cells[cursor + 1..], IntVar::ZERO_INDEX + 1, variables - 1);
    }
    cursor
}

impl Domains {
    #[inline]
    fn undecided_words(&self) -> &[u64] {
        &self.trail.cells[self.undecided + 1..][..self.layouts.len().div_ceil(WORD_BITS)]
    }

    #[inline]
    fn cursor(&self) -> usize {
        self.trail.get(self.undecided) as usize
    }

    #[inline]
    pub(crate) fn is_decided(&self, index: usize) -> bool {
        !bitmap::contains(self.undecided_words(), index)
    }

    #[inline]
    pub(crate) fn mark_decided(&mut self, index: usize) {
        let cell = self.undecided + 1 + index / WORD_BITS;
        self.trail.set(cell, self.trail.get(cell) & !bitmap::bit(index));
        self.changes.touch(index);
    }

    /// The first undecided variable. Moves the cursor up to it, so that no branch scans twice.
    #[inline]
    pub(crate) fn seek_undecided(&mut self) -> Option<usize> {
        let (words, cursor) = (self.undecided_words(), self.cursor());
        let word = cursor + words[cursor..].iter().position(|&word| word != 0)?;
        let first = word * WORD_BITS + words[word].trailing_zeros() as usize;
        if word != cursor {
            self.trail.set(self.undecided, word as u64);
        }
        Some(first)
    }

    /// The undecided variables, in order.
    #[inline]
    pub(crate) fn undecided(&self) -> impl Iterator<Item = usize> {
        let words = self.undecided_words();
        (self.cursor()..words.len())
            .flat_map(|word| bitmap::ones(words[word]).map(move |bit| word * WORD_BITS + bit))
    }

    /// Notes each variable that undoing the innermost level will restore or make undecided.
    pub(super) fn touch_level(&mut self) {
        let words = self.undecided_words().len();
        for saved in self.trail.level_log() {
            let cell = saved.cell as usize;
            let word = cell.wrapping_sub(self.undecided + 1);
            if cell < self.layouts.len() {
                self.changes.touch(cell);
            } else if word < words {
                for bit in bitmap::ones(saved.old ^ self.trail.get(cell)) {
                    self.changes.touch(word * WORD_BITS + bit);
                }
            }
        }
    }
}
