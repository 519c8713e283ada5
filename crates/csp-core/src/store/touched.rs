//! The variables that have changed or been restored since the search last asked.
//!
//! They are read off the trail's log, so propagation does nothing for this, and what a failed node
//! has changed and undone is never looked at.

use super::Domains;
use super::changes::Touched;
use super::slot::SLOT_CELLS;
use crate::domain::bitmap::{self, WORD_BITS};

/// A point in the log, as two words that a propagator can keep in its cells. No moment is zeros.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Moment(pub(crate) [u64; 2]);

impl Domains {
    /// Starts to keep them, unless that has been done.
    pub(crate) fn record_touched(&mut self) {
        self.touched.get_or_insert_with(|| Touched {
            listed: Vec::new(),
            is_listed: vec![false; self.variables],
            read_to: self.trail.top,
            compactions: self.trail.compactions,
        });
    }

    #[inline]
    pub(crate) fn next_touched(&mut self) -> Option<usize> {
        if self.touched.as_ref()?.listed.is_empty() {
            self.read_log(false);
        }
        let touched = self.touched.as_mut()?;
        let index = touched.listed.pop()? as usize;
        touched.is_listed[index] = false;
        Some(index)
    }

    /// Lists what has been logged since the last reading. Before an undo, lists instead what has
    /// been read of the innermost level.
    pub(super) fn read_log(&mut self, is_undoing: bool) {
        let Self { touched: Some(touched), trail, .. } = self else { return };
        if touched.compactions != trail.compactions {
            (0..self.variables).for_each(|index| touched.add(index));
            touched.read_to = trail.top;
            touched.compactions = trail.compactions;
        }
        let target = if is_undoing { trail.level_start().min(touched.read_to) } else { trail.top };
        let from = std::mem::replace(&mut touched.read_to, target);
        for saved in &trail.log[from.min(target)..from.max(target)] {
            let cell = saved.cell as usize;
            if cell < SLOT_CELLS * self.variables {
                touched.add(cell / SLOT_CELLS);
            } else if let Some(word) = self.decided.word_in(cell) {
                let flipped = bitmap::ones(saved.old ^ trail.get(cell));
                flipped.for_each(|bit| touched.add(word * WORD_BITS + bit));
            }
        }
    }

    /// Takes the log as read.
    pub(super) fn skip_log(&mut self) {
        if let Some(touched) = &mut self.touched {
            touched.read_to = self.trail.top;
        }
    }

    pub(crate) fn now(&self) -> Moment {
        Moment([self.trail.top as u64, 1 + self.trail.compactions + self.trail.packings])
    }

    /// The variables that have changed since an earlier moment of this branch, with repeats. `None`
    /// if the log cannot tell, or it would take reading more than `most` entries.
    pub(crate) fn changed_since(
        &self,
        Moment([top, era]): Moment,
        most: usize,
    ) -> Option<impl Iterator<Item = usize>> {
        let log =
            (era == self.now().0[1]).then(|| &self.trail.log[top as usize..self.trail.top])?;
        let indices = log.iter().map(|it| it.cell as usize / SLOT_CELLS);
        (log.len() <= most).then(|| indices.filter(|&it| it < self.variables))
    }

    /// The user's variables that the innermost level has changed, with repeats.
    pub(crate) fn changed_in_level(&self) -> impl Iterator<Item = usize> {
        let log = &self.trail.log[self.trail.level_start()..self.trail.top];
        log.iter().map(|it| it.cell as usize / SLOT_CELLS).filter(|&it| it < self.first_auxiliary)
    }
}
