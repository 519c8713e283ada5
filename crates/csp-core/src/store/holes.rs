//! Domains that are wider than a word. Such a domain has no *record* until it gets a hole: then a
//! bitmap or, if it was declared very wide, a list of runs. A list gives way to a bitmap that would
//! be smaller.
//!
//! A record is only read between the bounds, so moving a bound never rewrites it. A bitmap's cells
//! are the value of its first bit, then its words. A list's are the number of values less one (so
//! that all of `i64` fits), then which of the [`SparseSets`](super::sparse::SparseSets) it is.

use super::changes::Change;
use super::slot::{self, BITS, DomainForm, DomainSlot, HIGH, LOW, Records, TAG};
use super::{Domains, Wipeout};
use crate::domain::bitmap::{self, WORD_BITS};
use crate::domain::run_list::RunList;
use crate::domain::runs::{self, ValueRun};

/// A span below this gets a bitmap at its first hole: 512 bytes at most.
const SMALL_SPAN: u64 = 4096;
/// A span from this up never gets a bitmap, since moving a bound would pass too many words.
const HUGE_SPAN: u64 = 1 << 17;

/// Which values between a wide domain's bounds are in it. Every argument must be between them.
#[derive(Clone, Copy)]
pub(super) enum Members<'a> {
    All,
    Bitmap { base: i64, words: &'a [u64] },
    Runs(&'a RunList),
}

impl Members<'_> {
    #[inline(always)]
    pub(super) fn contains(self, raw: i64) -> bool {
        match self {
            Self::All => true,
            Self::Bitmap { base, words } => bitmap::contains(words, (raw - base) as usize),
            Self::Runs(list) => list.run_from(raw).is_some_and(|run| run.first <= raw),
        }
    }

    #[inline(always)]
    pub(super) fn at_or_above(self, raw: i64) -> i64 {
        match self {
            Self::All => raw,
            Self::Bitmap { base, words } => {
                base + bitmap::at_or_above(words, (raw - base) as usize) as i64
            }
            Self::Runs(list) => list.run_from(raw).map_or(raw, |run| run.first.max(raw)),
        }
    }

    #[inline]
    pub(super) fn at_or_below(self, raw: i64) -> i64 {
        match self {
            Self::All => raw,
            Self::Bitmap { base, words } => {
                base + bitmap::at_or_below(words, (raw - base) as usize) as i64
            }
            Self::Runs(list) => list.at_or_below(raw),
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
            Self::Runs(list) => list.within(first, last).map(ValueRun::size).sum(),
        }
    }

    /// At most 64 values, as a word that starts at `first`.
    #[inline(always)]
    pub(super) fn bits(self, first: i64, last: i64) -> u64 {
        match self {
            Self::All => bitmap::through_bit((last - first) as usize),
            Self::Bitmap { base, words } => {
                bitmap::bits(words, (first - base) as usize, (last - base) as usize)
            }
            Self::Runs(list) => runs::bits(list.within(first, last), first),
        }
    }
}

