//! A view's 64 values from a given one up, as a word. The shift to them is worked out in advance.

use crate::domain::bitmap;
use crate::propagation::{Conflict, Context};
use crate::store::{Domains, IntVar};

#[derive(Clone, Copy, Debug)]
pub(super) struct BitView {
    var: IntVar,
    first: i64,
    /// How far to rotate the variable's word, if it is stored in a single one.
    rotation: u32,
    /// The bits that are values after the rotation, or 0 if the word cannot be read directly.
    mask: u64,
    /// The same for a negated view, whose word is reversed before the rotation.
    reversed_mask: u64,
}

impl BitView {
    pub(super) fn new(var: IntVar, first: i64, domains: &Domains) -> Self {
        // Reversing a word brings its last bit to the first place.
        let first_bit = if var.is_negated() { 63 } else { 0 };
        let base = domains.layouts.word_base(var.index());
        let distance = base
            .and_then(|base| var.show(base).checked_sub(first)?.checked_sub(first_bit))
            .unwrap_or(i64::MAX);
        let values = bitmap::shifted(u64::MAX, distance);
        let (mask, reversed_mask) = if var.is_negated() { (0, values) } else { (values, 0) };
        Self { var, first, rotation: distance as u32, mask, reversed_mask }
    }

    /// Views that cover the values `0..values` of each variable in turn, a word at a time.
    pub(super) fn tiling(vars: &[IntVar], values: usize, domains: &Domains) -> Vec<Self> {
        let mut views = Vec::with_capacity(vars.len() * values.div_ceil(bitmap::WORD_BITS));
        for &var in vars {
            for first in (0..values as i64).step_by(bitmap::WORD_BITS) {
                views.push(Self::new(var, first, domains));
            }
        }
        views
    }

    #[inline(always)]
    pub(super) fn bits(&self, domains: &Domains) -> u64 {
        if self.mask == 0 {
            return self.other_bits(domains);
        }
        domains.word_at(self.var.index()).rotate_left(self.rotation) & self.mask
    }

    #[inline(never)]
    fn other_bits(&self, domains: &Domains) -> u64 {
        if self.reversed_mask == 0 {
            return domains.bits(self.var, self.first);
        }
        let reversed = domains.word_at(self.var.index()).reverse_bits();
        reversed.rotate_left(self.rotation) & self.reversed_mask
    }

    /// Removes the values of some bits. An `on_decided` may call this only in a tuned engine.
    #[inline(always)]
    pub(super) fn remove(&self, context: &mut Context<'_>, bits: u64) -> Result<(), Conflict> {
        if self.mask == 0 {
            return self.remove_other_bits(context, bits);
        }
        context.keep_bits(self.var.index(), !(bits & self.mask).rotate_right(self.rotation))
    }

    #[inline(never)]
    fn remove_other_bits(&self, context: &mut Context<'_>, bits: u64) -> Result<(), Conflict> {
        if self.reversed_mask == 0 {
            return context.remove_bits(self.var, self.first, bits);
        }
        let reversed = (bits & self.reversed_mask).rotate_right(self.rotation);
        context.keep_bits(self.var.index(), !reversed.reverse_bits())
    }
}

/// The words of a bit set that has all of `0..count`.
pub(super) fn full_words(count: usize) -> impl Iterator<Item = u64> {
    let last = count.checked_sub(1);
    last.into_iter().flat_map(|last| bitmap::masks(0, last)).map(|(_, bits)| bits)
}
