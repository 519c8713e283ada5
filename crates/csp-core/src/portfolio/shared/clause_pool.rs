//! Clause sharing: the nogoods that learners on several threads tell one another.

use std::collections::VecDeque;

use crate::search::conflict_driven::Nogood;

/// A learner that falls further behind than this misses some, which bounds the memory.
const MOST_NOGOODS: usize = 1 << 14;

/// A nogood here holds in every solution that is still wanted: one that beats the incumbent, or that the
/// race has not found.
#[derive(Debug, Default)]
pub(crate) struct ClausePool {
    latest: VecDeque<Nogood>,
    /// How many came before those.
    dropped: usize,
}

/// How many of the pool's nogoods a learner has seen.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Bookmark(usize);

impl ClausePool {
    /// Takes a learner's new nogoods, and returns those that others have added since it was last here.
    pub(super) fn exchange(&mut self, own: Vec<Nogood>, bookmark: &mut Bookmark) -> Vec<Nogood> {
        let seen = bookmark.0.saturating_sub(self.dropped);
        let unseen = self.latest.range(seen..).cloned().collect();

        self.latest.extend(own);
        let excess = self.latest.len().saturating_sub(MOST_NOGOODS);
        self.latest.drain(..excess);
        self.dropped += excess;

        *bookmark = Bookmark(self.dropped + self.latest.len());
        unseen
    }
}
