//! The propagators that are waiting to run: cheapest first, and first come first among equals.

use std::collections::VecDeque;

/// How long one run of a propagator takes, roughly.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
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

#[derive(Clone, Debug)]
pub(super) struct Queue {
    by_cost: [VecDeque<u32>; 3],
    is_held: Vec<bool>,
    waiting: usize,
}

impl Queue {
    pub(super) fn new(propagators: usize) -> Self {
        Self { by_cost: Default::default(), is_held: vec![false; propagators], waiting: 0 }
    }

    /// Does nothing if the propagator is held: waiting, or popped and not yet released.
    #[inline]
    pub(super) fn push(&mut self, propagator: usize, cost: Cost) {
        if !std::mem::replace(&mut self.is_held[propagator], true) {
            self.by_cost[cost as usize].push_back(propagator as u32);
            self.waiting += 1;
        }
    }

    #[inline]
    pub(super) fn pop(&mut self) -> Option<usize> {
        self.waiting = self.waiting.checked_sub(1)?;
        self.by_cost.iter_mut().find_map(VecDeque::pop_front).map(|next| next as usize)
    }

    /// Lets a popped propagator be queued again.
    #[inline]
    pub(super) fn release(&mut self, propagator: usize) {
        self.is_held[propagator] = false;
    }

    #[inline]
    pub(super) fn clear(&mut self) {
        while let Some(propagator) = self.pop() {
            self.release(propagator);
        }
    }
}
