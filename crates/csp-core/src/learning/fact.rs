//! Literals, the two sides of an integer, and the facts that are stated of them.

use std::ops::{Add, Neg, Not};

/// A Boolean or its negation: twice the Boolean's number, plus 1 if it is negated. The Boolean 0 is
/// always true.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Lit(pub(super) u32);

impl Lit {
    pub(crate) const TRUE: Self = Self(0);
    pub(crate) const FALSE: Self = Self(1);

    #[inline]
    pub(crate) fn new(boolean: usize, is_positive: bool) -> Self {
        Self(2 * boolean as u32 + u32::from(!is_positive))
    }

    pub(crate) fn constant(is_true: bool) -> Self {
        Self::new(0, is_true)
    }

    #[inline]
    pub(crate) fn index(self) -> usize {
        self.0 as usize
    }

    #[inline]
    pub(crate) fn boolean(self) -> usize {
        self.index() / 2
    }

    #[inline]
    pub(crate) fn is_positive(self) -> bool {
        self.0 & 1 == 0
    }
}

impl Not for Lit {
    type Output = Self;

    #[inline]
    fn not(self) -> Self {
        Self(self.0 ^ 1)
    }
}

/// An integer `x`, or its mirror image `!x`, which is `-1 - x` and so never overflows. An upper
/// bound is a lower bound of the other side, so each rule is written once.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Side(u32);

impl Side {
    /// The integer that is always 0.
    pub(crate) const ZERO: Self = Self(0);

    #[inline]
    pub(crate) fn of(integer: usize) -> Self {
        Self(2 * integer as u32)
    }

    #[inline]
    pub(crate) fn index(self) -> usize {
        self.0 as usize
    }

    #[inline]
    pub(crate) fn integer(self) -> usize {
        self.index() / 2
    }

    #[inline]
    pub(crate) fn is_mirrored(self) -> bool {
        self.0 & 1 == 1
    }

    #[inline]
    pub(crate) fn at_least(self, bound: i64) -> Fact {
        Fact::AtLeast(self, bound)
    }

    #[inline]
    pub(crate) fn at_most(self, bound: i64) -> Fact {
        Fact::AtLeast(!self, !bound)
    }
}

impl Not for Side {
    type Output = Self;

    #[inline]
    fn not(self) -> Self {
        Self(self.0 ^ 1)
    }
}

/// A side plus a constant. Views are made only of values that are far from the ends of `i64`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct View {
    pub(crate) side: Side,
    pub(crate) offset: i64,
}

impl View {
    pub(crate) fn constant(offset: i64) -> Self {
        Self { side: Side::ZERO, offset }
    }

    #[inline]
    pub(crate) fn at_least(self, bound: i64) -> Fact {
        self.side.at_least(bound - self.offset)
    }

    #[inline]
    pub(crate) fn at_most(self, bound: i64) -> Fact {
        self.side.at_most(bound - self.offset)
    }
}

impl Neg for View {
    type Output = Self;

    #[inline]
    fn neg(self) -> Self {
        // `-x` is `!x + 1`.
        Self { side: !self.side, offset: 1 - self.offset }
    }
}

impl Add<i64> for View {
    type Output = Self;

    #[inline]
    fn add(self, constant: i64) -> Self {
        Self { offset: self.offset + constant, ..self }
    }
}

/// What can be decided, deduced, or given as a premise.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Fact {
    True(Lit),
    AtLeast(Side, i64),
}

impl Fact {
    pub(crate) const ALWAYS: Self = Self::True(Lit::TRUE);
    pub(crate) const NEVER: Self = Self::True(Lit::FALSE);

    /// Whether the other fact is the same, or a weaker bound of the same side.
    pub(crate) fn implies(self, other: Self) -> bool {
        match (self, other) {
            (Self::AtLeast(side, bound), Self::AtLeast(other_side, other_bound)) => {
                side == other_side && bound >= other_bound
            }
            _ => self == other,
        }
    }
}

impl From<Lit> for Fact {
    #[inline]
    fn from(lit: Lit) -> Self {
        Self::True(lit)
    }
}

impl Not for Fact {
    type Output = Self;

    #[inline]
    fn not(self) -> Self {
        match self {
            Self::True(lit) => Self::True(!lit),
            Self::AtLeast(_, i64::MIN) => Self::NEVER,
            Self::AtLeast(side, bound) => side.at_most(bound - 1),
        }
    }
}
