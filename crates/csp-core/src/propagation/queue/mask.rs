//! The queue of a small model, with a bit for each propagator. A change wakes all its watchers in one
//! step, with no loop whose length the processor must guess. Those of one cost run in rounds.

use std::hint::select_unpredictable;
use std::sync::Arc;

use super::QueueEntry;
use crate::domain::bitmap::{self, WORD_BITS};
use crate::store::{CellTrail, Change, Domains, Event, WakeMasks};

const MOST_PROPAGATORS: usize = u128::BITS as usize;
/// The masks of more variables would take more of the cache than lists of their watchers do.
const MOST_VARIABLES: usize = 4096;

#[derive(Clone, Debug)]
pub(in crate::propagation) struct MaskQueue {
    entries: Arc<[QueueEntry]>,
    /// The propagators of each cost.
    of_cost: [u128; 3],
    waiting: u128,
    /// The propagator that has been popped, until it is released.
    running: u128,
    /// For each cost, the propagators after the last one that ran.
    rest_of_round: [u128; 3],
    /// The first of two cells with a bit for each entailed propagator.
    retired: usize,
}

impl MaskQueue {
    pub(super) fn has_room(propagators: usize, variables: usize) -> bool {
        propagators <= MOST_PROPAGATORS && variables <= MOST_VARIABLES
    }

    pub(super) fn new(
        entries: Vec<QueueEntry>,
        watchers: &[(u32, QueueEntry)],
        domains: &mut Domains,
    ) -> Self {
        if !watchers.is_empty() {
            domains.changes.wake_by_masks(wake_masks(watchers, domains.layouts.len()));
        }
        let mut of_cost = [0; 3];
        for &entry in &entries {
            of_cost[entry.cost()] |= bit(entry);
        }
        Self {
            entries: entries.into(),
            of_cost,
            waiting: 0,
            running: 0,
            rest_of_round: [u128::MAX; 3],
            retired: domains.trail.allocate([0, 0]),
        }
    }

    #[inline(always)]
    fn add(&mut self, propagators: u128, trail: &CellTrail) {
        let low = u128::from(trail.get(self.retired));
        let high = u128::from(trail.get(self.retired + 1));
        self.waiting |= propagators & !(self.running | high << WORD_BITS | low);
    }

    #[inline(always)]
    pub(super) fn wake(&mut self, domains: &mut Domains) {
        self.add(domains.changes.take_woken(), &domains.trail);
    }

    #[inline(always)]
    pub(super) fn push(&mut self, entry: QueueEntry, trail: &CellTrail) {
        self.add(bit(entry), trail);
    }

    pub(super) fn is_empty(&self) -> bool {
        self.waiting == 0
    }

    #[inline(always)]
    pub(super) fn pop(&mut self) -> Option<QueueEntry> {
        let cost = (0..3).find(|&cost| self.waiting & self.of_cost[cost] != 0)?;
        let cheapest = self.waiting & self.of_cost[cost];
        let in_this_round = cheapest & self.rest_of_round[cost];
        let due = select_unpredictable(in_this_round != 0, in_this_round, cheapest);

        self.running = due & due.wrapping_neg();
        self.rest_of_round[cost] = due ^ due.wrapping_neg();
        self.waiting ^= self.running;
        Some(self.entries[due.trailing_zeros() as usize])
    }

    #[inline(always)]
    pub(super) fn release(&mut self) {
        self.running = 0;
    }

    #[inline(always)]
    pub(super) fn retire(&mut self, propagator: usize, trail: &mut CellTrail) {
        let cell = self.retired + propagator / WORD_BITS;
        trail.set(cell, trail.get(cell) | bitmap::bit(propagator));
        self.release();
    }

    #[inline(always)]
    pub(super) fn is_retired(&self, propagator: usize, trail: &CellTrail) -> bool {
        trail.get(self.retired + propagator / WORD_BITS) & bitmap::bit(propagator) != 0
    }

    /// The next round starts afresh, so that the order of a node's runs depends on that node alone.
    #[inline(always)]
    pub(super) fn clear(&mut self) {
        self.waiting = 0;
        self.rest_of_round = [u128::MAX; 3];
    }
}

#[inline(always)]
fn bit(entry: QueueEntry) -> u128 {
    1 << entry.propagator()
}

fn wake_masks(watchers: &[(u32, QueueEntry)], variables: usize) -> Arc<[WakeMasks]> {
    let mut by_event = vec![0; variables * Event::KINDS];
    for &(key, entry) in watchers {
        by_event[key as usize] |= bit(entry);
    }
    let masks_of = |watching: &[u128; Event::KINDS]| {
        Change::OF_EACH_KIND.map(|change| watching[change.events()].iter().fold(0, |all, one| all | one))
    };
    by_event.as_chunks().0.iter().map(masks_of).collect()
}
