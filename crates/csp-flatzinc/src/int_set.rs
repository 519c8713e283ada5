//! Sets of integers, in the two forms that FlatZinc writes.

use std::sync::Arc;

use csp_core::Domain;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum IntSet {
    /// Both ends are included. It is empty if they cross.
    Range(i64, i64),
    /// Ascending, with a hole somewhere.
    List(Arc<[i64]>),
}

impl IntSet {
    pub(crate) const EVERYTHING: Self = Self::Range(i64::MIN, i64::MAX);
    const EMPTY: Self = Self::Range(1, 0);

    pub(crate) fn of(mut values: Vec<i64>) -> Self {
        values.sort_unstable();
        values.dedup();
        match (values.first(), values.last()) {
            (Some(&low), Some(&high)) if high.abs_diff(low) < values.len() as u64 => {
                Self::Range(low, high)
            }
            (None, _) => Self::EMPTY,
            _ => Self::List(values.into()),
        }
    }

    /// The part of the range that fits 64 bits.
    pub(crate) fn between(low: i128, high: i128) -> Self {
        match (low.max(i64::MIN.into()).try_into(), high.min(i64::MAX.into()).try_into()) {
            (Ok(low), Ok(high)) => Self::Range(low, high),
            _ => Self::EMPTY,
        }
    }

    /// `None` if it is empty.
    pub(crate) fn bounds(&self) -> Option<(i64, i64)> {
        match self {
            &Self::Range(low, high) => (low <= high).then_some((low, high)),
            Self::List(values) => Some((values[0], values[values.len() - 1])),
        }
    }

    pub(crate) fn contains(&self, value: i64) -> bool {
        match self {
            &Self::Range(low, high) => low <= value && value <= high,
            Self::List(values) => values.binary_search(&value).is_ok(),
        }
    }

    /// The number of values, or `u64::MAX` if that is more.
    pub(crate) fn size(&self) -> u64 {
        match self {
            Self::List(values) => values.len() as u64,
            _ => self.bounds().map_or(0, |(low, high)| high.abs_diff(low).saturating_add(1)),
        }
    }

    pub(crate) fn values(&self) -> Box<dyn Iterator<Item = i64> + '_> {
        match self {
            &Self::Range(low, high) => Box::new(low..=high),
            Self::List(values) => Box::new(values.iter().copied()),
        }
    }

    pub(crate) fn intersection(&self, other: &Self) -> Self {
        match (self, other) {
            (&Self::Range(a, b), &Self::Range(c, d)) => Self::Range(a.max(c), b.min(d)),
            (list @ Self::List(values), &Self::Range(low, high))
            | (&Self::Range(low, high), list @ Self::List(values))
                if low <= values[0] && values[values.len() - 1] <= high =>
            {
                list.clone()
            }
            (Self::List(values), other) | (other, Self::List(values)) => {
                Self::of(values.iter().copied().filter(|&it| other.contains(it)).collect())
            }
        }
    }

    /// The image under `x + k` or `k - x`, without the values that leave 64 bits.
    pub(crate) fn image(&self, map: impl Fn(i64) -> i128) -> Self {
        match self {
            &Self::Range(low, high) if low > high => Self::EMPTY,
            &Self::Range(low, high) => {
                Self::between(map(low).min(map(high)), map(low).max(map(high)))
            }
            Self::List(values) => {
                Self::of(values.iter().filter_map(|&it| map(it).try_into().ok()).collect())
            }
        }
    }
}

impl From<&IntSet> for Domain {
    fn from(set: &IntSet) -> Self {
        match set {
            &IntSet::Range(low, high) => (low..=high).into(),
            IntSet::List(values) => values[..].into(),
        }
    }
}
