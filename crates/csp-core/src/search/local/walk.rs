//! The search itself: a greedy start, then min-conflicts (Minton and others, 1992).
//!
//! Each move picks a broken constraint, blames a few of its variables, tries values for each, and
//! makes the best change unless that raises the cost.
//!
//! Two things lead it off a plateau. A constraint that a move cannot improve gains weight, as in
//! the breakout method (Morris, 1993), and after a spell without progress a move is forced.

use std::cmp::Ordering;

use smallvec::SmallVec;

use super::candidates::{Candidates, RankedDomain, nearest};
use super::graph::{NewValue, ScoreGraph};
use crate::propagation::budget::Budget;
use crate::propagation::limits::StopReason;
use crate::random::Rng;

/// A domain of up to this many values is tried in full. From a larger one, this many are drawn.
/// More would find better moves, and fewer of them.
const MOST_CANDIDATES: u64 = 64;
/// How many times a move looks for a variable to blame. It trades off the same.
const BLAMINGS: usize = 8;
/// The shortest spell without progress, in moves. The others are this times a power of 2.
const PATIENCE: u64 = 16;
/// One forced move in so many is wholly random.
const FORCED_MOVES_PER_RANDOM: u8 = 8;
/// One in so many moves that leave the cost as it is, is refused.
const SIDEWAYS_MOVES_PER_REFUSAL: u8 = 4;
/// A weight grows by 1, and by itself over this.
const WEIGHT_GROWTH_DIVISOR: u32 = 32;
/// The weights are halved after so many raises, and so many more for each weight above 1. So a
/// halving takes constant time for each raise.
const RAISES_PER_HALVING: usize = 64;
const RAISES_PER_HEAVY: usize = 4;
/// The weights are also halved when one passes this, so that none overflows.
const GREATEST_WEIGHT: u32 = 1 << 30;

/// A move that has been tried, and the cost that it leads to.
#[derive(Clone, Copy, Debug)]
struct TriedMove {
    change: NewValue,
    /// The second half, if the move is a swap.
    partner: Option<NewValue>,
    cost: i128,
}

/// Moves are tried in a random order, so keeping the first breaks ties at random.
fn keep_better(best: &mut Option<TriedMove>, tried: TriedMove) {
    if best.is_none_or(|best| tried.cost < best.cost) {
        *best = Some(tried);
    }
}

pub(super) struct Walk<'a> {
    graph: ScoreGraph,
    candidates: &'a Candidates,
    budget: &'a mut Budget,
    rng: Rng,
    /// The requirements whose weight is above 1.
    heavy: Vec<usize>,
    /// How often a weight was raised since the weights were last halved.
    raises: usize,
    /// The least violation since the last forced move.
    record: i128,
    /// The moves that are left to better the record in.
    patience: u64,
    forced_moves: u64,
}

