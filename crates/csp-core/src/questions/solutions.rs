//! Solutions, one at a time.

use std::iter::FusedIterator;

use super::depth_first::DepthFirst;
use super::{Solution, Statistics};
use crate::propagation::limits::StopReason;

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
            Self::NoSolution => Err(SolveError(None)),
            Self::Stopped(reason) => Err(SolveError(Some(reason))),
        }
    }
}

/// Why an [`Outcome`] has no solution.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}", .0.map_or("there is no solution".into(), |it| format!("no solution was found before {it}")))]
pub struct SolveError(Option<StopReason>);

impl SolveError {
    /// Why the search ended early. `None` if it was complete, so that there is no solution.
    pub fn stopped(&self) -> Option<StopReason> {
        self.0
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
pub struct Solutions(pub(super) Source);

#[derive(Debug)]
pub(super) enum Source {
    Alone(Box<DepthFirst>),
    #[cfg(feature = "parallel")]
    Threads(super::parallel::Stream),
}

impl Solutions {
    /// The next solution, or why there is no other. It is [`solve`](crate::Solver::solve) for those
    /// who also want the [`statistics`](Self::statistics).
    ///
    /// ```
    /// use csp_core::{Model, Outcome, all_different};
    ///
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

    /// Why the search ended early, if it has.
    pub fn stopped(&self) -> Option<StopReason> {
        match &self.0 {
            Source::Alone(search) => search.stopped(),
            #[cfg(feature = "parallel")]
            Source::Threads(stream) => stream.stopped(),
        }
    }

    /// The work done so far. Until a search on several threads has ended, some may be missing.
    pub fn statistics(&self) -> Statistics {
        match &self.0 {
            Source::Alone(search) => search.statistics(),
            #[cfg(feature = "parallel")]
            Source::Threads(stream) => stream.statistics(),
        }
    }
}

impl Iterator for Solutions {
    type Item = Solution;

    fn next(&mut self) -> Option<Solution> {
        match &mut self.0 {
            Source::Alone(search) => search.next_solution().then(|| search.solution()),
            #[cfg(feature = "parallel")]
            Source::Threads(stream) => stream.next(),
        }
    }
}

impl FusedIterator for Solutions {}
