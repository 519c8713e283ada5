//! The solutions that a search keeps.

use std::collections::VecDeque;

use super::race::Race;
use crate::portfolio::Job;
use crate::search::Solution;

/// A solution, as a worker offers it.
#[derive(Debug)]
pub(crate) struct Find {
    pub(crate) solution: Solution,
    /// There in an optimisation.
    pub(crate) cost: Option<i64>,
    pub(crate) finder: &'static str,
    pub(crate) checking: Checking,
    /// Whether the worker knows that no other solution is left.
    pub(crate) is_last: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Checking {
    Due,
    /// It has been checked, or is one of a long list that is checked by samples.
    Waived,
}

impl Find {
    pub(crate) fn new(solution: Solution, cost: Option<i64>, finder: &'static str) -> Self {
        Self { solution, cost, finder, checking: Checking::Due, is_last: false }
    }

    pub(super) fn check(&self, job: &Job) {
        if self.checking == Checking::Due {
            self.solution.check(&job.problem, &job.plan, self.cost);
        }
    }
}

/// The best solution so far, or another good one.
#[derive(Clone, Debug)]
pub(crate) struct Incumbent {
    pub(crate) solution: Solution,
    pub(crate) cost: i64,
}

#[derive(Debug, Default)]
pub(super) struct SolutionPool {
    /// Those that the caller has still to take.
    pub(super) unread: VecDeque<Find>,
    /// Those that it has taken or will take. In a count, all.
    pub(super) count: u64,
    pub(super) incumbent: Option<Incumbent>,
    /// Good solutions with different costs, the best first.
    pub(super) elite: Vec<Incumbent>,
    pub(super) race: Race,
}
