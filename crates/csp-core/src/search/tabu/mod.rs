//! Tabu search (Glover, 1989) for a [shop](crate::structure::shop).
//!
//! It starts from a greedy [`schedule`], and each step does this:
//!
//! 1. List the [`moves`] of the operations on one longest path.
//! 2. Choose the move with the best estimate that is not tabu, even if it makes the schedule longer.
//! 3. Make it tabu, for some steps, to undo any order or mode that the move changes.
//! 4. Make the move, and keep the schedule if it is as short as the best.
//!
//! After many steps with no gain it goes back to the best schedule.

mod moves;
mod schedule;
#[cfg(test)]
mod tests;

use std::ops::RangeInclusive;

use super::proposing::ProposingSearch;
use crate::propagation::budget::Budget;
use crate::propagation::limits::StopReason;
use crate::random::Rng;
use crate::sorting;
use crate::structure::shop::Shop;
use moves::TabuMove;
use schedule::{Dispatch, ShopSchedule};

/// Tabu entries are hashed to this many bits. Two that collide only make the search more careful.
const ENTRY_BITS: u32 = 14;
/// How many steps a tabu entry lasts. Too few let the search cycle, and too many shut out good moves.
const TENURE: RangeInclusive<u64> = 7..=15;
/// After so many steps with no gain, the search goes back to the best schedule. More would explore further from it.
const MOST_IDLE_STEPS: u64 = 10_000;
/// The work of a move, for each operation, since all the times are computed anew.
const WORK_TO_RETIME: usize = 3;
/// The work of building the engines, for each pair of operations on one machine.
const WORK_TO_BUILD: u64 = 1000;

#[derive(Debug)]
pub(crate) struct TabuSearch {
    shop: Shop,
    rng: Rng,
    current: ShopSchedule,
    best: ShopSchedule,
    /// Whether the best is shorter than the last proposal.
    is_best_new: bool,
    steps: u64,
    /// The step at which the search last improved on the best, or went back to it.
    idle_since: u64,
    /// By tabu entry, the step at which it expires.
    tabu_until: Vec<u64>,
    /// Scratch: the moves of this step.
    moves: Vec<TabuMove>,
}

/// An order of two operations, or the mode of one, that a move changes. Each field is a tabu entry.
#[derive(Clone, Copy, Debug)]
struct AttributeChange {
    /// The move is tabu while this entry lasts.
    gained: usize,
    /// Making the move starts this entry.
    lost: usize,
}

/// The tabu entry against one operation's coming before another.
fn order_entry(earlier: usize, later: usize) -> usize {
    /// 2^64 over the golden ratio, as in Fibonacci hashing.
    const MULTIPLIER: u64 = 0x9e37_79b9_7f4a_7c15;
    let pair = (earlier as u64) << 32 ^ later as u64;
    (pair.wrapping_mul(MULTIPLIER) >> (u64::BITS - ENTRY_BITS)) as usize
}

impl TabuSearch {
    /// `None` if the precedences form a cycle.
    pub(crate) fn new(shop: Shop, seed: u64) -> Option<Self> {
        let best = ShopSchedule::greedy(&shop)?;
        Some(Self {
            shop,
            rng: Rng::with_seed(seed),
            current: best.clone(),
            best,
            is_best_new: true,
            steps: 0,
            idle_since: 0,
            tabu_until: vec![0; 1 << ENTRY_BITS],
            moves: Vec::new(),
        })
    }

    fn makespan(&self, schedule: &ShopSchedule) -> i64 {
        schedule.placements[self.shop.last].head
    }

    /// The tabu entry against an operation's taking a mode. Modes are numbered after the operations.
    fn mode_entry(&self, operation: usize, mode: usize) -> usize {
        order_entry(operation, self.shop.operations.len() + mode)
    }

    /// The operations that a move along a machine passes. A change of mode passes none.
    fn passed_by(&self, candidate: TabuMove) -> &[usize] {
        let now = &self.current.placements[candidate.operation];
        let machine = self.current.machine_of(&self.shop, candidate.operation);
        let Some(machine) = machine.filter(|_| candidate.mode == now.mode) else { return &[] };
        let queue = &self.current.queues[machine];
        if now.place < candidate.place {
            &queue[now.place + 1..=candidate.place]
        } else {
            &queue[candidate.place..now.place]
        }
    }

