//! Lowers weighted sums, each to the cheapest propagator that is exact for it.

use smallvec::SmallVec;

use super::{Guards, LONGEST, Lowered, Lowering, PIECE, Wanted, stated};
use crate::constraints::interval::{Interval, floor_quotient};
use crate::constraints::linear::{Linear, Relation};
use crate::constraints::{Equal, NotEqual};
use crate::domain::Domain;
use crate::model::Expr;
use crate::model::error::Fault;
use crate::store::IntVar;

/// Sums may reach a quarter of their type's range, which leaves room for their differences.
const HEADROOM: i128 = 4;

#[derive(Clone, Debug)]
pub(super) struct Sum {
    /// No variable is a view or a constant.
    pub(super) terms: SmallVec<[(i128, IntVar); 3]>,
    pub(super) constant: i128,
}

impl Sum {
    pub(super) fn constant(constant: i128) -> Self {
        Self { terms: SmallVec::new(), constant }
    }

    pub(super) fn add(&mut self, weight: i128, view: IntVar) -> Lowered<()> {
        let shift = weight.checked_mul(view.offset().into());
        self.constant =
            shift.and_then(|it| it.checked_add(self.constant)).ok_or(Fault::Overflow)?;
        if !view.is_constant() {
            self.terms.push((if view.is_negated() { -weight } else { weight }, view.underlying()));
        }
        Ok(())
    }

    /// Leaves each variable once, with a weight that is not 0.
    pub(super) fn merge(&mut self) {
        self.terms.sort_by_key(|(_, var)| var.index());
        self.terms.dedup_by(|next, kept| (next.1 == kept.1).then(|| kept.0 += next.0).is_some());
        self.terms.retain(|(weight, _)| *weight != 0);
    }

    fn common_divisor(&self) -> i128 {
        self.terms.iter().fold(0, |mut divisor, &(mut weight, _)| {
            while weight != 0 && divisor != 1 {
                (divisor, weight) = (weight.abs(), divisor % weight);
            }
            divisor
        })
    }
}

