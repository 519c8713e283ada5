//! Geometric scaling: each row and each column is divided, in turn, by the geometric mean of its least and its
//! greatest weight. The tolerances then mean much the same everywhere.
//!
//! Every scale is a power of 2, so scaling rounds nothing.

use crate::program::Row;

/// Further passes change little.
const PASSES: usize = 3;
/// A column's unit stays within this factor of 1, or an integer's fractions would vanish in the tolerance.
const LARGEST_UNIT: f64 = 1024.0;

/// The least and the greatest size among some weights.
#[derive(Clone, Copy, Debug)]
struct Spread {
    least: f64,
    greatest: f64,
}

impl Spread {
    const EMPTY: Self = Self { least: f64::INFINITY, greatest: 0.0 };

    fn add(&mut self, weight: f64) {
        self.least = self.least.min(weight.abs());
        self.greatest = self.greatest.max(weight.abs());
    }

    fn middle(self) -> f64 {
        if self.greatest > 0.0 { (self.least * self.greatest).sqrt() } else { 1.0 }
    }
}

/// For each column, how much of it counts as 1.
pub(crate) fn column_units(column_count: usize, rows: &[Row]) -> Vec<f64> {
    let mut units = vec![1.0; column_count];
    for _ in 0..PASSES {
        let mut spreads = vec![Spread::EMPTY; column_count];
        for row in rows {
            let middle = spread_of(row, &units).middle();
            for &(column, weight) in &row.terms {
                spreads[column].add(weight / middle);
            }
        }
        for (unit, spread) in units.iter_mut().zip(spreads) {
            *unit = (1.0 / spread.middle()).clamp(1.0 / LARGEST_UNIT, LARGEST_UNIT);
        }
    }
    units.into_iter().map(nearest_power_of_two).collect()
}

/// How much of the row's sum counts as 1.
pub(crate) fn row_unit(row: &Row, column_units: &[f64]) -> f64 {
    nearest_power_of_two(spread_of(row, column_units).middle())
}

/// How much cost counts as 1: the median of those that are not 0.
pub(crate) fn cost_unit(costs: impl Iterator<Item = f64>) -> f64 {
    let mut sizes = Vec::from_iter(costs.map(f64::abs).filter(|&size| size > 0.0));
    sizes.sort_by(f64::total_cmp);
    sizes.get(sizes.len() / 2).map_or(1.0, |&median| nearest_power_of_two(median))
}

fn spread_of(row: &Row, column_units: &[f64]) -> Spread {
    let mut spread = Spread::EMPTY;
    for &(column, weight) in &row.terms {
        spread.add(weight * column_units[column]);
    }
    spread
}

fn nearest_power_of_two(positive: f64) -> f64 {
    // Infinity has every bit of the exponent, and no other.
    let exponent_bits = f64::INFINITY.to_bits();
    f64::from_bits((positive * std::f64::consts::SQRT_2).to_bits() & exponent_bits)
}
