//! The search itself: a greedy start, then min-conflicts (Minton and others, 1992).
//!
//! Two things lead it off a plateau. A constraint that a move cannot improve gains weight, as in
//! the breakout method (Morris, 1993), and after a spell without progress a move is forced.

use crate::random::Rng;
use smallvec::SmallVec;

use super::candidates::{Candidates, Ranked, nearest};
use super::graph::Graph;
use crate::propagation::budget::Budget;
use crate::propagation::limits::StopReason;

/// A domain of up to this many values is tried in full. From a larger one, this many are drawn.
const MOST_CANDIDATES: u64 = 64;
/// How many times a move looks for a variable to blame.
const BLAMINGS: usize = 8;
/// The shortest spell without progress, in moves.
const PATIENCE: u64 = 16;

/// A new value for a variable, and perhaps for a second one that it trades with.
#[derive(Clone, Copy, Debug)]
struct Move {
    variable: usize,
    value: i64,
    trade: Option<(usize, i64)>,
    cost: i128,
}

/// Moves are tried in a random order, so keeping the first breaks ties at random.
fn better(first: Option<Move>, second: Option<Move>) -> Option<Move> {
    first.into_iter().chain(second).min_by_key(|it| it.cost)
}

pub(super) struct Walk<'a> {
    graph: Graph,
    candidates: &'a Candidates,
    budget: &'a mut Budget,
    rng: Rng,
    /// The requirements whose weight is above 1, and the gains since weights were last cut.
    heavy: Vec<usize>,
    gains: usize,
    /// The least violation since the last forced move, and the moves left to better it in.
    record: i128,
    patience: u64,
    forced: u64,
}

impl<'a> Walk<'a> {
    /// Gives each variable in turn the value that breaks least of what has values so far.
    pub(super) fn start(
        graph: Graph,
        candidates: &'a Candidates,
        seed: u64,
        budget: &'a mut Budget,
    ) -> Result<Self, StopReason> {
        let (rng, heavy) = (Rng::with_seed(seed), Vec::new());
        let mut walk = Self {
            graph,
            candidates,
            budget,
            rng,
            heavy,
            gains: 0,
            record: i128::MAX,
            patience: 0,
            forced: 0,
        };
        for variable in 0..candidates.variables() {
            if candidates.only(variable).is_none() {
                let harmless = walk.graph.cost();
                let best = walk.best_move(variable, harmless)?;
                walk.apply(best.expect("a variable with no value tries some"))?;
            }
        }
        Ok(walk)
    }

    pub(super) fn is_solved(&self) -> bool {
        self.graph.broken().is_empty()
    }

    /// Each variable's value, by index.
    pub(super) fn values(&self) -> Vec<i64> {
        (0..self.candidates.variables()).map(|it| self.value(it)).collect()
    }

    /// Makes the best change that it finds to a variable of one broken constraint.
    pub(super) fn repair(&mut self) -> Result<(), StopReason> {
        self.budget.tick()?;
        let Some(broken) = self.graph.broken().pick(&mut self.rng) else { return Ok(()) };
        let is_forced = self.has_lost_patience();
        let mut culprits = SmallVec::<[usize; BLAMINGS]>::new();
        for _ in 0..if is_forced { 1 } else { BLAMINGS } {
            let culprit =
                self.graph.culprit(broken, self.candidates, &mut self.rng, self.budget)?;
            culprits.extend(culprit.filter(|it| !culprits.contains(it)));
        }
        if is_forced && self.rng.u8(..8) == 0 {
            return self.stumble(culprits.pop());
        }

        let (cost, mut best) = (self.graph.cost(), None);
        for variable in culprits {
            let before = self.value(variable);
            best = better(best, self.best_move(variable, cost - 1)?);
            self.assign(variable, before)?;
        }
        let Some(best) = best else { return Ok(()) };
        if best.cost < cost || is_forced || (best.cost == cost && self.rng.u8(..4) > 0) {
            self.apply(best)?;
        }
        if best.cost >= cost {
            self.add_weight(broken);
        }
        Ok(())
    }

