//! Tabu search for a shop: it makes the most promising move that undoes none of its latest.

mod moves;
mod schedule;
#[cfg(test)]
mod tests;

use std::ops::RangeInclusive;

use crate::random::Rng;

use super::proposing::ProposingSearch;
use crate::propagation::budget::Budget;
use crate::propagation::limits::StopReason;
use crate::structure::shop::Shop;
use moves::Move;
use schedule::Schedule;

/// Bans are hashed into a table of this many bits. Two that collide only make the search more careful.
const BAN_BITS: u32 = 14;
/// How many steps a ban lasts, and after how many with no gain it goes back to the best.
const TENURE: RangeInclusive<u64> = 7..=15;
const MOST_IDLE_STEPS: u64 = 10_000;
/// The work of a move for each operation, and that of building the engines for each pair on one machine.
const WORK_TO_RETIME: usize = 3;
const WORK_TO_BUILD: u64 = 1000;

#[derive(Debug)]
pub(crate) struct Tabu {
    shop: Shop,
    rng: Rng,
    current: Schedule,
    best: Schedule,
    is_best_new: bool,
    steps: u64,
    /// When it last improved on the best, or went back to it.
    renewed_at: u64,
    /// The step at which each ban ends.
    bans: Vec<u64>,
    moves: Vec<Move>,
}

/// The place of the ban on one operation's coming before another, or on one of its ways.
fn ban(one: usize, other: usize) -> usize {
    (((one as u64) << 32 ^ other as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - BAN_BITS))
        as usize
}

impl Tabu {
    pub(crate) fn new(shop: Shop, seed: u64) -> Option<Self> {
        let (best, rng, bans) =
            (Schedule::greedy(&shop)?, Rng::with_seed(seed), vec![0; 1 << BAN_BITS]);
        Some(Self {
            shop,
            rng,
            current: best.clone(),
            best,
            is_best_new: true,
            steps: 0,
            renewed_at: 0,
            bans,
            moves: Vec::new(),
        })
    }

    fn length(&self, schedule: &Schedule) -> i64 {
        schedule.slots[self.shop.last].head
    }

    /// For each thing that a move changes: the ban that would forbid that, and the one against changing it back.
    fn changes(&self, it: Move) -> impl Iterator<Item = [usize; 2]> {
        let slot = self.current.slots[it.operation];
        let queue = self
            .current
            .machine_of(&self.shop, it.operation)
            .filter(|_| it.way == slot.way)
            .map(|it| &self.current.queues[it]);
        let passed = queue.map_or(&[][..], |queue| {
            if slot.place < it.place {
                &queue[slot.place + 1..=it.place]
            } else {
                &queue[it.place..slot.place]
            }
        });
        let orders = passed.iter().map(move |&other| {
            let [ahead, behind] = [ban(it.operation, other), ban(other, it.operation)];
            if it.place < slot.place { [ahead, behind] } else { [behind, ahead] }
        });
        let ways =
            [it.way, slot.way].map(|way| ban(it.operation, self.shop.operations.len() + way));
        orders.chain((it.way != slot.way).then_some(ways))
    }

    /// A ban yields to a new order that promises a record. Any move will do if all are banned.
    fn choose(&mut self) -> Option<Move> {
        self.rng.shuffle(&mut self.moves);
        let mut chosen: Option<Move> = None;
        for &it in &self.moves {
            let is_record = it.estimate < self.length(&self.best)
                && it.way == self.current.slots[it.operation].way;
            let is_allowed =
                || is_record || self.changes(it).all(|[ban, _]| self.bans[ban] <= self.steps);
            if chosen.is_none_or(|other| it.estimate < other.estimate) && is_allowed() {
                chosen = Some(it);
            }
        }
        chosen.or(self.moves.first().copied())
    }
}

impl ProposingSearch for Tabu {
    fn head_start(&self) -> u64 {
        WORK_TO_BUILD * self.best.queues.iter().map(|it| it.len().pow(2) as u64 / 2).sum::<u64>()
    }

    fn step(&mut self, budget: &mut Budget) -> Result<(), StopReason> {
        self.steps += 1;
        if self.steps > self.renewed_at + MOST_IDLE_STEPS {
            (self.current, self.renewed_at) = (self.best.clone(), self.steps);
        }
        self.current.list_moves(&self.shop, &mut self.rng, &mut self.moves, budget)?;
        budget.spend(WORK_TO_RETIME * self.shop.operations.len())?;
        let Some(chosen) = self.choose() else { return Ok(()) };
        let ends_at = self.steps + self.rng.u64(TENURE);
        for [_, ban] in Vec::from_iter(self.changes(chosen)) {
            self.bans[ban] = ends_at;
        }
        self.current.shift(&self.shop, chosen.operation, chosen.way, chosen.place);
        if self.length(&self.current) < self.length(&self.best) {
            (self.is_best_new, self.renewed_at) = (true, self.steps);
        }
        if self.length(&self.current) <= self.length(&self.best) {
            self.best.clone_from(&self.current);
        }
        Ok(())
    }

    fn propose(&mut self) -> Option<Vec<(usize, i64)>> {
        let each = self.shop.operations.iter().zip(&self.best.slots);
        let values = each.flat_map(|(it, slot)| {
            it.selector
                .map(|index| (index, it.ways[slot.way].value))
                .into_iter()
                .chain([(it.start, slot.head)])
        });
        std::mem::take(&mut self.is_best_new).then(|| values.collect())
    }

    fn go_on_from(&mut self, values: &[i64], _: &mut Budget) -> Result<(), StopReason> {
        let all = &self.shop.operations;
        let way = |number: usize| {
            all[number]
                .ways
                .iter()
                .position(|way| all[number].selector.is_none_or(|it| values[it] == way.value))
        };
        let mut chosen =
            Vec::from_iter((0..all.len()).map(|it| (it, way(it).expect("each value has its way"))));
        chosen.sort_by_key(|it| values.get(all[it.0].start));
        let schedule = Schedule::in_order(&self.shop, chosen);
        if self.length(&schedule) < self.length(&self.best) {
            (self.current, self.best, self.renewed_at) = (schedule.clone(), schedule, self.steps);
        }
        Ok(())
    }
}
