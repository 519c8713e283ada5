//! Solutions, one at a time.

use std::fmt;
use std::iter::FusedIterator;

use super::Solver;
use crate::portfolio::{Advance, Portfolio, Question, Workers};
use crate::propagation::limits::StopReason;
use crate::search::{Solution, Statistics};

/// The answer of [`Solver::solve`](crate::Solver::solve).
#[derive(Clone, Debug, PartialEq, Eq)]
#[must_use]
pub enum Outcome {
    /// Here is a solution.
    Solved(Solution),
    /// There is none: the search was complete.
    NoSolution,
    /// The search ended before it could tell.
    Stopped(StopReason),
}

impl Outcome {
    /// The solution, for use with `?`.
    ///
    /// # Errors
    ///
    /// If there is none, or the search was stopped. The error tells which.
    pub fn into_result(self) -> Result<Solution, SolveError> {
        match self {
            Self::Solved(solution) => Ok(solution),
            Self::NoSolution => Err(SolveError { stopped: None }),
            Self::Stopped(reason) => Err(SolveError { stopped: Some(reason) }),
        }
    }
}

/// Why an [`Outcome`] has no solution.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SolveError {
    stopped: Option<StopReason>,
}

impl fmt::Display for SolveError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.stopped() {
            Some(reason) => write!(f, "no solution was found before {reason}"),
            None => f.write_str("there is no solution"),
        }
    }
}

impl std::error::Error for SolveError {}

impl SolveError {
    /// Why the search ended early. `None` if it was complete, so that there is no solution.
    pub fn stopped(&self) -> Option<StopReason> {
        self.stopped
    }
}

/// The answer of [`Solver::uniqueness`](crate::Solver::uniqueness).
#[derive(Clone, Debug, PartialEq, Eq)]
#[must_use]
pub enum Uniqueness {
    /// This is the only solution.
    Unique(Solution),
    /// Here are two, and there may be more.
    Several([Solution; 2]),
    /// There is none.
    NoSolution,
    /// The search ended before it could tell.
    Stopped(StopReason),
}

/// The solutions of a model, each found when it is asked for.
///
/// A limit ends the iterator too. If you set one, ask [`stopped`](Self::stopped) before you take
/// the solutions to be all there are.
#[derive(Debug)]
#[must_use = "iterators are lazy, so nothing is searched until one is used"]
pub struct Solutions {
    portfolio: Box<Portfolio>,
}

impl Solutions {
    /// The next solution, or why there is no other. It is [`solve`](crate::Solver::solve) for those
    /// who also want the [`statistics`](Self::statistics).
    ///
    /// ```
    /// use csp_core::{Model, Outcome, all_different};
    ///
    /// // Three pigeons do not fit in two holes.
    /// let mut model = Model::new();
    /// let hole = model.ints("hole", 3, 0..2);
    /// model.require(all_different(&hole));
    ///
    /// let mut search = model.solver()?.solutions();
    /// assert_eq!(search.next_outcome(), Outcome::NoSolution);
    /// assert_eq!(search.statistics().failures, 2);
    /// # Ok::<(), csp_core::ModelError>(())
    /// ```
    pub fn next_outcome(&mut self) -> Outcome {
        match self.next() {
            Some(solution) => Outcome::Solved(solution),
            None => self.stopped().map_or(Outcome::NoSolution, Outcome::Stopped),
        }
    }

    /// Searches for the next solution, but pauses once it has done so much *work*. A million units take a few
    /// milliseconds. Between calls the caller can draw, or look for a key press.
    ///
    /// On one thread, pauses change neither the solutions nor the statistics, apart from the time, which runs
    /// on. A pause comes only at the end of a short step, and cannot come while the model is being compiled.
    /// Several threads share the work, and wait once it is done.
    ///
    /// ```
    /// use csp_core::{Advance, Model, all_different};
    ///
    /// let mut model = Model::new();
    /// let seat = model.ints("seat", 5, 0..5);
    /// model.require(all_different(&seat));
    ///
    /// let mut search = model.solver()?.solutions();
    /// let mut seatings = Vec::new();
    /// loop {
    ///     match search.advance(1_000_000) {
    ///         Advance::Solution(solution) => seatings.push(solution.values(&seat)),
    ///         Advance::Paused => println!("{}", search.statistics()),
    ///         Advance::Ended => break,
    ///     }
    /// }
    /// assert_eq!(seatings.len(), 120);
    /// # Ok::<(), csp_core::ModelError>(())
    /// ```
    pub fn advance(&mut self, work: u64) -> Advance {
        self.portfolio.advance(work)
    }

    /// Which workers this search has, and why it has not the others. It reads the model's structure, which
    /// counts against a time limit.
    pub fn workers(&self) -> Workers {
        self.portfolio.workers()
    }

    /// Why the search ended early, if it has.
    pub fn stopped(&self) -> Option<StopReason> {
        self.portfolio.stopped()
    }

    /// The work done so far. Until a search on several threads has ended, some may be missing.
    pub fn statistics(&self) -> Statistics {
        self.portfolio.statistics()
    }
}

impl Iterator for Solutions {
    type Item = Solution;

    fn next(&mut self) -> Option<Solution> {
        next_without_pausing(|work| self.advance(work))
    }
}

pub(super) fn next_without_pausing(mut advance: impl FnMut(u64) -> Advance) -> Option<Solution> {
    loop {
        match advance(u64::MAX) {
            Advance::Solution(solution) => return Some(solution),
            Advance::Paused => {}
            Advance::Ended => return None,
        }
    }
}

impl FusedIterator for Solutions {}

impl Solver {
    /// Finds one solution. [`Solutions::next_outcome`] does the same, and keeps the statistics.
    pub fn solve(&self) -> Outcome {
        self.solutions().next_outcome()
    }

    /// Whether there is just one solution.
    ///
    /// ```
    /// use csp_core::{Model, Uniqueness};
    ///
    /// let mut model = Model::new();
    /// let side = model.int("side", 0..10);
    /// model.require((side * side).equals(49));
    ///
    /// let Uniqueness::Unique(solution) = model.solver()?.uniqueness() else { unreachable!() };
    /// assert_eq!(solution.value(side), 7);
    /// # Ok::<(), csp_core::ModelError>(())
    /// ```
    pub fn uniqueness(&self) -> Uniqueness {
        let mut solutions = self.list(2);
        let first = solutions.next();
        let second = solutions.next();
        match (first, second, solutions.stopped()) {
            (Some(first), Some(second), _) => Uniqueness::Several([first, second]),
            (.., Some(reason)) => Uniqueness::Stopped(reason),
            (Some(only), ..) => Uniqueness::Unique(only),
            (None, ..) => Uniqueness::NoSolution,
        }
    }

    /// Every solution, once each, lazily.
    pub fn solutions(&self) -> Solutions {
        self.list(1)
    }

    /// The caller is likely to stop after the `first` few.
    fn list(&self, first: usize) -> Solutions {
        Solutions { portfolio: Box::new(self.portfolio(Question::List { first })) }
    }
}
