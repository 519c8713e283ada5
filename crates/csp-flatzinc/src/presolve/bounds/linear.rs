//! What one sum says of its variables' bounds. Where the arithmetic overflows, nothing is inferred.

use super::{Contradiction, Inference, Inferred};
use crate::interval::{Interval, OPEN};
use crate::predicate::Predicate;
use crate::presolve::sum::{Sense, Sum};
use crate::program::Call;

impl Inference<'_> {
    /// The call as a sum, which a product is too once a factor is fixed.
    pub(super) fn sum_of(&self, call: &Call) -> Option<Sum> {
        let program = &self.source.program;
        let sum = match (call.predicate, program.arguments_of(call)) {
            (Predicate::Times, &[x, y, z]) => {
                let term = |fixed, other| Some((self.hull_of(fixed).value()? as i64, other));
                Sum::new([term(&x, y).or_else(|| term(&y, x))?, (-1, z)], Sense::Equal)
            }
            _ => Sum::of(call, program),
        };
        self.without_fixed(sum?)?.simplified()
    }

    fn without_fixed(&self, mut sum: Sum) -> Option<Sum> {
        for &(weight, variable) in &sum.terms {
            let fixed = weight.checked_mul(self.bounds[variable].value().unwrap_or(0))?;
            sum.constant = sum.constant.checked_add(fixed)?;
        }
        sum.terms.retain(|it| self.bounds[it.1].value().is_none());
        Some(sum)
    }

    pub(super) fn may_hold(&self, sum: &Sum) -> bool {
        let exceeds = |sign, limit| self.least(sum, sign).is_some_and(|it| it > limit);
        match sum.sense {
            Sense::AtMost => !exceeds(1, 0),
            Sense::Equal => !exceeds(1, 0) && !exceeds(-1, 0),
            Sense::NotEqual => self.least(sum, 1) != Some(0) || self.least(sum, -1) != Some(0),
        }
    }

    pub(super) fn require(&mut self, sum: &Sum) -> Inferred {
        if !self.may_hold(sum) {
            return Err(Contradiction);
        }
        let limits = match sum.sense {
            Sense::AtMost => [self.limits(sum, 1), None],
            Sense::Equal => [1, -1].map(|sign| self.limits(sum, sign)),
            // A sum that cannot be on one side of 0 is on the other.
            Sense::NotEqual => [1, -1].map(|sign| {
                self.least(sum, sign).filter(|&it| it == 0)?;
                self.limits(&sum.negative(-sign)?, 1)
            }),
        };
        let mut limits = limits.into_iter().flatten().flatten();
        limits.try_for_each(|(variable, limit)| self.narrow(variable, limit))
    }

    /// The least that `sign` times the sum can be, if there is a least.
    fn least(&self, sum: &Sum, sign: i128) -> Option<i128> {
        sum.terms.iter().try_fold(sum.constant.checked_mul(sign)?, |total, &(weight, variable)| {
            total.checked_add(self.least_term(sign * weight, variable)?)
        })
    }

    fn least_term(&self, weight: i128, variable: usize) -> Option<i128> {
        let Interval { low, high } = self.bounds[variable];
        Some(if weight > 0 { low } else { high }).filter(|it| it.abs() != OPEN)?.checked_mul(weight)
    }

    /// If `sign` times the sum is at most 0, each term is at most what the least of the others leave.
    fn limits(&self, sum: &Sum, sign: i128) -> Option<Vec<(usize, Interval)>> {
        let leasts = sum.terms.iter().map(|&(weight, it)| self.least_term(sign * weight, it));
        let open = leasts.clone().filter(Option::is_none).count();
        let total = leasts
            .clone()
            .flatten()
            .try_fold(sum.constant.checked_mul(sign)?, i128::checked_add)?;
        let limited = sum.terms.iter().zip(leasts).filter(|it| open == usize::from(it.1.is_none()));
        let limits = limited.map(|(&(weight, variable), least)| {
            let most = least.unwrap_or(0).checked_sub(total)?.div_euclid(weight.abs());
            let limit = match sign * weight {
                1.. => Interval::at_most(most),
                _ => Interval::at_least(most.checked_neg()?),
            };
            Some((variable, limit))
        });
        limits.collect()
    }
}
