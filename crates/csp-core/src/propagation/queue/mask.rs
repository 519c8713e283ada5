//! The queue of a small model, with a bit for each propagator. A change wakes all its watchers in one
//! step, with no loop whose length the processor must guess. Those of one cost run in rounds.

use std::hint::select_unpredictable;
use std::sync::Arc;

use super::entry::QueueEntry;
use crate::domain::bitmap::{self, WORD_BITS};
use crate::store::{CellTrail, Change, Domains, Event, WakeMasks};

/// The masks of more variables would take more of the cache than lists of their watchers do.
const MOST_VARIABLES: usize = 4096;

#[derive(Clone, Debug)]
pub(in crate::propagation) struct MaskQueue {
    entries: Arc<[QueueEntry]>,
    /// The propagators of each cost.
    of_cost: [u64; 3],
    /// A propagator keeps its bit while it runs. A retired one's is cleared when it would be due.
    waiting: u64,
    /// For each cost, the propagators after the last one that ran.
    rest_of_round: [u64; 3],
    /// The cell with a bit for each entailed propagator.
    retired: usize,
}

impl MaskQueue {
    pub(super) fn has_room(propagators: usize, variables: usize) -> bool {
        propagators <= WORD_BITS && variables <= MOST_VARIABLES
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
            of_cost[entry.cost()] |= bitmap::bit(entry.propagator());
        }
        Self {
            entries: entries.into(),
            of_cost,
            waiting: 0,
            rest_of_round: [u64::MAX; 3],
            retired: domains.trail.allocate([0]),
        }
    }

    #[inline(always)]
    pub(super) fn wake(&mut self, domains: &mut Domains) {
        self.waiting |= domains.changes.take_woken();
    }

    #[inline(always)]
    pub(in crate::propagation) fn push_all(&mut self, propagators: u64) {
        self.waiting |= propagators;
    }

    pub(super) fn is_empty(&self, trail: &CellTrail) -> bool {
        self.waiting & !trail.get(self.retired) == 0
    }

    #[inline(always)]
    pub(super) fn pop(&mut self, trail: &CellTrail) -> Option<QueueEntry> {
        self.waiting &= !trail.get(self.retired);
        let cost = (0..3).find(|&cost| self.waiting & self.of_cost[cost] != 0)?;
        let cheapest = self.waiting & self.of_cost[cost];
        let in_this_round = cheapest & self.rest_of_round[cost];
        let due = select_unpredictable(in_this_round != 0, in_this_round, cheapest);
        // Cheap propagators join the round if it has not passed them. Dearer ones wait for the next, by
        // when they have more changes to see to at once.
        let later = due ^ due.wrapping_neg();
        self.rest_of_round[cost] = if cost == 0 { later } else { later & due };
        Some(self.entries[due.trailing_zeros() as usize])
    }

    #[inline(always)]
    pub(super) fn release(&mut self, propagator: usize) {
        self.waiting &= !bitmap::bit(propagator);
    }

    #[inline(always)]
    pub(super) fn retire(&mut self, propagator: usize, trail: &mut CellTrail) {
        trail.set(self.retired, trail.get(self.retired) | bitmap::bit(propagator));
    }

    #[inline(always)]
    pub(super) fn is_retired(&self, propagator: usize, trail: &CellTrail) -> bool {
        trail.get(self.retired) & bitmap::bit(propagator) != 0
    }

    /// The next round starts afresh, so that the order of a node's runs depends on that node alone.
    #[inline(always)]
    pub(super) fn clear(&mut self) {
        self.waiting = 0;
        self.rest_of_round = [u64::MAX; 3];
    }
}

fn wake_masks(watchers: &[(u32, QueueEntry)], variables: usize) -> Arc<[WakeMasks]> {
    // For each event, all bits under the kinds of change that raise it.
    let mut raising = [WakeMasks::default(); Event::KINDS];
    for kind in 0..Change::KINDS {
        for by_kind in &mut raising[Change::of_kind(kind).events()] {
            by_kind[kind] = u64::MAX;
        }
    }

    let mut masks = Arc::from_iter(std::iter::repeat_n(WakeMasks::default(), variables));
    let by_variable: &mut [WakeMasks] = Arc::make_mut(&mut masks);
    for &(key, entry) in watchers {
        let of_variable = &mut by_variable[key as usize / Event::KINDS];
        for (mask, raises) in of_variable.iter_mut().zip(raising[key as usize % Event::KINDS]) {
            *mask |= raises & bitmap::bit(entry.propagator());
        }
    }
    masks
}
