//! The number of solutions.

use std::fmt;

use super::Solver;
use crate::portfolio::{Advance, Question};
use crate::propagation::limits::StopReason;
use crate::search::Statistics;

/// The number of solutions: exact if the search finished, and a lower bound if it was stopped.
///
/// It prints as `92` or as `at least 17`.
///
/// ```
/// use csp_core::{Model, StopReason};
///
/// let mut model = Model::new();
/// model.bools("bit", 60);
///
/// let count = model.solver()?.solution_limit(17).count();
/// assert_eq!((count.exact(), count.stopped()), (None, Some(StopReason::SolutionLimit)));
/// assert_eq!(count.to_string(), "at least 17");
/// # Ok::<(), csp_core::ModelError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use]
pub struct Count {
    statistics: Statistics,
    stopped: Option<StopReason>,
}

impl Count {
    /// The number of solutions, unless the search was stopped.
    pub fn exact(&self) -> Option<u64> {
        self.stopped.is_none().then_some(self.at_least())
    }

    /// The number of solutions found, whether or not that is all of them.
    pub fn at_least(&self) -> u64 {
        self.statistics.solutions
    }

    /// Why the search ended early, if it did.
    pub fn stopped(&self) -> Option<StopReason> {
        self.stopped
    }

    /// The work that the count took.
    pub fn statistics(&self) -> Statistics {
        self.statistics
    }
}

impl fmt::Display for Count {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.exact() {
            Some(count) => count.fmt(f),
            None => f.pad(&format!("at least {}", self.at_least())),
        }
    }
}

impl Solver {
    /// Counts the solutions, and stores none of them.
    pub fn count(&self) -> Count {
        let mut portfolio = self.portfolio(Question::Count);
        while portfolio.advance(u64::MAX) != Advance::Ended {}
        Count { statistics: portfolio.statistics(), stopped: portfolio.stopped() }
    }
}
