//! Equations and disequalities. Bounds state any of them. One of two variables also passes values
//! on, where the variables are small or have literals for their values anyway.

use super::encoder::{Disequality, Encoder, PendingPair};
use super::sums::sum_of;
use crate::flat::{Relation, Sum};
use crate::learning::Lit;
use crate::propagation::limits::StopReason;
use crate::store::IntVar;

/// The most values that get a clause each. More would prune more, and make the model larger.
const MOST_VALUES: u64 = 256;
/// A disequality that may not hold at all is worth fewer new literals than one that must.
const MOST_NEW_VALUES: u64 = 24;

/// An estimate of the work of stating a pair, beyond that of its clauses.
const WORK_FOR_A_PAIR: usize = 256;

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
        self.at_most_zero(on, &sum.above_zero());
    }

    /// `is_exact` says that the sum is 0 whenever the literal is false.
    pub(super) fn is_not_zero(&mut self, on: Lit, mut sum: Sum, is_exact: bool) {
        if let Some(zero) = self.zero_literal(&mut sum) {
            self.clause(on, [!zero]);
        } else if let Some(pair) = self.as_pair(on, &sum) {
            self.different.push(Disequality { pair, is_exact });
        } else if !self.engine.trail.is_false(on) {
            self.is_below_or_above(on, sum, is_exact);
        }
    }

    /// Takes the fixed terms out. If at most one is left, returns the literal of `sum == 0`.
    fn zero_literal(&mut self, sum: &mut Sum) -> Option<Lit> {
        for &(weight, var) in &sum.terms {
            if let Some(value) = self.value(var) {
                sum.constant += weight * i128::from(value);
            }
        }
        sum.terms.retain(|&mut (_, var)| self.value(var).is_none());

        match sum.terms[..] {
            [] => Some(Lit::constant(sum.constant == 0)),
            [(weight, var)] => {
                let value = Relation::Equal.solutions(weight, sum.constant).values().next();
                Some(value.map_or(Lit::FALSE, |value| self.equals(var, value)))
            }
            _ => None,
        }
    }

    fn as_pair(&self, on: Lit, sum: &Sum) -> Option<PendingPair> {
        let [(sign @ (1 | -1), x), (weight, y)] = sum.terms[..] else { return None };
        let y = self.variables.view_for(&[(-sign * weight, y)], -sign * sum.constant)?;
        Some(PendingPair { on, vars: [x, y], origin: self.engine.origin })
    }

    fn is_below_or_above(&mut self, on: Lit, mut sum: Sum, is_exact: bool) {
        let above = !self.comparison(sum.clone(), None);
        sum.constant += 1;
        let below = self.comparison(sum, None);
        self.clause(on, [below, above]);
        self.clause(below, [!above]);
        if is_exact {
            self.clause(below, [on]);
            self.clause(above, [on]);
        }
    }

    /// States the pairs that have waited for the other constraints.
    pub(super) fn finish_pairs(&mut self) -> Result<(), StopReason> {
        for Disequality { pair, is_exact } in std::mem::take(&mut self.different) {
            self.spend(WORK_FOR_A_PAIR)?;
            self.engine.origin = pair.origin;
            if !self.engine.trail.is_false(pair.on) {
                self.keep_apart(pair.on, pair.vars, is_exact);
            }
        }
        for pair in std::mem::take(&mut self.equal) {
            self.spend(WORK_FOR_A_PAIR)?;
            self.engine.origin = pair.origin;
            if !self.engine.trail.is_false(pair.on) {
                self.pass_values_on(pair.on, pair.vars);
            }
        }
        Ok(())
    }

    /// States `x != y` by a clause for each value if that is worth it, and otherwise by bounds.
    fn keep_apart(&mut self, on: Lit, [x, y]: [IntVar; 2], is_exact: bool) {
        let [few, many] = if self.size(x) <= self.size(y) { [x, y] } else { [y, x] };
        let new_values = self.unencoded(few).max(self.unencoded(many).min(self.size(few)));
        let is_worth_it = self.size(few) <= MOST_VALUES
            && (self.engine.trail.is_true(on) || new_values <= MOST_NEW_VALUES);
        if !is_worth_it || !self.affords_values(&[few], 3) {
            return self.is_below_or_above(on, sum_of([(1, x), (-1, y)], 0), is_exact);
        }

        for value in self.values(few) {
            if self.may_be(many, value) {
                let x_takes = self.equals(x, value);
                let y_takes = self.equals(y, value);
                self.clause(on, [!x_takes, !y_takes]);
            }
        }
    }

    /// Adds to the bounds of `x == y` a clause for each value, if most of the values have literals already.
    fn pass_values_on(&mut self, on: Lit, [x, y]: [IntVar; 2]) {
        let is_worth_it = |var: IntVar| {
            (3..=MOST_VALUES).contains(&self.size(var)) && 2 * self.unencoded(var) < self.size(var)
        };
        if !is_worth_it(x) || !is_worth_it(y) || !self.affords_values(&[x, y], 3) {
            return;
        }

        for (from, to) in [(x, y), (y, x)] {
            for (value, taken) in self.encode(from) {
                let same = self.equals(to, value);
                self.clause(on, [!taken, same]);
            }
        }
    }
}
