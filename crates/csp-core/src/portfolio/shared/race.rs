//! The start of a list, in which the workers *race*: each searches everywhere, and may find what another has.
//!
//! Depth-first search lists far more quickly than the learner, where it finds solutions at all. So beside
//! that, the race goes on until depth-first search has shown that it does. Learners that are alone race
//! only for the solutions that the caller is likely to want, and then divide the search.

use rustc_hash::FxHashSet;

use crate::portfolio::Job;
use crate::search::Solution;
use crate::search::plan::LearnerRole;

/// Depth-first search is left alone once it has found so many solutions, and one for so many of the others'.
/// One or two may be luck, and the others may have had far more of the work.
const FEWEST_LISTED: usize = 4;
const MOST_RACED_FOR_ONE_LISTED: usize = 4;
/// The race keeps its solutions, and a learner keeps a clause against each. So it also ends once they have this
/// many values, which take some 200 MB.
const MOST_VALUES: usize = 1 << 23;

#[derive(Debug, Default)]
pub(super) struct Race {
    pub(super) solutions: Vec<Solution>,
    /// The values that the projection shows of each.
    shown: FxHashSet<Box<[i64]>>,
    /// How many were found by a worker that searches everywhere.
    found_anywhere: usize,
    has_ended: bool,
}

impl Race {
    pub(super) fn is_over(&self, job: &Job) -> bool {
        self.has_ended || job.race_quota() == 0
    }

    /// Returns whether the solution is new. One that is `listed` comes from a worker's own piece of the search.
    pub(super) fn record(&mut self, solution: &Solution, is_listed: bool, job: &Job) -> bool {
        let shown = || solution.shown_values(job.plan.projection.as_deref());
        if self.is_over(job) {
            // No two pieces have a solution in common.
            return self.found_anywhere == 0 || !self.shown.contains(&shown());
        }
        let is_new = self.shown.insert(shown());
        if is_new {
            self.solutions.push(solution.clone());
            self.found_anywhere += usize::from(!is_listed);
            self.has_ended = self.is_long_enough(job, solution.values.len());
        }
        is_new
    }

    fn is_long_enough(&self, job: &Job, values_in_each: usize) -> bool {
        let found = self.solutions.len();
        let listed = found - self.found_anywhere;
        let is_keeping_up =
            listed >= FEWEST_LISTED && MOST_RACED_FOR_ONE_LISTED * listed >= self.found_anywhere;
        found >= job.race_quota()
            && (job.learner_role() != LearnerRole::InTurns
                || is_keeping_up
                || found * values_in_each > MOST_VALUES)
    }
}
