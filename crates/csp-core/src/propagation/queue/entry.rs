//! What a queue knows of a propagator.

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
pub(in crate::propagation) struct QueueEntry(u32);

impl QueueEntry {
    pub(in crate::propagation) fn new(propagator: usize, cost: Cost, is_aliased: bool) -> Self {
        let shifted = u32::try_from(propagator << 3).expect("there are under 2^29 propagators");
        Self(shifted | u32::from(is_aliased) << 2 | cost as u32)
    }

    #[inline]
    pub(in crate::propagation) fn propagator(self) -> usize {
        (self.0 >> 3) as usize
    }

    /// Whether the propagator watches a variable twice, and so may be mistaken about its own
    /// fixpoint.
    #[inline]
    pub(in crate::propagation) fn is_aliased(self) -> bool {
        self.0 & 4 != 0
    }

    #[inline]
    pub(super) fn cost(self) -> usize {
        (self.0 & 3) as usize
    }
}
