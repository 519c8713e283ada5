//! The holes of wide domains, with an undo log of their own because they do not fit in cells.

use crate::domain::runs::{self, Edit, Run};

#[derive(Clone, Copy, Debug)]
struct Logged {
    depth: usize,
    set: u32,
    edit: Edit,
}

#[derive(Clone, Debug, Default)]
pub(super) struct SparseSets {
    sets: Vec<Vec<Run>>,
    log: Vec<Logged>,
}

impl SparseSets {
    pub(super) fn add(&mut self, runs: &[Run]) -> u32 {
        self.sets.push(runs.to_vec());
        self.sets.len() as u32 - 1
    }

    pub(super) fn get(&self, set: u32) -> &[Run] {
        &self.sets[set as usize]
    }

    /// Removes `first..=last`, until the level at `depth` is undone.
    pub(super) fn remove(&mut self, set: u32, first: i64, last: i64, depth: usize) {
        while let Some(edit) = runs::remove_some(&mut self.sets[set as usize], first, last) {
            // A hole that widens value by value, as a search tries them, is logged once.
            let covered = (self.log.last())
                .is_some_and(|it| it.depth == depth && it.set == set && it.edit.covers(edit));
            if depth > 0 && !covered {
                self.log.push(Logged { depth, set, edit });
            }
        }
    }

    #[inline(always)]
    pub(super) fn undo_level(&mut self, depth: usize) {
        if !self.log.is_empty() {
            self.undo_edits(depth);
        }
    }

    fn undo_edits(&mut self, depth: usize) {
        while let Some(logged) = self.log.pop_if(|logged| logged.depth == depth) {
            logged.edit.undo(&mut self.sets[logged.set as usize]);
        }
    }
}
