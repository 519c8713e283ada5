//! Adds up rows exactly, by multipliers that floats have suggested.
//!
//! The multipliers are scaled and rounded to integers. Whatever they then are, the sum is a true statement about the rows.

use super::row::LinearRow;

/// No multiplier is scaled beyond this, so that it fits 64 bits.
const LARGEST_MULTIPLIER: f64 = (1_u64 << 62) as f64;

/// The factor by which some multipliers can be scaled, if the sum's terms and limit are to come to no more than `room` in size.
pub(super) fn largest_scale<'a>(
    multiples: impl Iterator<Item = (&'a LinearRow, f64)>,
    room: f64,
) -> f64 {
    let mut magnitude = 0.0;
    let mut largest = 0.0;
    for (row, multiplier) in multiples {
        magnitude += multiplier.abs() * row.magnitude;
        largest = multiplier.abs().max(largest);
    }
    // Rounding can double a multiplier.
    let scale = (room / (2.0 * magnitude)).min(LARGEST_MULTIPLIER / largest);
    if scale.is_finite() && magnitude.is_finite() { scale } else { 0.0 }
}

/// The terms of a sum, by column.
#[derive(Debug)]
pub(super) struct RowSum {
    weights: Vec<i128>,
    touched: Vec<usize>,
}

impl RowSum {
    pub(super) fn new(column_count: usize) -> Self {
        Self { weights: vec![0; column_count], touched: Vec::new() }
    }

    #[inline]
    pub(super) fn add(&mut self, times: i64, row: &LinearRow) {
        for term in &row.terms {
            let weight = &mut self.weights[term.column];
            if *weight == 0 {
                self.touched.push(term.column);
            }
            *weight += i128::from(times) * i128::from(term.weight);
        }
    }

    /// Each weight that is not 0, with its column. The sum is then empty again.
    pub(super) fn take(&mut self) -> Vec<(i128, usize)> {
        let mut terms = Vec::with_capacity(self.touched.len());
        for column in self.touched.drain(..) {
            let weight = std::mem::take(&mut self.weights[column]);
            if weight != 0 {
                terms.push((weight, column));
            }
        }
        terms
    }
}
