//! The exact proof of an LP bound: a safe bound from inexact dual values (Neumaier and Shcherbina,
//! 2004), here in integers.
//!
//! Any sum of the rows, each times a number that is not negative, is an inequality that every
//! solution satisfies. The simplex method only suggests those *multipliers*. If its floats are
//! wrong, the sum is weaker, but it still holds.
//!
//! 1. Scale the multipliers, and round them to integers.
//! 2. Add up the rows exactly, into one inequality `terms <= limit`. Its *slack* is the limit less
//!    the least that the terms can come to.
//! 3. If the slack is negative, fail. The cost is a column like any other, so this covers both rows
//!    that cannot hold and a bound that is worse than the cost may be.
//! 4. Otherwise no term may exceed its least value by more than the slack. For the cost that is the
//!    LP bound, and for the other columns it is fixing by reduced costs.
//!
//! The premises of steps 3 and 4 are the bounds that have raised the terms since the root, weakened
//! by as much as the deduction has to *spare*.

use super::Relaxation;
use crate::learning::{Deduced, Fact, LearningEngine, Representation, Trail};
use crate::sorting;

/// The largest multiplier is scaled to this. More would lose less to rounding, but with weights and
/// bounds of 32 bits and 2^21 terms, the sums must still fit 128 bits.
const PRECISION: f64 = (1_u64 << 34) as f64;
/// The largest multiplier counts as at least this, so that the scale is finite when all are 0.
const TINY_MULTIPLIER: f64 = 1e-30;

/// The sum of the rows: `terms <= limit`.
#[derive(Debug)]
struct SumOfRows {
    terms: Vec<ProofTerm>,
    limit: i128,
}

/// A positive weight, times a column or its negation.
#[derive(Clone, Copy, Debug)]
struct ProofTerm {
    weight: i128,
    column: Representation,
    is_negated: bool,
    /// The least and greatest values of the column, or of its negation.
    low: i128,
    high: i128,
}

impl ProofTerm {
    /// The weight may have either sign, but is not 0.
    fn new(weight: i128, column: Representation, trail: &Trail) -> Self {
        let is_negated = weight < 0;
        let (min, max) = column.bounds(trail);
        let (low, high) = if is_negated { (-max, -min) } else { (min, max) };
        Self { weight: weight.abs(), column, is_negated, low: low.into(), high: high.into() }
    }

    fn at_least(self, bound: i128) -> Fact {
        if self.is_negated { self.column.at_most(-bound) } else { self.column.at_least(bound) }
    }

    /// How much the term's least value has risen since the root.
    fn rise(self, trail: &Trail) -> i128 {
        let steps = match self.at_least(self.low) {
            Fact::AtLeast(side, bound) => i128::from(bound - trail.root_low(side)),
            Fact::True(lit) => i128::from(!trail.at_root().is_true(lit)),
        };
        self.weight * steps
    }
}

impl Relaxation {
    /// Steps 1 to 4, with the multipliers at which the simplex method has stopped.
    pub(super) fn deduce(&mut self, engine: &mut LearningEngine) -> Deduced {
        let SumOfRows { terms, limit } = self.add_up_rows(engine);
        let least: i128 = terms.iter().map(|term| term.weight * term.low).sum();
        let slack = limit - least;
        if slack < 0 {
            refute(&terms, slack, &mut engine.trail)
        } else {
            self.prune(&terms, slack, &mut engine.trail)
        }
    }

    /// Steps 1 and 2.
    fn add_up_rows(&mut self, engine: &mut LearningEngine) -> SumOfRows {
        let multipliers = self.program.multipliers().map(|(_, multiplier)| multiplier);
        let scale = PRECISION / multipliers.fold(TINY_MULTIPLIER, f64::max);

        let mut limit = 0;
        let mut touched_columns = Vec::new();
        for (number, multiplier) in self.program.multipliers() {
            let row = &self.rows[number];
            engine.budget.charge(4 + row.terms.len());
            let times = (multiplier * scale).round().clamp(0.0, PRECISION) as i64;
            if times == 0 {
                continue;
            }
            for &(weight, column) in &row.terms {
                if self.weights[column] == 0 {
                    touched_columns.push(column);
                }
                self.weights[column] += i128::from(times) * i128::from(weight);
            }
            limit += i128::from(times) * i128::from(row.limit);
        }
        #[cfg(test)]
        self.watch_sum(limit, engine);
        engine.budget.charge(12 * touched_columns.len());

        // Taking the weights leaves them all 0 for the next sum, and skips a column that is listed
        // twice.
        let mut terms = Vec::with_capacity(touched_columns.len());
        for column in touched_columns {
            let weight = std::mem::take(&mut self.weights[column]);
            if weight != 0 {
                terms.push(ProofTerm::new(weight, self.columns[column], &engine.trail));
            }
        }
        SumOfRows { terms, limit }
    }

    /// Step 4. All the new bounds share one reason.
    fn prune(&self, terms: &[ProofTerm], slack: i128, trail: &mut Trail) -> Deduced {
        // Below the root, a bound on the cost is not worth its reason.
        let skipped = match self.cost {
            Some(cost) if trail.level() > 0 => Some(self.columns[cost.column]),
            _ => None,
        };

        let mut conclusions = Vec::new();
        let mut premises = Vec::new();
        let mut spare = i128::MAX;
        for term in terms {
            if term.weight * (term.high - term.low) <= slack || Some(term.column) == skipped {
                continue;
            }
            let too_far = slack / term.weight + 1;
            conclusions.push(!term.at_least(term.low + too_far));
            // A term's own bound must not be weakened, since its new one is reckoned from that.
            premises.push(term.at_least(term.low));
            spare = spare.min(term.weight * too_far - slack - 1);
        }
        if conclusions.is_empty() {
            return Ok(());
        }

        premises.extend(weakened_bounds(terms, spare, trail));
        let reason = trail.store(LearningEngine::NO_ORIGIN, |_, stored| stored.extend(premises));
        for fact in conclusions {
            trail.deduce(fact, reason)?;
        }
        Ok(())
    }
}

/// Step 3. A slack of -1 would be enough, and the rest is to spare.
fn refute(terms: &[ProofTerm], slack: i128, trail: &mut Trail) -> Deduced {
    let premises = weakened_bounds(terms, -slack - 1, trail);
    let reason = trail.store(LearningEngine::NO_ORIGIN, |_, stored| stored.extend(premises));
    trail.deduce(Fact::NEVER, reason)
}

/// The lower bounds of the terms, weakened by `spare` in all. The smallest rises are given up
/// first, since a bound that is back at the root's is left out.
fn weakened_bounds(terms: &[ProofTerm], mut spare: i128, trail: &Trail) -> Vec<Fact> {
    let mut risen = Vec::new();
    for term in terms {
        let rise = term.rise(trail);
        if rise > 0 {
            risen.push((rise, term));
        }
    }
    sorting::sort_by_key(&mut risen, |&(rise, _)| rise);

    let mut bounds = Vec::new();
    for (rise, term) in risen {
        let steps_given_up = rise.min(spare) / term.weight;
        let given_up = steps_given_up * term.weight;
        spare -= given_up;
        if given_up < rise {
            bounds.push(term.at_least(term.low - steps_given_up));
        }
    }
    bounds
}
