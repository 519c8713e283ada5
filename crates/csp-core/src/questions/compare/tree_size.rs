//! The size of a search tree in which nothing is pruned.

#![expect(clippy::disallowed_methods, reason = "no search depends on these logarithms")]

use std::fmt;

use crate::drawing::with_commas;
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
        let mut exact = Some(0_u64);
        let mut log10 = f64::NEG_INFINITY;
        for &size in sizes.iter().rev() {
            exact = exact.and_then(|below| size.checked_mul(below.checked_add(1)?));
            log10 = log10_of_one_more(log10) + (size as f64).log10();
        }

        // A domain's size saturates, so the greatest number may stand for more.
        Self { exact: exact.filter(|&size| size < u64::MAX), log10 }
    }

    /// The number, if it fits.
    pub fn exact(&self) -> Option<u64> {
        self.exact
    }

    /// Its logarithm to base 10, however large it is. It is minus infinity for an empty tree.
    pub fn log10(&self) -> f64 {
        self.log10
    }
}

impl fmt::Display for TreeSize {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(exact) = self.exact {
            return f.pad(&with_commas(exact));
        }
        // What would round to 10.0 belongs to the next power.
        let exponent = (self.log10 - 0.995_f64.log10()).floor();
        let mantissa = 10_f64.powf(self.log10 - exponent);
        f.pad(&format!("{mantissa:.1}e{exponent}"))
    }
}

/// From the logarithm of `n` to that of `n + 1`, without forming `n`, which could overflow.
fn log10_of_one_more(log10: f64) -> f64 {
    log10.max(0.0) + (1.0 + 10_f64.powf(-log10.abs())).log10()
}
