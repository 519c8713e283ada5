//! Stopping early. Limits live in this layer because one propagation can outlast them.

use std::fmt;
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

/// Why a search ended before it had its answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum StopReason {
    /// The [time limit](crate::Solver::time_limit) passed.
    TimeLimit,
    /// The [cancellation flag](crate::Solver::cancel_on) was set.
    Cancelled,
    /// The [limit on decisions](crate::Solver::decision_limit) was reached.
    DecisionLimit,
    /// The [limit on solutions](crate::Solver::solution_limit) was reached.
    SolutionLimit,
    /// A [local search](crate::local) made as many moves as it was allowed.
    MoveLimit,
    /// The best solution came within the [given gap](crate::Solver::gap_limit) of the bound.
    GapLimit,
}

impl fmt::Display for StopReason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::TimeLimit => "the time limit was reached",
            Self::Cancelled => "the search was cancelled",
            Self::DecisionLimit => "the limit on decisions was reached",
            Self::SolutionLimit => "the limit on solutions was reached",
            Self::MoveLimit => "the limit on moves was reached",
            Self::GapLimit => "the gap was small enough",
        })
    }
}

impl std::error::Error for StopReason {}

/// The limits that a user has set. The portfolio enforces the limits on solutions and on the gap,
/// and a [budget](super::budget::Budget) the others.
#[derive(Clone, Debug, Default)]
pub(crate) struct Limits {
    pub(crate) decisions: Option<u64>,
    pub(crate) solutions: Option<u64>,
    /// 0 if only the best will do.
    pub(crate) gap: f64,
    pub(crate) time: Option<Duration>,
    pub(crate) cancel: Option<Arc<AtomicBool>>,
    /// It may be set while the search runs, and holds from then on.
    pub(crate) reserve: Option<Arc<OnceLock<Reserve>>>,
}

/// The part of its limits that a search leaves to later searches of the same question.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Reserve {
    pub(crate) time: Duration,
    pub(crate) decisions: u64,
}

impl Limits {
    /// For a later search of the same question, after others have used up so much.
    pub(crate) fn deduct(&mut self, time: Duration, decisions: u64, solutions: u64) {
        self.time = self.time.map(|limit| limit.saturating_sub(time));
        self.decisions = self.decisions.map(|limit| limit.saturating_sub(decisions));
        self.solutions = self.solutions.map(|limit| limit.saturating_sub(solutions));
    }
}
