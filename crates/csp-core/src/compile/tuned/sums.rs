//! Comparisons of sums. Each special form returns whether the sum is of that form, and does nothing
//! if it is not.

use super::compiler::{BRANCHING, Compiler, LONGEST};
use crate::domain::interval::Interval;
use crate::flat::{Relation, Statement, Sum};
use crate::propagators::{
    Addition, BitLiteral, BooleanSum, Equal, Linear, NotEqual, ShortSum, Signed,
};
use crate::store::IntVar;

/// So many two-valued terms in a mixed sum are worth an auxiliary of their own.
const FEWEST_TO_GATHER: usize = 8;

type Term = (i128, IntVar);

impl Compiler<'_> {
    pub(super) fn linear(&mut self, mut sum: Sum, relation: Relation, truth: IntVar) {
        match relation {
            Relation::NotEqual => return self.linear(sum, Relation::Equal, 1 - truth),
            Relation::AtMost if self.precedence(&sum, truth) => return,
            _ => {}
        }
        if truth == IntVar::from(1) && self.origin.defines.is_some() {
            let (_, auxiliary) = sum.terms.pop().expect("it is the last term");
            return self.define(auxiliary, sum);
        }
        if truth != IntVar::from(1) || !self.is_boolean_sum(&sum, 1) {
            self.shorten(&mut sum);
        }
        if let ([(sign @ (1 | -1), x), (weight, y)], Relation::Equal) = (&sum.terms[..], relation)
            && let Some(y) =
                self.variables().view_for(&[(-sign * weight, *y)], -sign * sum.constant)
        {
            return match truth == IntVar::from(0) {
                true => self.post(NotEqual(*x, y)),
                false => self.post(Equal::new(*x, y, truth)),
            };
        }
        self.post_sum(&sum, relation, truth);
    }

    fn define(&mut self, auxiliary: IntVar, mut sum: Sum) {
        if !self.is_boolean_sum(&sum, 0) {
            self.shorten(&mut sum);
        }
        sum.terms.push((-1, auxiliary));
        self.post_sum(&sum, Relation::Equal, 1.into());
    }

    fn post_sum(&mut self, sum: &Sum, relation: Relation, truth: IntVar) {
        let terms = sum.terms.iter().copied();
        if !self.variables().fits_64_bits(sum) {
            return self.post(Linear::new(terms, relation, -sum.constant, truth));
        }
        let is_special = truth == IntVar::from(1)
            && (self.boolean_sum(sum, relation)
                || (relation == Relation::Equal && self.addition(sum))
                || self.short_sum(sum, relation));
        if !is_special {
            let terms = terms.map(|(weight, var)| (weight as i64, var));
            self.post(Linear::new(terms, relation, -sum.constant as i64, truth));
        }
    }

    /// Replaces parts of a sum with auxiliaries: many two-valued terms, which then update it in
    /// constant time, and stretches of a very long one.
    fn shorten(&mut self, sum: &mut Sum) {
        if sum.terms.len() < FEWEST_TO_GATHER {
            return;
        }
        let booleans =
            Vec::from_iter(sum.terms.iter().copied().filter(|it| self.is_two_valued(it)));
        if booleans.len() >= FEWEST_TO_GATHER && self.variables().fits_64_bits(sum) {
            sum.terms.retain(|it| !self.is_two_valued(it));
            sum.terms.push(self.total_of(&booleans));
        }
        let fits = self.variables().magnitude(sum).is_ok_and(|it| it <= i64::MAX.into());
        while sum.terms.len() > LONGEST && fits {
            sum.terms = sum.terms.chunks(BRANCHING).map(|part| self.total_of(part)).collect();
        }
    }

    /// One term for several, whose sum fits 64 bits.
    fn total_of(&mut self, terms: &[Term]) -> Term {
        if let [only] = terms {
            return *only;
        }
        let sum = Sum { terms: terms.into(), constant: 0 };
        let Interval { low, high } = self.variables().range(&sum);
        let total = self.flattener.variables.add_auxiliary((low as i64..=high as i64).into());
        self.defining(total, |this| this.define(total, sum));
        (1, total)
    }

    /// `sum <= 0` as `one + other <= limit`, for one or two variables of weight 1 or -1.
    fn as_precedence(&self, sum: &Sum) -> Option<([Signed; 2], i64)> {
        let signed =
            |(weight, var): Term| (weight.abs() == 1).then(|| Signed::new(var, weight < 0));
        let pair = match sum.terms[..] {
            [one] => [signed(one)?, Signed::new(0.into(), false)],
            [one, other] => [signed(one)?, signed(other)?],
            _ => return None,
        };
        self.variables().fits_64_bits(sum).then_some((pair, -sum.constant as i64))
    }

    pub(super) fn precedence(&mut self, sum: &Sum, truth: IntVar) -> bool {
        let Some((pair, limit)) = self.as_precedence(sum) else { return false };
        self.merger.add_precedence(BitLiteral::of(truth), pair, limit, self.origin);
        self.merger.add_precedence(
            !BitLiteral::of(truth),
            pair.map(|it| -it),
            -limit - 1,
            self.origin,
        );
        true
    }

    pub(super) fn implied_precedence(&mut self, statement: &Statement, condition: IntVar) -> bool {
        let precedence = match statement {
            Statement::Linear(sum, Relation::AtMost) => self.as_precedence(sum),
            Statement::Member(var, values) => {
                let lower_bound = || {
                    Some(
                        self.as_upper_bound(*var, &values.complement())?
                            .opposite(Relation::AtMost)
                            .0,
                    )
                };
                self.as_upper_bound(*var, values)
                    .or_else(lower_bound)
                    .and_then(|sum| self.as_precedence(&sum))
            }
            _ => None,
        };
        let Some((pair, limit)) = precedence else { return false };
        self.merger.add_precedence(BitLiteral::of(condition), pair, limit, self.origin);
        true
    }

    /// `sum == 0`, for two or three narrow variables of which at most one has a weight.
    fn addition(&mut self, sum: &Sum) -> bool {
        let variables = self.variables();
        let is_narrow = |&(_, var): &Term| variables.width(var) < u64::BITS.into();
        if !(2..=3).contains(&sum.terms.len()) || !sum.terms.iter().all(is_narrow) {
            return false;
        }
        let mut terms = sum.terms.clone();
        // Its time goes by the size of the first.
        terms.sort_by_key(|&(weight, var)| {
            (weight.abs() == 1, variables.declared(var.index()).size())
        });
        let (sign, last) = (terms[0].0.signum(), terms.len() - 1);
        terms.iter_mut().for_each(|(weight, _)| *weight *= sign);
        // Negated views are slower, and there are fewest with a negative term on the right.
        terms[1..].sort_by_key(|&(weight, _)| -weight);
        let y = variables.view_for(&terms[1..last], sign * sum.constant);
        let z = variables.view_for(&[(-terms[last].0, terms[last].1)], 0);
        y.zip(z)
            .map(|(y, z)| self.post(Addition::new(terms[0].0 as i64, terms[0].1, y, z)))
            .is_some()
    }

    fn short_sum(&mut self, sum: &Sum, relation: Relation) -> bool {
        let constant = -sum.constant as i64;
        match sum.terms[..] {
            [a, b] => self.post(ShortSum::new([a, b], relation, constant)),
            [a, b, c] => self.post(ShortSum::new([a, b, c], relation, constant)),
            [a, b, c, d] => self.post(ShortSum::new([a, b, c, d], relation, constant)),
            [a, b, c, d, e] => self.post(ShortSum::new([a, b, c, d, e], relation, constant)),
            _ => return false,
        }
        true
    }

    fn is_two_valued(&self, &(_, var): &Term) -> bool {
        self.variables().width(var) == 1
    }

    /// Whether it has two-valued terms, and at most `others` more, of weight 1 or -1.
    fn is_boolean_sum(&self, sum: &Sum, others: usize) -> bool {
        let mut wide = sum.terms.iter().filter(|it| !self.is_two_valued(it));
        let count = wide.clone().take(others + 1).count();
        count <= others
            && sum.terms.len() - count >= 2
            && wide.all(|(weight, _)| weight.abs() == 1)
            && self.variables().fits_64_bits(sum)
    }

    fn boolean_sum(&mut self, sum: &Sum, relation: Relation) -> bool {
        if !self.is_boolean_sum(sum, 1) {
            return false;
        }
        let (mut terms, mut wide, mut least) = (Vec::new(), None, sum.constant);
        for term @ &(weight, var) in &sum.terms {
            if !self.is_two_valued(term) {
                wide = Some((-weight, var));
                continue;
            }
            let (bounds, greater) = (self.variables().bounds(var), BitLiteral::of(var));
            least += (weight * bounds.low).min(weight * bounds.high);
            terms.push((weight.abs() as i64, if weight > 0 { greater } else { !greater }));
        }
        let total = self.variables().view_for(wide.as_slice(), -least);
        total.map(|total| self.post(BooleanSum::new(terms, relation, total))).is_some()
    }
}
