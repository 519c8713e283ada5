//! Ranges of integers whose ends may be open, and their arithmetic.

use crate::int_set::{IntRun, IntSet};

/// Stands for no bound, and so for any bound past 64 bits. Its square still fits 128.
pub(crate) const OPEN: i128 = 1 << 63 | 1;

/// Both ends are included. The interval is empty if they cross.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Interval {
    pub(crate) low: i128,
    pub(crate) high: i128,
}

impl Interval {
    pub(crate) const EVERYTHING: Self = Self { low: -OPEN, high: OPEN };
    pub(crate) const EMPTY: Self = Self { low: i64::MAX as i128, high: i64::MIN as i128 };
    pub(crate) const NATURAL: Self = Self { low: 0, high: OPEN };

    /// An end past 64 bits moves outwards, so no value is ever lost.
    pub(crate) fn new(low: impl Into<i128>, high: impl Into<i128>) -> Self {
        let low: i128 = low.into();
        let high: i128 = high.into();
        let least = i128::from(i64::MIN);
        let most = i128::from(i64::MAX);
        Self {
            low: if low < least { -OPEN } else { low.min(most) },
            high: if high > most { OPEN } else { high.max(least) },
        }
    }

    pub(crate) fn point(value: i64) -> Self {
        Self::new(value, value)
    }

    /// One value, which may lie beyond 64 bits.
    fn wide_point(value: i128) -> Self {
        Self { low: value, high: value }
    }

    pub(crate) fn at_least(low: i128) -> Self {
        Self::new(low, OPEN)
    }

    pub(crate) fn at_most(high: i128) -> Self {
        Self::new(-OPEN, high)
    }

    /// The values that are no further than this from 0.
    pub(crate) fn within(magnitude: i128) -> Self {
        Self::new(-magnitude, magnitude)
    }

    /// The hull of a set that may have been infinite.
    pub(crate) fn around(set: &IntSet) -> Self {
        set.bounds().map_or(Self::EMPTY, |IntRun { low, high }| Self {
            low: if low == i64::MIN { -OPEN } else { low.into() },
            high: if high == i64::MAX { OPEN } else { high.into() },
        })
    }

    pub(crate) fn is_empty(self) -> bool {
        self.low > self.high
    }

    /// The only value, if there is just one.
    pub(crate) fn value(self) -> Option<i128> {
        (self.low == self.high).then_some(self.low)
    }

    pub(crate) fn open_ends(self) -> usize {
        usize::from(self.low == -OPEN) + usize::from(self.high == OPEN)
    }

    pub(crate) fn is_open(self) -> bool {
        self.open_ends() > 0
    }

    pub(crate) fn contains(self, value: i64) -> bool {
        self.covers(Self::point(value))
    }

    pub(crate) fn covers(self, other: Self) -> bool {
        other.is_empty() || (self.low <= other.low && other.high <= self.high)
    }

    pub(crate) fn hull(self, other: Self) -> Self {
        match (self.is_empty(), other.is_empty()) {
            (true, _) => other,
            (_, true) => self,
            _ => Self { low: self.low.min(other.low), high: self.high.max(other.high) },
        }
    }

    pub(crate) fn intersection(self, other: Self) -> Self {
        Self { low: self.low.max(other.low), high: self.high.min(other.high) }
    }

    /// Closes each open end, this far beyond 0 or beyond the other end.
    pub(crate) fn closed(self, reach: i128) -> Self {
        let low = if self.low == -OPEN { self.high.min(0) - reach } else { self.low };
        let high = if self.high == OPEN { self.low.max(0) + reach } else { self.high };
        Self { low: low.max(i64::MIN.into()), high: high.min(i64::MAX.into()) }
    }

    /// The least and the greatest absolute value.
    pub(crate) fn magnitudes(self) -> Self {
        Self::new(self.low.max(-self.high).max(0), self.high.max(-self.low))
    }

    /// The values of this interval whose absolute value is among the `magnitudes`.
    pub(crate) fn with_magnitudes(self, magnitudes: Self) -> Self {
        let negative = self.intersection(Self::new(-magnitudes.high, -magnitudes.low));
        negative.hull(self.intersection(magnitudes))
    }

    pub(crate) fn times(self, other: Self) -> Self {
        self.at_corners(other, |x, y| Self::wide_point(x * y))
    }

    pub(crate) fn squared(self) -> Self {
        self.magnitudes().times(self.magnitudes())
    }

    /// The absolute values whose squares are in this interval.
    pub(crate) fn roots(self) -> Self {
        let low = if self.low > 0 { (self.low - 1).isqrt() + 1 } else { 0 };
        let high = if self.high == OPEN { OPEN } else { self.high.max(0).isqrt() };
        Self::new(low, high)
    }

    /// The integers that give a value of this interval when multiplied by one of `other`.
    pub(crate) fn factors(self, other: Self) -> Self {
        if self.contains(0) && other.contains(0) {
            return Self::EVERYTHING;
        }
        self.quotients(other, |x, y| Self { low: divide_up(x, y), high: divide_down(x, y) })
    }

    /// The quotients, rounded towards 0.
    pub(crate) fn divided_by(self, divisor: Self) -> Self {
        self.quotients(divisor, |x, y| Self::wide_point(x / y))
    }

    /// The hull of the quotients by every divisor but 0. `divide` bounds those of two closed ends.
    fn quotients(self, divisor: Self, divide: impl Fn(i128, i128) -> Self) -> Self {
        let divide_ends = |x: i128, y: i128| {
            if y.abs() == OPEN {
                Self::wide_point(0)
            } else if x.abs() == OPEN {
                Self::wide_point(x * y.signum())
            } else {
                divide(x, y)
            }
        };

        // Division is monotonic only where the divisor keeps its sign.
        let mut hull = Self::EMPTY;
        for side in [Self::at_most(-1), Self::at_least(1)] {
            let divisors = side.intersection(divisor);
            if !divisors.is_empty() {
                hull = hull.hull(self.at_corners(divisors, divide_ends));
            }
        }
        hull
    }

    /// From the least to the greatest of what a monotonic function gives at the four corners.
    fn at_corners(self, other: Self, function: impl Fn(i128, i128) -> Self) -> Self {
        let mut low = i128::MAX;
        let mut high = i128::MIN;
        for x in [self.low, self.high] {
            for y in [other.low, other.high] {
                let corner = function(x, y);
                low = low.min(corner.low);
                high = high.max(corner.high);
            }
        }
        Self::new(low, high)
    }
}

fn divide_down(dividend: i128, divisor: i128) -> i128 {
    (dividend * divisor.signum()).div_euclid(divisor.abs())
}

fn divide_up(dividend: i128, divisor: i128) -> i128 {
    -divide_down(-dividend, divisor)
}

pub(crate) fn all_closed(intervals: &[Interval]) -> bool {
    !intervals.iter().any(|interval| interval.is_open())
}

/// Whether each interval lies within its range.
pub(crate) fn all_covered(intervals: &[Interval], ranges: &[Interval]) -> bool {
    intervals.iter().zip(ranges).all(|(&interval, range)| range.covers(interval))
}

/// The values that fit 64 bits.
impl From<Interval> for IntSet {
    fn from(interval: Interval) -> Self {
        Self::between(interval.low, interval.high)
    }
}
