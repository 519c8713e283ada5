//! The moves that might shorten a longest path, each with an estimate of the paths that it changes.
//!
//! An operation goes to either end of its *block*, the stretch of the path on its machine, or from
//! an end into the block (Zhang, Li, Guan and Rao, 2007). Or it goes to another machine
//! (Mastrolilli and Gambardella, 2000).

use super::schedule::{NOBODY, ShopSchedule, operation_at};
use crate::propagation::budget::Budget;
use crate::propagation::limits::StopReason;
use crate::random::Rng;
use crate::structure::shop::{Precedence, Shop};

/// No move passes more operations than this. Each estimate walks over the passed ones, so a step
/// would otherwise take time by the square of a queue.
const FARTHEST: usize = 256;
/// The work of finding the places worth trying in another queue, and of trying each.
const WORK_TO_FIND_PLACES: usize = 12;
const WORK_FOR_A_PLACE: usize = 4;

#[derive(Clone, Copy, Debug)]
pub(super) struct TabuMove {
    pub(super) operation: usize,
    pub(super) mode: usize,
    /// The operation's new place, among the others in the queue of that mode's machine.
    pub(super) place: usize,
    /// About the longest path through the operations that move.
    pub(super) estimate: i64,
}

impl ShopSchedule {
    pub(super) fn list_moves(
        &self,
        shop: &Shop,
        rng: &mut Rng,
        moves: &mut Vec<TabuMove>,
        budget: &mut Budget,
    ) -> Result<(), StopReason> {
        let path = self.critical_path(shop, rng);
        moves.clear();

        for block in path.chunk_by(|&later, &earlier| self.placements[later].previous == earlier) {
            let Some(machine) = self.machine_of(shop, block[0]) else { continue };
            let first = self.placements[block[block.len() - 1]].place;
            let last = self.placements[block[0]].place;
            for (from, to) in places_within(first, last) {
                if from.abs_diff(to) <= FARTHEST {
                    moves.extend(self.reordering(shop, &self.queues[machine], from, to));
                }
            }
            budget.spend(2 * block.len().min(FARTHEST).pow(2))?;
        }

        for &operation in &path {
            for mode in 0..shop.operations[operation].modes.len() {
                if mode != self.placements[operation].mode {
                    moves.extend(self.reassignment(shop, operation, mode, budget)?);
                }
            }
        }
        Ok(())
    }

    /// A longest path, chosen at random, from its end.
    fn critical_path(&self, shop: &Shop, rng: &mut Rng) -> Vec<usize> {
        let mut path = Vec::new();
        let mut next = Some(shop.last);
        while let Some(operation) = next {
            path.push(operation);
            next = self.critical_predecessor(shop, operation, rng);
        }
        path
    }

    /// A random one of the operations that keep this one from starting earlier.
    fn critical_predecessor(&self, shop: &Shop, operation: usize, rng: &mut Rng) -> Option<usize> {
        let placement = &self.placements[operation];
        let on_machine = Precedence { other: placement.previous, pause: 0 };

        // Each draws a lot, and the least lot wins.
        let mut winner: Option<(u32, usize)> = None;
        for earlier in shop.operations[operation].predecessors.iter().chain([&on_machine]) {
            if self.end_of(earlier.other) + earlier.pause == placement.head {
                let drawn = (rng.u32(..), earlier.other);
                if winner.is_none_or(|winner| drawn < winner) {
                    winner = Some(drawn);
                }
            }
        }
        winner.map(|(_, predecessor)| predecessor)
    }

    /// Whether no operation would wait for itself, if this one came between `previous` and `next`.
    fn fits(&self, shop: &Shop, operation: usize, previous: usize, next: usize) -> bool {
        let operation = &shop.operations[operation];
        let leads_to_previous = |later: &Precedence| self.may_lead(later.other, previous);
        let follows_next = |earlier: &Precedence| self.may_lead(next, earlier.other);
        !operation.successors.iter().any(leads_to_previous)
            && (next == NOBODY || !operation.predecessors.iter().any(follows_next))
    }

    /// The move from one place of a queue to another. `None` if it might make a cycle.
    fn reordering(&self, shop: &Shop, queue: &[usize], from: usize, to: usize) -> Option<TabuMove> {
        let operation = queue[from];
        let fits = if from < to {
            self.fits(shop, operation, queue[to], NOBODY)
        } else {
            self.fits(shop, operation, NOBODY, queue[to])
        };
        if !fits {
            return None;
        }

        let moved = &queue[from..=from];
        let new_order =
            if from < to { [&queue[from + 1..=to], moved] } else { [moved, &queue[to..from]] };
        let before_them = self.placements[queue[from.min(to)]].previous;
        let after_them = self.placements[queue[from.max(to)]].next;

        let mut time = self.end_of(before_them);
        let mut estimate = i64::MIN;
        for &reordered in new_order.into_iter().flatten() {
            let placement = &self.placements[reordered];
            time = time.max(placement.job_head) + placement.duration;
            estimate = estimate.max(time + placement.job_tail);
        }
        estimate = estimate.max(time + self.tail_of(after_them));
        Some(TabuMove { operation, mode: self.placements[operation].mode, place: to, estimate })
    }

    /// The move to another mode, at the best place in that mode's queue.
    fn reassignment(
        &self,
        shop: &Shop,
        operation: usize,
        mode: usize,
        budget: &mut Budget,
    ) -> Result<Option<TabuMove>, StopReason> {
        let now = &self.placements[operation];
        let new = shop.operations[operation].modes[mode];
        if new.machine.is_some() && new.machine == self.machine_of(shop, operation) {
            let estimate = now.head + now.tail - now.duration + new.duration;
            return Ok(Some(TabuMove { operation, mode, place: now.place, estimate }));
        }

        // Nothing is gained by going before what ends in time, or behind what has as short a tail.
        let queue = new.machine.map_or(&[][..], |machine| &self.queues[machine]);
        let by_heads = queue.partition_point(|&other| self.end_of(other) <= now.job_head);
        let by_tails = queue.partition_point(|&other| self.tail_of(other) > now.job_tail);
        let first = by_heads.min(by_tails);
        let last = by_heads.max(by_tails).min(first + FARTHEST);
        budget.spend(WORK_TO_FIND_PLACES + WORK_FOR_A_PLACE * (last - first))?;

        let mut best: Option<TabuMove> = None;
        for place in first..=last {
            let previous = operation_at(queue, place.wrapping_sub(1));
            let next = operation_at(queue, place);
            let head = now.job_head.max(self.end_of(previous));
            let estimate = head + new.duration + now.job_tail.max(self.tail_of(next));
            let is_better = best.is_none_or(|best| estimate < best.estimate);
            if is_better && self.fits(shop, operation, previous, next) {
                best = Some(TabuMove { operation, mode, place, estimate });
            }
        }
        Ok(best)
    }
}

/// The places from which and to which an operation may move, in the block from `first` to `last`.
fn places_within(first: usize, last: usize) -> impl Iterator<Item = (usize, usize)> {
    let to_last = (first..last).map(move |from| (from, last));
    let from_first = (first + 1..last).map(move |to| (first, to));
    // A swap of neighbours is listed once, as a move forward.
    let to_first = (first + 2..=last).map(move |from| (from, first));
    let from_last = (first + 1..last.saturating_sub(1)).map(move |to| (last, to));
    to_last.chain(from_first).chain(to_first).chain(from_last)
}
