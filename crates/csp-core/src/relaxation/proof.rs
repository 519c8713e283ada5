//! The exact proof of an LP bound: a safe bound from inexact dual values (Neumaier and Shcherbina,
//! 2004), here in integers.
//!
//! Any sum of the rows, each times a number that is not negative, is an inequality that every
//! solution satisfies. The simplex method only suggests those *multipliers*. If its floats are
//! wrong, the sum is weaker, but it still holds.
//!
//! 1. Scale the multipliers, and round them to integers. The row that bounds the cost by its terms has the multiplier 1.
//! 2. Add up the rows exactly, into one inequality `terms <= limit`. Its *slack* is the limit less
//!    the least that the terms can come to.
//! 3. If the slack is negative, fail. The cost is a column like any other, so this covers both rows
//!    that cannot hold and a bound that is worse than the cost may be.
//! 4. Otherwise no term may exceed its least value by more than the slack. For the cost that is the
//!    LP bound, and for the other columns it is fixing by reduced costs.
//!
//! The premises of steps 3 and 4 are the bounds that have raised the terms since the root, weakened
//! by as much as the deduction has to *spare*.

use csp_simplex::Status;

use super::Relaxation;
use super::row_sum::largest_scale;
use crate::learning::{Deduced, Fact, LearningEngine, Representation, Trail};

/// The terms and the limit of the sum come to at most this in size, so that their differences fit 128 bits.
const ROOM: f64 = (1_u128 << 124) as f64;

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
    /// Steps 1 to 4, with the multipliers at which the simplex method has stopped, if they promise anything.
    pub(super) fn deduce(
        &mut self,
        status: Status,
        cutoff: f64,
        engine: &mut LearningEngine,
    ) -> Deduced {
        let is_promising = match status {
            Status::Infeasible | Status::Cutoff => true,
            _ if self.cost.is_none() => false,
            _ => engine.trail.level() == 0 || self.may_prune(cutoff, engine),
        };
        if !is_promising {
            return Ok(());
        }

        let SumOfRows { terms, limit } = self.add_up_rows(status, engine);
        let least: i128 = terms.iter().map(|term| term.weight * term.low).sum();
        let slack = limit - least;
        if slack < 0 {
            refute(&terms, slack, &mut engine.trail)
        } else {
            self.prune(&terms, slack, &mut engine.trail)
        }
    }

    /// Whether, by the floats, some column cannot cross its range without passing the cutoff.
    fn may_prune(&self, cutoff: f64, engine: &mut LearningEngine) -> bool {
        engine.budget.charge(self.columns.len() / 2);
        let gap = cutoff - self.program.objective();
        self.bounds.iter().enumerate().any(|(column, &(low, high))| {
            low < high && self.program.reduced_cost(column).abs() * (high - low) as f64 > gap
        })
    }

    /// Steps 1 and 2.
    fn add_up_rows(&mut self, status: Status, engine: &mut LearningEngine) -> SumOfRows {
        let multipliers = self.program.multipliers();
        let mut multiples =
            Vec::from_iter(multipliers.iter().map(|&(row, times)| (&self.rows[row], times)));
        if let Some(cost) = self.cost.as_ref().filter(|_| status != Status::Infeasible) {
            multiples.push((&cost.row, 1.0));
        }
        let scale = largest_scale(multiples.iter().copied(), ROOM);

        let mut limit = 0;
        for (row, multiplier) in multiples {
            let times = (multiplier * scale).round() as i64;
            if let Some(own_limit) = row.limit(times > 0).filter(|_| times != 0) {
                engine.budget.charge(6 + row.terms.len());
                self.sum.add(times, row);
                limit += i128::from(times) * i128::from(own_limit);
            }
        }
        let weights = self.sum.take();
        #[cfg(test)]
        self.watch_sum(&weights, limit, engine);
        engine.budget.charge(10 * weights.len());

        let term = |(weight, column): (i128, usize)| {
            ProofTerm::new(weight, self.columns.list[column], &engine.trail)
        };
        SumOfRows { terms: weights.into_iter().map(term).collect(), limit }
    }

    /// Step 4. All the new bounds share one reason.
    fn prune(&self, terms: &[ProofTerm], slack: i128, trail: &mut Trail) -> Deduced {
        // Below the root, a bound on the cost is not worth its reason.
        let skipped = match &self.cost {
            Some(cost) if trail.level() > 0 => Some(self.columns.list[cost.column]),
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
    let mut bounds = Vec::new();
    let mut risen = Vec::new();
    for term in terms {
        match term.rise(trail) {
            0 => {}
            _ if term.weight > spare => bounds.push(term.at_least(term.low)),
            rise => risen.push((rise, term)),
        }
    }
    risen.sort_by_key(|&(rise, _)| rise);

    for (rise, term) in risen {
        if rise <= spare {
            spare -= rise;
            continue;
        }
        let steps_given_up = if term.weight > spare { 0 } else { spare / term.weight };
        spare -= steps_given_up * term.weight;
        bounds.push(term.at_least(term.low - steps_given_up));
    }
    bounds
}
