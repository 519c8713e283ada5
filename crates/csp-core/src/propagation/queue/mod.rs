//! The propagators that are waiting to run: cheapest first, and in turn among equals.

mod entry;
mod mask;
mod rings;

pub use entry::Cost;
pub(super) use entry::QueueEntry;
use mask::MaskQueue;
use rings::RingQueue;

use crate::domain::bitmap;
use crate::store::{CellTrail, Domains, Event};

/// A propagator is *held* from when it is queued until it is released or retired, and is not queued
/// again meanwhile.
#[derive(Clone, Debug)]
pub(super) enum Queue {
    Mask(MaskQueue),
    Rings(RingQueue),
}

impl Queue {
    /// `watchers` has each variable's index and event, as [`watch_key`], with the propagator that it wakes.
    pub(super) fn new(
        entries: Vec<QueueEntry>,
        watchers: &[(u32, QueueEntry)],
        domains: &mut Domains,
    ) -> Self {
        if MaskQueue::has_room(entries.len(), domains.layouts.len()) {
            Self::Mask(MaskQueue::new(entries, watchers, domains))
        } else {
            Self::Rings(RingQueue::new(entries.len(), watchers, domains))
        }
    }

    /// Queues the propagators that watch the changes since the last call.
    #[inline(always)]
    pub(super) fn wake(&mut self, domains: &mut Domains) {
        match self {
            Self::Mask(queue) => queue.wake(domains),
            Self::Rings(queue) => queue.wake(domains),
        }
    }

    #[inline(always)]
    pub(super) fn push(&mut self, entry: QueueEntry, trail: &mut CellTrail) {
        match self {
            Self::Mask(queue) => queue.push_all(bitmap::bit(entry.propagator())),
            Self::Rings(queue) => queue.push(entry, trail),
        }
    }

    pub(super) fn is_empty(&self, trail: &CellTrail) -> bool {
        match self {
            Self::Mask(queue) => queue.is_empty(trail),
            Self::Rings(queue) => queue.is_empty(),
        }
    }

    #[inline(always)]
    pub(super) fn pop(&mut self, trail: &CellTrail) -> Option<QueueEntry> {
        match self {
            Self::Mask(queue) => queue.pop(trail),
            Self::Rings(queue) => queue.pop(),
        }
    }

    #[inline(always)]
    pub(super) fn release(&mut self, propagator: usize, trail: &mut CellTrail) {
        match self {
            Self::Mask(queue) => queue.release(propagator),
            Self::Rings(queue) => queue.release(propagator, trail),
        }
    }

    /// Keeps an entailed propagator out of the queue, until the search backtracks.
    #[inline(always)]
    pub(super) fn retire(&mut self, propagator: usize, trail: &mut CellTrail) {
        match self {
            Self::Mask(queue) => queue.retire(propagator, trail),
            Self::Rings(queue) => queue.retire(propagator, trail),
        }
    }

    #[inline(always)]
    pub(super) fn is_retired(&self, propagator: usize, trail: &CellTrail) -> bool {
        match self {
            Self::Mask(queue) => queue.is_retired(propagator, trail),
            Self::Rings(queue) => queue.is_retired(propagator, trail),
        }
    }

    #[inline(always)]
    pub(super) fn clear(&mut self, trail: &mut CellTrail) {
        match self {
            Self::Mask(queue) => queue.clear(),
            Self::Rings(queue) => queue.clear(trail),
        }
    }
}

/// One number for a variable and an event. Those of one variable follow one another.
pub(super) fn watch_key(index: usize, event: Event) -> u32 {
    (index * Event::KINDS + event as usize) as u32
}
