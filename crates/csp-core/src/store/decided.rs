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
        self.changes.touch(index);
    }

    /// The user's variables that the innermost level has changed, with repeats.
    pub(crate) fn changed_in_level(&self) -> impl Iterator<Item = usize> {
        let cells = self.trail.level_log().iter().map(|saved| saved.cell as usize);
        cells.filter(|&cell| cell < self.first_helper)
    }

    /// Notes each variable that undoing the innermost level will widen or make undecided.
    pub(super) fn touch_level(&mut self) {
        for saved in self.trail.level_log() {
            let cell = saved.cell as usize;
            let word = cell.wrapping_sub(self.decided.first_cell);
            if cell < self.first_helper {
                self.changes.touch(cell);
            } else if word < self.decided.words {
                for bit in bitmap::ones(saved.old ^ self.trail.get(cell)) {
                    self.changes.touch(word * WORD_BITS + bit);
                }
            }
        }
    }
}
