//! Inequalities. Each becomes the cheapest that states it: clauses, an at-most-one, a difference,
//! or a sum.

use super::encoder::Encoder;
use crate::domain::interval::Interval;
use crate::flat::{Relation, Sum};
use crate::learning::{Inequality, Lit, Representation, Side, View};
use crate::propagators::Linear;
use crate::sorting;
use crate::store::IntVar;

/// At most one of so many literals is quicker as a clause for each pair.
const MOST_BY_PAIRS: usize = 4;

/// The sum of some variables and views with weights, which fit 64 bits.
pub(super) fn sum_of(terms: impl IntoIterator<Item = (i128, IntVar)>, constant: i128) -> Sum {
    let mut sum = Sum::constant(constant);
    for (weight, var) in terms {
        sum.add(weight, var).expect("a product of two such fits");
    }
    sum.merge();
    sum
}

impl Encoder {
    /// `earlier + gap <= later`.
    pub(super) fn in_order(&mut self, on: Lit, earlier: IntVar, gap: i64, later: IntVar) {
        self.at_most_zero(on, &sum_of([(1, earlier), (-1, later)], gap.into()));
    }

    pub(super) fn at_most_zero(&mut self, on: Lit, sum: &Sum) {
        if let [(weight, var)] = sum.terms[..] {
            self.member(on, var, &Relation::AtMost.solutions(weight, sum.constant));
        } else if self.variables.fits_64_bits(sum) {
            let inequality = self.normalize(sum, Vec::new());
            self.inequality(on, inequality);
        } else if sum.terms.is_empty() {
            self.clause(on, [Lit::constant(sum.constant <= 0)]);
        } else {
            let linear =
                Linear::new(sum.terms.iter().copied(), Relation::AtMost, -sum.constant, 1.into());
            self.adapt(on, vec![Box::new(linear)], 1.into());
        }
    }

    /// The number of the literals that are true is from `least` to `most`.
    pub(super) fn count(&mut self, on: Lit, literals: &[Lit], least: IntVar, most: IntVar) {
        for (sign, limit) in [(1, most), (-1, least)] {
            let mut sum = sum_of([(-sign, limit)], 0);
            if !self.variables.fits_64_bits(&sum) {
                let count = self.add_variable(Interval::new(0, literals.len() as i64));
                self.at_most_zero(on, &sum_of([(sign, count), (-sign, limit)], 0));
                sum = sum_of([(-sign, count)], 0);
            }
            let weighted = literals.iter().map(|&lit| (sign as i64, lit)).collect();
            let inequality = self.normalize(&sum, weighted);
            self.inequality(on, inequality);
        }
    }

    /// `sum <= 0` in the engine's terms. The sum fits 64 bits, and has these weighted literals too.
    /// Every weight of the result is positive, and no term is fixed.
    pub(super) fn normalize(&mut self, sum: &Sum, mut literals: Vec<(i64, Lit)>) -> Inequality {
        let mut sides = Vec::new();
        let mut limit = -sum.constant as i64;
        for &(weight, var) in &sum.terms {
            let weight = weight as i64;
            match (self.value(var), self.representation(var.index())) {
                (Some(value), _) => limit -= weight * value,
                (_, Representation::Boolean { lit, low }) => {
                    limit -= weight * low;
                    literals.push((weight, lit));
                }
                (_, Representation::Integer(side)) if weight > 0 => sides.push((weight, side)),
                (_, Representation::Integer(side)) => {
                    limit += weight;
                    sides.push((-weight, !side));
                }
            }
        }

        for &(weight, lit) in &literals {
            if self.engine.trail.is_true(lit) {
                limit -= weight;
            }
        }
        literals.retain(|&(_, lit)| self.engine.trail.is_open(lit));

        // A literal and its negation merge only once both are positive.
        for (weight, lit) in &mut literals {
            if !lit.is_positive() {
                negate(weight, lit, &mut limit);
            }
        }
        let kept = sorting::merge_terms(&mut literals, |lit| lit);
        literals.truncate(kept);
        for (weight, lit) in &mut literals {
            if *weight < 0 {
                negate(weight, lit, &mut limit);
            }
        }
        Inequality { sides, literals, limit }
    }

