//! Domains that are wider than a word. One has no *record* until it gets a hole: then a bitmap or,
//! if it was declared very wide, a list of runs.
//!
//! A record is only read between the bounds, so moving a bound never rewrites it. A bitmap's cells
//! are the value of its first bit, then its words. A list's are the number of values less one (so
//! that all of `i64` fits), then which of the [`SparseSets`](super::sparse::SparseSets) it is.

use super::changes::Change;
use super::slot::{self, BITS, Form, HIGH, LOW, Slot, TAG};
use super::{Domains, Wipeout};
use crate::domain::bitmap::{self, WORD_BITS};
use crate::domain::runs::{self, Run};

/// The widest span that gets a bitmap: 512 bytes a variable.
const BITMAP_SPAN: u64 = 4096;

/// Which values between a wide domain's bounds are in it. Every argument must be between them.
#[derive(Clone, Copy)]
pub(super) enum Members<'a> {
    All,
    Bitmap { base: i64, words: &'a [u64] },
    Runs(&'a [Run]),
}

impl Members<'_> {
    #[inline]
    pub(super) fn contains(self, raw: i64) -> bool {
        match self {
            Self::All => true,
            Self::Bitmap { base, words } => bitmap::contains(words, (raw - base) as usize),
            Self::Runs(list) => runs::contains(list, raw),
        }
    }

    #[inline]
    pub(super) fn at_or_above(self, raw: i64) -> i64 {
        match self {
            Self::All => raw,
            Self::Bitmap { base, words } => {
                base + bitmap::at_or_above(words, (raw - base) as usize) as i64
            }
            Self::Runs(list) => runs::at_or_above(list, raw),
        }
    }

    #[inline]
    pub(super) fn at_or_below(self, raw: i64) -> i64 {
        match self {
            Self::All => raw,
            Self::Bitmap { base, words } => {
                base + bitmap::at_or_below(words, (raw - base) as usize) as i64
            }
            Self::Runs(list) => runs::at_or_below(list, raw),
        }
    }

    /// `first..=last` must not be all of `i64`.
    #[inline]
    fn count(self, first: i64, last: i64) -> u64 {
        match self {
            Self::All => last.abs_diff(first) + 1,
            Self::Bitmap { base, words } => {
                bitmap::count(words, (first - base) as usize, (last - base) as usize)
            }
            Self::Runs(list) => runs::count(list, first, last),
        }
    }

    /// At most 64 values, as a word that starts at `first`.
    #[inline]
    pub(super) fn bits(self, first: i64, last: i64) -> u64 {
        match self {
            Self::All => bitmap::through_bit((last - first) as usize),
            Self::Bitmap { base, words } => {
                bitmap::bits(words, (first - base) as usize, (last - base) as usize)
            }
            Self::Runs(list) => runs::bits(list, first, last),
        }
    }
}

