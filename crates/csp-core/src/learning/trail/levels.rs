//! Levels: a decision and all that follows from it, which are undone together.

use std::ops::Range;

use super::records::{LevelStart, TrailCursor};
use super::{Entry, ROOT, Reason, Trail};
use crate::learning::fact::{Fact, Lit, Side};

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
        let start = self.levels[level - 1];
        let end = match self.levels.get(level) {
            Some(next) => TrailCursor { entries: next.entries, literals: next.literals },
            None => TrailCursor { entries: self.entries.len(), literals: self.literals.len() },
        };
        let entries = start.entries.max(self.unread.entries)..end.entries;
        let literals = start.literals.max(self.unread.literals)..end.literals;
        self.unread = end;
        [entries, literals]
    }

    pub(in crate::learning) fn open_level(&mut self) {
        self.levels.push(LevelStart {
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
                    state.latest = previous;
                    state.heard = bound;
                    state.streak = 0;
                    self.bounds[side.index()] = bound;
                    self.descend(side, bound, &mut on_open);
                }
            }
        }

        self.levels.truncate(level);
        self.literals.truncate(kept.literals);
        self.raised.clear();
        self.unread.literals = self.unread.literals.min(kept.literals);
        self.drop_entries_of(kept);
    }

    fn drop_entries_of(&mut self, level: LevelStart) {
        self.entries.truncate(level.entries);
        self.stored.truncate(level.stored);
        self.premises.truncate(level.premises);
        self.unread.entries = self.unread.entries.min(level.entries);
    }

    /// How many entries and stored premises the current level has.
    #[inline]
    pub(in crate::learning) fn level_size(&self) -> usize {
        let Some(start) = self.levels.last() else { return 0 };
        (self.entries.len() - start.entries) + (self.premises.len() - start.premises)
    }

    /// Shrinks the current level to its literals, its decisions and the last bound of each side,
    /// and gives the decisions as the reason for all. Without this, bounds that push each other up
    /// in small steps would fill the memory.
    #[cold]
    pub(in crate::learning) fn forget_reasons(&mut self) {
        let Some(&level) = self.levels.last() else { return };
        let old_entries = self.entries.split_off(level.entries);
        self.drop_entries_of(level);
        // Link each side to its last entry from before the level.
        for entry in old_entries.iter().rev() {
            if let Fact::AtLeast(side, _) = entry.fact {
                self.sides[side.index()].latest = entry.previous;
            }
        }

        for Entry { fact, reason, .. } in old_entries {
            let is_decision = reason == Reason::Decision;
            let reason = if is_decision { Reason::Decision } else { Reason::Decisions };
            match fact {
                Fact::True(lit) => {
                    self.booleans[lit.boolean()].position = self.record(fact, reason, ROOT);
                }
                Fact::AtLeast(side, bound) if is_decision || bound == self.low(side) => {
                    self.record_bound_again(side, bound, reason);
                }
                Fact::AtLeast(..) => {}
            }
        }
    }

    /// Adds an entry for a bound that holds already, and points the rungs that it passes at that
    /// entry.
    fn record_bound_again(&mut self, side: Side, bound: i64, reason: Reason) {
        let previous = self.sides[side.index()].latest;
        let previous_bound = self.bound_from(side, previous);
        let position = self.record(side.at_least(bound), reason, previous);

        let state = &mut self.sides[side.index()];
        state.latest = position;
        for rung in &state.ladder {
            if previous_bound < rung.bound && rung.bound <= bound {
                self.booleans[rung.lit.boolean()].position = position;
            }
        }
    }
}
