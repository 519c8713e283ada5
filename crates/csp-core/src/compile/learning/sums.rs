//! Inequalities. Each becomes the cheapest that states it: clauses, an at-most-one, a difference,
//! or a sum.

use super::encoder::Encoder;
use crate::domain::interval::Interval;
use crate::flat::{Relation, Sum};
use crate::learning::{Inequality, Lit, Representation, View};
use crate::propagators::Linear;
use crate::sorting;
use crate::store::IntVar;

/// At most one of so many literals is quicker as a clause for each pair.
const MOST_BY_PAIRS: usize = 4;

/// The sum of some variables and views with weights, which fit 64 bits.
pub(super) fn sum_of(terms: impl IntoIterator<Item = (i128, IntVar)>, constant: i128) -> Sum {
    let mut sum = Sum::constant(constant);
    terms
        .into_iter()
        .for_each(|(weight, var)| sum.add(weight, var).expect("a product of two such fits"));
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
            let inequality =
                self.normalize(&sum, literals.iter().map(|&it| (sign as i64, it)).collect());
            self.inequality(on, inequality);
        }
    }

    /// `sum <= 0` in the engine's terms. It fits 64 bits, and has these weighted literals too.
    pub(super) fn normalize(&mut self, sum: &Sum, mut literals: Vec<(i64, Lit)>) -> Inequality {
        let (mut sides, mut limit) = (Vec::new(), -sum.constant as i64);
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
        literals.retain(|&(weight, lit)| {
            limit -= if self.engine.trail.is_true(lit) { weight } else { 0 };
            self.engine.trail.is_open(lit)
        });
        let mut turn = |term: &mut (i64, Lit)| {
            limit -= term.0;
            *term = (-term.0, !term.1);
        };
        literals.iter_mut().filter(|it| !it.1.is_positive()).for_each(&mut turn);
        let kept = sorting::merge_terms(&mut literals, |lit| lit);
        literals.truncate(kept);
        literals.iter_mut().filter(|it| it.0 < 0).for_each(&mut turn);
        Inequality { sides, literals, limit }
    }

    fn inequality(&mut self, on: Lit, Inequality { sides, mut literals, mut limit }: Inequality) {
        let trail = &self.engine.trail;
        let slack =
            limit - sides.iter().map(|&(weight, side)| weight * trail.low(side)).sum::<i64>();
        let most_of_sides: i64 =
            sides.iter().map(|&(weight, side)| weight * trail.high(side)).sum();
        if slack < 0 || trail.is_false(on) {
            return self.clause(on, []);
        }
        let too_heavy = Vec::from_iter(literals.extract_if(.., |it| it.0 > slack));
        let excess = most_of_sides + literals.iter().map(|it| it.0).sum::<i64>() - limit;
        if excess > 0 {
            // A literal that weighs more than the excess is just as much a condition as one that
            // weighs that.
            for (weight, _) in &mut literals {
                limit -= *weight - excess.min(*weight);
                *weight = excess.min(*weight);
            }
            self.tight_inequality(on, Inequality { sides, literals, limit }, excess);
        }
        too_heavy.into_iter().for_each(|(_, lit)| self.clause(on, [!lit]));
    }

    /// `excess` is how far its greatest value is above the limit, and no literal weighs more.
    fn tight_inequality(&mut self, on: Lit, inequality: Inequality, excess: i64) {
        let Inequality { sides, literals, limit } = &inequality;
        let (is_stated, limit) = (self.engine.trail.is_true(on), *limit);
        match (&sides[..], &literals[..]) {
            ([], _) if literals.iter().all(|it| it.0 == excess) => {
                self.clause(on, literals.iter().map(|it| !it.1))
            }
            ([], _)
                if literals.iter().all(|it| 2 * it.0 > limit)
                    && literals.len() <= MOST_BY_PAIRS =>
            {
                for (at, &(_, one)) in literals.iter().enumerate() {
                    literals[..at].iter().for_each(|&(_, other)| self.clause(on, [!one, !other]));
                }
            }
            ([], _) if literals.iter().all(|it| 2 * it.0 > limit) && is_stated => {
                let group = Vec::from_iter(literals.iter().map(|&(_, lit)| lit));
                self.linear_model.add_at_most_one(&group);
                self.engine.add_at_most_one(group);
            }
            (&[(weight, side)], [] | [_]) => {
                for (extra, lit) in literals.iter().copied().chain([(0, Lit::TRUE)]) {
                    let most = self
                        .engine
                        .trail
                        .literal_for(side.at_most((limit - extra).div_euclid(weight)));
                    self.clause(on, [!lit, most]);
                }
            }
            (&[(weight, side), (same, other)], [] | [_])
                if weight == same && (is_stated || literals.is_empty()) =>
            {
                let is_condition = literals.iter().any(|it| it.0 == excess);
                for (extra, on) in
                    literals.iter().copied().chain((!is_condition).then_some((0, on)))
                {
                    let later = -View { side: other, offset: -(limit - extra).div_euclid(weight) };
                    let earlier = View { side, offset: 0 };
                    self.linear_model.add_difference(on, earlier, later);
                    self.engine.add_difference(on, earlier, later);
                }
            }
            _ => {
                self.linear_model.add_sum(on, &inequality);
                self.engine.add_sum(on, inequality);
            }
        }
    }

    /// A literal that is true just when `sum <= 0`. One that is `offered` may become that.
    pub(super) fn comparison(&mut self, sum: Sum, offered: Option<Lit>) -> Lit {
        let opposite = sum.clone().opposite(Relation::AtMost).0;
        if sum.terms.first().is_some_and(|it| it.0 < 0) {
            return !self.comparison(opposite, offered.map(|it| !it));
        }
        let key = (sum.terms.len() == 2).then(|| (sum.terms.clone(), sum.constant));
        if let Some(&known) = key.as_ref().and_then(|key| self.comparisons.get(key)) {
            return known;
        }
        let truth = offered.unwrap_or_else(|| self.add_literal());
        self.comparisons.extend(key.map(|key| (key, truth)));
        self.at_most_zero(truth, &sum);
        self.at_most_zero(!truth, &opposite);
        truth
    }
}
