//! The queue of any model: first come, first served within each cost.

use std::sync::Arc;

use super::entry::QueueEntry;
use crate::propagation::lists::Lists;
use crate::store::{CellTrail, Domains, Event};

/// A propagator's state is a cell of the trail. Only an idle one can be queued.
const IDLE: u64 = 0;
/// Waiting, or running.
const HELD: u64 = 1;
/// This state includes the bit of `HELD`, so that a push can set that bit without a test.
const ENTAILED: u64 = 3;

#[derive(Clone, Debug)]
pub(in crate::propagation) struct RingQueue {
    /// For each variable, a list for each kind of event.
    watchers: Arc<Lists<QueueEntry>>,
    rings: Rings,
    first_state: usize,
}

/// A ring for each cost, end to end. Each has room for every propagator, and a spare slot.
#[derive(Clone, Debug)]
struct Rings {
    slots: Box<[QueueEntry]>,
    /// A power of two.
    length: usize,
    /// By cost. There are four, so that two bits index them with no bounds check.
    heads: [usize; 4],
    tails: [usize; 4],
}

impl Rings {
    #[inline(always)]
    fn slot(&self, cost: usize, position: usize) -> usize {
        cost * self.length + (position & (self.length - 1))
    }

    /// Queues the propagators that are idle. Which are is unpredictable, so this takes no branch.
    #[inline(always)]
    fn push(&mut self, entries: &[QueueEntry], states: &mut [u64]) {
        let slots = &mut *self.slots;
        let length = self.length;
        for &entry in entries {
            let state = &mut states[entry.propagator()];
            let tail = &mut self.tails[entry.cost()];
            slots[entry.cost() * length + (*tail & (length - 1))] = entry;
            *tail += usize::from(*state == IDLE);
            *state |= HELD;
        }
    }
}

impl RingQueue {
    pub(super) fn new(
        propagators: usize,
        watchers: &[(u32, QueueEntry)],
        domains: &mut Domains,
    ) -> Self {
        if !watchers.is_empty() {
            domains.changes.record_events();
        }
        let length = (propagators + 1).next_power_of_two();
        Self {
            watchers: Arc::new(Lists::grouped(domains.layouts.len() * Event::KINDS, watchers)),
            rings: Rings {
                slots: vec![QueueEntry::default(); 3 * length].into(),
                length,
                heads: [0; 4],
                tails: [0; 4],
            },
            first_state: domains.trail.allocate(std::iter::repeat_n(IDLE, propagators)),
        }
    }

    #[inline(always)]
    pub(super) fn wake(&mut self, domains: &mut Domains) {
        while let Some((variable, change)) = domains.changes.next_change() {
            let first = variable * Event::KINDS;
            let events = change.events();
            let woken = self.watchers.joined(first + events.start..first + events.end);
            self.rings.push(woken, domains.trail.untrailed(self.first_state));
        }
    }

    #[inline(always)]
    pub(super) fn push(&mut self, entry: QueueEntry, trail: &mut CellTrail) {
        self.rings.push(&[entry], trail.untrailed(self.first_state));
    }

    pub(super) fn is_empty(&self) -> bool {
        self.rings.heads == self.rings.tails
    }

    #[inline]
    pub(super) fn pop(&mut self) -> Option<QueueEntry> {
        let rings = &mut self.rings;
        let cost = (0..3).find(|&cost| rings.heads[cost] != rings.tails[cost])?;
        rings.heads[cost] += 1;
        Some(rings.slots[rings.slot(cost, rings.heads[cost] - 1)])
    }

    #[inline]
    pub(super) fn release(&self, propagator: usize, trail: &mut CellTrail) {
        trail.overwrite(self.first_state + propagator, IDLE);
    }

    #[inline]
    pub(super) fn retire(&self, propagator: usize, trail: &mut CellTrail) {
        trail.log_old(self.first_state + propagator, IDLE);
        trail.overwrite(self.first_state + propagator, ENTAILED);
    }

    #[inline]
    pub(super) fn is_retired(&self, propagator: usize, trail: &CellTrail) -> bool {
        trail.get(self.first_state + propagator) == ENTAILED
    }

    #[inline]
    pub(super) fn clear(&mut self, trail: &mut CellTrail) {
        while let Some(entry) = self.pop() {
            self.release(entry.propagator(), trail);
        }
    }
}
