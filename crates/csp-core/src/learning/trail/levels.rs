//! Levels: a decision and all that follows from it, which are undone together.

use std::ops::Range;

use super::{Entry, Level, ROOT, Reason, Trail};
use crate::learning::fact::{Fact, Lit};

impl Trail {
    #[inline]
    pub(crate) fn level(&self) -> usize {
        self.levels.len()
    }

    /// The position of the first entry of a level above the root.
    #[inline]
    pub(crate) fn start_of(&self, level: usize) -> usize {
        self.levels[level - 1].entries
    }

    /// The unread entries and literals of a level above the root, which then count as read.
    pub(crate) fn read_level(&mut self, level: usize) -> [Range<usize>; 2] {
        let (own, next) = (self.levels[level - 1], self.levels.get(level));
        let ends =
            next.map_or((self.entries.len(), self.literals.len()), |it| (it.entries, it.literals));
        let unread = std::mem::replace(&mut self.unread, ends);
        [own.entries.max(unread.0)..ends.0, own.literals.max(unread.1)..ends.1]
    }

    pub(in crate::learning) fn open_level(&mut self) {
        self.levels.push(Level {
            entries: self.entries.len(),
            literals: self.literals.len(),
            stored: self.stored.len(),
            premises: self.premises.len(),
        });
    }

    /// Undoes the levels above this one, of which there must be some. `on_open` is told each
    /// literal that was true.
    pub(in crate::learning) fn backjump(&mut self, level: usize, mut on_open: impl FnMut(Lit)) {
        let kept = self.levels[level];
        for position in (kept.entries..self.entries.len()).rev() {
            let Entry { fact, previous, .. } = self.entries[position];
            match fact {
                Fact::True(lit) => {
                    self.set_open(lit);
                    on_open(lit);
                }
                Fact::AtLeast(side, _) => {
                    let bound = self.bound_from(side, previous);
                    let state = &mut self.sides[side.index()];
                    (state.latest, state.heard, state.streak) = (previous, bound, 0);
                    self.bounds[side.index()] = bound;
                    self.descend(side, bound, &mut on_open);
                }
            }
        }
        self.levels.truncate(level);
        self.literals.truncate(kept.literals);
        self.raised.clear();
        self.unread.1 = self.unread.1.min(kept.literals);
        self.drop_entries_of(kept);
    }

    fn drop_entries_of(&mut self, level: Level) {
        self.entries.truncate(level.entries);
        self.stored.truncate(level.stored);
        self.premises.truncate(level.premises);
        self.unread.0 = self.unread.0.min(level.entries);
    }

    /// How many entries and stored premises the current level has.
    #[inline]
    pub(in crate::learning) fn level_size(&self) -> usize {
        let size = |it: &Level| self.entries.len() - it.entries + self.premises.len() - it.premises;
        self.levels.last().map_or(0, size)
    }

    /// Keeps just the last bound of each side in the current level, and blames the decisions for
    /// all. Without this, bounds that creep towards each other would fill the memory.
    #[cold]
    pub(in crate::learning) fn forget_reasons(&mut self) {
        let Some(&level) = self.levels.last() else { return };
        let old = self.entries.split_off(level.entries);
        self.drop_entries_of(level);
        for entry in old.iter().rev() {
            if let Fact::AtLeast(side, _) = entry.fact {
                self.sides[side.index()].latest = entry.previous;
            }
        }
        for Entry { fact, reason, .. } in old {
            let reason = if reason == Reason::Decision { reason } else { Reason::Decisions };
            match fact {
                Fact::True(lit) => {
                    self.booleans[lit.boolean()].position = self.record(fact, reason, ROOT)
                }
                Fact::AtLeast(side, bound)
                    if reason == Reason::Decision || bound == self.low(side) =>
                {
                    let previous = self.sides[side.index()].latest;
                    let passed = (self.bound_from(side, previous), bound);
                    let position = self.record(fact, reason, previous);
                    let state = &mut self.sides[side.index()];
                    state.latest = position;
                    for rung in state.ladder.iter().filter(|it| passed.0 < it.0 && it.0 <= passed.1)
                    {
                        self.booleans[rung.1.boolean()].position = position;
                    }
                }
                Fact::AtLeast(..) => {}
            }
        }
    }
}
