//! The search for symmetry may end at any time, with what it has found.

use crate::propagation::budget::Budget;
use crate::propagation::limits::StopReason;

/// The work that one kind may do.
pub(crate) struct Allowance<'a> {
    pub(crate) budget: &'a mut Budget,
    pub(crate) until: u64,
}

impl Allowance<'_> {
    /// Counts some work, and returns whether any is left.
    pub(super) fn affords(&mut self, work: usize) -> Result<bool, StopReason> {
        self.budget.spend(work)?;
        Ok(self.budget.work() < self.until)
    }
}
