//! Intervals of 128-bit integers, in which products of two values cannot overflow.

/// The integers in `low..=high`, so none if `low > high`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Interval {
    pub(crate) low: i128,
    pub(crate) high: i128,
}

impl Interval {
    pub(crate) const EVERYTHING: Self = Self { low: i128::MIN, high: i128::MAX };
    pub(crate) const EMPTY: Self = Self { low: i128::MAX, high: i128::MIN };

    pub(crate) fn new(low: impl Into<i128>, high: impl Into<i128>) -> Self {
        Self { low: low.into(), high: high.into() }
    }

    /// The least interval that holds both.
    pub(crate) fn join(self, other: Self) -> Self {
        Self::new(self.low.min(other.low), self.high.max(other.high))
    }

    /// The intersection.
    pub(crate) fn meet(self, other: Self) -> Self {
        Self::new(self.low.max(other.low), self.high.min(other.high))
    }

    pub(crate) fn contains(self, value: i128) -> bool {
        self.low <= value && value <= self.high
    }

    /// The interval itself for a sign of 1, and its mirror image for -1.
    pub(crate) fn times(self, sign: i128) -> Self {
        if sign < 0 { Self::new(-self.high, -self.low) } else { self }
    }

    /// The least and the greatest absolute value.
    pub(crate) fn magnitudes(self) -> Self {
        Self::new(self.low.max(-self.high).max(0), self.high.max(-self.low))
    }

    /// The negative part and the positive part, where they are not empty.
    pub(crate) fn without_zero(self) -> impl Iterator<Item = Self> {
        let parts = [Self::new(self.low, self.high.min(-1)), Self::new(self.low.max(1), self.high)];
        parts.into_iter().filter(|part| part.low <= part.high)
    }

    /// Joins what a function gives at the four corners, which is its range if it is monotonic.
    pub(crate) fn at_corners(self, other: Self, function: impl Fn(i128, i128) -> Self) -> Self {
        let with_both_ends = |x| function(x, other.low).join(function(x, other.high));
        with_both_ends(self.low).join(with_both_ends(self.high))
    }

    /// What `x * y` can be.
    pub(crate) fn product(self, y: Self) -> Self {
        self.at_corners(y, |x, y| Self::new(x * y, x * y))
    }

    /// What `x / y` can be.
    pub(crate) fn quotient(self, y: Self) -> Self {
        let parts = y.without_zero().map(|y| self.at_corners(y, |x, y| Self::new(x / y, x / y)));
        parts.fold(Self::EMPTY, Self::join)
    }

    /// What `x % y` can be.
    pub(crate) fn remainder(self, y: Self) -> Self {
        let largest = (y.magnitudes().high - 1).max(0);
        Self::new(self.low.clamp(-largest, 0), self.high.clamp(0, largest))
    }
}

/// The greatest integer that is at most `x / y`.
pub(crate) fn floor_quotient(x: i128, y: i128) -> i128 {
    (x * y.signum()).div_euclid(y.abs())
}

/// The least integer that is at least `x / y`.
pub(crate) fn ceiling_quotient(x: i128, y: i128) -> i128 {
    -floor_quotient(-x, y)
}

/// The greatest common divisor, by Euclid's algorithm, or 0 if there are no numbers.
pub(crate) fn common_divisor(numbers: impl Iterator<Item = i128>) -> i128 {
    let mut divisor = 0;
    for mut number in numbers {
        while number != 0 && divisor != 1 {
            let remainder = if divisor == 0 { 0 } else { divisor % number };
            divisor = number.abs();
            number = remainder;
        }
    }
    divisor
}