    /// The best of the candidates, which leaves the variable at the last one tried. A sample, or
    /// the search for a first value, ends at one that costs at most `enough`.
    fn best_move(&mut self, variable: usize, enough: i128) -> Result<Option<Move>, StopReason> {
        let (ranked, before) = (self.candidates.of(variable), self.graph.value(variable));
        let market = before.and_then(|it| Some((self.graph.market(variable, &mut self.rng)?, it)));
        let (last, mut best) = (ranked.last_rank(), None::<Move>);
        let start = self.rng.u64(..=last);
        for turn in 0..=last.min(MOST_CANDIDATES - 1) {
            self.budget.tick()?;
            let value = match last < MOST_CANDIDATES {
                true => ranked.at((start + turn) % (last + 1)),
                false => self.draw(variable, ranked, before, turn),
            };
            if Some(value) == before {
                continue;
            }
            let trade = market.and_then(|(market, from)| self.graph.trade(market, from, value));
            self.assign(variable, value)?;
            let mut tried = Move { variable, value, trade: None, cost: self.graph.cost() };
            if let Some(other) = trade
                && let Some(cost) = self.cost_of(other)?.filter(|&it| it <= tried.cost)
            {
                tried = Move { variable, value, trade, cost };
            }
            best = better(best, Some(tried));
            if tried.cost <= enough && (before.is_none() || last >= MOST_CANDIDATES) {
                break;
            }
        }
        Ok(best)
    }

    /// A value of a large domain: one that a constraint suggests, one near the present, or any.
    fn draw(&mut self, variable: usize, ranked: &Ranked, before: Option<i64>, turn: u64) -> i64 {
        let target = match (before, turn % 8) {
            (None, 0..7) | (_, 0 | 4) => self.graph.hint(variable, &mut self.rng),
            (Some(before), 1 | 5) => {
                // Every order of magnitude is as likely, so steps can halve a gap of any size.
                let bits = self.rng.u32(..=ranked.last_rank().ilog2().min(62));
                let step = self.rng.i64(1..=1 << bits);
                before.checked_add(if self.rng.bool() { step } else { -step })
            }
            _ => None,
        };
        (target.and_then(|target| nearest(&ranked.domain, target)))
            .unwrap_or_else(|| ranked.at(self.rng.u64(..=ranked.last_rank())))
    }

    /// The cost if the variable had the value, which must be in its domain.
    fn cost_of(&mut self, (variable, value): (usize, i64)) -> Result<Option<i128>, StopReason> {
        if !self.candidates.of(variable).domain.contains(value) {
            return Ok(None);
        }
        let before = self.value(variable);
        self.assign(variable, value)?;
        let cost = self.graph.cost();
        self.assign(variable, before)?;
        Ok(Some(cost))
    }

    fn apply(&mut self, chosen: Move) -> Result<(), StopReason> {
        self.assign(chosen.variable, chosen.value)?;
        chosen.trade.map_or(Ok(()), |(other, value)| self.assign(other, value))
    }

    fn assign(&mut self, variable: usize, value: i64) -> Result<(), StopReason> {
        self.graph.assign(variable, value, self.budget)
    }

    /// Gives the culprit, or now and then any variable, any value. So nothing is out of reach.
    fn stumble(&mut self, culprit: Option<usize>) -> Result<(), StopReason> {
        let any = self.rng.usize(..self.candidates.variables());
        let variable = culprit.filter(|_| self.rng.bool()).unwrap_or(any);
        let ranked = self.candidates.of(variable);
        let value = ranked.at(self.rng.u64(..=ranked.last_rank()));
        self.assign(variable, value)
    }

    /// No one spell suits every model, so each length gets an equal share of the time.
    fn has_lost_patience(&mut self) -> bool {
        let has_lost = self.patience == 0 && self.graph.violation() >= self.record;
        if has_lost {
            self.forced += 1;
            self.record = i128::MAX;
        } else if self.graph.violation() < self.record {
            self.record = self.graph.violation();
            self.patience = PATIENCE << (self.forced + 1).trailing_zeros();
        } else {
            self.patience -= 1;
        }
        has_lost
    }

    /// Weights grow in proportion once they are large, so that they can make up for violations of
    /// different scales. All are halved now and then, so that old troubles are forgotten.
    fn add_weight(&mut self, broken: usize) {
        let weight = self.graph.reweigh(broken, |it| it + 1 + it / 32);
        if weight == 2 {
            self.heavy.push(broken);
        }
        self.gains += 1;
        if self.gains > 64 + 4 * self.heavy.len() || weight > 1 << 30 {
            self.gains = 0;
            self.heavy.retain(|&number| self.graph.reweigh(number, |it| it.div_ceil(2)) > 1);
        }
    }

    fn value(&self, variable: usize) -> i64 {
        self.graph.value(variable).expect("the start gives each variable a value")
    }
}
