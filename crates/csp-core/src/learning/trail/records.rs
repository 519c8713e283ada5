//! The small records that the trail keeps in its lists.

use crate::learning::fact::Lit;

/// The literal that is true just if a side is at least `bound`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Rung {
    pub(super) bound: i64,
    pub(super) lit: Lit,
}

/// How long each of the trail's lists was when a level began.
#[derive(Clone, Copy, Debug)]
pub(super) struct LevelStart {
    pub(super) entries: usize,
    pub(super) literals: usize,
    pub(super) stored: usize,
    pub(super) premises: usize,
}

/// A place among the trail's entries, and one among its literals.
#[derive(Clone, Copy, Debug, Default)]
pub(in crate::learning) struct TrailCursor {
    pub(super) entries: usize,
    pub(in crate::learning) literals: usize,
}

/// What [`Reason::Stored`](super::Reason::Stored) refers to. Its premises end where those of the next one begin.
#[derive(Clone, Copy, Debug)]
pub(super) struct StoredReason {
    pub(super) first_premise: u32,
    /// The position of the user's constraint that gave it.
    pub(super) origin: u32,
}
