//! A variable's four cells, which are the first in the trail, and the forms that its domain takes.
//!
//! In every form the least value is `low` plus the lowest bit of `bits`, and the greatest is `high`
//! plus the highest. So reading a bound never asks for the form.

use super::Owner;

/// The cells of a slot, in their order.
pub(super) const BITS: usize = 0;
pub(super) const LOW: usize = 1;
pub(super) const HIGH: usize = 2;
pub(super) const TAG: usize = 3;
pub(super) const SLOT_CELLS: usize = 4;

#[inline]
pub(super) fn cell(index: usize, field: usize) -> usize {
    SLOT_CELLS * index + field
}

/// A domain changes its form as it shrinks, and backtracking changes it back.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Form {
    /// Bit `i` stands for `low + i`, and `high` equals `low`.
    Word,
    /// All from `low` to `high`. Here and below, `bits` is 1.
    Interval,
    /// Those from `low` to `high` that a bitmap has.
    Bitmap,
    /// Those from `low` to `high` that a list of runs has.
    Sparse,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Slot {
    pub(super) bits: u64,
    pub(super) low: i64,
    pub(super) high: i64,
    /// From the low end: 32 bits for the owner, 8 for the form, and a bitmap's number of values.
    pub(super) tag: u64,
}

impl Slot {
    #[inline]
    pub(super) fn of(&[bits, low, high, tag]: &[u64; SLOT_CELLS]) -> Self {
        Self { bits, low: low as i64, high: high as i64, tag }
    }

    #[inline]
    pub(super) fn owner(self) -> Owner {
        Owner(self.tag as u32)
    }

    #[inline]
    pub(super) fn is_word(self) -> bool {
        (self.tag >> 32) as u8 == Form::Word as u8
    }

    #[inline]
    pub(super) fn form(self) -> Form {
        match (self.tag >> 32) & 3 {
            0 => Form::Word,
            1 => Form::Interval,
            2 => Form::Bitmap,
            _ => Form::Sparse,
        }
    }

    #[inline]
    pub(super) fn bitmap_size(self) -> u64 {
        self.tag >> 40
    }

    #[inline]
    pub(super) fn min(self) -> i64 {
        self.low + i64::from((self.bits | 1 << 63).trailing_zeros())
    }

    #[inline]
    pub(super) fn max(self) -> i64 {
        self.high + i64::from((self.bits | 1).ilog2())
    }

    #[inline]
    pub(super) fn is_fixed(self) -> bool {
        (self.bits & self.bits.wrapping_sub(1)) | (self.low ^ self.high) as u64 == 0
    }

    /// In a word, the bit that stands for `raw`, or none if that is outside it.
    #[inline]
    pub(super) fn bit_for(self, raw: i64) -> u64 {
        let position = raw.wrapping_sub(self.low) as u64;
        u64::from((position < 64) & (raw >= self.low)) << (position % 64)
    }
}

#[inline]
pub(super) fn tag(owner: Owner, form: Form, bitmap_size: u64) -> u64 {
    u64::from(owner.0) | (form as u64) << 32 | bitmap_size << 40
}

/// Where the set of decided variables is among the trail's cells.
#[derive(Clone, Copy, Debug)]
pub(super) struct Decided {
    pub(super) first_cell: usize,
    pub(super) words: usize,
}

/// The first cell of each of a variable's records, or 0 until it needs that one.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Records {
    pub(super) bitmap: u32,
    pub(super) list: u32,
}
