//! The variables that have changed or been restored since the search last asked.
//!
//! They are read off the trail's log, so propagation does nothing for this, and what a failed node
//! has changed and undone is never looked at.

use super::changes::Touched;
use super::slot::{Decided, SLOT_CELLS};
use super::{CellTrail, Domains};
use crate::domain::bitmap::{self, WORD_BITS};

/// A point in the log, as two words that a propagator can keep in its cells: the log's top and
/// its era. No era is 0, so cells that are still zeros stand for no point.
#[derive(Clone, Copy, Debug)]
pub(crate) struct LogPosition(pub(crate) [u64; 2]);

impl Touched {
    /// Compacting moves the log's entries, so afterwards every variable counts as touched.
    #[inline]
    fn catch_up_with_compaction(&mut self, trail: &CellTrail) {
        if self.compactions != trail.compactions {
            for index in 0..self.is_listed.len() {
                self.add(index);
            }
            self.read_to = trail.top;
            self.compactions = trail.compactions;
        }
    }

    /// Moves `read_to` to `target`, in either direction, and lists the variables on the way.
    #[inline]
    fn read_until(&mut self, target: usize, trail: &CellTrail, decided: &Decided) {
        let slot_cells = SLOT_CELLS * self.is_listed.len();
        let from = std::mem::replace(&mut self.read_to, target);
        for saved in &trail.log[from.min(target)..from.max(target)] {
            let cell = saved.cell as usize;
            if cell < slot_cells {
                self.add(cell / SLOT_CELLS);
            } else if let Some(word) = decided.word_in(cell) {
                let flipped = saved.old ^ trail.get(cell);
                for bit in bitmap::ones(flipped) {
                    self.add(word * WORD_BITS + bit);
                }
            }
        }
    }
}

impl Domains {
    /// Starts to keep the touched variables, unless that has been done.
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
            self.read_log();
        }
        let touched = self.touched.as_mut()?;
        let index = touched.listed.pop()? as usize;
        touched.is_listed[index] = false;
        Some(index)
    }

    /// Lists the variables that have been logged since the last reading.
    pub(super) fn read_log(&mut self) {
        let Some(touched) = &mut self.touched else { return };
        touched.catch_up_with_compaction(&self.trail);
        touched.read_until(self.trail.top, &self.trail, &self.decided);
    }

    /// Before an undo: lists again the variables that have been read of the innermost level.
    pub(super) fn unread_level(&mut self) {
        let Some(touched) = &mut self.touched else { return };
        touched.catch_up_with_compaction(&self.trail);
        let target = self.trail.level_start().min(touched.read_to);
        touched.read_until(target, &self.trail, &self.decided);
    }

    /// Takes the log as read.
    pub(super) fn skip_log(&mut self) {
        if let Some(touched) = &mut self.touched {
            touched.read_to = self.trail.top;
        }
    }

    pub(crate) fn now(&self) -> LogPosition {
        LogPosition([self.trail.top as u64, self.era()])
    }

    /// A number that grows whenever the log's entries move.
    fn era(&self) -> u64 {
        1 + self.trail.compactions + self.trail.packings
    }

    /// The variables that have changed since an earlier point of this branch, with repeats. `None`
    /// if the log cannot tell, or it would take reading more than `most` entries.
    pub(crate) fn changed_since(
        &self,
        LogPosition([top, era]): LogPosition,
        most: usize,
    ) -> Option<impl Iterator<Item = usize>> {
        if era != self.era() {
            return None;
        }
        let log = &self.trail.log[top as usize..self.trail.top];
        if log.len() > most {
            return None;
        }
        let indices = log.iter().map(|saved| saved.cell as usize / SLOT_CELLS);
        Some(indices.filter(|&index| index < self.variables))
    }

    /// The user's variables that the innermost level has changed, with repeats.
    pub(crate) fn changed_in_level(&self) -> impl Iterator<Item = usize> {
        let log = &self.trail.log[self.trail.level_start()..self.trail.top];
        let indices = log.iter().map(|saved| saved.cell as usize / SLOT_CELLS);
        indices.filter(|&index| index < self.first_auxiliary)
    }
}
