//! Removing values from domains.

use std::ops::RangeInclusive;

use super::changes::Change;
use super::slot::{self, BITS, DomainForm, HIGH, LOW};
use super::{Domains, IntVar, Word};
use crate::domain::bitmap;

/// A change was refused, because it would have left a domain empty.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Wipeout;

impl Domains {
    #[inline(always)]
    pub(crate) fn remove(&mut self, var: IntVar, value: i64) -> Result<(), Wipeout> {
        let slot = self.slot_of(var);
        let index = var.index();
        match var.try_raw(value) {
            Some(raw) if slot.is_word() => self.keep_bits(index, !slot.bit_for(raw)),
            Some(raw) if slot.low <= raw && raw <= slot.high => self.remove_from_wide(index, raw),
            _ => Ok(()),
        }
    }

    /// Removes a value from the views at some positions, which are known to be this model's. An error has
    /// the index of the variable that has no other.
    #[inline(always)]
    pub(crate) fn remove_from_each(
        &mut self,
        views: &[IntVar],
        positions: &[u32],
        value: i64,
    ) -> Result<(), usize> {
        for positions in positions.chunks(bitmap::WORD_BITS) {
            // Which words have the value is unpredictable, so they are first found with no branch.
            let mut may_have = 0_u64;
            for &position in positions.iter().rev() {
                let view = views[position as usize];
                let slot = self.slot(view.index());
                let bit = value.wrapping_sub(view.offset()).wrapping_sub(slot.low) as u64;
                let has_bit = (bit < 64) & (slot.bits >> (bit % 64) & 1 != 0);
                // A domain with equal ends reads as a word, whatever its form.
                let is_unread = (slot.low != slot.high) | view.is_negated();
                may_have = may_have << 1 | u64::from(has_bit | is_unread);
            }
            for place in bitmap::ones(may_have) {
                let view = views[positions[place] as usize];
                self.remove(view, value).map_err(|Wipeout| view.index())?;
            }
        }
        Ok(())
    }

    #[inline(always)]
    pub(crate) fn fix(&mut self, var: IntVar, value: i64) -> Result<(), Wipeout> {
        let slot = self.slot_of(var);
        let index = var.index();
        let raw = var.try_raw(value).ok_or(Wipeout)?;
        if slot.is_word() {
            self.keep_bits(index, slot.bit_for(raw))
        } else {
            self.fix_wide(index, raw)
        }
    }

    fn fix_wide(&mut self, index: usize, raw: i64) -> Result<(), Wipeout> {
        let slot = self.slot(index);
        if !self.has(index, slot, raw) {
            return Err(Wipeout);
        }
        if !slot.is_fixed() {
            self.become_word(index, slot, raw, 1);
            self.changes.raise(index, Change::FIXED);
        }
        Ok(())
    }

    /// Removes `first + i` for each bit `i`.
    #[inline]
    pub(crate) fn remove_bits(
        &mut self,
        var: IntVar,
        first: i64,
        bits: u64,
    ) -> Result<(), Wipeout> {
        let slot = self.slot_of(var);
        if !slot.is_word() || var.is_negated() {
            return self.remove_other_bits(var, first, bits);
        }
        let distance = first.saturating_sub(var.show(slot.low));
        self.keep_bits(var.index(), !bitmap::shifted(bits, distance))
    }

    /// The rest of [`remove_bits`](Self::remove_bits): wide domains and negated views.
    fn remove_other_bits(&mut self, var: IntVar, first: i64, bits: u64) -> Result<(), Wipeout> {
        let slot = self.slot(var.index());
        let lowest = var.lowest_raw_in_window(first);
        if slot.is_word() {
            let distance = (lowest - i128::from(slot.low)).clamp(-64, 64) as i64;
            return self.keep_bits(var.index(), !bitmap::shifted(var.orient(bits), distance));
        }

        let present = self.bits(var, first);
        let mut doomed = bits & present;
        if slot.form() == DomainForm::Bitmap && doomed != 0 {
            return self.remove_from_bitmap(var.index(), lowest, var.orient(doomed));
        }

        // Each turn removes, as one range, all up to the next value that stays.
        while doomed != 0 {
            let from = doomed.trailing_zeros() as usize;
            let staying = present & !doomed & bitmap::from_bit(from);
            let below_staying = staying.wrapping_sub(1) & !staying;
            let stretch = doomed & below_staying;
            self.remove_range(var, first + from as i64..=first + i64::from(stretch.ilog2()))?;
            doomed ^= stretch;
        }
        Ok(())
    }

    pub(crate) fn remove_range(
        &mut self,
        var: IntVar,
        range: RangeInclusive<i64>,
    ) -> Result<(), Wipeout> {
        let (low, high) = range.into_inner();
        let covers_min = low <= self.min(var);
        let covers_max = high >= self.max(var);
        if low > high {
            return Ok(());
        }
        if covers_min && covers_max {
            return Err(Wipeout);
        }
        if covers_min {
            return self.set_min(var, high + 1);
        }
        if covers_max {
            return self.set_max(var, low - 1);
        }

        let slot = self.slot_of(var);
        let raw_low = var.raw(low) as i64;
        let raw_high = var.raw(high) as i64;
        let first = raw_low.min(raw_high);
        let last = raw_low.max(raw_high);
        if slot.is_word() {
            let hole = 2 * slot.bit_for(last) - slot.bit_for(first);
            return self.keep_bits(var.index(), !hole);
        }
        self.remove_within_wide(var.index(), slot, first, last);
        Ok(())
    }

