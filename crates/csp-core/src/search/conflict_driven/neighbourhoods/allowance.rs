//! The conflicts and the work that a try in place may take.

use super::arms::Difficulty;
use crate::search::conflict_driven::Learner;

/// Many quick tries gain more than a few thorough ones.
const CONFLICTS_FOR_A_TRY: u64 = 100;

#[derive(Clone, Copy, Debug)]
pub(super) struct Allowance {
    conflicts: u64,
    work: u64,
    /// The learner's counts when the try began.
    conflicts_before: u64,
    work_before: u64,
}

impl Allowance {
    /// For a learner that has just made a try's assumptions. The more work those took, the more the search gets.
    pub(super) fn new(learner: &Learner, work_before: u64, effort: u64) -> Self {
        let tuning = &learner.problem.tuning;
        let work = tuning.search_for_assuming * (learner.work() - work_before);
        Self {
            conflicts: effort * CONFLICTS_FOR_A_TRY,
            work: effort * work.max(tuning.least_work_for_a_try),
            conflicts_before: learner.statistics.conflicts,
            work_before,
        }
    }

    pub(super) fn ends_at(self) -> u64 {
        self.work_before + self.work
    }

    pub(super) fn conflicts_left(self, learner: &Learner) -> u64 {
        self.conflicts.saturating_sub(self.conflicts_used(learner))
    }

    fn conflicts_used(self, learner: &Learner) -> u64 {
        learner.statistics.conflicts - self.conflicts_before
    }

    /// Over half of the conflicts, and some work.
    pub(super) fn has_much_left(self, learner: &Learner) -> bool {
        2 * self.conflicts_used(learner) < self.conflicts && learner.work() < self.ends_at()
    }

    /// Of a try that has found a solution. It was easy if it took under a quarter of the conflicts and half of the work.
    pub(super) fn difficulty(self, learner: &Learner) -> Difficulty {
        let work_used = learner.work() - self.work_before;
        let is_easy =
            4 * self.conflicts_used(learner) < self.conflicts && 2 * work_used < self.work;
        if is_easy { Difficulty::Easy } else { Difficulty::Fair }
    }
}
