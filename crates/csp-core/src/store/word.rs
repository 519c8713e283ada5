//! Up to 64 neighbouring values, as bits.

use crate::domain::{Domain, bitmap};

/// Some values in one word. Bit `i` stands for `base + i`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Word {
    pub(crate) base: i64,
    pub(crate) bits: u64,
}

impl Word {
    /// A small domain as words. The first starts at its least value.
    pub(crate) fn covering(domain: &Domain) -> Vec<Self> {
        let mut words = Vec::<Self>::new();
        for value in domain.values() {
            match words.last_mut() {
                Some(Self { base, bits }) if value.abs_diff(*base) < u64::BITS.into() => {
                    *bits |= bitmap::bit(value.abs_diff(*base) as usize)
                }
                _ => words.push(Self { base: value, bits: 1 }),
            }
        }
        words
    }
}
