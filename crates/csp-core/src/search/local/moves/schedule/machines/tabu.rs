//! Tabu search (Glover, 1989) among the moves of a critical path.
//!
//! 1. Choose the move with the best estimate that is not tabu, even if it makes the schedule longer.
//! 2. Make it tabu, for some steps, to undo any order or mode that the move changes.

use std::ops::RangeInclusive;

use super::critical::{FARTHEST, PathMove};
use super::orders::MachineOrders;
use crate::random::Rng;

/// Tabu entries are hashed to this many bits. Two that collide only make the search more careful.
const ENTRY_BITS: u32 = 14;
/// How many steps a tabu entry lasts. Too few let the search cycle, and too many shut out good moves.
const TENURE: RangeInclusive<u64> = 7..=15;
/// A step tries other modes for at most so many operations of the path, since each try walks along a machine.
const MOST_TO_REASSIGN: usize = 100;

#[derive(Debug)]
pub(super) struct TabuList {
    steps: u64,
    /// By tabu entry, the step at which it expires.
    expiries: Vec<u64>,
    /// The least makespan so far. A new order that promises to beat it is allowed even if it is tabu.
    pub(super) record: i64,
    /// Scratch: the moves of this step, each with its estimate.
    moves: Vec<(PathMove, i64)>,
}

/// The tabu entry against one operation's coming before another. A mode counts as an operation after the real ones.
fn entry(earlier: u32, later: u32) -> usize {
    /// 2^64 over the golden ratio, as in Fibonacci hashing.
    const MULTIPLIER: u64 = 0x9e37_79b9_7f4a_7c15;
    let pair = u64::from(earlier) << 32 | u64::from(later);
    (pair.wrapping_mul(MULTIPLIER) >> (u64::BITS - ENTRY_BITS)) as usize
}

impl TabuList {
    pub(super) fn new() -> Self {
        Self { steps: 0, expiries: vec![0; 1 << ENTRY_BITS], record: i64::MAX, moves: Vec::new() }
    }

    /// Steps 1 and 2. Any move will do if all are tabu.
    pub(super) fn choose(
        &mut self,
        orders: &mut MachineOrders,
        path: &[u32],
        makespan: i64,
        rng: &mut Rng,
    ) -> Option<PathMove> {
        self.steps += 1;
        self.moves.clear();
        self.list_changes_of_order(orders, path, makespan);
        self.list_changes_of_mode(orders, path, rng);
        rng.shuffle(&mut self.moves);
        orders.work += 3 * self.moves.len();

        let mut best: Option<(PathMove, i64)> = None;
        for &(candidate, estimate) in &self.moves {
            if best.is_some_and(|(_, least)| estimate >= least)
                || orders.may_make_a_cycle(path, candidate)
            {
                continue;
            }
            let promises_a_record =
                estimate < self.record && matches!(candidate, PathMove::Shift { .. });
            let mut is_tabu = false;
            for_each_change(orders, path, candidate, |gained, _| {
                is_tabu |= self.expiries[gained] > self.steps
            });
            if promises_a_record || !is_tabu {
                best = Some((candidate, estimate));
            }
        }

        let (chosen, _) = best.or(self.moves.first().copied())?;
        let expiry = self.steps + rng.u64(TENURE);
        for_each_change(orders, path, chosen, |gained, lost| {
            self.expiries[lost] = expiry;
            // A move that is refused for another rule's sake must not be chosen again at once.
            self.expiries[gained] = self.expiries[gained].max(self.steps + 2);
        });
        Some(chosen)
    }

    fn list_changes_of_order(&mut self, orders: &mut MachineOrders, path: &[u32], makespan: i64) {
        let mut first = 0;
        for last in 0..path.len() {
            if orders.is_on_machine(path, last) {
                continue;
            }
            for (from, to) in
                shifts_within(first, last).filter(|(from, to)| from.abs_diff(*to) <= FARTHEST)
            {
                self.moves
                    .push((PathMove::Shift { from, to }, orders.estimate_of_shift(path, from, to)));
            }
            self.moves
                .extend(orders.overtaking(path, last).map(|overtaking| (overtaking, makespan)));
            first = last + 1;
        }
    }

    fn list_changes_of_mode(&mut self, orders: &mut MachineOrders, path: &[u32], rng: &mut Rng) {
        let schedule = orders.schedule.clone();
        let left_out = path.len().saturating_sub(MOST_TO_REASSIGN);
        let first = if left_out > 0 { rng.usize(..=left_out) } else { 0 };
        for &operation in path[first..].iter().take(MOST_TO_REASSIGN) {
            let Some(selector) = schedule.operations[operation as usize].selector else { continue };
            for &mode in &schedule.selectors[selector].possible_modes {
                if mode != orders.choices.mode_number(operation as usize) {
                    self.moves.extend(orders.reassignment(operation, mode));
                }
            }
        }
    }
}

/// Shows the entries of each order or mode that a move changes: that of the new one, and that of the old.
#[inline]
fn for_each_change(
    orders: &MachineOrders,
    path: &[u32],
    candidate: PathMove,
    mut show: impl FnMut(usize, usize),
) {
    let mut reverse = |earlier: u32, later: u32| show(entry(later, earlier), entry(earlier, later));
    match candidate {
        PathMove::Shift { from, to } if from < to => {
            for &passed in &path[from + 1..=to] {
                reverse(passed, path[from]);
            }
        }
        PathMove::Shift { from, to } => {
            for &passed in &path[to..from] {
                reverse(path[from], passed);
            }
        }
        PathMove::Overtake { operation, other } => reverse(other, operation),
        PathMove::Reassign { operation, mode, .. } => {
            let of_mode = |mode: usize| entry(operation, (orders.slots.len() + mode) as u32);
            show(of_mode(mode), of_mode(orders.choices.mode_number(operation as usize)));
        }
    }
}

/// The positions from which and to which an operation may move, in the block from `first` to `last`.
fn shifts_within(first: usize, last: usize) -> impl Iterator<Item = (usize, usize)> {
    let to_last = (first..last).map(move |from| (from, last));
    let from_first = (first + 1..last).map(move |to| (first, to));
    // A swap of neighbours is listed once.
    let to_first = (first + 2..=last).map(move |from| (from, first));
    let from_last = (first + 1..last.saturating_sub(1)).map(move |to| (last, to));
    to_last.chain(from_first).chain(to_first).chain(from_last)
}
