//! The holes of wide domains, with an undo log of their own because they do not fit in cells.

use crate::domain::run_list::RunList;
use crate::domain::runs::ValueRun;
use crate::sorting;

/// Values that each of some neighbouring sets has lost.
#[derive(Clone, Copy, Debug)]
struct SparseLoss {
    values: ValueRun,
    first_set: u32,
    sets: u32,
}

/// A level that has losses.
#[derive(Clone, Copy, Debug)]
struct SparseLevel {
    depth: usize,
    /// Where the level begins in the log.
    start: usize,
}

#[derive(Clone, Debug, Default)]
pub(super) struct SparseSets {
    sets: Vec<RunList>,
    log: Vec<SparseLoss>,
    levels: Vec<SparseLevel>,
}

impl SparseSets {
    pub(super) fn add(&mut self, runs: &[ValueRun]) -> u32 {
        self.sets.push(RunList::new(runs));
        self.sets.len() as u32 - 1
    }

    pub(super) fn get(&self, set: u32) -> &RunList {
        &self.sets[set as usize]
    }

    /// Removes `first..=last`, until the level at `depth` is undone.
    pub(super) fn remove(&mut self, set: u32, first: i64, last: i64, depth: usize) {
        while let Some(values) = self.sets[set as usize].remove_some(first, last) {
            if depth > 0 {
                self.note(SparseLoss { values, first_set: set, sets: 1 }, depth);
            }
            if values.last == last {
                return;
            }
        }
    }

    fn note(&mut self, loss: SparseLoss, depth: usize) {
        if self.start_of(depth).is_none() {
            self.levels.push(SparseLevel { depth, start: self.log.len() });
        } else if let Some(latest) = self.log.last_mut()
            && latest.first_set == loss.first_set
            && latest.sets == loss.sets
            && let Some(joined) = latest.values.joined(loss.values)
        {
            // A hole that widens value by value, as a search tries them, is logged once.
            latest.values = joined;
            return;
        }
        self.log.push(loss);
    }

    /// Where the innermost level, which is at this depth, begins in the log, if it has losses.
    #[inline(always)]
    fn start_of(&self, depth: usize) -> Option<usize> {
        self.levels.last().filter(|level| level.depth == depth).map(|level| level.start)
    }

    /// Leaves the level at `depth` one entry for values that neighbouring sets have all lost.
    pub(super) fn pack_level(&mut self, depth: usize) {
        let Some(start) = self.start_of(depth) else { return };
        let mut losses = self.log.split_off(start);
        sorting::sort_by_key(&mut losses, |loss| {
            (loss.values.first, loss.values.last, loss.first_set)
        });
        losses.dedup_by(|next, kept| {
            let follows =
                next.values == kept.values && next.first_set == kept.first_set + kept.sets;
            if follows {
                kept.sets += next.sets;
            }
            follows
        });
        self.log.append(&mut losses);
    }

    #[inline(always)]
    pub(super) fn undo_level(&mut self, depth: usize) {
        if let Some(start) = self.start_of(depth) {
            self.undo_from(start);
        }
    }

    fn undo_from(&mut self, start: usize) {
        self.levels.pop();
        for SparseLoss { values, first_set, sets } in self.log.drain(start..).rev() {
            for set in &mut self.sets[first_set as usize..][..sets as usize] {
                set.restore(values);
            }
        }
    }
}
