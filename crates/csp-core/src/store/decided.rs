//! Which variables the search may branch on, and which it has decided.
//!
//! The *candidates* are the user's variables that are still to decide, or for a while just some of
//! them. Only the two textbook strengths need the *decided* ones too, which include helpers.

use super::{Domains, IntVar, Trail};
use crate::domain::bitmap::{self, WORD_BITS};

/// Where the two sets are among the trail's cells.
#[derive(Clone, Copy, Debug)]
pub(super) struct Sets {
    /// Holds a word of the candidates before which all are empty.
    cursor: usize,
    candidates: usize,
    candidate_words: usize,
    decided: usize,
}

impl Sets {
    /// The user's variables are those below `helpers`. Constants count as decided from the start.
    pub(super) fn new(trail: &mut Trail, helpers: usize, variables: usize) -> Self {
        let mut zeros = |count| trail.allocate(std::iter::repeat_n(0, count));
        let candidate_words = helpers.div_ceil(WORD_BITS);
        let (cursor, candidates) = (zeros(1), zeros(candidate_words));
        let decided = zeros(variables.div_ceil(WORD_BITS));
        if helpers > 1 {
            bitmap::fill(&mut trail.cells[candidates..], IntVar::ZERO_INDEX + 1, helpers - 1);
        }
        trail.overwrite(decided, bitmap::bit(IntVar::ZERO_INDEX));
        Self { cursor, candidates, candidate_words, decided }
    }
}

impl Domains {
    #[inline]
    fn candidate_words(&self) -> &[u64] {
        &self.trail.cells[self.sets.candidates..][..self.sets.candidate_words]
    }

    #[inline]
    fn cursor(&self) -> usize {
        self.trail.get(self.sets.cursor) as usize
    }

    #[inline]
    pub(crate) fn is_decided(&self, index: usize) -> bool {
        bitmap::contains(&self.trail.cells[self.sets.decided..], index)
    }

    #[inline]
    pub(crate) fn mark_decided(&mut self, index: usize) {
        let cell = self.sets.decided + index / WORD_BITS;
        self.trail.set(cell, self.trail.get(cell) | bitmap::bit(index));
        self.withdraw(index);
    }

    #[inline]
    pub(crate) fn is_candidate(&self, index: usize) -> bool {
        index < self.first_helper && bitmap::contains(self.candidate_words(), index)
    }

    /// Takes a variable out of the candidates.
    #[inline]
    pub(crate) fn withdraw(&mut self, index: usize) {
        if index < self.first_helper {
            let cell = self.sets.candidates + index / WORD_BITS;
            self.trail.set(cell, self.trail.get(cell) & !bitmap::bit(index));
            self.changes.touch(index);
        }
    }

    /// Makes the candidates just those of the user's variables that pass a test.
    pub(crate) fn offer(&mut self, is_offered: impl Fn(&Self, usize) -> bool) {
        self.trail.set(self.sets.cursor, 0);
        for word in 0..self.sets.candidate_words {
            let indices = (word * WORD_BITS).max(1)..self.first_helper.min((word + 1) * WORD_BITS);
            let new = indices.filter(|&index| is_offered(self, index)).map(bitmap::bit).sum();
            let cell = self.sets.candidates + word;
            for bit in bitmap::ones(self.trail.get(cell) ^ new) {
                self.changes.touch(word * WORD_BITS + bit);
            }
            self.trail.set(cell, new);
        }
    }

    /// The first candidate. Moves the cursor up to it, so that no branch scans twice.
    #[inline]
    pub(crate) fn seek_candidate(&mut self) -> Option<usize> {
        let (words, cursor) = (self.candidate_words(), self.cursor());
        let word = cursor + words[cursor..].iter().position(|&word| word != 0)?;
        let first = word * WORD_BITS + words[word].trailing_zeros() as usize;
        if word != cursor {
            self.trail.set(self.sets.cursor, word as u64);
        }
        Some(first)
    }

    /// The candidates, in order.
    #[inline]
    pub(crate) fn candidates(&self) -> impl Iterator<Item = usize> {
        let words = self.candidate_words();
        (self.cursor()..words.len())
            .flat_map(|word| bitmap::ones(words[word]).map(move |bit| word * WORD_BITS + bit))
    }

    /// Notes each variable whose domain or candidacy undoing the innermost level will change.
    pub(super) fn touch_level(&mut self) {
        for saved in self.trail.level_log() {
            let cell = saved.cell as usize;
            let word = cell.wrapping_sub(self.sets.candidates);
            if cell < self.first_helper {
                self.changes.touch(cell);
            } else if word < self.sets.candidate_words {
                for bit in bitmap::ones(saved.old ^ self.trail.get(cell)) {
                    self.changes.touch(word * WORD_BITS + bit);
                }
            }
        }
    }
}
