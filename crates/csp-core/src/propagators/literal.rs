//! Literals, in the form in which they are quickest to read and to assert.

use std::ops::Not;

use crate::propagation::{Conflict, Context};
use crate::store::{Domains, IntVar};

/// The statement that a variable, declared with two neighbouring values, takes a given one of them.
/// It is stored as the variable's index, doubled, plus that value's bit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct BitLiteral(u32);

impl BitLiteral {
    /// The variable under all constants has just its first bit.
    pub(crate) const TRUE: Self = Self(2 * IntVar::ZERO_INDEX as u32);
    pub(crate) const FALSE: Self = Self(Self::TRUE.0 + 1);

    /// The literal which says that a view of such a variable takes its greater value, or that a
    /// constant is not 0.
    pub(crate) fn of(var: IntVar) -> Self {
        let bit = if var.is_constant() { var.offset() == 0 } else { !var.is_negated() };
        Self(2 * var.index() as u32 + u32::from(bit))
    }

    /// The literal that is true of a fixed variable.
    #[inline]
    pub(super) fn holding_for(index: usize, domains: &Domains) -> Self {
        Self(2 * index as u32 + (domains.word_at(index) >> 1) as u32)
    }

    #[inline]
    pub(crate) fn index(self) -> usize {
        (self.0 / 2) as usize
    }

    /// A number below twice the number of variables.
    #[inline]
    pub(super) fn key(self) -> u32 {
        self.0
    }

    #[inline]
    fn bit(self) -> u64 {
        1 + u64::from(self.0 % 2)
    }

    #[inline]
    pub(super) fn is_true(self, domains: &Domains) -> bool {
        domains.word_at(self.index()) == self.bit()
    }

    #[inline]
    pub(super) fn is_false(self, domains: &Domains) -> bool {
        domains.word_at(self.index()) & self.bit() == 0
    }

    #[inline]
    pub(super) fn is_open(self, domains: &Domains) -> bool {
        domains.word_at(self.index()) == 0b11
    }

    #[inline]
    pub(super) fn assert(self, context: &mut Context<'_>) -> Result<(), Conflict> {
        context.keep_bits(self.index(), self.bit())
    }
}

impl Not for BitLiteral {
    type Output = Self;

    #[inline]
    fn not(self) -> Self {
        Self(self.0 ^ 1)
    }
}
