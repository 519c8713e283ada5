//! The one source of randomness. A seed gives the same numbers on every platform.
//!
//! `fastrand`'s methods for `usize` depend on the width of a pointer, and the standard library's
//! logarithms and powers on the system's library. `clippy.toml` keeps both out of this crate.

use std::f64::consts::LN_2;
use std::ops::{Bound, RangeBounds};
use std::sync::atomic::{AtomicU64, Ordering};

const FRACTION_BITS: u32 = f64::MANTISSA_DIGITS - 1;

#[derive(Clone, Debug)]
pub(crate) struct Rng(fastrand::Rng);

impl Rng {
    pub(crate) fn with_seed(seed: u64) -> Self {
        Self(fastrand::Rng::with_seed(seed))
    }

    #[inline]
    pub(crate) fn bool(&mut self) -> bool {
        self.0.bool()
    }

    #[inline]
    pub(crate) fn u8(&mut self, range: impl RangeBounds<u8>) -> u8 {
        self.0.u8(range)
    }

    #[inline]
    pub(crate) fn u32(&mut self, range: impl RangeBounds<u32>) -> u32 {
        self.0.u32(range)
    }

    #[inline]
    pub(crate) fn u64(&mut self, range: impl RangeBounds<u64>) -> u64 {
        self.0.u64(range)
    }

    #[inline]
    pub(crate) fn i64(&mut self, range: impl RangeBounds<i64>) -> i64 {
        self.0.i64(range)
    }

    /// The range must have an upper end.
    #[inline]
    pub(crate) fn usize(&mut self, range: impl RangeBounds<usize>) -> usize {
        let widened = |bound: Bound<&usize>| bound.map(|&end| end as u64);
        self.u64((widened(range.start_bound()), widened(range.end_bound()))) as usize
    }

    /// From 0 to just under 1.
    #[inline]
    pub(crate) fn f64(&mut self) -> f64 {
        self.0.f64()
    }

    /// From about the exponential distribution with the mean 1. A float's bits are nearly its logarithm.
    #[inline]
    pub(crate) fn exponential(&mut self) -> f64 {
        let below_one = 1.0_f64.to_bits() - self.f64().to_bits();
        below_one as i64 as f64 * (LN_2 / (1_u64 << FRACTION_BITS) as f64)
    }

    /// True once in so many times.
    #[inline]
    pub(crate) fn one_in(&mut self, times: u32) -> bool {
        self.u32(..times) == 0
    }

    /// `None` if there are no items.
    #[inline]
    pub(crate) fn one_of<T: Copy>(&mut self, items: &[T]) -> Option<T> {
        if items.is_empty() { None } else { Some(items[self.usize(..items.len())]) }
    }

    pub(crate) fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in 1..items.len() {
            items.swap(last, self.usize(..=last));
        }
    }
}

/// Gives the numbers of an [`Rng`] through a shared reference. It serves one thread at a time, and
/// its state is atomic only because a `Cell` would keep its owner from being `Sync`.
#[derive(Debug)]
pub(crate) struct RngCell(AtomicU64);

impl RngCell {
    pub(crate) fn with_seed(seed: u64) -> Self {
        Self(AtomicU64::new(seed))
    }

    #[inline]
    pub(crate) fn u64(&self, range: impl RangeBounds<u64>) -> u64 {
        let mut rng = fastrand::Rng::with_seed(self.0.load(Ordering::Relaxed));
        let number = rng.u64(range);
        self.0.store(rng.get_seed(), Ordering::Relaxed);
        number
    }
}

impl Clone for RngCell {
    fn clone(&self) -> Self {
        Self::with_seed(self.0.load(Ordering::Relaxed))
    }
}

/// The number that lies this part of the way from `start` to `end`, by equal ratios. Both are positive.
pub(crate) fn geometric_mix(start: f64, end: f64, part: f64) -> f64 {
    start * exp(part * ln(end / start))
}

/// The natural logarithm of a positive, normal number: `m * 2^e` has `e ln 2 + 2 artanh((m - 1) / (m + 1))`.
fn ln(number: f64) -> f64 {
    let exponent = (number.to_bits() >> FRACTION_BITS) as i32 - (f64::MAX_EXP - 1);
    let fraction = number.to_bits() & ((1 << FRACTION_BITS) - 1);
    let mantissa = f64::from_bits(1.0_f64.to_bits() | fraction);

    let ratio = (mantissa - 1.0) / (mantissa + 1.0);
    let mut series = 0.0;
    for odd in [15.0, 13.0, 11.0, 9.0, 7.0, 5.0, 3.0, 1.0] {
        series = series * ratio * ratio + 1.0 / odd;
    }
    f64::from(exponent) * LN_2 + 2.0 * ratio * series
}

/// `e` to a small power: a short series for a 256th of the power, squared eight times.
fn exp(power: f64) -> f64 {
    let small = power / 256.0;
    let mut result = 1.0;
    for term in [6.0, 5.0, 4.0, 3.0, 2.0, 1.0] {
        result = 1.0 + result * small / term;
    }
    for _ in 0..8 {
        result *= result;
    }
    result
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn logarithms_and_powers_are_near_the_standard_ones() {
        for number in [f64::MIN_POSITIVE, 1e-9, 0.005, 0.3, 0.999, 1.0, 1.999, 7.0, 1e12] {
            assert!((ln(number) - number.ln()).abs() < 1e-8, "{number}");
        }
        for part in [0.0, 0.25, 0.9, 1.0] {
            let expected = 0.5 * 0.01_f64.powf(part);
            assert!((geometric_mix(0.5, 0.005, part) / expected - 1.0).abs() < 1e-7, "{part}");
        }
    }

    #[test]
    fn a_cell_and_its_clones_go_on_as_a_plain_generator_does() {
        let mut plain = Rng::with_seed(7);
        let cell = RngCell::with_seed(7);
        for most in 0..1000 {
            let expected = plain.u64(..=most);
            assert_eq!(cell.clone().u64(..=most), expected);
            assert_eq!(cell.u64(..=most), expected);
        }
    }

    #[test]
    fn positions_are_drawn_as_64_bit_numbers() {
        let mut rng = Rng::with_seed(7);
        let mut wide = fastrand::Rng::with_seed(7);
        for end in 4..1000 {
            assert_eq!(rng.usize(3..end) as u64, wide.u64(3..end as u64));
        }
    }
}
