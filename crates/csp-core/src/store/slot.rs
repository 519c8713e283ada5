//! A variable's four cells, which are the first in the trail, and the forms that its domain takes.
//!
//! In every form the least value is `low` plus the lowest bit of `bits`, and the greatest is `high`
//! plus the highest. So reading a bound never asks for the form.

use super::Owner;

// The cells of a slot, in their order.
pub(super) const BITS: usize = 0;
pub(super) const LOW: usize = 1;
pub(super) const HIGH: usize = 2;
pub(super) const TAG: usize = 3;
pub(super) const SLOT_CELLS: usize = 4;

// From its low end, a tag has 32 bits for the owner, 8 for the form, and a bitmap's number of
// values.
const FORM_SHIFT: u32 = 32;
const SIZE_SHIFT: u32 = 40;

/// Where one field of a variable's slot is in the trail.
#[inline]
pub(super) fn cell(index: usize, field: usize) -> usize {
    SLOT_CELLS * index + field
}

/// A domain changes its form as it shrinks, and backtracking changes it back.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum DomainForm {
    /// Bit `i` stands for `low + i`, and `high` equals `low`.
    Word,
    /// All values from `low` to `high`. Here and below, `bits` is 1.
    Interval,
    /// The values from `low` to `high` that a bitmap has.
    Bitmap,
    /// The values from `low` to `high` that a list of runs has.
    Sparse,
}

/// A copy of one variable's cells.
#[derive(Clone, Copy, Debug)]
pub(super) struct DomainSlot {
    pub(super) bits: u64,
    pub(super) low: i64,
    pub(super) high: i64,
    /// The owner, the form and a bitmap's number of values, as [`tag`] packs them.
    pub(super) tag: u64,
}

impl DomainSlot {
    #[inline]
    pub(super) fn of(&[bits, low, high, tag]: &[u64; SLOT_CELLS]) -> Self {
        Self { bits, low: low as i64, high: high as i64, tag }
    }

    #[inline]
    pub(super) fn cells(self) -> [u64; SLOT_CELLS] {
        [self.bits, self.low as u64, self.high as u64, self.tag]
    }

    #[inline]
    pub(super) fn owner(self) -> Owner {
        Owner(self.tag as u32)
    }

    #[inline]
    pub(super) fn is_word(self) -> bool {
        (self.tag >> FORM_SHIFT) as u8 == DomainForm::Word as u8
    }

    #[inline]
    pub(super) fn form(self) -> DomainForm {
        match (self.tag >> FORM_SHIFT) & 3 {
            0 => DomainForm::Word,
            1 => DomainForm::Interval,
            2 => DomainForm::Bitmap,
            _ => DomainForm::Sparse,
        }
    }

    #[inline]
    pub(super) fn bitmap_size(self) -> u64 {
        self.tag >> SIZE_SHIFT
    }

    #[inline]
    pub(super) fn min(self) -> i64 {
        // `bits` is never 0. The extra bit, here and in `max`, tells the compiler so.
        self.low + i64::from((self.bits | 1 << 63).trailing_zeros())
    }

    #[inline]
    pub(super) fn max(self) -> i64 {
        self.high + i64::from((self.bits | 1).ilog2())
    }

    #[inline]
    pub(super) fn is_fixed(self) -> bool {
        let bits_above_lowest = self.bits & self.bits.wrapping_sub(1);
        let bounds_difference = (self.low ^ self.high) as u64;
        bits_above_lowest | bounds_difference == 0
    }

    /// In a word, the bit that stands for `raw`, or none if that is outside it.
    #[inline]
    pub(super) fn bit_for(self, raw: i64) -> u64 {
        let position = raw.wrapping_sub(self.low) as u64;
        let is_inside = (position < 64) & (raw >= self.low);
        u64::from(is_inside) << (position % 64)
    }
}

#[inline]
pub(super) fn tag(Owner(owner): Owner, form: DomainForm, bitmap_size: u64) -> u64 {
    u64::from(owner) | (form as u64) << FORM_SHIFT | bitmap_size << SIZE_SHIFT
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