impl Domains {
    #[inline]
    pub(super) fn members(&self, index: usize, slot: Slot) -> Members<'_> {
        let record = || &self.trail.cells[self.records[index] as usize..];
        match slot.form() {
            Form::Word | Form::Interval => Members::All,
            Form::Bitmap => Members::Bitmap { base: record()[0] as i64, words: &record()[1..] },
            Form::Sparse => Members::Runs(self.sparse.get(record()[1] as u32)),
        }
    }

    /// The number of values less one.
    #[inline]
    pub(super) fn others(&self, index: usize, slot: Slot) -> u64 {
        match slot.form() {
            Form::Word | Form::Interval => slot.high.abs_diff(slot.low),
            Form::Bitmap => slot.bitmap_size() - 1,
            Form::Sparse => self.trail.get(self.records[index] as usize),
        }
    }

    fn form_with_holes(&self, index: usize) -> Form {
        if self.layouts.at(index).width() < BITMAP_SPAN { Form::Bitmap } else { Form::Sparse }
    }

    /// Makes the record of a variable that was declared with these runs, and returns its tag.
    pub(super) fn add_record(&mut self, index: usize, declared: &[Run]) -> u64 {
        let (layout, form) = (self.layouts.at(index), self.form_with_holes(index));
        let widths: u64 = declared.iter().map(|run| run.last.abs_diff(run.first)).sum();
        let others = widths + (declared.len() as u64 - 1);
        if form == Form::Sparse {
            self.records[index] =
                self.trail.allocate([others, self.sparse.add(declared).into()]) as u32;
            return slot::tag(layout.owner, form, 0);
        }
        self.records[index] = self.trail.allocate([layout.declared_min as u64]) as u32;
        let words =
            self.trail.allocate(std::iter::repeat_n(0, layout.width() as usize / WORD_BITS + 1));
        let position = |raw: i64| raw.abs_diff(layout.declared_min) as usize;
        for run in declared {
            bitmap::fill(&mut self.trail.cells[words..], position(run.first), position(run.last));
        }
        slot::tag(layout.owner, form, others + 1)
    }

    /// Keeps just the values in `first..=last`, a proper part of the bounds that includes one of them.
    pub(super) fn cut_wide(&mut self, index: usize, first: i64, last: i64) {
        let slot = self.slot(index);
        let members = self.members(index, slot);
        let (low, high) = if first > slot.low {
            (members.at_or_above(first), last)
        } else {
            (first, members.at_or_below(last))
        };
        if high.abs_diff(low) < WORD_BITS as u64 {
            self.become_word(index, slot, low, members.bits(low, high));
        } else {
            let (field, bound, lost) = if first > slot.low {
                (LOW, low, members.count(slot.low, first - 1))
            } else {
                (HIGH, high, members.count(last + 1, slot.high))
            };
            self.trail.set(slot::cell(index, field), bound as u64);
            self.set_others(index, slot, slot.form(), self.others(index, slot) - lost);
        }
        self.changes.raise(index, Change::new(low > slot.low, high < slot.high, low == high));
    }

    #[inline]
    pub(super) fn become_word(&mut self, index: usize, slot: Slot, base: i64, bits: u64) {
        let tag = slot::tag(slot.owner(), Form::Word, 0);
        for (field, content) in [(BITS, bits), (LOW, base as u64), (HIGH, base as u64), (TAG, tag)]
        {
            self.trail.set(slot::cell(index, field), content);
        }
    }

    #[inline]
    fn set_others(&mut self, index: usize, slot: Slot, form: Form, others: u64) {
        if form == Form::Sparse {
            self.trail.set(self.records[index] as usize, others);
        }
        // Logged even if it stays the same, so that every change shows in the slot.
        let size = if form == Form::Bitmap { others + 1 } else { 0 };
        self.trail.set(slot::cell(index, TAG), slot::tag(slot.owner(), form, size));
    }

    /// `raw` must be between the bounds.
    pub(super) fn remove_from_wide(&mut self, index: usize, raw: i64) -> Result<(), Wipeout> {
        let slot = self.slot(index);
        match (raw == slot.low, raw == slot.high) {
            (true, true) => Err(Wipeout),
            (true, false) => self.raise_min(index, raw + 1),
            (false, true) => self.lower_max(index, raw - 1),
            (false, false) => {
                if self.members(index, slot).contains(raw) {
                    self.make_hole(index, slot, (raw, raw), 1);
                }
                Ok(())
            }
        }
    }

    /// `first` and `last` are strictly between the bounds.
    pub(super) fn remove_within_wide(&mut self, index: usize, slot: Slot, first: i64, last: i64) {
        if let lost @ 1.. = self.members(index, slot).count(first, last) {
            self.make_hole(index, slot, (first, last), lost);
        }
    }

    #[inline]
    fn make_hole(&mut self, index: usize, slot: Slot, (first, last): (i64, i64), lost: u64) {
        self.changes.raise(index, Change::HOLE);
        let mut form = slot.form();
        if form == Form::Interval {
            if slot.high.abs_diff(slot.low) < WORD_BITS as u64 {
                let hole = Members::All.bits(first, last) << (first - slot.low);
                let bits = Members::All.bits(slot.low, slot.high) & !hole;
                return self.become_word(index, slot, slot.low, bits);
            }
            form = self.form_with_holes(index);
            if self.records[index] == 0 {
                let layout = self.layouts.at(index);
                self.add_record(
                    index,
                    &[Run { first: layout.declared_min, last: layout.declared_max }],
                );
            }
        }
        let record = self.records[index] as usize;
        if form == Form::Sparse {
            self.sparse.remove(self.trail.get(record + 1) as u32, first, last, self.trail.depth());
        } else {
            let base = self.trail.get(record) as i64;
            for (word, mask) in bitmap::masks((first - base) as usize, (last - base) as usize) {
                let cell = record + 1 + word;
                self.trail.set(cell, self.trail.get(cell) & !mask);
            }
        }
        self.set_others(index, slot, form, self.others(index, slot) - lost);
    }
}
