//! The special forms of sums that a tuned engine has. Each returns `None`, with nothing done, if
//! the engine is plain or the sum is not of that form.

use super::sums::Sum;
use super::{Lowered, Lowering, Wanted};
use crate::constraints::linear::Relation;
use crate::constraints::{Addition, BooleanSum, Literal, ShortSum, Signed};
use crate::model::expr::Atom;
use crate::model::logic::{Comparison, Logic};
use crate::model::{Constraint, Expr};
use crate::store::IntVar;

/// So many two-valued terms in a mixed sum are worth a helper of their own.
const FEWEST_TO_GATHER: usize = 8;

impl Lowering<'_> {
    fn can_tune(&self, sum: &Sum) -> bool {
        self.merger.is_some() && self.fits_64_bits(sum)
    }

    /// `sum <= 0` as `one + other <= limit`.
    fn as_precedence(&self, sum: &Sum) -> Option<([Signed; 2], i64)> {
        let signed = |(weight, var): (i128, IntVar)| {
            (weight.abs() == 1).then(|| Signed::new(var, weight < 0))
        };
        let pair = match sum.terms[..] {
            [one] => [signed(one)?, Signed::new(0.into(), false)],
            [one, other] => [signed(one)?, signed(other)?],
            _ => return None,
        };
        self.can_tune(sum).then_some((pair, -sum.constant as i64))
    }

    /// `sum <= 0`, for one or two variables of weight 1 or -1.
    pub(super) fn precedence(&mut self, sum: &Sum, wanted: Wanted) -> Option<IntVar> {
        let (pair, limit) = self.as_precedence(sum)?;
        let truth = self.truth(wanted);
        let (source, holds, merger) =
            (self.source(truth), Literal::of(truth), self.merger.as_mut()?);
        for (condition, pair, limit) in
            [(holds, pair, limit), (!holds, pair.map(|it| -it), -limit - 1)]
        {
            if condition != Literal::FALSE {
                merger.add_precedence(condition, pair, limit, source);
            }
        }
        Some(truth)
    }

    /// Requires `condition implies part`, with no literal for the part. Returns whether it could.
    pub(super) fn conditional_precedence(
        &mut self,
        condition: &Constraint,
        part: &Constraint,
    ) -> Lowered<bool> {
        use Comparison::{AtLeast, AtMost, Greater, Less};
        let is_short = |it: &Expr| {
            it.terms.len() <= 2 && it.terms.iter().all(|it| matches!(it.1, Atom::Var(_)))
        };
        let (
            Logic::Literal(condition),
            Logic::Compare(left, comparison @ (AtMost | Less | AtLeast | Greater), right),
        ) = (&*condition.logic, &*part.logic)
        else {
            return Ok(false);
        };
        if !is_short(left) || !is_short(right) {
            return Ok(false);
        }
        let condition = Literal::of(self.variables.checked(*condition)?);
        let mut sum = self.difference(left, *comparison, right, &mut None)?;
        sum.merge();
        let (precedence, source) = (self.as_precedence(&sum), self.source(1.into()));
        let Some(((pair, limit), merger)) = precedence.zip(self.merger.as_mut()) else {
            return Ok(false);
        };
        merger.add_precedence(condition, pair, limit, source);
        Ok(true)
    }

    /// Requires `sum == 0`, for two or three narrow variables of which at most one has a weight.
    pub(super) fn addition(&mut self, sum: &Sum, result: IntVar) -> Option<IntVar> {
        let is_narrow = |&(_, var): &(i128, IntVar)| self.variables.is_one_word(var);
        if !(2..=3).contains(&sum.terms.len())
            || !sum.terms.iter().all(is_narrow)
            || !self.can_tune(sum)
        {
            return None;
        }
        let mut terms = sum.terms.clone();
        // Its time goes by the size of the first.
        terms.sort_by_key(|&(weight, var)| (weight.abs() == 1, self.variables.size(var)));
        let (sign, last) = (terms[0].0.signum(), terms.len() - 1);
        terms.iter_mut().for_each(|(weight, _)| *weight *= sign);
        // Negated views are slower, and there are fewest with a negative term on the right.
        terms[1..].sort_by_key(|&(weight, _)| -weight);
        let y = self.view_for(&terms[1..last], sign * sum.constant)?;
        let z = self.view_for(&[(-terms[last].0, terms[last].1)], 0)?;
        Some(self.post(Addition::new(terms[0].0 as i64, terms[0].1, y, z), result))
    }

    /// Requires `sum <= 0` or `sum == 0`, for a few variables.
    pub(super) fn short_sum(
        &mut self,
        sum: &Sum,
        relation: Relation,
        result: IntVar,
    ) -> Option<IntVar> {
        let constant = self.can_tune(sum).then_some(-sum.constant as i64)?;
        Some(match sum.terms[..] {
            [a, b] => self.post(ShortSum::new([a, b], relation, constant), result),
            [a, b, c] => self.post(ShortSum::new([a, b, c], relation, constant), result),
            [a, b, c, d] => self.post(ShortSum::new([a, b, c, d], relation, constant), result),
            [a, b, c, d, e] => {
                self.post(ShortSum::new([a, b, c, d, e], relation, constant), result)
            }
            _ => return None,
        })
    }

    /// The terms that are not two-valued.
    fn wide_terms<'a>(&'a self, sum: &'a Sum) -> impl Iterator<Item = (i128, IntVar)> + 'a {
        sum.terms.iter().copied().filter(|&(_, var)| !self.variables.is_two_valued(var))
    }

    /// Whether it has two-valued terms, and at most `others` more, of weight 1 or -1.
    pub(super) fn is_boolean_sum(&self, sum: &Sum, others: usize) -> bool {
        let wide = self.wide_terms(sum).count();
        wide <= others
            && sum.terms.len() - wide >= 2
            && self.wide_terms(sum).all(|(weight, _)| weight.abs() == 1)
            && self.can_tune(sum)
    }

    /// Requires `sum <= 0` or `sum == 0`.
    pub(super) fn boolean_sum(
        &mut self,
        sum: &Sum,
        relation: Relation,
        result: IntVar,
    ) -> Option<IntVar> {
        if !self.is_boolean_sum(sum, 1) {
            return None;
        }
        let (mut terms, mut least) = (Vec::new(), sum.constant);
        for &(weight, var) in sum.terms.iter().filter(|it| self.variables.is_two_valued(it.1)) {
            let (bounds, greater) = (self.variables.bounds(var), Literal::of(var));
            least += (weight * bounds.low).min(weight * bounds.high);
            terms.push((weight.abs() as i64, if weight > 0 { greater } else { !greater }));
        }
        let wide: Vec<_> = self.wide_terms(sum).map(|(weight, var)| (-weight, var)).collect();
        let total = self.view_for(&wide, -least)?;
        Some(self.post(BooleanSum::new(terms, relation, total), result))
    }

    /// Replaces many two-valued terms with a helper, which they then update in constant time.
    pub(super) fn gather_booleans(&mut self, sum: &mut Sum) -> Lowered<()> {
        let mut booleans = Sum::constant(0);
        booleans
            .terms
            .extend(sum.terms.iter().copied().filter(|it| self.variables.is_two_valued(it.1)));
        if booleans.terms.len() >= FEWEST_TO_GATHER && self.can_tune(sum) {
            sum.terms.retain(|it| !self.variables.is_two_valued(it.1));
            sum.add(1, self.variable_for(booleans)?)?;
        }
        Ok(())
    }
}
