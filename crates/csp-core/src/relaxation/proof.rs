//! The exact sum of the rows, and what follows from it.
//!
//! 1. It fails if the sum's least value is above its limit.
//! 2. No term may exceed its least value by more than the slack.
//!
//! Both hold because of the bounds that raise that least value, less those that it can spare.

use super::Relaxation;
use crate::learning::Fact;
use crate::learning::LearningEngine;
use crate::learning::Representation;
use crate::learning::{Deduced, Reason, Trail};

/// The largest multiplier is rounded to this. With the limits on rows, no sum can overflow.
const PRECISION: f64 = (1_u64 << 34) as f64;

/// A column with its weight made positive, by turning it if need be.
#[derive(Clone, Copy, Debug)]
struct Term {
    weight: i128,
    column: Representation,
    is_turned: bool,
    /// Its least and greatest values.
    low: i128,
    high: i128,
}

impl Term {
    fn at_least(self, bound: i128) -> Fact {
        if self.is_turned { self.column.at_most(-bound) } else { self.column.at_least(bound) }
    }

    /// How much its bound has added to the sum since the root.
    fn rise(self, trail: &Trail) -> i128 {
        self.weight
            * match self.at_least(self.low) {
                Fact::AtLeast(side, bound) => i128::from(bound - trail.root_low(side)),
                Fact::True(lit) => (!trail.at_root().is_true(lit)).into(),
            }
    }
}

impl Relaxation {
    pub(super) fn deduce(&mut self, engine: &mut LearningEngine) -> Deduced {
        let (terms, limit) = self.add_up(engine);
        let slack = limit - terms.iter().map(|it| it.weight * it.low).sum::<i128>();
        let is_root = engine.trail.level() == 0;
        if slack < 0 {
            let reason = reason(&terms, -slack - 1, &mut engine.trail);
            return engine.trail.deduce(Fact::NEVER, reason);
        }
        // Below the root, a bound on the cost is not worth its reason.
        let cost = self.cost.filter(|_| !is_root).map(|it| self.columns[it.0]);
        let pruned = terms
            .iter()
            .filter(|it| it.weight * (it.high - it.low) > slack && Some(it.column) != cost);
        let pruned = Vec::from_iter(pruned.map(|it| (it, slack / it.weight + 1)));
        let Some(spare) = pruned.iter().map(|(it, step)| it.weight * step - slack - 1).min() else {
            return Ok(());
        };
        // A term's own bound must not be spared, since its new one is reckoned from that.
        let own = pruned.iter().map(|(it, _)| it.at_least(it.low));
        let mut premises = Vec::from_iter(own);
        premises.extend(needed(&terms, spare, &engine.trail));
        let reason = engine.trail.store(LearningEngine::NO_ORIGIN, |_, it| it.extend(premises));
        pruned
            .into_iter()
            .try_for_each(|(it, step)| engine.trail.deduce(!it.at_least(it.low + step), reason))
    }

    fn add_up(&mut self, engine: &mut LearningEngine) -> (Vec<Term>, i128) {
        let scale = PRECISION / self.program.multipliers().map(|it| it.1).fold(1e-30, f64::max);
        let (mut limit, mut touched) = (0, Vec::new());
        for (row, multiplier) in self.program.multipliers() {
            let (row, times) =
                (&self.rows[row], (multiplier * scale).round().clamp(0.0, PRECISION) as i64);
            for &(column, weight) in row.terms.iter().filter(|_| times > 0) {
                touched.extend((self.weights[column] == 0).then_some(column));
                self.weights[column] += i128::from(times) * i128::from(weight);
            }
            limit += i128::from(times) * i128::from(row.limit);
            engine.budget.charge(4 + row.terms.len());
        }
        #[cfg(test)]
        self.watch_sum(limit, engine);
        engine.budget.charge(12 * touched.len());
        let term = |column: usize| {
            let (weight, own) = (std::mem::take(&mut self.weights[column]), self.columns[column]);
            let (low, high) = own.bounds(&engine.trail);
            let [low, high] = if weight < 0 { [-high, -low] } else { [low, high] }.map(i128::from);
            (weight != 0).then_some(Term {
                weight: weight.abs(),
                column: own,
                is_turned: weight < 0,
                low,
                high,
            })
        };
        (touched.into_iter().filter_map(term).collect(), limit)
    }
}

fn reason(terms: &[Term], spare: i128, trail: &mut Trail) -> Reason {
    let premises = needed(terms, spare, trail);
    trail.store(LearningEngine::NO_ORIGIN, |_, it| it.extend(premises))
}

/// The terms' bounds, less the least of them as far as the sum can spare those.
fn needed(terms: &[Term], mut spare: i128, trail: &Trail) -> Vec<Fact> {
    let mut risen =
        Vec::from_iter(terms.iter().map(|it| (it.rise(trail), it)).filter(|it| it.0 > 0));
    risen.sort_by_key(|it| it.0);
    let premise = |(rise, term): (i128, &Term)| {
        let given_up = rise.min(spare) / term.weight;
        spare -= given_up * term.weight;
        (given_up * term.weight < rise).then(|| term.at_least(term.low - given_up))
    };
    risen.into_iter().filter_map(premise).collect()
}
