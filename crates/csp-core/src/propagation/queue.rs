//! The propagators that are waiting to run: cheapest first, and first come first among equals.

use crate::store::CellTrail;

/// How long one run of a propagator takes, roughly.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Cost {
    /// A few steps.
    Constant,
    /// A pass over its variables.
    #[default]
    Linear,
    /// More than that.
    High,
}

/// A propagator's number, with all that the queue needs to know about it: the two lowest bits have
/// its cost, and the third whether it is aliased.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct QueueEntry(u32);

impl QueueEntry {
    pub(super) fn new(propagator: usize, cost: Cost, is_aliased: bool) -> Self {
        let shifted = u32::try_from(propagator << 3).expect("there are under 2^29 propagators");
        Self(shifted | u32::from(is_aliased) << 2 | cost as u32)
    }

    #[inline]
    pub(super) fn propagator(self) -> usize {
        (self.0 >> 3) as usize
    }

    /// Whether the propagator watches a variable twice, and so may be mistaken about its own
    /// fixpoint.
    #[inline]
    pub(super) fn is_aliased(self) -> bool {
        self.0 & 4 != 0
    }

    #[inline]
    fn cost(self) -> usize {
        (self.0 & 3) as usize
    }
}

/// A propagator's state is a cell of the trail. Only an idle one can be queued.
const IDLE: u64 = 0;
/// Waiting, or running.
const HELD: u64 = 1;
/// This state includes the bit of `HELD`, so that a push can set that bit without a test.
const ENTAILED: u64 = 3;

#[derive(Clone, Debug)]
pub(super) struct Queue {
    /// A ring for each cost, end to end. Each has room for every propagator, and a spare slot.
    rings: Box<[QueueEntry]>,
    /// A power of two.
    ring_length: usize,
    /// By cost. There are four, so that two bits index them with no bounds check.
    heads: [usize; 4],
    tails: [usize; 4],
    first_state: usize,
}

impl Queue {
    pub(super) fn new(propagators: usize, trail: &mut CellTrail) -> Self {
        let ring_length = (propagators + 1).next_power_of_two();
        let rings = vec![QueueEntry::default(); 3 * ring_length].into();
        let first_state = trail.allocate(std::iter::repeat_n(IDLE, propagators));
        Self { rings, ring_length, heads: [0; 4], tails: [0; 4], first_state }
    }

    #[inline]
    fn slot(&self, cost: usize, position: usize) -> usize {
        cost * self.ring_length + (position & (self.ring_length - 1))
    }

    /// Queues the propagators that are idle. Which are is unpredictable, so this takes no branch.
    #[inline(always)]
    pub(super) fn push(&mut self, entries: &[QueueEntry], trail: &mut CellTrail) {
        let states = trail.untrailed(self.first_state);
        let rings = &mut *self.rings;
        let length = self.ring_length;
        for &entry in entries {
            let state = &mut states[entry.propagator()];
            let tail = &mut self.tails[entry.cost()];
            rings[entry.cost() * length + (*tail & (length - 1))] = entry;
            *tail += usize::from(*state == IDLE);
            *state |= HELD;
        }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.heads == self.tails
    }

    /// The propagator stays held until it is released or retired.
    #[inline]
    pub(super) fn pop(&mut self) -> Option<QueueEntry> {
        let cost = (0..3).find(|&cost| self.heads[cost] != self.tails[cost])?;
        self.heads[cost] += 1;
        Some(self.rings[self.slot(cost, self.heads[cost] - 1)])
    }

    #[inline]
    pub(super) fn release(&self, propagator: usize, trail: &mut CellTrail) {
        trail.overwrite(self.first_state + propagator, IDLE);
    }

    /// Keeps an entailed propagator out of the queue, until the search backtracks.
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