impl Domains {
    #[inline(always)]
    pub(super) fn members(&self, index: usize, slot: DomainSlot) -> Members<'_> {
        match slot.form() {
            DomainForm::Word | DomainForm::Interval => Members::All,
            DomainForm::Bitmap => {
                let record = &self.trail.cells[self.records[index].bitmap as usize..];
                Members::Bitmap { base: record[0] as i64, words: &record[1..] }
            }
            DomainForm::Sparse => Members::Runs(self.sparse.get(self.sparse_set(index))),
        }
    }

    #[inline]
    fn sparse_set(&self, index: usize) -> u32 {
        self.trail.get(self.records[index].list as usize + 1) as u32
    }

    /// The number of values less one, which fits even for all of `i64`.
    #[inline]
    pub(super) fn size_less_one(&self, index: usize, slot: DomainSlot) -> u64 {
        match slot.form() {
            DomainForm::Word | DomainForm::Interval => slot.high.abs_diff(slot.low),
            DomainForm::Bitmap => slot.bitmap_size() - 1,
            DomainForm::Sparse => self.trail.get(self.records[index].list as usize),
        }
    }

    /// The form of record for a variable whose domain has this many runs.
    fn form_with(&self, index: usize, runs: usize) -> DomainForm {
        let width = self.layouts.at(index).width();
        let bitmap_bytes = width / 8;
        let list_bytes = (runs * size_of::<ValueRun>()) as u64;
        let is_smaller = width < HUGE_SPAN && bitmap_bytes < list_bytes;
        if width < SMALL_SPAN || is_smaller { DomainForm::Bitmap } else { DomainForm::Sparse }
    }

    /// Makes the record of a variable that was declared with these runs, and returns its tag.
    pub(super) fn declare_holes(&mut self, index: usize, declared: &[ValueRun]) -> u64 {
        let owner = self.layouts.at(index).owner;
        let form = self.form_with(index, declared.len());
        let widths: u64 = declared.iter().map(|run| run.last.abs_diff(run.first)).sum();
        let size_less_one = widths + (declared.len() as u64 - 1);

        if form == DomainForm::Sparse {
            self.add_list(index, declared, size_less_one);
            return slot::tag(owner, form, 0);
        }
        self.draw_bitmap(index, declared);
        slot::tag(owner, form, size_less_one + 1)
    }

    fn add_list(&mut self, index: usize, runs: &[ValueRun], size_less_one: u64) {
        let cells = [size_less_one, self.sparse.add(runs).into()];
        self.records[index].list = self.trail.allocate(cells) as u32;
    }

    /// The bitmap must not be in use, so backtracking has nothing to restore in it.
    fn draw_bitmap(&mut self, index: usize, runs: &[ValueRun]) {
        let layout = self.layouts.at(index);
        let length = layout.width() as usize / WORD_BITS + 1;
        if self.records[index].bitmap == 0 {
            let base = layout.declared_min as u64;
            let cells = std::iter::once(base).chain(std::iter::repeat_n(0, length));
            self.records[index].bitmap = self.trail.allocate(cells) as u32;
        }

        let words = &mut self.trail.untrailed(self.records[index].bitmap as usize + 1)[..length];
        let position = |raw: i64| raw.abs_diff(layout.declared_min) as usize;
        words.fill(0);
        for run in runs {
            bitmap::fill(words, position(run.first), position(run.last));
        }
    }

    /// Keeps just the values in `first..=last`, a proper part of the bounds that includes one of
    /// them.
    pub(super) fn cut_wide(&mut self, index: usize, first: i64, last: i64) {
        let slot = self.slot(index);
        let members = self.members(index, slot);
        let raises_min = first > slot.low;
        let low = if raises_min { members.at_or_above(first) } else { first };
        let high = if raises_min { last } else { members.at_or_below(last) };

        if high.abs_diff(low) < WORD_BITS as u64 {
            self.become_word(index, slot, low, members.bits(low, high));
        } else {
            let (field, bound, lost) = if raises_min {
                (LOW, low, members.count(slot.low, first - 1))
            } else {
                (HIGH, high, members.count(last + 1, slot.high))
            };
            self.trail.set(slot::cell(index, field), bound as u64);
            self.reduce_size(index, slot, slot.form(), lost);
        }
        self.changes.raise(index, Change::new(low > slot.low, high < slot.high, low == high));
    }

    /// Makes the domain a word, whose bit 0 stands for `base`.
    #[inline]
    pub(super) fn become_word(&mut self, index: usize, slot: DomainSlot, base: i64, bits: u64) {
        let tag = slot::tag(slot.owner(), DomainForm::Word, 0);
        let word = DomainSlot { bits, low: base, high: base, tag };
        self.trail.set_all(slot::cell(index, BITS), word.cells());
    }

    /// Notes that the domain has `lost` values fewer than in `slot`, and now has this form.
    #[inline]
    fn reduce_size(&mut self, index: usize, slot: DomainSlot, form: DomainForm, lost: u64) {
        let size_less_one = self.size_less_one(index, slot) - lost;
        if form == DomainForm::Sparse {
            self.trail.set(self.records[index].list as usize, size_less_one);
        }
        // The tag is logged even if it stays the same, so that every change shows in the slot.
        let size = if form == DomainForm::Bitmap { size_less_one + 1 } else { 0 };
        self.trail.set(slot::cell(index, TAG), slot::tag(slot.owner(), form, size));
    }

    /// `raw` must be between the bounds.
    pub(super) fn remove_from_wide(&mut self, index: usize, raw: i64) -> Result<(), Wipeout> {
        let slot = self.slot(index);
        if raw == slot.low && raw == slot.high {
            return Err(Wipeout);
        }
        if raw == slot.low {
            return self.raise_min(index, raw + 1);
        }
        if raw == slot.high {
            return self.lower_max(index, raw - 1);
        }
        if self.members(index, slot).contains(raw) {
            self.make_hole(index, slot, ValueRun { first: raw, last: raw }, 1);
        }
        Ok(())
    }

    /// `first` and `last` are strictly between the bounds.
    pub(super) fn remove_within_wide(
        &mut self,
        index: usize,
        slot: DomainSlot,
        first: i64,
        last: i64,
    ) {
        let lost = self.members(index, slot).count(first, last);
        if lost > 0 {
            self.make_hole(index, slot, ValueRun { first, last }, lost);
        }
    }

    /// Removes `lowest + i` for each bit `i`, all of which the bitmap has between its bounds.
    pub(super) fn remove_from_bitmap(
        &mut self,
        index: usize,
        lowest: i128,
        doomed: u64,
    ) -> Result<(), Wipeout> {
        let first = (lowest + i128::from(doomed.trailing_zeros())) as i64;
        let slot = self.slot(index);
        let doomed = doomed >> doomed.trailing_zeros();
        let bit_of = |raw: i64| bitmap::shifted(1, raw - first) & doomed;

        // The values strictly between the bounds are cleared in the record, in one word or two.
        let inner = doomed & !bit_of(slot.low) & !bit_of(slot.high);
        if inner != 0 {
            let record = self.records[index].bitmap as usize;
            let position = (first - self.trail.get(record) as i64) as usize;
            let masks = u128::from(inner) << (position % WORD_BITS);
            for (word, mask) in [(0, masks as u64), (1, (masks >> WORD_BITS) as u64)] {
                if mask != 0 {
                    self.clear_cell(record + 1 + position / WORD_BITS + word, mask);
                }
            }
            self.reduce_size(index, slot, DomainForm::Bitmap, inner.count_ones().into());
            self.changes.raise(index, Change::HOLE);
        }

        if bit_of(slot.low) != 0 {
            self.raise_min(index, slot.low + 1)?;
        }
        if bit_of(slot.high) != 0 {
            self.lower_max(index, slot.high - 1)?;
        }
        Ok(())
    }

    #[inline]
    fn clear_cell(&mut self, cell: usize, mask: u64) {
        self.trail.set(cell, self.trail.get(cell) & !mask);
    }

    /// Removes a run that is strictly between the bounds, and of which the domain has `lost`
    /// values.
    #[inline]
    fn make_hole(
        &mut self,
        index: usize,
        slot: DomainSlot,
        ValueRun { first, last }: ValueRun,
        lost: u64,
    ) {
        self.changes.raise(index, Change::HOLE);
        if slot.form() == DomainForm::Interval && slot.high.abs_diff(slot.low) < WORD_BITS as u64 {
            let hole = Members::All.bits(first, last) << (first - slot.low);
            let bits = Members::All.bits(slot.low, slot.high) & !hole;
            return self.become_word(index, slot, slot.low, bits);
        }

        let form = self.ready_record(index, slot);
        if form == DomainForm::Sparse {
            self.sparse.remove(self.sparse_set(index), first, last, self.trail.depth());
        } else {
            let record = self.records[index].bitmap as usize;
            let base = self.trail.get(record) as i64;
            for (word, mask) in bitmap::masks((first - base) as usize, (last - base) as usize) {
                self.clear_cell(record + 1 + word, mask);
            }
        }
        self.reduce_size(index, slot, form, lost);
    }

    /// Makes sure that a record holds the variable's values, and returns its form.
    #[inline]
    fn ready_record(&mut self, index: usize, slot: DomainSlot) -> DomainForm {
        match self.members(index, slot) {
            Members::Bitmap { .. } => DomainForm::Bitmap,
            Members::Runs(list) => {
                let form = self.form_with(index, list.len());
                if form == DomainForm::Bitmap {
                    let runs: Vec<ValueRun> = list.within(slot.low, slot.high).collect();
                    self.draw_bitmap(index, &runs);
                }
                form
            }
            Members::All => {
                // Backtracking has left any earlier record as it was made: full.
                let layout = self.layouts.at(index);
                let form = self.form_with(index, 1);
                let all = [ValueRun { first: layout.declared_min, last: layout.declared_max }];
                match (form, self.records[index]) {
                    (DomainForm::Bitmap, Records { bitmap: 0, .. }) => {
                        self.draw_bitmap(index, &all)
                    }
                    (DomainForm::Sparse, Records { list: 0, .. }) => self.add_list(index, &all, 0),
                    _ => {}
                }
                form
            }
        }
    }
}
