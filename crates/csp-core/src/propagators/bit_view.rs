//! The 64 values of a view from a given one up, with the way to them worked out in advance.

use crate::domain::bitmap;
use crate::propagation::{Conflict, Context};
use crate::store::{Domains, IntVar};

#[derive(Clone, Copy, Debug)]
pub(super) struct BitView {
    var: IntVar,
    first: i64,
    /// If the variable is one word throughout: how far to turn it, and the bits that are then
    /// values. Otherwise the mask is 0.
    turn: u32,
    mask: u64,
}

impl BitView {
    pub(super) fn new(var: IntVar, first: i64, domains: &Domains) -> Self {
        let base = domains.layouts.word_base(var.index()).filter(|_| !var.is_negated());
        let distance = base.map_or(i64::MAX, |base| var.show(base).saturating_sub(first));
        Self { var, first, turn: distance as u32, mask: bitmap::shifted(u64::MAX, distance) }
    }

    /// For each variable, one for each word of the values from 0 below `values`.
    pub(super) fn tiling(vars: &[IntVar], values: usize, domains: &Domains) -> Vec<Self> {
        let firsts = || (0..values as i64).step_by(bitmap::WORD_BITS);
        vars.iter()
            .flat_map(|&var| firsts().map(move |first| Self::new(var, first, domains)))
            .collect()
    }

    #[inline(always)]
    pub(super) fn bits(&self, domains: &Domains) -> u64 {
        if self.mask == 0 {
            return self.any_bits(domains);
        }
        domains.word_at(self.var.index()).rotate_left(self.turn) & self.mask
    }

    #[inline(never)]
    fn any_bits(&self, domains: &Domains) -> u64 {
        domains.bits(self.var, self.first)
    }

    /// It must not be called from an `on_decided` that is not tuned.
    #[inline(always)]
    pub(super) fn remove(&self, context: &mut Context<'_>, bits: u64) -> Result<(), Conflict> {
        if self.mask == 0 {
            return self.remove_any(context, bits);
        }
        context.keep_bits(self.var.index(), !(bits & self.mask).rotate_right(self.turn))
    }

    #[inline(never)]
    fn remove_any(&self, context: &mut Context<'_>, bits: u64) -> Result<(), Conflict> {
        context.remove_bits(self.var, self.first, bits)
    }
}
