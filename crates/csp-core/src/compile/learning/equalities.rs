//! Equations and disequalities. Bounds state any of them. Those of two variables also pass values
//! on, where the variables are small or have literals for their values anyway.

use super::encoder::{Encoder, Pair};
use super::sums::sum_of;
use crate::flat::{Relation, Sum};
use crate::learning::Lit;
use crate::propagation::limits::StopReason;
use crate::store::IntVar;

/// The most values that are worth a clause each.
const MOST_VALUES: u64 = 256;
/// Under a condition, so many are worth new literals too.
const MOST_NEW_VALUES: u64 = 24;

impl Encoder {
    pub(super) fn equal(&mut self, on: Lit, x: IntVar, y: IntVar) {
        self.is_zero(on, sum_of([(1, x), (-1, y)], 0));
    }

    pub(super) fn is_zero(&mut self, on: Lit, mut sum: Sum) {
        if let Some(zero) = self.zero_literal(&mut sum) {
            return self.clause(on, [zero]);
        }
        self.equal.extend(self.as_pair(on, &sum));
        self.at_most_zero(on, &sum);
        sum.constant += 1;
        self.at_most_zero(on, &sum.opposite(Relation::AtMost).0);
    }

    /// It `is_exact` if the sum is 0 whenever the literal is false.
    pub(super) fn is_not_zero(&mut self, on: Lit, mut sum: Sum, is_exact: bool) {
        if let Some(zero) = self.zero_literal(&mut sum) {
            self.clause(on, [!zero]);
        } else if let Some(pair) = self.as_pair(on, &sum) {
            self.different.push((pair, is_exact));
        } else if !self.engine.trail.is_false(on) {
            self.is_below_or_above(on, sum, is_exact);
        }
    }

    /// Takes the fixed terms out. If at most one is left, returns the literal of `sum == 0`.
    fn zero_literal(&mut self, sum: &mut Sum) -> Option<Lit> {
        sum.terms.retain(|&mut (weight, var)| {
            self.value(var).map(|value| sum.constant += weight * i128::from(value)).is_none()
        });
        match sum.terms[..] {
            [] => Some(Lit::constant(sum.constant == 0)),
            [(weight, var)] => {
                let value = Relation::Equal.solutions(weight, sum.constant).values().next();
                Some(value.map_or(Lit::FALSE, |it| self.equals(var, it)))
            }
            _ => None,
        }
    }

    fn as_pair(&self, on: Lit, sum: &Sum) -> Option<Pair> {
        let [(sign @ (1 | -1), x), (weight, y)] = sum.terms[..] else { return None };
        let y = self.variables.view_for(&[(-sign * weight, y)], -sign * sum.constant)?;
        Some(Pair { on, vars: [x, y], origin: self.engine.origin })
    }

    fn is_below_or_above(&mut self, on: Lit, mut sum: Sum, is_exact: bool) {
        let above = !self.comparison(sum.clone(), None);
        sum.constant += 1;
        let below = self.comparison(sum, None);
        self.clause(on, [below, above]);
        self.clause(below, [!above]);
        if is_exact {
            [below, above].into_iter().for_each(|it| self.clause(it, [on]));
        }
    }

    /// States the pairs that have waited for the other constraints.
    pub(super) fn finish_pairs(&mut self) -> Result<(), StopReason> {
        for (Pair { on, vars: [x, y], origin }, is_exact) in std::mem::take(&mut self.different) {
            self.spend(256)?;
            self.engine.origin = origin;
            let [few, many] = if self.size(x) <= self.size(y) { [x, y] } else { [y, x] };
            let is_stated = self.engine.trail.is_true(on);
            let is_worth_it = self.size(few) <= MOST_VALUES
                && (is_stated
                    || self.unencoded(few).max(self.unencoded(many).min(self.size(few)))
                        <= MOST_NEW_VALUES);
            if self.engine.trail.is_false(on) {
                continue;
            } else if !is_worth_it || !self.affords_values(&[few], 3) {
                self.is_below_or_above(on, sum_of([(1, x), (-1, y)], 0), is_exact);
                continue;
            }
            for value in self.values(few) {
                if self.may_be(many, value) {
                    let takers = [x, y].map(|var| !self.equals(var, value));
                    self.clause(on, takers);
                }
            }
        }
        for Pair { on, vars: [x, y], origin } in std::mem::take(&mut self.equal) {
            self.spend(256)?;
            self.engine.origin = origin;
            let is_worth_it = |var: IntVar| {
                (3..=MOST_VALUES).contains(&self.size(var))
                    && 2 * self.unencoded(var) < self.size(var)
            };
            if !self.engine.trail.is_false(on)
                && is_worth_it(x)
                && is_worth_it(y)
                && self.affords_values(&[x, y], 3)
            {
                for (from, to) in [(x, y), (y, x)] {
                    for (value, taken) in self.encode(from) {
                        let same = self.equals(to, value);
                        self.clause(on, [!taken, same]);
                    }
                }
            }
        }
        Ok(())
    }
}
