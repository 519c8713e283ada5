//! The moves that might shorten a longest path, each with an estimate of the paths that it changes.
//!
//! An operation goes to either end of its *block*, the stretch of the path on its machine, or from an end into the block
//! (Zhang, Li, Guan and Rao, 2007). Or it goes to another machine (Mastrolilli and Gambardella, 2000).

use crate::random::Rng;

use super::schedule::{NOBODY, Schedule};
use crate::propagation::budget::Budget;
use crate::propagation::limits::StopReason;
use crate::structure::shop::Shop;

/// No move passes more operations than this. Each estimate walks over those, so a step would otherwise
/// take time by the square of a queue.
const FARTHEST: usize = 256;

#[derive(Clone, Copy, Debug)]
pub(super) struct Move {
    pub(super) operation: usize,
    pub(super) way: usize,
    /// Among the others of that way's queue.
    pub(super) place: usize,
    pub(super) estimate: i64,
}

impl Schedule {
    /// A longest path, chosen by chance, from its end.
    fn critical_path(&self, shop: &Shop, rng: &mut Rng) -> Vec<usize> {
        let earlier = |&number: &usize| {
            let slot = &self.slots[number];
            let all = shop.operations[number].before.iter().copied().chain([(slot.previous, 0)]);
            let tight = all.filter(|&(it, pause)| self.end_of(it) + pause == slot.head);
            tight.map(|it| (rng.u32(..), it.0)).min().map(|it| it.1)
        };
        std::iter::successors(Some(shop.last), earlier).collect()
    }

    pub(super) fn list_moves(
        &self,
        shop: &Shop,
        rng: &mut Rng,
        moves: &mut Vec<Move>,
        budget: &mut Budget,
    ) -> Result<(), StopReason> {
        let path = self.critical_path(shop, rng);
        moves.clear();
        for block in path.chunk_by(|&later, &earlier| self.slots[later].previous == earlier) {
            let Some(machine) = self.machine_of(shop, block[0]) else { continue };
            let first = self.slots[block[block.len() - 1]].place;
            let last = self.slots[block[0]].place;
            for [from, to] in places_within(first, last) {
                if from.abs_diff(to) <= FARTHEST {
                    moves.extend(self.reordering(shop, &self.queues[machine], from, to));
                }
            }
            budget.spend(2 * block.len().min(FARTHEST).pow(2))?;
        }
        for &operation in &path {
            for way in 0..shop.operations[operation].ways.len() {
                if way != self.slots[operation].way {
                    let mut work = 0;
                    moves.extend(self.reassignment(shop, operation, way, &mut work));
                    budget.spend(work)?;
                }
            }
        }
        Ok(())
    }

    /// Whether no operation would wait for itself, if this one came between those two.
    fn fits(&self, shop: &Shop, operation: usize, [previous, next]: [usize; 2]) -> bool {
        let it = &shop.operations[operation];
        !it.after.iter().any(|it| self.may_lead(it.0, previous))
            && (next == NOBODY || !it.before.iter().any(|it| self.may_lead(next, it.0)))
    }

    fn reordering(&self, shop: &Shop, queue: &[usize], from: usize, to: usize) -> Option<Move> {
        let (operation, own) = (queue[from], &queue[from..=from]);
        let (neighbours, parts) = match from < to {
            true => ([queue[to], NOBODY], [&queue[from + 1..=to], own]),
            false => ([NOBODY, queue[to]], [own, &queue[to..from]]),
        };
        self.fits(shop, operation, neighbours).then_some(())?;
        let (mut time, mut estimate) =
            (self.end_of(self.slots[queue[from.min(to)]].previous), i64::MIN);
        for slot in parts.into_iter().flatten().map(|&it| &self.slots[it]) {
            time = time.max(slot.ready) + slot.duration;
            estimate = estimate.max(time + slot.rest);
        }
        let estimate = estimate.max(time + self.tail_of(self.slots[queue[from.max(to)]].next));
        Some(Move { operation, way: self.slots[operation].way, place: to, estimate })
    }

    /// To its best place in another way's queue.
    fn reassignment(
        &self,
        shop: &Shop,
        operation: usize,
        way: usize,
        work: &mut usize,
    ) -> Option<Move> {
        let (slot, new) = (&self.slots[operation], shop.operations[operation].ways[way]);
        if new.machine.is_some() && new.machine == self.machine_of(shop, operation) {
            return Some(Move {
                operation,
                way,
                place: slot.place,
                estimate: slot.head + slot.tail - slot.duration + new.duration,
            });
        }
        let queue = new.machine.map_or(&[][..], |it| &self.queues[it]);
        // Nothing is gained by going before what ends in time, or behind what has as short a tail.
        let ends = [
            queue.partition_point(|&it| self.end_of(it) <= slot.ready),
            queue.partition_point(|&it| self.tail_of(it) > slot.rest),
        ];
        let first = ends[0].min(ends[1]);
        let last = ends[0].max(ends[1]).min(first + FARTHEST);
        *work += 12 + 4 * (last - first);
        let at = |place: usize| {
            let [previous, next] =
                [place.wrapping_sub(1), place].map(|it| queue.get(it).copied().unwrap_or(NOBODY));
            let estimate = slot.ready.max(self.end_of(previous))
                + new.duration
                + slot.rest.max(self.tail_of(next));
            self.fits(shop, operation, [previous, next]).then_some(Move {
                operation,
                way,
                place,
                estimate,
            })
        };
        (first..=last).filter_map(at).min_by_key(|it| it.estimate)
    }
}

/// The places from which and to which an operation may move, in the block between these two.
fn places_within(first: usize, last: usize) -> impl Iterator<Item = [usize; 2]> {
    let to_last = (first..last).map(move |from| [from, last]);
    let from_first = (first + 1..last).map(move |to| [first, to]);
    // A swap of neighbours is listed once, as a move forward.
    let to_first = (first + 2..=last).map(move |from| [from, first]);
    let from_last = (first + 1..last.saturating_sub(1)).map(move |to| [last, to]);
    to_last.chain(from_first).chain(to_first).chain(from_last)
}
