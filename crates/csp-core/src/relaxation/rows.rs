//! The rows of a [linear model](LinearModel), less what the root has settled.
//! One under a condition gets a term that frees it when that is false.

use rustc_hash::FxHashMap;

use csp_simplex::Program;

use super::linear_model::{Difference, LinearModel, MOST_TERMS};
use crate::learning::Inequality;
use crate::learning::LearningEngine;
use crate::learning::Representation;
use crate::learning::Trail;
use crate::learning::{Lit, Side};

/// No weight or bound is larger than this, and no row's limit than its square.
const LARGEST: i64 = 1 << 32;

/// Which constraints are relaxed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Linearization {
    /// Only those that are linear as they stand. It is quick, and sees what several sums say together.
    Sums,
    Everything,
}

/// `terms <= limit`, by columns.
#[derive(Debug)]
pub(super) struct Row {
    pub(super) terms: Vec<(usize, i64)>,
    pub(super) limit: i64,
}

impl Row {
    pub(super) fn add_to(&self, program: &mut Program) {
        program.add_row(
            self.terms.iter().map(|&(column, weight)| (column, weight as f64)),
            self.limit as f64,
        );
    }
}

/// What a row may have a weight on.
#[derive(Clone, Copy, Debug)]
pub(super) enum Amount {
    Literal(Lit),
    Side(Side),
}

#[derive(Debug)]
pub(super) struct Rows {
    pub(super) columns: Vec<Representation>,
    pub(super) rows: Vec<Row>,
    /// The column of each Boolean that has one, and of each integer.
    pub(super) numbers: FxHashMap<(bool, usize), usize>,
    room: usize,
}

impl Rows {
    /// `None` if no sum is long enough for the rows to say more than their constraints.
    pub(super) fn of(
        model: &LinearModel,
        engine: &LearningEngine,
        linearization: Linearization,
    ) -> Option<Self> {
        let mut this = Self {
            columns: Vec::new(),
            rows: Vec::new(),
            numbers: FxHashMap::default(),
            room: MOST_TERMS,
        };
        let trail = &engine.trail;
        let takes_everything = linearization == Linearization::Everything;
        let is_wanted = |condition: Lit| takes_everything || trail.is_true(condition);

        for (condition, sum) in &model.sums {
            if is_wanted(*condition) {
                this.add_sum(*condition, sum, trail);
            }
        }
        if takes_everything {
            for sum in &model.implied {
                this.add_sum(Lit::TRUE, sum, trail);
            }
        }
        if this.rows.is_empty() {
            return None;
        }
        for &Difference { condition, earlier, later } in &model.differences {
            if is_wanted(condition) {
                // The other side of `later` is `-1 - later`.
                let terms = vec![(1, Amount::Side(earlier.side)), (1, Amount::Side(!later.side))];
                this.add_if(condition, terms, later.offset - earlier.offset - 1, trail);
            }
        }
        if takes_everything {
            this.add_logic(model, engine);
            this.link(engine);
        }
        Some(this)
    }

    fn add_sum(&mut self, condition: Lit, sum: &Inequality, trail: &Trail) {
        let sides = sum.sides.iter().map(|&(weight, side)| (weight, Amount::Side(side)));
        let literals = sum.literals.iter().map(|&(weight, lit)| (weight, Amount::Literal(lit)));
        self.add_if(condition, sides.chain(literals).collect(), sum.limit, trail);
    }

    /// The clauses and the at-most-ones. Clauses of two are grown into cliques first.
    fn add_logic(&mut self, model: &LinearModel, engine: &LearningEngine) {
        let trail = &engine.trail;
        let mut pairs = Vec::new();
        for number in 0..model.clauses.len() {
            let clause = model.clauses.get(number);
            if clause.iter().any(|&lit| trail.is_true(lit)) {
                continue;
            }
            let denials =
                Vec::from_iter(clause.iter().map(|&lit| !lit).filter(|&lit| trail.is_open(lit)));
            match denials[..] {
                [one, other] => pairs.push([one, other]),
                _ => self.at_most(&denials, denials.len() as i64 - 1, trail),
            }
        }
        let cliques = super::cliques::covering(&pairs, &model.at_most_ones, engine);
        for group in model.at_most_ones.iter().chain(&cliques) {
            self.at_most(group, 1, trail);
        }
    }

    pub(super) fn at_most(&mut self, literals: &[Lit], most: i64, trail: &Trail) {
        self.add(literals.iter().map(|&it| (1, Amount::Literal(it))), most.into(), trail);
    }

    fn add_if(&mut self, condition: Lit, mut terms: Vec<(i64, Amount)>, limit: i64, trail: &Trail) {
        let greatest = |&(weight, amount): &(i64, Amount)| {
            i128::from(weight)
                * match amount {
                    Amount::Literal(lit) => (!trail.is_false(lit)).into(),
                    Amount::Side(side) => i128::from(trail.high(side)),
                }
        };
        let excess = terms.iter().map(greatest).sum::<i128>() - i128::from(limit);
        if trail.is_true(condition) {
            self.add(terms, limit.into(), trail);
        } else if (1..LARGEST.into()).contains(&excess) && trail.is_open(condition) {
            terms.push((excess as i64, Amount::Literal(condition)));
            self.add(terms, i128::from(limit) + excess, trail);
        }
    }

    /// It is left out if its numbers are too large.
    pub(super) fn add(
        &mut self,
        given: impl IntoIterator<Item = (i64, Amount)>,
        mut limit: i128,
        trail: &Trail,
    ) {
        let mut terms = Vec::new();
        for (weight, amount) in given {
            // The other side of `x` is `-1 - x`, and the negation of `b` is `1 - b`.
            let (key, own, offset) = match amount {
                Amount::Literal(lit) => {
                    assert!(!trail.is_transient(lit), "a column must keep its meaning");
                    let own =
                        Representation::Boolean { lit: Lit::new(lit.boolean(), true), low: 0 };
                    ((false, lit.boolean()), own, (!lit.is_positive()).then_some(1))
                }
                Amount::Side(side) => (
                    (true, side.integer()),
                    Representation::Integer(Side::of(side.integer())),
                    side.is_mirrored().then_some(-1),
                ),
            };
            let (low, high) = own.bounds(trail);
            if low < -LARGEST || high > LARGEST || weight.abs() > LARGEST {
                return;
            }
            limit -= i128::from(weight) * offset.unwrap_or(0);
            let weight = if offset.is_some() { -weight } else { weight };
            if low == high {
                limit -= i128::from(weight) * i128::from(low);
                continue;
            }
            let column = *self.numbers.entry(key).or_insert_with(|| {
                self.columns.push(own);
                self.columns.len() - 1
            });
            terms.push((column, weight));
        }
        terms.sort_unstable();
        terms.dedup_by(|next, kept| (next.0 == kept.0).then(|| kept.1 += next.1).is_some());
        terms.retain(|it| it.1 != 0);
        if let (Ok(limit), Some(room), 2..) =
            (limit.try_into(), self.room.checked_sub(terms.len()), terms.len())
        {
            self.room = room;
            self.rows.push(Row { terms, limit });
        }
    }
}
