//! A variable or its negation, by index: the quickest way to its bounds.

use super::interval::VarBounds;
use crate::propagation::{Conflict, Context};
use crate::store::{Domains, IntVar};

/// Whoever posts a constraint on it proves that the values stay well within `i64`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Signed(u32);

impl Signed {
    /// `var` is no view.
    pub(crate) fn new(var: IntVar, is_negated: bool) -> Self {
        Self(2 * var.index() as u32 + u32::from(is_negated))
    }

    #[inline]
    pub(super) fn index(self) -> usize {
        (self.0 / 2) as usize
    }

    /// A number of its own, below twice the number of variables.
    pub(super) fn key(self) -> usize {
        self.0 as usize
    }

    #[inline]
    fn is_negated(self) -> bool {
        self.0 % 2 == 1
    }

    pub(super) fn view(self, domains: &Domains) -> IntVar {
        let var = domains.layouts.handle(self.index());
        if self.is_negated() { -var } else { var }
    }

    #[inline]
    pub(super) fn bounds(self, domains: &Domains) -> VarBounds {
        let plain = VarBounds::at(self.index(), domains);
        let negated = VarBounds { min: -plain.max, max: -plain.min };
        std::hint::select_unpredictable(self.is_negated(), negated, plain)
    }

    /// `bound` must be below the greatest value.
    #[inline]
    pub(super) fn lower_max(self, context: &mut Context<'_>, bound: i64) -> Result<(), Conflict> {
        if self.is_negated() {
            context.raise_min(self.index(), -bound)
        } else {
            context.lower_max(self.index(), bound)
        }
    }
}

impl std::ops::Neg for Signed {
    type Output = Self;

    fn neg(self) -> Self {
        Self(self.0 ^ 1)
    }
}