    fn inequality(&mut self, on: Lit, Inequality { sides, mut literals, mut limit }: Inequality) {
        let trail = &self.engine.trail;
        let least_of_sides: i64 =
            sides.iter().map(|&(weight, side)| weight * trail.low(side)).sum();
        let most_of_sides: i64 =
            sides.iter().map(|&(weight, side)| weight * trail.high(side)).sum();
        let slack = limit - least_of_sides;
        if slack < 0 || trail.is_false(on) {
            return self.clause(on, []);
        }

        let too_heavy = Vec::from_iter(literals.extract_if(.., |&mut (weight, _)| weight > slack));
        let most_of_literals: i64 = literals.iter().map(|&(weight, _)| weight).sum();
        let excess = most_of_sides + most_of_literals - limit;
        if excess > 0 {
            // A literal that weighs more than the excess is just as much a condition as one that
            // weighs that.
            for (weight, _) in &mut literals {
                limit -= *weight - excess.min(*weight);
                *weight = excess.min(*weight);
            }
            self.tight_inequality(on, Inequality { sides, literals, limit }, excess);
        }
        for (_, lit) in too_heavy {
            self.clause(on, [!lit]);
        }
    }

    /// `excess` is how far the inequality's greatest value is above its limit, and no literal weighs more.
    fn tight_inequality(&mut self, on: Lit, inequality: Inequality, excess: i64) {
        let Inequality { sides, literals, limit } = &inequality;
        let is_stated = self.engine.trail.is_true(on);
        let is_clause = || literals.iter().all(|&(weight, _)| weight == excess);
        let is_at_most_one = || literals.iter().all(|&(weight, _)| 2 * weight > *limit);

        match (&sides[..], &literals[..]) {
            ([], _) if is_clause() => self.clause(on, literals.iter().map(|&(_, lit)| !lit)),
            ([], _) if literals.len() <= MOST_BY_PAIRS && is_at_most_one() => {
                for (at, &(_, one)) in literals.iter().enumerate() {
                    for &(_, other) in &literals[..at] {
                        self.clause(on, [!one, !other]);
                    }
                }
            }
            ([], _) if is_stated && is_at_most_one() => {
                let group = Vec::from_iter(literals.iter().map(|&(_, lit)| lit));
                self.linear_model.add_at_most_one(&group);
                self.engine.add_at_most_one(group);
            }
            // One bound holds if the literal is true, and a looser one always.
            (&[(weight, side)], [] | [_]) => {
                for (extra, lit) in literals.iter().copied().chain([(0, Lit::TRUE)]) {
                    let bound = side.at_most((limit - extra).div_euclid(weight));
                    let is_within = self.engine.trail.literal_for(bound);
                    self.clause(on, [!lit, is_within]);
                }
            }
            (&[(weight, one), (same, other)], []) if weight == same => {
                self.difference(on, [one, other], limit.div_euclid(weight));
            }
            (&[(weight, one), (same, other)], &[(extra, lit)]) if weight == same && is_stated => {
                self.difference(lit, [one, other], (limit - extra).div_euclid(weight));
                if extra != excess {
                    self.difference(on, [one, other], limit.div_euclid(weight));
                }
            }
            _ if is_stated && Self::is_long_count(&inequality) => {
                self.linear_model.add_sum(on, &inequality);
                self.limit_by_subtotals(inequality);
            }
            _ => {
                self.linear_model.add_sum(on, &inequality);
                self.engine.add_sum(on, inequality);
            }
        }
    }

    /// `one + other <= limit`, as an edge of the graph of differences.
    fn difference(&mut self, on: Lit, [one, other]: [Side; 2], limit: i64) {
        let earlier = View { side: one, offset: 0 };
        let later = -View { side: other, offset: -limit };
        self.linear_model.add_difference(on, earlier, later);
        self.engine.add_difference(on, earlier, later);
    }

    /// A literal that is true just when `sum <= 0`. One that is `offered` may become that.
    pub(super) fn comparison(&mut self, sum: Sum, offered: Option<Lit>) -> Lit {
        // A comparison and its opposite share a literal, under the one whose first weight is positive.
        let opposite = sum.clone().above_zero();
        if sum.terms.first().is_some_and(|&(weight, _)| weight < 0) {
            return !self.comparison(opposite, offered.map(|lit| !lit));
        }
        let key = (sum.terms.len() == 2).then(|| (sum.terms.clone(), sum.constant));
        if let Some(&known) = key.as_ref().and_then(|key| self.comparisons.get(key)) {
            return known;
        }

        let truth = offered.unwrap_or_else(|| self.add_literal());
        if let Some(key) = key {
            self.comparisons.insert(key, truth);
        }
        self.at_most_zero(truth, &sum);
        self.at_most_zero(!truth, &opposite);
        truth
    }
}

/// Puts a term of an inequality on its literal's negation: `weight * lit` is `weight - weight * !lit`.
fn negate(weight: &mut i64, lit: &mut Lit, limit: &mut i64) {
    *limit -= *weight;
    *weight = -*weight;
    *lit = !*lit;
}