impl Lowering<'_> {
    /// A variable, a view or a constant that equals the expression.
    pub(super) fn expression(&mut self, expr: &Expr, guards: &mut Guards) -> Lowered<IntVar> {
        let mut sum = Sum::constant(0);
        self.add_expressions(&mut sum, &[(1, expr)], guards)?;
        self.variable_for(sum)
    }

    pub(super) fn expressions(
        &mut self,
        list: &[Expr],
        guards: &mut Guards,
    ) -> Lowered<Vec<IntVar>> {
        list.iter().map(|expr| self.expression(expr, guards)).collect()
    }

    /// The expression's value, which is required to be defined.
    pub(in crate::model) fn defined_value_of(&mut self, expr: &Expr) -> Lowered<IntVar> {
        self.expression(expr, &mut None)
    }

    pub(super) fn variable_for(&mut self, sum: Sum) -> Lowered<IntVar> {
        self.variable_within(sum, Interval::new(i128::MIN, i128::MAX))
    }

    /// For a sum that stays in a range, though its terms' bounds do not show it.
    pub(super) fn variable_within(&mut self, mut sum: Sum, known: Interval) -> Lowered<IntVar> {
        sum.merge();
        if let Some(view) = self.view_for(&sum.terms, sum.constant) {
            return Ok(view);
        }
        if !self.is_boolean_sum(&sum, 0) {
            self.shorten(&mut sum)?;
        }
        let Interval { low, high } = self.extent(&sum)?.0;
        let helper = self.result(Interval::new(low.max(known.low), high.min(known.high)), None)?;
        sum.add(-1, helper)?;
        self.linear(&sum, Relation::Equal, 1.into(), helper)
    }

    pub(super) fn view_for(&self, terms: &[(i128, IntVar)], constant: i128) -> Option<IntVar> {
        let constant = i64::try_from(constant).ok()?;
        let view = match *terms {
            [] => constant.into(),
            [(1, var)] => var + constant,
            [(-1, var)] => constant - var,
            _ => return None,
        };
        self.variables.checked(view).ok()
    }

    /// `sum <= 0` or `sum == 0`.
    pub(super) fn against_zero(
        &mut self,
        mut sum: Sum,
        relation: Relation,
        wanted: Wanted,
    ) -> Lowered<IntVar> {
        sum.merge();
        self.extent(&sum)?;
        let divisor = sum.common_divisor();
        match relation {
            Relation::AtMost if divisor == 0 => return Ok(self.known(sum.constant <= 0, wanted)),
            Relation::Equal if divisor == 0 || sum.constant % divisor != 0 => {
                return Ok(self.known(sum.constant == 0, wanted));
            }
            _ => {}
        }
        sum.terms.iter_mut().for_each(|(weight, _)| *weight /= divisor);
        sum.constant = -floor_quotient(-sum.constant, divisor);

        if let [(sign, var)] = sum.terms[..] {
            let high = -sum.constant;
            let low = if relation == Relation::Equal { high } else { -i128::MAX };
            let Interval { low, high } = Interval::new(low, high).times(sign);
            let values = (low.max(i64::MIN.into()), high.min(i64::MAX.into()));
            return Ok(self.member(var, Domain::from_ranges([values], false), wanted));
        }
        if (relation, wanted) == (Relation::AtMost, stated(false)) {
            sum.terms.iter_mut().for_each(|(weight, _)| *weight = -*weight);
            sum.constant = 1 - sum.constant;
            return Ok(1 - self.against_zero(sum, relation, stated(true))?);
        }
        if relation == Relation::AtMost
            && let Some(truth) = self.precedence(&sum, wanted)
        {
            return Ok(truth);
        }
        if wanted != stated(true) || !self.is_boolean_sum(&sum, 1) {
            self.shorten(&mut sum)?;
        }
        let truth = self.truth(wanted);
        if let ([(sign @ (1 | -1), x), (weight, y)], Relation::Equal) = (&sum.terms[..], relation)
            && let Some(y) = self.view_for(&[(-sign * weight, *y)], -sign * sum.constant)
        {
            return Ok(match wanted == stated(false) {
                true => self.post(NotEqual(*x, y), truth),
                false => self.post(Equal::new(*x, y, truth), truth),
            });
        }
        self.linear(&sum, relation, truth, truth)
    }

    fn linear(
        &mut self,
        sum: &Sum,
        relation: Relation,
        truth: IntVar,
        result: IntVar,
    ) -> Lowered<IntVar> {
        if Some(truth) == stated(true) {
            let is_equation = relation == Relation::Equal;
            let tuned = (self.boolean_sum(sum, relation, result))
                .or_else(|| is_equation.then(|| self.addition(sum, result))?)
                .or_else(|| self.short_sum(sum, relation, result));
            if let Some(result) = tuned {
                return Ok(result);
            }
        }
        self.extent(sum)?;
        let (terms, constant) = (sum.terms.iter().copied(), -sum.constant);
        if !self.fits_64_bits(sum) {
            return Ok(self.post(Linear::new(terms, relation, constant, truth), result));
        }
        let terms = terms.map(|(weight, var)| (weight as i64, var));
        Ok(self.post(Linear::new(terms, relation, constant as i64, truth), result))
    }

    pub(super) fn fits_64_bits(&self, sum: &Sum) -> bool {
        self.extent(sum).is_ok_and(|(_, size)| size <= i128::from(i64::MAX) / HEADROOM)
    }

    /// The sum's range, and a bound on the size of every weight and partial sum.
    fn extent(&self, sum: &Sum) -> Lowered<(Interval, i128)> {
        let mut range = Interval::new(sum.constant, sum.constant);
        let mut size = sum.constant.checked_abs();
        for &(weight, var) in &sum.terms {
            let bounds = self.variables.bounds(var);
            let term = weight.abs().checked_mul(bounds.magnitudes().high.max(1));
            size = size.zip(term).and_then(|(size, term)| size.checked_add(term));
            size.ok_or(Fault::Overflow)?;
            let Interval { low, high } = bounds.times(weight.signum());
            range = Interval::new(range.low + weight.abs() * low, range.high + weight.abs() * high);
        }
        size.filter(|&size| size <= i128::MAX / HEADROOM)
            .map(|size| (range, size))
            .ok_or(Fault::Overflow)
    }

    /// Replaces pieces of a very long sum with helpers, if those would fit.
    fn shorten(&mut self, sum: &mut Sum) -> Lowered<()> {
        self.gather_booleans(sum)?;
        while sum.terms.len() > LONGEST && self.extent(sum)?.1 <= i64::MAX.into() {
            for piece in std::mem::take(&mut sum.terms).chunks(PIECE) {
                sum.add(1, self.variable_for(Sum { terms: piece.into(), constant: 0 })?)?;
            }
        }
        Ok(())
    }
}
