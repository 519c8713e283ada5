//! Comparisons of sums. A method whose name starts with `try` posts a special form. It returns whether
//! the sum is of that form, and does nothing if it is not.

use super::compiler::{BRANCHING, LONGEST, TunedCompiler};
use super::differences::Restatement;
use crate::domain::interval::Interval;
use crate::flat::{Relation, Statement, Sum};
use crate::propagators::{
    Addition, BitLiteral, BooleanSum, Equal, Linear, NotEqual, Signed, WideAddition, short_sum,
};
use crate::sorting;
use crate::store::IntVar;

/// So many two-valued terms in a mixed sum are worth an auxiliary of their own.
const FEWEST_TO_GATHER: usize = 8;

type WeightedVar = (i128, IntVar);

/// The sum of the pair is at most the limit.
struct PairBound {
    pair: [Signed; 2],
    limit: i64,
}

impl TunedCompiler<'_> {
    pub(super) fn linear(&mut self, mut sum: Sum, relation: Relation, truth: IntVar) {
        if relation == Relation::NotEqual {
            return self.linear(sum, Relation::Equal, 1 - truth);
        }
        if truth == IntVar::from(1) {
            self.differences.note(&sum, relation, self.origin);
        }
        if relation == Relation::AtMost && self.try_precedence(&sum, truth) {
            return;
        }
        if truth == IntVar::from(1) && self.origin.defines.is_some() {
            let (_, auxiliary) = sum.terms.pop().expect("it is the last term");
            return self.define(auxiliary, sum);
        }

        if truth != IntVar::from(1) || !self.is_boolean_sum(&sum, 1) {
            self.shorten(&mut sum);
        }
        if relation == Relation::Equal && self.try_equal_views(&sum, truth) {
            return;
        }
        self.post_sum(&sum, relation, truth);
    }

    /// `sum == 0` as `x == y`, where `y` is a view.
    fn try_equal_views(&mut self, sum: &Sum, truth: IntVar) -> bool {
        let [(sign @ (1 | -1), x), (weight, y)] = sum.terms[..] else { return false };
        let Some(y) = self.variables().view_for(&[(-sign * weight, y)], -sign * sum.constant)
        else {
            return false;
        };
        if truth == IntVar::from(0) {
            self.post(NotEqual(x, y));
        } else {
            self.post(Equal::new(x, y, truth));
        }
        true
    }

    /// Makes an auxiliary equal a sum.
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
            && (self.try_boolean_sum(sum, relation)
                || (relation == Relation::Equal
                    && (self.try_addition(sum) || self.try_wide_addition(sum)))
                || self.try_short_sum(sum, relation));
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
            Vec::from_iter(sum.terms.iter().copied().filter(|&(_, var)| self.is_two_valued(var)));
        if booleans.len() >= FEWEST_TO_GATHER && self.variables().fits_64_bits(sum) {
            sum.terms.retain(|&mut (_, var)| !self.is_two_valued(var));
            sum.terms.push(self.total_of(&booleans));
        }

        let fits = self.variables().magnitude(sum).is_ok_and(|size| size <= i64::MAX.into());
        while sum.terms.len() > LONGEST && fits {
            let long = std::mem::take(&mut sum.terms);
            for part in long.chunks(BRANCHING) {
                sum.terms.push(self.total_of(part));
            }
        }
    }

    /// One term for several, whose sum fits 64 bits.
    fn total_of(&mut self, terms: &[WeightedVar]) -> WeightedVar {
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
    fn as_precedence(&self, sum: &Sum) -> Option<PairBound> {
        let signed =
            |(weight, var): WeightedVar| (weight.abs() == 1).then(|| Signed::new(var, weight < 0));
        let pair = match sum.terms[..] {
            [one] => [signed(one)?, Signed::new(0.into(), false)],
            [one, other] => [signed(one)?, signed(other)?],
            _ => return None,
        };
        self.variables()
            .fits_64_bits(sum)
            .then_some(PairBound { pair, limit: -sum.constant as i64 })
    }

    /// Adds the precedences that follow from the [differences](super::differences) that have names.
    pub(super) fn restate_on_differences(&mut self) {
        let differences = std::mem::take(&mut self.differences);
        for Restatement { sum, terms, origin } in differences.into_restatements() {
            if let Some(PairBound { pair, limit }) = self.as_precedence(&sum) {
                self.merger.add_consequence(pair, limit, &terms, origin);
            }
        }
    }

    pub(super) fn try_precedence(&mut self, sum: &Sum, truth: IntVar) -> bool {
        let Some(PairBound { pair, limit }) = self.as_precedence(sum) else { return false };
        let holds = BitLiteral::of(truth);
        self.merger.add_precedence(holds, pair, limit, self.origin);
        self.merger.add_precedence(!holds, pair.map(|signed| -signed), -limit - 1, self.origin);
        true
    }

    pub(super) fn try_implied_precedence(
        &mut self,
        statement: &Statement,
        condition: IntVar,
    ) -> bool {
        let precedence = match statement {
            Statement::Linear(sum, Relation::AtMost) => self.as_precedence(sum),
            Statement::Member(var, values) => {
                let lower_bound =
                    || self.as_upper_bound(*var, &values.complement()).map(Sum::above_zero);
                let bound = self.as_upper_bound(*var, values).or_else(lower_bound);
                bound.and_then(|sum| self.as_precedence(&sum))
            }
            _ => None,
        };
        let Some(PairBound { pair, limit }) = precedence else { return false };
        self.merger.add_precedence(BitLiteral::of(condition), pair, limit, self.origin);
        true
    }

    /// `sum == 0`, for two to five narrow variables of which at most one has a weight.
    fn try_addition(&mut self, sum: &Sum) -> bool {
        let variables = self.variables();
        let is_narrow = |&(_, var): &WeightedVar| variables.width(var) < u64::BITS.into();
        if !(2..=5).contains(&sum.terms.len()) || !sum.terms.iter().all(is_narrow) {
            return false;
        }

        // The first term is the one with a weight, or else the smallest: the time goes by its size.
        let mut terms = sum.terms.clone();
        sorting::sort_by_key(&mut terms, |&(weight, var)| {
            (weight.abs() == 1, variables.declared(var.index()).size())
        });
        let (first_weight, x) = terms[0];
        let sign = first_weight.signum();
        for (weight, _) in &mut terms {
            *weight *= sign;
        }

        // Negated views are slower, and there are fewest with a negative term on the right.
        sorting::sort_by_key(&mut terms[1..], |&(weight, _)| -weight);
        let last = terms.len() - 1;
        let (last_weight, last_var) = terms[last];
        let (y_terms, addend_terms) = terms[1..last].split_at(usize::from(last > 1));
        let Some(y) = variables.view_for(y_terms, sign * sum.constant) else { return false };
        let Some(z) = variables.view_for(&[(-last_weight, last_var)], 0) else { return false };
        let as_view = |&term: &WeightedVar| variables.view_for(&[term], 0);
        let Some(addends) = addend_terms.iter().map(as_view).collect::<Option<Vec<_>>>() else {
            return false;
        };
        let partial_width: u64 = terms[1..last].iter().map(|&(_, var)| variables.width(var)).sum();

        let weight = first_weight.abs() as i64;
        match addends[..] {
            _ if partial_width >= u64::BITS.into() => return false,
            [] => self.post(Addition::new(weight, [x, y, z], [])),
            [one] => self.post(Addition::new(weight, [x, y, z], [one])),
            [one, other] => self.post(Addition::new(weight, [x, y, z], [one, other])),
            _ => return false,
        }
        true
    }

    /// `sum == 0`, for three variables with the weights 1, 1 and -1, or their opposites.
    fn try_wide_addition(&mut self, sum: &Sum) -> bool {
        let Ok(mut terms) = <[WeightedVar; 3]>::try_from(&sum.terms[..]) else { return false };
        let sign: i128 = terms.iter().map(|&(weight, _)| weight).sum();
        if sign.abs() != 1 || terms.iter().any(|(weight, _)| weight.abs() != 1) {
            return false;
        }
        sorting::sort_by_key(&mut terms, |&(weight, _)| weight != sign);
        let indices = terms.map(|(_, var)| var.index());
        self.post(WideAddition { indices, constant: (-sign * sum.constant) as i64 });
        true
    }

    fn try_short_sum(&mut self, sum: &Sum, relation: Relation) -> bool {
        let constant = -sum.constant as i64;
        match sum.terms[..] {
            [a, b] => self.post_boxed(short_sum([a, b], relation, constant)),
            [a, b, c] => self.post_boxed(short_sum([a, b, c], relation, constant)),
            [a, b, c, d] => self.post_boxed(short_sum([a, b, c, d], relation, constant)),
            [a, b, c, d, e] => self.post_boxed(short_sum([a, b, c, d, e], relation, constant)),
            _ => return false,
        }
        true
    }

    fn is_two_valued(&self, var: IntVar) -> bool {
        self.variables().width(var) == 1
    }

    /// Whether the sum has two-valued terms, and at most `others` more, of weight 1 or -1.
    fn is_boolean_sum(&self, sum: &Sum, others: usize) -> bool {
        let mut wide = sum.terms.iter().filter(|&&(_, var)| !self.is_two_valued(var));
        let count = wide.clone().take(others + 1).count();
        count <= others
            && sum.terms.len() - count >= 2
            && wide.all(|(weight, _)| weight.abs() == 1)
            && self.variables().fits_64_bits(sum)
    }

    fn try_boolean_sum(&mut self, sum: &Sum, relation: Relation) -> bool {
        if !self.is_boolean_sum(sum, 1) {
            return false;
        }

        let mut literals = Vec::new();
        let mut wide = None;
        let mut least = sum.constant;
        for &(weight, var) in &sum.terms {
            if !self.is_two_valued(var) {
                wide = Some((-weight, var));
                continue;
            }
            let bounds = self.variables().bounds(var);
            let is_greater = BitLiteral::of(var);
            least += (weight * bounds.low).min(weight * bounds.high);
            literals.push((weight.abs() as i64, if weight > 0 { is_greater } else { !is_greater }));
        }

        let Some(total) = self.variables().view_for(wide.as_slice(), -least) else { return false };
        self.post(BooleanSum::new(literals, relation, total));
        true
    }
}
