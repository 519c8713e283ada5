//! The rows that link an integer to the literals of its bounds and of its values. Without them, the
//! relaxation would take those for unrelated columns.
//!
//! The literals of bounds cut the integer's values into *stretches*. It is in a stretch just if the literal of that
//! stretch's start is true, and that of the next is false.
//!
//! 1. At most one value of a stretch is taken, and none unless the integer is in that stretch.
//! 2. If each of its values has a literal, one of them is taken whenever the integer is in it.
//! 3. The integer is at least the start of its stretch, plus the distance from there to a value that is taken.
//!
//! Rule 3 is also stated of the mirrored side, which bounds the integer from above.

use super::columns::Amount;
use super::rows::RowBuilder;
use crate::learning::{Fact, Lit, Side, ValueLiteral};
use crate::propagation::limits::StopReason;
use crate::sorting::sort_by_key;

/// An integer at least this wide is not linked, so that no distance within it overflows.
const TOO_WIDE: u64 = 1 << 62;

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

struct Stretch {
    /// Its least possible value, and the last before the next stretch.
    first: i64,
    last: i64,
    is_reached: Lit,
    is_passed: Lit,
    values: Vec<ValueLiteral>,
}

impl RowBuilder<'_> {
    pub(super) fn link(&mut self) -> Result<(), StopReason> {
        let trail = self.trail();
        // Linking an integer gives columns to the literals of its values, which others may share.
        let mut sides = Vec::from_iter((0..trail.integers()).map(Side::of));
        sides.retain(|&side| (1..TOO_WIDE).contains(&trail.high(side).abs_diff(trail.low(side))));
        sort_by_key(&mut sides, |&side| !self.columns.has(Amount::Side(side)));

        let ladders = self.bounds_with_columns();
        for side in sides {
            let ladder = &ladders[side.integer()];
            let values = self.engine.values.literals_from(side, i64::MIN);
            self.budget.spend(values.len())?;
            let has_column = self.columns.has(Amount::Side(side));
            let is_used = |value: &ValueLiteral| self.columns.has(Amount::Literal(value.lit));
            if !has_column && ladder.is_empty() && !values.iter().any(is_used) {
                continue;
            }

            let stretches = self.stretches(side, ladder);
            for stretch in &stretches {
                self.link_values(side, stretch)?;
            }
            if has_column {
                self.add_floor(side, &stretches)?;
                let mirrored = Vec::from_iter(ladder.iter().rev().map(|rung| rung.mirrored()));
                self.add_floor(!side, &self.stretches(!side, &mirrored))?;
            }
        }
        Ok(())
    }

    /// By integer, the literals of its bounds that some row has, ascending.
    fn bounds_with_columns(&self) -> Vec<Vec<BoundLiteral>> {
        let trail = self.trail();
        let mut ladders = vec![Vec::new(); trail.integers()];
        for lit in (0..self.columns.len()).filter_map(|column| self.columns.literal(column)) {
            if let Fact::AtLeast(side, bound) = trail.meaning(lit) {
                let rung = BoundLiteral { bound, lit };
                ladders[side.integer()].push(if side.is_mirrored() {
                    rung.mirrored()
                } else {
                    rung
                });
            }
        }
        for ladder in &mut ladders {
            sort_by_key(ladder, |rung| rung.bound);
        }
        ladders
    }

    fn stretches(&self, side: Side, ladder: &[BoundLiteral]) -> Vec<Stretch> {
        let trail = self.trail();
        let values = &self.engine.values;
        let mut start = BoundLiteral { bound: trail.low(side), lit: Lit::TRUE };
        let mut stretches = Vec::with_capacity(ladder.len() + 1);
        for next in ladder.iter().map(Some).chain([None]) {
            let last = next.map_or(trail.high(side), |next| next.bound - 1);
            let within = values
                .literals_from(side, start.bound)
                .iter()
                .take_while(|value| value.value <= last);
            stretches.push(Stretch {
                first: values.first_possible(side, start.bound, trail),
                last,
                is_reached: start.lit,
                is_passed: next.map_or(Lit::FALSE, |next| next.lit),
                values: within.filter(|value| !trail.is_false(value.lit)).copied().collect(),
            });
            start = next.copied().unwrap_or(start);
        }
        stretches
    }

    /// Rules 1 and 2.
    fn link_values(&mut self, side: Side, stretch: &Stretch) -> Result<(), StopReason> {
        let mut terms =
            Vec::from_iter(stretch.values.iter().map(|value| (1, Amount::Literal(value.lit))));
        terms.push((-1, Amount::Literal(stretch.is_reached)));
        terms.push((1, Amount::Literal(stretch.is_passed)));
        self.add(&terms, 0)?;

        if self.engine.values.has_all_between(side, stretch.first, stretch.last) {
            for (weight, _) in &mut terms {
                *weight = -*weight;
            }
            self.add(&terms, 0)?;
        }
        Ok(())
    }

    /// Rule 3.
    fn add_floor(&mut self, side: Side, stretches: &[Stretch]) -> Result<(), StopReason> {
        let least = self.trail().low(side);
        let mut terms = vec![(-1, Amount::Side(side))];
        let mut below = least;
        for stretch in stretches {
            terms.push((stretch.first - below, Amount::Literal(stretch.is_reached)));
            below = stretch.first;
            for value in &stretch.values {
                terms.push((value.value - stretch.first, Amount::Literal(value.lit)));
            }
        }
        terms.retain(|&(weight, _)| weight != 0);
        self.add(&terms, -i128::from(least))
    }
}