    fn changes(&self, candidate: TabuMove) -> impl Iterator<Item = AttributeChange> {
        let TabuMove { operation, mode, place, .. } = candidate;
        let now = &self.current.placements[operation];

        let goes_earlier = place < now.place;
        let of_orders = self.passed_by(candidate).iter().map(move |&other| {
            let ahead = order_entry(operation, other);
            let behind = order_entry(other, operation);
            if goes_earlier {
                AttributeChange { gained: ahead, lost: behind }
            } else {
                AttributeChange { gained: behind, lost: ahead }
            }
        });
        let of_mode = (mode != now.mode).then(|| AttributeChange {
            gained: self.mode_entry(operation, mode),
            lost: self.mode_entry(operation, now.mode),
        });
        of_orders.chain(of_mode)
    }

    fn is_tabu(&self, candidate: TabuMove) -> bool {
        self.changes(candidate).any(|change| self.tabu_until[change.gained] > self.steps)
    }

    /// The aspiration criterion: a new order that promises to beat the best is allowed even if it is tabu.
    fn promises_a_record(&self, candidate: TabuMove) -> bool {
        candidate.estimate < self.makespan(&self.best)
            && candidate.mode == self.current.placements[candidate.operation].mode
    }

    /// The allowed move with the best estimate, with ties broken at random. Any move will do if none is allowed.
    fn choose(&mut self) -> Option<TabuMove> {
        self.rng.shuffle(&mut self.moves);
        let mut chosen: Option<TabuMove> = None;
        for &candidate in &self.moves {
            let is_better = chosen.is_none_or(|chosen| candidate.estimate < chosen.estimate);
            if is_better && (self.promises_a_record(candidate) || !self.is_tabu(candidate)) {
                chosen = Some(candidate);
            }
        }
        chosen.or(self.moves.first().copied())
    }

    fn forbid_undoing(&mut self, chosen: TabuMove) {
        let expires_at = self.steps + self.rng.u64(TENURE);
        for change in Vec::from_iter(self.changes(chosen)) {
            self.tabu_until[change.lost] = expires_at;
        }
    }

    /// The schedule with a solution's modes and orders.
    fn schedule_of(&self, values: &[i64]) -> ShopSchedule {
        let operations = &self.shop.operations;
        let mut dispatches = Vec::with_capacity(operations.len());
        for (number, operation) in operations.iter().enumerate() {
            dispatches.push(Dispatch { operation: number, mode: operation.mode_in(values) });
        }
        sorting::sort_by_key(&mut dispatches, |dispatch| {
            operations[dispatch.operation].start_in(values)
        });
        ShopSchedule::in_order(&self.shop, &dispatches)
    }
}

impl ProposingSearch for TabuSearch {
    fn head_start(&self) -> u64 {
        let pairs: u64 = self.best.queues.iter().map(|queue| queue.len().pow(2) as u64 / 2).sum();
        WORK_TO_BUILD * pairs
    }

    fn step(&mut self, budget: &mut Budget) -> Result<(), StopReason> {
        self.steps += 1;
        if self.steps > self.idle_since + MOST_IDLE_STEPS {
            self.current = self.best.clone();
            self.idle_since = self.steps;
        }

        self.current.list_moves(&self.shop, &mut self.rng, &mut self.moves, budget)?;
        budget.spend(WORK_TO_RETIME * self.shop.operations.len())?;
        let Some(chosen) = self.choose() else { return Ok(()) };
        self.forbid_undoing(chosen);
        self.current.shift(&self.shop, chosen.operation, chosen.mode, chosen.place);

        let makespan = self.makespan(&self.current);
        let record = self.makespan(&self.best);
        if makespan < record {
            self.is_best_new = true;
            self.idle_since = self.steps;
        }
        if makespan <= record {
            self.best.clone_from(&self.current);
        }
        Ok(())
    }

    fn propose(&mut self) -> Option<Vec<(usize, i64)>> {
        if !self.is_best_new {
            return None;
        }
        self.is_best_new = false;

        let mut values = Vec::new();
        for (operation, placement) in self.shop.operations.iter().zip(&self.best.placements) {
            if let Some(selector) = operation.selector {
                values.push((selector, operation.modes[placement.mode].selector_value));
            }
            values.push((operation.start, placement.head - operation.offset));
        }
        Some(values)
    }

    fn go_on_from(&mut self, values: &[i64], _: &mut Budget) -> Result<(), StopReason> {
        let schedule = self.schedule_of(values);
        if self.makespan(&schedule) < self.makespan(&self.best) {
            self.current = schedule.clone();
            self.best = schedule;
            self.idle_since = self.steps;
        }
        Ok(())
    }
}
