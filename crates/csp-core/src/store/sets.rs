//! Reading a domain as a set: a word of it at a time, value by value, or run by run.

use std::ops::RangeInclusive;

use super::holes::Members;
use super::slot::{DomainForm, DomainSlot};
use super::{Domains, IntVar, Word};
use crate::domain::{Domain, bitmap};

impl Domains {
    /// An underlying variable's domain, if that fits a word now.
    #[inline(always)]
    pub(crate) fn as_word(&self, index: usize) -> Option<Word> {
        let slot = self.slot(index);
        if slot.is_word() {
            return Some(Word { base: slot.low, bits: slot.bits });
        }
        // Only an interval stays one when it comes to fit a word.
        let is_short = slot.form() == DomainForm::Interval && slot.high.abs_diff(slot.low) < 64;
        is_short.then(|| Word { base: slot.low, bits: Members::All.bits(slot.low, slot.high) })
    }

    /// The 64 values from `first` up as a mask: bit `i` tells whether `first + i` is left.
    #[inline]
    pub fn bits(&self, var: IntVar, first: i64) -> u64 {
        let slot = self.slot_of(var);
        if slot.is_word() && !var.is_negated() {
            return bitmap::shifted(slot.bits, var.show(slot.low).saturating_sub(first));
        }
        self.other_bits(var, first)
    }

    /// An underlying variable's values from its least up, in as many words as they span.
    #[inline(always)]
    pub(crate) fn read_words(&self, index: usize, words: &mut Vec<u64>) {
        let slot = self.slot(index);
        words.clear();
        if slot.is_word() {
            return words.push(slot.bits >> slot.bits.trailing_zeros());
        }
        let members = self.members(index, slot);
        for word in 0..=slot.high.abs_diff(slot.low) / 64 {
            let first = slot.low + 64 * word as i64;
            words.push(members.bits(first, first + (slot.high - first).min(63)));
        }
    }

    /// An underlying variable's values in one of the words that its declared bounds span. A bitmap is
    /// laid out in just those, so this is quicker than [`bits`](Self::bits).
    #[inline(always)]
    pub(crate) fn declared_word(&self, index: usize, word: usize) -> u64 {
        let slot = self.slot(index);
        let first = self.layouts.at(index).declared_min + 64 * word as i64;
        let from_low = bitmap::shifted(u64::MAX, (slot.low - first).max(0));
        let through_high = bitmap::shifted(u64::MAX, (slot.high - first - 63).min(0));
        match self.members(index, slot) {
            Members::All if slot.is_word() => bitmap::shifted(slot.bits, slot.low - first),
            Members::All => from_low & through_high,
            Members::Bitmap { words, .. } => words[word] & from_low & through_high,
            Members::Runs(_) => self.wide_bits(index, slot, first.into()),
        }
    }

    /// The rest of [`bits`](Self::bits): wide domains and negated views.
    fn other_bits(&self, var: IntVar, first: i64) -> u64 {
        let slot = self.slot(var.index());
        let lowest = var.lowest_raw_in_window(first);
        let raw_bits = if slot.is_word() {
            let distance = (i128::from(slot.low) - lowest).clamp(-64, 64) as i64;
            bitmap::shifted(slot.bits, distance)
        } else {
            self.wide_bits(var.index(), slot, lowest)
        };
        var.orient(raw_bits)
    }

    /// The values left, ascending.
    #[inline]
    pub fn values(&self, var: IntVar) -> impl Iterator<Item = i64> {
        let mut first = self.min(var);
        let mut bits = self.bits(var, first);
        let is_one_word = self.slot_of(var).is_word();
        std::iter::from_fn(move || {
            if bits == 0 {
                if is_one_word {
                    return None;
                }
                first = self.at_or_above(var, first.checked_add(64)?)?;
                bits = self.bits(var, first);
            }
            let lowest = bits.trailing_zeros();
            bits &= bits - 1;
            Some(first + i64::from(lowest))
        })
    }

    /// The values left as runs of consecutive ones, ascending. A wide run costs no more than a
    /// short one.
    pub fn ranges(&self, var: IntVar) -> impl Iterator<Item = RangeInclusive<i64>> {
        let has_bits = matches!(self.slot_of(var).form(), DomainForm::Word | DomainForm::Bitmap);
        // Where the values start that no run has covered yet, if there are any.
        let mut rest = Some(self.min(var));
        let max = self.max(var);
        // What is left of the 64 values from `window` up.
        let mut window = 0;
        let mut bits = 0_u64;
        std::iter::from_fn(move || {
            if bits == 0 {
                window = self.at_or_above(var, rest?)?;
                bits = if has_bits { self.bits(var, window) } else { 1 };
            }

            // Takes the lowest run of ones, which is at `from..until`.
            let from = bits.trailing_zeros();
            let until = (bits | (bits - 1)).trailing_ones();
            bits &= u64::MAX.unbounded_shl(until);

            let first = window + i64::from(from);
            let mut last = window + i64::from(until - 1);
            if !has_bits || until == u64::BITS {
                last = self.end_of_run(var, last);
            }
            rest = (last < max).then(|| last + 1);
            Some(first..=last)
        })
    }

    /// The value that has `position` values below it, or the greatest if there are not so many.
    pub(crate) fn nth(&self, var: IntVar, mut position: u64) -> i64 {
        for range in self.ranges(var) {
            let (first, last) = range.into_inner();
            let width = last.abs_diff(first);
            if position <= width {
                return first.wrapping_add_unsigned(position);
            }
            position -= width + 1;
        }
        self.max(var)
    }

    /// The values left, as a set that outlives the search.
    pub(crate) fn domain(&self, var: IntVar) -> Domain {
        let ends = self.ranges(var).map(|range| ((*range.start()).into(), (*range.end()).into()));
        Domain::from_ranges(ends, false)
    }

    /// The last of the consecutive values from `first` up. `first` must be in the domain.
    fn end_of_run(&self, var: IntVar, first: i64) -> i64 {
        let slot = self.slot_of(var);
        match self.members(var.index(), slot) {
            Members::All if !slot.is_word() => return self.max(var),
            Members::Runs(list) => {
                let run = list.run_from(var.raw(first) as i64).expect("it is in the domain");
                let raw_end = if var.is_negated() { run.first } else { run.last };
                return var.show(raw_end).min(self.max(var));
            }
            _ => {}
        }

        let mut last = first;
        loop {
            let length = self.bits(var, last).trailing_ones();
            last += i64::from(length) - 1;
            if length < u64::BITS {
                return last;
            }
        }
    }

    /// The underlying variable's 64 values from `lowest` up.
    fn wide_bits(&self, index: usize, slot: DomainSlot, lowest: i128) -> u64 {
        let first = lowest.max(slot.low.into());
        let last = (lowest + 63).min(slot.high.into());
        if first > last {
            return 0;
        }
        self.members(index, slot).bits(first as i64, last as i64) << (first - lowest)
    }
}
