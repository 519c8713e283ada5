//! What one sum says of its variables' bounds. Where the arithmetic overflows, nothing is inferred.

use super::{BoundsInference, Contradiction, Inferred};
use crate::interval::{Interval, OPEN};
use crate::predicate::BuiltinPredicate;
use crate::presolve::sum::{Sense, SumConstraint, WeightedVariable};
use crate::program::PredicateCall;
use crate::value::Value;

/// The values that a sum leaves to one of its variables.
#[derive(Clone, Copy, Debug)]
struct ImpliedBound {
    variable: usize,
    allowed: Interval,
}

impl BoundsInference<'_> {
    /// The call as a sum, which a product is too once a factor is fixed.
    pub(super) fn sum_of(&self, call: &PredicateCall) -> Option<SumConstraint> {
        let program = &self.source.program;
        let sum = match (call.predicate, program.arguments_of(call)) {
            (BuiltinPredicate::Times, &[x, y, z]) => self.linear_product(x, y, z)?,
            _ => SumConstraint::of(call, program)?,
        };
        self.without_fixed(sum)?.simplified()
    }

    /// `x * y = z` as a sum, if a factor is fixed.
    fn linear_product(&self, x: Value, y: Value, z: Value) -> Option<SumConstraint> {
        for (factor, other) in [(x, y), (y, x)] {
            if let Some(weight) = self.hull_of(&factor).value() {
                return SumConstraint::new([(weight as i64, other), (-1, z)], Sense::Equal);
            }
        }
        None
    }

    /// Moves the terms of fixed variables into the constant.
    fn without_fixed(&self, mut sum: SumConstraint) -> Option<SumConstraint> {
        for term in &sum.terms {
            if let Some(value) = self.bounds[term.variable].value() {
                sum.constant = sum.constant.checked_add(term.weight.checked_mul(value)?)?;
            }
        }
        sum.terms.retain(|term| self.bounds[term.variable].value().is_none());
        Some(sum)
    }

    pub(super) fn may_hold(&self, sum: &SumConstraint) -> bool {
        let is_positive = |sign| self.least(sum, sign).is_some_and(|least| least > 0);
        match sum.sense {
            Sense::AtMost => !is_positive(1),
            Sense::Equal => !is_positive(1) && !is_positive(-1),
            Sense::NotEqual => self.least(sum, 1) != Some(0) || self.least(sum, -1) != Some(0),
        }
    }

    /// Narrows the sum's variables to the values with which it can hold.
    pub(super) fn require(&mut self, sum: &SumConstraint) -> Inferred {
        if !self.may_hold(sum) {
            return Err(Contradiction);
        }
        let sides = match sum.sense {
            Sense::AtMost => [self.implied_bounds(sum, 1), None],
            Sense::Equal => [1, -1].map(|sign| self.implied_bounds(sum, sign)),
            Sense::NotEqual => [1, -1].map(|sign| self.implied_by_nonzero(sum, sign)),
        };
        for side in sides.into_iter().flatten() {
            for ImpliedBound { variable, allowed } in side {
                self.narrow(variable, allowed)?;
            }
        }
        Ok(())
    }

    /// The least that `sign` times the sum can be, if there is a least.
    fn least(&self, sum: &SumConstraint, sign: i128) -> Option<i128> {
        let mut total = sum.constant.checked_mul(sign)?;
        for term in &sum.terms {
            total = total.checked_add(self.least_term(term, sign)?)?;
        }
        Some(total)
    }

    /// The least that `sign` times the term can be, if there is a least.
    fn least_term(&self, term: &WeightedVariable, sign: i128) -> Option<i128> {
        let weight = sign * term.weight;
        let Interval { low, high } = self.bounds[term.variable];
        let end = if weight > 0 { low } else { high };
        if end.abs() == OPEN { None } else { end.checked_mul(weight) }
    }

    /// If `sign` times the sum is at least 0 and must not be 0, it is positive.
    fn implied_by_nonzero(&self, sum: &SumConstraint, sign: i128) -> Option<Vec<ImpliedBound>> {
        if self.least(sum, sign) != Some(0) {
            return None;
        }
        self.implied_bounds(&sum.negative(-sign)?, 1)
    }

    /// If `sign` times the sum is at most 0, each term is at most what the least of the others leave.
    fn implied_bounds(&self, sum: &SumConstraint, sign: i128) -> Option<Vec<ImpliedBound>> {
        let mut least_total = sum.constant.checked_mul(sign)?;
        let mut open_terms = 0;
        for term in &sum.terms {
            match self.least_term(term, sign) {
                Some(least) => least_total = least_total.checked_add(least)?,
                None => open_terms += 1,
            }
        }

        let mut implied = Vec::new();
        for term in &sum.terms {
            let least = self.least_term(term, sign);
            let is_another_open = open_terms > usize::from(least.is_none());
            if is_another_open {
                continue;
            }
            let room = least.unwrap_or(0).checked_sub(least_total)?;
            let most = room.div_euclid(term.weight.abs());
            let allowed = if sign * term.weight > 0 {
                Interval::at_most(most)
            } else {
                Interval::at_least(most.checked_neg()?)
            };
            implied.push(ImpliedBound { variable: term.variable, allowed });
        }
        Some(implied)
    }
}
