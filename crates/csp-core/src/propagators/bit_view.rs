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
}

impl BitView {
    pub(super) fn new(var: IntVar, first: i64, domains: &Domains) -> Self {
        let base = domains.layouts.word_base(var.index()).filter(|_| !var.is_negated());
        let distance = base.map_or(i64::MAX, |base| var.show(base).saturating_sub(first));
        Self { var, first, rotation: distance as u32, mask: bitmap::shifted(u64::MAX, distance) }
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
            return self.bits_from_store(domains);
        }
        domains.word_at(self.var.index()).rotate_left(self.rotation) & self.mask
    }

    #[inline(never)]
    fn bits_from_store(&self, domains: &Domains) -> u64 {
        domains.bits(self.var, self.first)
    }

    /// Removes the values of some bits. An `on_decided` may call this only in a tuned engine.
    #[inline(always)]
    pub(super) fn remove(&self, context: &mut Context<'_>, bits: u64) -> Result<(), Conflict> {
        if self.mask == 0 {
            return self.remove_from_store(context, bits);
        }
        context.keep_bits(self.var.index(), !(bits & self.mask).rotate_right(self.rotation))
    }

    #[inline(never)]
    fn remove_from_store(&self, context: &mut Context<'_>, bits: u64) -> Result<(), Conflict> {
        context.remove_bits(self.var, self.first, bits)
    }
}

/// The words of a bit set that has all of `0..count`.
pub(super) fn full_words(count: usize) -> impl Iterator<Item = u64> {
    let last = count.checked_sub(1);
    last.into_iter().flat_map(|last| bitmap::masks(0, last)).map(|(_, bits)| bits)
}
