//! What a caller gets for some work.

use crate::search::Solution;

/// Where a search stands after some work. [`Solutions::advance`](crate::Solutions::advance) has an example.
#[derive(Clone, Debug, PartialEq, Eq)]
#[must_use]
pub enum Advance {
    /// Here is its next solution.
    Solution(Solution),
    /// It has done the work, and can go on.
    Paused,
    /// It is over. Its `stopped` tells whether a limit has ended it.
    Ended,
}
