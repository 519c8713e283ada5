//! What the search assumes about a variable, and later denies.

use super::{Domains, IntVar, Wipeout};

/// What to try first for a variable. Its opposite is tried afterwards.
///
/// The two textbook [strengths](crate::Propagation) only ever try single values. They take the
/// least value for `AtMost`, the greatest for `AtLeast`, and the least other one for `NotEqual`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Decision {
    /// The variable takes this value.
    Equal(i64),
    /// It takes another value.
    NotEqual(i64),
    /// It takes this value or a smaller one.
    AtMost(i64),
    /// It takes this value or a greater one.
    AtLeast(i64),
}

impl Decision {
    /// This decision if it divides the domain in two, and otherwise one that does.
    #[inline(always)]
    pub(crate) fn or_usable(self, var: IntVar, domains: &Domains) -> Self {
        let divides = match self {
            Self::Equal(value) | Self::NotEqual(value) => domains.contains(var, value),
            Self::AtMost(bound) => domains.min(var) <= bound && bound < domains.max(var),
            Self::AtLeast(bound) => domains.min(var) < bound && bound <= domains.max(var),
        };
        if divides { self } else { Self::Equal(domains.min(var)) }
    }

    /// The value of the domain that a usable decision leads to first.
    #[inline]
    pub(crate) fn first_value(self, var: IntVar, domains: &Domains) -> i64 {
        match self {
            Self::Equal(value) => value,
            Self::NotEqual(excluded) => {
                domains.values(var).find(|&value| value != excluded).unwrap_or(excluded)
            }
            Self::AtMost(_) => domains.min(var),
            Self::AtLeast(_) => domains.max(var),
        }
    }

    /// The opposite of a usable decision.
    #[inline]
    pub(crate) fn negated(self) -> Self {
        match self {
            Self::Equal(value) => Self::NotEqual(value),
            Self::NotEqual(value) => Self::Equal(value),
            Self::AtMost(bound) => Self::AtLeast(bound + 1),
            Self::AtLeast(bound) => Self::AtMost(bound - 1),
        }
    }

    /// What a decision on a view says of its variable, if that fits 64 bits.
    pub(crate) fn beneath(self, view: IntVar) -> Option<Self> {
        let mirrored = view.is_negated();
        Some(match self {
            Self::Equal(value) => Self::Equal(view.try_raw(value)?),
            Self::NotEqual(value) => Self::NotEqual(view.try_raw(value)?),
            Self::AtMost(bound) if mirrored => Self::AtLeast(view.try_raw(bound)?),
            Self::AtMost(bound) => Self::AtMost(view.try_raw(bound)?),
            Self::AtLeast(bound) if mirrored => Self::AtMost(view.try_raw(bound)?),
            Self::AtLeast(bound) => Self::AtLeast(view.try_raw(bound)?),
        })
    }

    /// Whether every value left agrees with the decision.
    #[inline]
    pub(crate) fn holds(self, var: IntVar, domains: &Domains) -> bool {
        match self {
            Self::Equal(value) => domains.value(var) == Some(value),
            Self::NotEqual(value) => !domains.contains(var, value),
            Self::AtMost(bound) => domains.max(var) <= bound,
            Self::AtLeast(bound) => domains.min(var) >= bound,
        }
    }

    #[inline(always)]
    pub(crate) fn apply(self, var: IntVar, domains: &mut Domains) -> Result<(), Wipeout> {
        match self {
            Self::Equal(value) => domains.fix(var, value),
            Self::NotEqual(value) => domains.remove(var, value),
            Self::AtMost(bound) => domains.set_max(var, bound),
            Self::AtLeast(bound) => domains.set_min(var, bound),
        }
    }
}