impl<'a> Walk<'a> {
    /// Gives each variable in turn the value that breaks least of what has values so far.
    pub(super) fn start(
        graph: ScoreGraph,
        candidates: &'a Candidates,
        seed: u64,
        budget: &'a mut Budget,
    ) -> Result<Self, StopReason> {
        let mut walk = Self {
            graph,
            candidates,
            budget,
            rng: Rng::with_seed(seed),
            heavy: Vec::new(),
            raises: 0,
            record: i128::MAX,
            patience: 0,
            forced_moves: 0,
        };
        for variable in 0..candidates.variables() {
            if candidates.only(variable).is_none() {
                let cost_so_far = walk.graph.cost();
                let best = walk.best_move(variable, cost_so_far)?;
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
        (0..self.candidates.variables()).map(|variable| self.value(variable)).collect()
    }

    /// Makes the best change that it finds to a variable of one broken constraint.
    pub(super) fn repair(&mut self) -> Result<(), StopReason> {
        self.budget.tick()?;
        let Some(broken) = self.graph.broken().pick(&mut self.rng) else { return Ok(()) };
        let is_forced = self.use_patience();
        let culprits = self.culprits(broken, if is_forced { 1 } else { BLAMINGS })?;
        if is_forced && self.rng.u8(..FORCED_MOVES_PER_RANDOM) == 0 {
            return self.move_at_random(culprits.last().copied());
        }

        let cost = self.graph.cost();
        let mut best = None;
        for variable in culprits {
            let before = self.value(variable);
            if let Some(tried) = self.best_move(variable, cost - 1)? {
                keep_better(&mut best, tried);
            }
            self.assign(variable, before)?;
        }
        let Some(best) = best else { return Ok(()) };

        let is_accepted = match best.cost.cmp(&cost) {
            _ if is_forced => true,
            Ordering::Less => true,
            Ordering::Equal => self.rng.u8(..SIDEWAYS_MOVES_PER_REFUSAL) > 0,
            Ordering::Greater => false,
        };
        if is_accepted {
            self.apply(best)?;
        }
        if best.cost >= cost {
            self.raise_weight(broken);
        }
        Ok(())
    }

    /// The variables that so many tries blame for a broken requirement, each once.
    fn culprits(
        &mut self,
        broken: usize,
        tries: usize,
    ) -> Result<SmallVec<[usize; BLAMINGS]>, StopReason> {
        let mut culprits = SmallVec::new();
        for _ in 0..tries {
            let culprit =
                self.graph.culprit(broken, self.candidates, &mut self.rng, self.budget)?;
            if let Some(culprit) = culprit
                && !culprits.contains(&culprit)
            {
                culprits.push(culprit);
            }
        }
        Ok(culprits)
    }

    /// The best of the candidates, which leaves the variable at the last one tried. A sample, or
    /// the search for a first value, ends at one that costs at most `enough`.
    fn best_move(
        &mut self,
        variable: usize,
        enough: i128,
    ) -> Result<Option<TriedMove>, StopReason> {
        let ranked = self.candidates.of(variable);
        let last_rank = ranked.last_rank();
        let is_sampled = last_rank >= MOST_CANDIDATES;
        let before = self.graph.value(variable);
        let use_for_swaps =
            if before.is_some() { self.graph.use_for_swaps(variable, &mut self.rng) } else { None };
        let first_rank = self.rng.u64(..=last_rank);

        let mut best = None;
        for turn in 0..=last_rank.min(MOST_CANDIDATES - 1) {
            self.budget.tick()?;
            let value = if is_sampled {
                self.draw(variable, ranked, before, turn)
            } else {
                ranked.at((first_rank + turn) % (last_rank + 1))
            };
            if Some(value) == before {
                continue;
            }

            let partner = match (use_for_swaps, before) {
                (Some(place), Some(from)) => self.graph.swap_partner(place, from, value),
                _ => None,
            };
            let tried = self.try_move(NewValue { variable, value }, partner)?;
            keep_better(&mut best, tried);
            if tried.cost <= enough && (before.is_none() || is_sampled) {
                break;
            }
        }
        Ok(best)
    }

    /// Makes the change, and tries the partner's on top of it. A tie goes to the swap.
    #[inline]
    fn try_move(
        &mut self,
        change: NewValue,
        partner: Option<NewValue>,
    ) -> Result<TriedMove, StopReason> {
        self.assign(change.variable, change.value)?;
        let alone = TriedMove { change, partner: None, cost: self.graph.cost() };
        let Some(second_half) = partner else { return Ok(alone) };
        Ok(match self.cost_with(second_half)? {
            Some(cost) if cost <= alone.cost => TriedMove { change, partner, cost },
            _ => alone,
        })
    }

    /// The cost if the variable had the value. `None` if that is no candidate.
    fn cost_with(
        &mut self,
        NewValue { variable, value }: NewValue,
    ) -> Result<Option<i128>, StopReason> {
        if !self.candidates.of(variable).domain.contains(value) {
            return Ok(None);
        }
        let before = self.value(variable);
        self.assign(variable, value)?;
        let cost = self.graph.cost();
        self.assign(variable, before)?;
        Ok(Some(cost))
    }

    /// A value of a large domain. Of every eight turns, two take one that a constraint suggests,
    /// two one near the present value, and four any. For a first value, seven take a suggestion.
    fn draw(
        &mut self,
        variable: usize,
        ranked: &RankedDomain,
        before: Option<i64>,
        turn: u64,
    ) -> i64 {
        let target = match (before, turn % 8) {
            (None, 0..7) | (_, 0 | 4) => self.graph.hint(variable, &mut self.rng),
            (Some(before), 1 | 5) => before.checked_add(self.draw_step(ranked)),
            _ => None,
        };
        match target.and_then(|target| nearest(&ranked.domain, target)) {
            Some(value) => value,
            None => ranked.any(&mut self.rng),
        }
    }

    /// Every order of magnitude is as likely, so steps can halve a gap of any size.
    fn draw_step(&mut self, ranked: &RankedDomain) -> i64 {
        /// The greatest power of 2 in an `i64`.
        const MOST_BITS: u32 = 62;

        let bits = self.rng.u32(..=ranked.last_rank().ilog2().min(MOST_BITS));
        let size = self.rng.i64(1..=1 << bits);
        if self.rng.bool() { size } else { -size }
    }

    fn apply(&mut self, chosen: TriedMove) -> Result<(), StopReason> {
        self.assign(chosen.change.variable, chosen.change.value)?;
        if let Some(partner) = chosen.partner {
            self.assign(partner.variable, partner.value)?;
        }
        Ok(())
    }

    fn assign(&mut self, variable: usize, value: i64) -> Result<(), StopReason> {
        self.graph.assign(variable, value, self.budget)
    }

    /// Gives the culprit, or as often any variable, any value. So nothing is out of reach.
    fn move_at_random(&mut self, culprit: Option<usize>) -> Result<(), StopReason> {
        let mut variable = self.rng.usize(..self.candidates.variables());
        if let Some(culprit) = culprit
            && self.rng.bool()
        {
            variable = culprit;
        }
        let value = self.candidates.of(variable).any(&mut self.rng);
        self.assign(variable, value)
    }

    /// Counts a move against the spell without progress, and returns whether the move is to be forced.
    fn use_patience(&mut self) -> bool {
        let violation = self.graph.violation();
        if violation < self.record {
            self.record = violation;
            // No one spell suits every model, so each length gets an equal share of the time.
            self.patience = PATIENCE << (self.forced_moves + 1).trailing_zeros();
            return false;
        }
        if self.patience > 0 {
            self.patience -= 1;
            return false;
        }
        self.forced_moves += 1;
        self.record = i128::MAX;
        true
    }

    /// Weights grow in proportion once they are large, so that they can make up for violations of
    /// different scales.
    fn raise_weight(&mut self, broken: usize) {
        let old = self.graph.weight(broken);
        let new = old + 1 + old / WEIGHT_GROWTH_DIVISOR;
        self.graph.set_weight(broken, new);
        if old == 1 {
            self.heavy.push(broken);
        }

        self.raises += 1;
        let is_due = self.raises > RAISES_PER_HALVING + RAISES_PER_HEAVY * self.heavy.len();
        if is_due || new > GREATEST_WEIGHT {
            self.halve_weights();
        }
    }

    /// So that old troubles are forgotten.
    fn halve_weights(&mut self) {
        for &number in &self.heavy {
            self.graph.set_weight(number, self.graph.weight(number).div_ceil(2));
        }
        self.heavy.retain(|&number| self.graph.weight(number) > 1);
        self.raises = 0;
    }

    fn value(&self, variable: usize) -> i64 {
        self.graph.value(variable).expect("the start gives each variable a value")
    }
}
