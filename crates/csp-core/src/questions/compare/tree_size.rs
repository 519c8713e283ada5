//! The size of a search tree in which nothing is pruned.

use std::fmt;

use crate::model::Model;

/// The decisions in a tree that tries every value of every variable, in the order in which they
/// were made. It prints as `19,173,960`, or as `1.1e200` if it does not fit 64 bits.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TreeSize {
    exact: Option<u64>,
    log10: f64,
}

impl TreeSize {
    /// For the model's declared domains.
    pub(super) fn of(model: &Model) -> Self {
        let sizes: Vec<u64> = model.variables().map(|var| model.domain(var).size()).collect();
        // From the leaves up: each value is a decision, with all that is below it.
        let mut upwards = sizes.iter().rev();
        let log10 = upwards.clone().fold(f64::NEG_INFINITY, |below: f64, &size| {
            let with_one_more = below.max(0.0) + (1.0 + 10_f64.powf(-below.abs())).log10();
            with_one_more + (size as f64).log10()
        });
        let exact = upwards.try_fold(0_u64, |below, &size| size.checked_mul(below.checked_add(1)?));
        // A domain's size stops there too.
        Self { exact: exact.filter(|&size| size < u64::MAX), log10 }
    }

    /// The number, if it fits.
    pub fn exact(&self) -> Option<u64> {
        self.exact
    }

    /// Its logarithm to base 10, however large it is. That of 0 is minus infinity.
    pub fn log10(&self) -> f64 {
        self.log10
    }
}

impl fmt::Display for TreeSize {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // What would round to 10.0 belongs to the next power.
        let exponent = (self.log10 - 0.995_f64.log10()).floor();
        let rounded = || format!("{:.1}e{exponent}", 10_f64.powf(self.log10 - exponent));
        f.pad(&self.exact.map_or_else(rounded, grouped))
    }
}

/// As `19,173,960`.
pub(super) fn grouped(number: u64) -> String {
    match number {
        ..1000 => number.to_string(),
        _ => format!("{},{:03}", grouped(number / 1000), number % 1000),
    }
}
