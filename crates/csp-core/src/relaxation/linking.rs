//! The rows that link an integer to the literals of its bounds and of its values. Without them, the
//! relaxation would take those for unrelated columns.
//!
//! 1. The literal of a bound implies that of the next lower one.
//! 2. The integer is at least its least value, plus the step up to each bound whose literal is
//!    true.
//! 3. The integer is at least its least value, plus the distance to the value whose literal is
//!    true.
//! 4. At most one value is taken, and exactly one if each has a literal.
//! 5. If each has a literal, that of a bound is the sum of those of the values from there up.
//!
//! Rules 2 and 3 are also stated of the mirrored side, which bounds the integer from above.

use std::collections::BTreeMap;

use super::rows::{Amount, ColumnKey, Rows};
use crate::learning::{Fact, LearningEngine, Lit, Side, Trail, ValueLiteral};
use crate::sorting::sort_by_key;

/// Rule 5 is for integers with no more values than this, since its terms grow with their square.
const MOST_VALUES_FOR_SUMS: usize = 32;
/// An integer at least this wide is not linked. Its steps could be too large for a row's weights.
const TOO_WIDE: u64 = 1 << 32;

/// The literal that is true just if a side is at least `bound`.
#[derive(Clone, Copy, Debug)]
struct BoundLiteral {
    bound: i64,
    lit: Lit,
}

impl BoundLiteral {
    /// The same, said of the other side: the negation of `x >= b` is `!x >= -b`.
    fn mirrored(self) -> Self {
        Self { bound: !self.bound + 1, lit: !self.lit }
    }
}

impl Rows {
    pub(super) fn link(&mut self, engine: &LearningEngine) {
        let trail = &engine.trail;
        let mut ladders = self.bounds_with_columns(trail);
        for integer in 0..trail.integers() {
            let side = Side::of(integer);
            if trail.high(side).abs_diff(trail.low(side)) >= TOO_WIDE {
                continue;
            }
            let mut ladder = ladders.remove(&integer).unwrap_or_default();
            sort_by_key(&mut ladder, |rung| (rung.bound, rung.lit));
            self.link_bounds(side, &ladder, trail);
            self.link_values(side, &ladder, engine);
        }
    }

    /// By integer, the literals of its bounds that some row has.
    fn bounds_with_columns(&self, trail: &Trail) -> BTreeMap<usize, Vec<BoundLiteral>> {
        let mut ladders = BTreeMap::<usize, Vec<BoundLiteral>>::new();
        for boolean in 0..trail.booleans() {
            let lit = Lit::new(boolean, true);
            if self.numbers.contains_key(&ColumnKey::Boolean(boolean))
                && let Fact::AtLeast(side, bound) = trail.meaning(lit)
            {
                let rung = BoundLiteral { bound, lit };
                let rung = if side.is_mirrored() { rung.mirrored() } else { rung };
                ladders.entry(side.integer()).or_default().push(rung);
            }
        }
        ladders
    }

    /// Rules 1 and 2. The ladder ascends.
    fn link_bounds(&mut self, side: Side, ladder: &[BoundLiteral], trail: &Trail) {
        if ladder.is_empty() {
            return;
        }
        for pair in ladder.windows(2) {
            self.at_most(&[!pair[0].lit, pair[1].lit], 1, trail);
        }

        let mirrored = Vec::from_iter(ladder.iter().rev().map(|rung| rung.mirrored()));
        for (side, ladder) in [(side, ladder), (!side, &mirrored)] {
            let mut steps = Vec::new();
            let mut below = trail.low(side);
            for rung in ladder {
                steps.push((rung.bound - below, Amount::Literal(rung.lit)));
                below = rung.bound;
            }
            self.add_floor(side, steps, trail);
        }
    }

    /// Rules 3 to 5.
    fn link_values(&mut self, side: Side, ladder: &[BoundLiteral], engine: &LearningEngine) {
        let trail = &engine.trail;
        let values = possible_values(side, engine);
        if values.is_empty() {
            return;
        }

        for side in [side, !side] {
            let mut distances = Vec::new();
            for ValueLiteral { value, lit } in possible_values(side, engine) {
                distances.push((value - trail.low(side), Amount::Literal(lit)));
            }
            self.add_floor(side, distances, trail);
        }

        // An equation is two rows, one with each sign.
        self.add(sum_of_values(&values, i64::MIN, 1), 1, trail);
        if !engine.values.has_all(side, trail) {
            return;
        }
        self.add(sum_of_values(&values, i64::MIN, -1), -1, trail);

        if values.len() > MOST_VALUES_FOR_SUMS {
            return;
        }
        for rung in ladder {
            for sign in [1, -1] {
                let mut terms = sum_of_values(&values, rung.bound, sign);
                terms.push((-sign, Amount::Literal(rung.lit)));
                self.add(terms, 0, trail);
            }
        }
    }

    /// The side is at least its least value plus the terms.
    fn add_floor(&mut self, side: Side, mut terms: Vec<(i64, Amount)>, trail: &Trail) {
        terms.push((-1, Amount::Side(side)));
        self.add(terms, -i128::from(trail.low(side)), trail);
    }
}

/// The values of a side that have a literal, which is not false.
fn possible_values(side: Side, engine: &LearningEngine) -> Vec<ValueLiteral> {
    let mut values = engine.values.literals_from(side, i64::MIN).to_vec();
    values.retain(|literal| !engine.trail.is_false(literal.lit));
    values
}

/// The literals of the values from `first` up, each with this weight.
fn sum_of_values(values: &[ValueLiteral], first: i64, weight: i64) -> Vec<(i64, Amount)> {
    let from_first = values.iter().filter(|literal| literal.value >= first);
    from_first.map(|literal| (weight, Amount::Literal(literal.lit))).collect()
}
