//! Solutions, one at a time.

use std::iter::FusedIterator;

use super::depth_first::DepthFirst;
use super::{Solution, Statistics};
use crate::propagation::limits::StopReason;

/// The answer of [`Solver::solve`](crate::Solver::solve).
#[derive(Clone, Debug)]
#[must_use]
pub enum Outcome {
    /// Here is a solution.
    Solved(Solution),
    /// There is none: the search was complete.
    NoSolution,
    /// The search ended before it could tell.
    Stopped(StopReason),
}

/// The answer of [`Solver::uniqueness`](crate::Solver::uniqueness).
#[derive(Clone, Debug)]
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
            Source::Alone(search) => search.next_solution().then(|| Solution::of(search.domains())),
            #[cfg(feature = "parallel")]
            Source::Threads(stream) => stream.next(),
        }
    }
}

impl FusedIterator for Solutions {}
