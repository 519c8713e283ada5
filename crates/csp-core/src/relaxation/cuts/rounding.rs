//! Mixed-integer rounding (Nemhauser and Wolsey, 1990), with the search of Marchand and Wolsey (2001). On a row of the
//! tableau it gives Gomory's cut.
//!
//! For any divisor d, let r be the remainder of a knapsack's limit. The function
//! `f(w) = (d - r) * floor(w / d) + max(0, w mod d - r)` never falls, and `f(a) + f(b) <= f(a + b)`. So applying it to
//! each weight and to the limit gives another true inequality.
//!
//! 1. Try as the divisor the weight of each item that is not 0, and then parts of the best.
//! 2. Apply the function exactly, and state the result on columns.
//! 3. If its weights are large, round them to smaller ones, and loosen the limit by the most that that can add.

use super::Separation;
use super::knapsack::Knapsack;
use crate::relaxation::columns::INTEGER_TOLERANCE;
use crate::relaxation::row::Draft;
use crate::sorting::merge_terms;

/// Step 1 tries at most so many weights, and halves the best so many times.
const MOST_DIVISORS: usize = 8;
const HALVINGS: u32 = 3;
/// A remainder within this part of 0 or of the divisor makes a cut that is weak or ill-conditioned.
const LEAST_REMAINDER: f64 = 0.02;
/// Step 3 scales `d - r` to a multiple of this. It has every factor up to 12, so that simple fractions stay exact.
const UNIT: i128 = 27_720;
/// A column that is wider than this gets a finer unit, since its rounding error counts for each of its values.
const WIDEST_FOR_THE_UNIT: i128 = 16;
const FINEST_UNIT: i128 = UNIT << 20;
/// A cut may have this many terms, and one more for so many columns. A longer one slows every pivot.
const LONG_CUT: usize = 100;
const COLUMNS_FOR_A_TERM: usize = 10;

/// The function, for one divisor and one limit.
#[derive(Clone, Copy, Debug)]
pub(super) struct Rounding {
    divisor: i128,
    remainder: i128,
}

impl Rounding {
    pub(super) fn new(divisor: i128, limit: i128) -> Self {
        Self { divisor, remainder: limit.rem_euclid(divisor) }
    }

    fn unit(self) -> i128 {
        self.divisor - self.remainder
    }

    fn of(self, weight: i128) -> i128 {
        self.unit() * weight.div_euclid(self.divisor)
            + (weight.rem_euclid(self.divisor) - self.remainder).max(0)
    }

    pub(super) fn apply(self, knapsack: &mut Knapsack) {
        knapsack.limit = self.of(knapsack.limit);
        for item in &mut knapsack.items {
            item.weight = self.of(item.weight);
        }
    }

    /// About the distance from the items' values to the cut. It is 0 if the cut is not violated, or not to be trusted.
    fn efficacy(self, knapsack: &Knapsack, weights: &[f64]) -> f64 {
        let divisor = self.divisor as f64;
        let fraction = self.remainder as f64 / divisor;
        if !(LEAST_REMAINDER..1.0 - LEAST_REMAINDER).contains(&fraction) {
            return 0.0;
        }
        let mut violation = -(knapsack.limit.div_euclid(self.divisor) as f64);
        let mut squares = 0.0;
        for (item, weight) in knapsack.items.iter().zip(weights) {
            let quotient = weight / divisor;
            let whole = quotient.floor();
            let rounded = whole + (quotient - whole - fraction).max(0.0) / (1.0 - fraction);
            violation += rounded * item.value;
            squares += rounded * rounded;
        }
        if violation > INTEGER_TOLERANCE { violation / squares.sqrt() } else { 0.0 }
    }
}

impl Separation<'_> {
    pub(super) fn separate_rounding(&mut self, knapsack: Knapsack) {
        if let Some(rounding) = self.best_rounding(&knapsack) {
            self.offer_rounded(knapsack, rounding);
        }
    }

    /// Step 1.
    fn best_rounding(&mut self, knapsack: &Knapsack) -> Option<Rounding> {
        let inner = knapsack.items.iter().filter(|item| item.value > INTEGER_TOLERANCE);
        let heaviest = inner.clone().map(|item| item.weight.abs()).max()?;
        let mut divisors = Vec::new();
        // A far lighter item's weight may be the rounding error of a multiplier.
        for divisor in inner.map(|item| item.weight.abs()).filter(|&weight| weight > heaviest >> 20)
        {
            if divisors.len() < MOST_DIVISORS && !divisors.contains(&divisor) {
                divisors.push(divisor);
            }
        }
        self.engine.budget.charge(3 * knapsack.items.len() * (divisors.len() + HALVINGS as usize));

        let weights = Vec::from_iter(knapsack.items.iter().map(|item| item.weight as f64));
        let best_of = |divisors: &[i128]| {
            let roundings =
                divisors.iter().map(|&divisor| Rounding::new(divisor.max(1), knapsack.limit));
            let judged =
                roundings.map(|rounding| (rounding.efficacy(knapsack, &weights), rounding));
            let (efficacy, best) = judged.max_by(|(one, _), (other, _)| one.total_cmp(other))?;
            (efficacy > 0.0).then_some(best)
        };
        let best = best_of(&divisors)?;
        best_of(&Vec::from_iter((0..=HALVINGS).rev().map(|halvings| best.divisor >> halvings)))
    }

    /// Steps 2 and 3.
    pub(super) fn offer_rounded(&mut self, mut knapsack: Knapsack, rounding: Rounding) {
        rounding.apply(&mut knapsack);
        let mut cut = knapsack.on_columns(self.rows);
        self.engine.budget.charge(30 * (knapsack.items.len() + cut.terms.len()));
        let merged = merge_terms(&mut cut.terms, |column| column);
        cut.terms.truncate(merged);

        let cut = self.with_smaller_weights(cut, rounding.unit());
        if cut.terms.len() <= LONG_CUT + self.columns.len() / COLUMNS_FOR_A_TERM {
            self.offer(cut);
        }
    }

    fn with_smaller_weights(&self, cut: Draft, old_unit: i128) -> Draft {
        let bounds = |column: usize| self.columns.list[column].root_bounds(&self.engine.trail);
        let mut unit = UNIT;
        for &(weight, column) in &cut.terms {
            let (low, high) = bounds(column);
            let range = i128::from(high - low);
            let matters = weight.abs() * range > old_unit / UNIT;
            while matters && unit < FINEST_UNIT && range * UNIT > WIDEST_FOR_THE_UNIT * unit {
                unit *= 2;
            }
        }
        if old_unit <= unit {
            return cut;
        }

        let mut terms = Vec::new();
        let mut limit = cut.limit * unit;
        for (weight, column) in cut.terms {
            let rounded = (weight * unit + old_unit / 2).div_euclid(old_unit);
            let error = rounded * old_unit - weight * unit;
            let (low, high) = bounds(column);
            limit += error * i128::from(if error > 0 { high } else { low });
            if rounded != 0 {
                terms.push((rounded, column));
            }
        }
        Draft { terms, limit: limit.div_euclid(old_unit) }
    }
}