    /// Removes all that is outside the ranges, which must ascend by their starts.
    pub(crate) fn keep_ranges(
        &mut self,
        var: IntVar,
        ranges: impl IntoIterator<Item = RangeInclusive<i64>>,
    ) -> Result<(), Wipeout> {
        let mut uncovered = i64::MIN;
        for range in ranges.into_iter().filter(|range| !range.is_empty()) {
            if *range.start() > uncovered {
                self.remove_range(var, uncovered..=range.start() - 1)?;
            }
            if *range.end() >= self.max(var) {
                return Ok(());
            }
            uncovered = uncovered.max(range.end() + 1);
        }
        self.remove_range(var, uncovered..=i64::MAX)
    }

    #[inline]
    pub(crate) fn set_min(&mut self, var: IntVar, bound: i64) -> Result<(), Wipeout> {
        if bound > self.min(var) { self.cut(var, bound, !var.is_negated()) } else { Ok(()) }
    }

    #[inline]
    pub(crate) fn set_max(&mut self, var: IntVar, bound: i64) -> Result<(), Wipeout> {
        if bound < self.max(var) { self.cut(var, bound, var.is_negated()) } else { Ok(()) }
    }

    /// Drops the underlying variable's values on one side of `bound`, where it has some.
    #[inline]
    fn cut(&mut self, var: IntVar, bound: i64, below: bool) -> Result<(), Wipeout> {
        let raw = var.try_raw(bound).ok_or(Wipeout)?;
        if below { self.raise_min(var.index(), raw) } else { self.lower_max(var.index(), raw) }
    }

    /// `raw` must be above the least value.
    #[inline(always)]
    pub(crate) fn raise_min(&mut self, index: usize, raw: i64) -> Result<(), Wipeout> {
        let slot = self.slot(index);
        if !slot.is_word() {
            return self.raise_wide_min(index, raw);
        }
        let from_raw_up = u64::MAX.unbounded_shl(raw.abs_diff(slot.low).min(64) as u32);
        self.shrink_word(index, slot.bits, slot.bits & from_raw_up)
    }

    fn raise_wide_min(&mut self, index: usize, raw: i64) -> Result<(), Wipeout> {
        let slot = self.slot(index);
        if raw > slot.high {
            return Err(Wipeout);
        }
        if slot.form() == DomainForm::Interval {
            self.trail.set(slot::cell(index, LOW), raw as u64);
            self.changes.raise(index, Change::new(true, false, raw == slot.high));
        } else {
            self.cut_wide(index, raw, slot.high);
        }
        Ok(())
    }

    /// `raw` must be below the greatest value.
    #[inline(always)]
    pub(crate) fn lower_max(&mut self, index: usize, raw: i64) -> Result<(), Wipeout> {
        let slot = self.slot(index);
        if raw < slot.low {
            return Err(Wipeout);
        }
        if !slot.is_word() {
            self.lower_wide_max(index, raw);
            return Ok(());
        }
        self.shrink_word(
            index,
            slot.bits,
            slot.bits & bitmap::through_bit((raw - slot.low) as usize),
        )
    }

    fn lower_wide_max(&mut self, index: usize, raw: i64) {
        let slot = self.slot(index);
        if slot.form() == DomainForm::Interval {
            self.trail.set(slot::cell(index, HIGH), raw as u64);
            self.changes.raise(index, Change::new(false, true, raw == slot.low));
        } else {
            self.cut_wide(index, slot.low, raw);
        }
    }

    /// Keeps some bits of what [`as_word`](Self::as_word) has just given.
    #[inline(always)]
    pub(crate) fn keep_of_word(
        &mut self,
        index: usize,
        word: Word,
        kept: u64,
    ) -> Result<(), Wipeout> {
        if word.bits & !kept == 0 {
            return Ok(());
        }
        let slot = self.slot(index);
        if !slot.is_word() {
            self.become_word(index, slot, word.base, word.bits);
        }
        self.shrink_word(index, word.bits, word.bits & kept)
    }

    /// The domain must be a word now.
    #[inline(always)]
    pub(crate) fn keep_bits(&mut self, index: usize, kept: u64) -> Result<(), Wipeout> {
        let old = self.word_at(index);
        if old & !kept == 0 { Ok(()) } else { self.shrink_word(index, old, old & kept) }
    }

    #[inline(never)]
    fn shrink_word(&mut self, index: usize, old: u64, new: u64) -> Result<(), Wipeout> {
        if new == 0 {
            return Err(Wipeout);
        }
        // With the rare call apart, the rest has no registers to save.
        if !self.trail.has_room() {
            return self.shrink_word_with_more_room(index, old, new);
        }
        self.trail.set(slot::cell(index, BITS), new);
        self.changes.raise(index, Change::between(old, new));
        Ok(())
    }

    #[cold]
    #[inline(never)]
    fn shrink_word_with_more_room(
        &mut self,
        index: usize,
        old: u64,
        new: u64,
    ) -> Result<(), Wipeout> {
        self.trail.reserve(1);
        self.shrink_word(index, old, new)
    }
}
