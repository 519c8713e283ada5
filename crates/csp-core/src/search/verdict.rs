//! Why a search has returned, if no limit has stopped it.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Verdict {
    /// The search stands at a solution.
    Solution,
    /// No solution is left, or none under its assumptions.
    Refuted,
    /// The search has done the work that it was asked for, and can go on.
    Paused,
}
