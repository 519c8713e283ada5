//! Solutions, one at a time.

use std::iter::FusedIterator;

use super::Solver;
use crate::propagation::limits::StopReason;
use crate::search::depth_first::DepthFirst;
#[cfg(feature = "parallel")]
use crate::search::parallel::Stream;
use crate::search::portfolio::Portfolio;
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
pub struct Solutions(Producer);

#[derive(Debug)]
enum Producer {
    /// A limit was met while the model was being compiled.
    Uncompiled(StopReason, Statistics),
    Alone(Box<DepthFirst>),
    InTurns(Box<Portfolio>),
    #[cfg(feature = "parallel")]
    Threads(Stream),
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
            Producer::Uncompiled(reason, _) => Some(*reason),
            Producer::Alone(search) => search.stopped(),
            Producer::InTurns(searches) => searches.stopped(),
            #[cfg(feature = "parallel")]
            Producer::Threads(stream) => stream.stopped(),
        }
    }

    /// The work done so far. Until a search on several threads has ended, some may be missing.
    pub fn statistics(&self) -> Statistics {
        match &self.0 {
            Producer::Uncompiled(_, statistics) => *statistics,
            Producer::Alone(search) => search.statistics(),
            Producer::InTurns(searches) => searches.statistics(),
            #[cfg(feature = "parallel")]
            Producer::Threads(stream) => stream.statistics(),
        }
    }
}

impl Iterator for Solutions {
    type Item = Solution;

    fn next(&mut self) -> Option<Solution> {
        match &mut self.0 {
            Producer::Uncompiled(..) => None,
            Producer::Alone(search) => search.next_solution().then(|| search.checked_solution()),
            Producer::InTurns(searches) => searches.next_solution(),
            #[cfg(feature = "parallel")]
            Producer::Threads(stream) => stream.next(),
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
        match (solutions.next(), solutions.next(), solutions.stopped()) {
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

    /// `learnt_solutions` is how many the learner may look for, unless it is forced or optimising.
    fn list(&self, learnt_solutions: u64) -> Solutions {
        let uncompiled = |(reason, statistics)| Producer::Uncompiled(reason, statistics);
        #[cfg(feature = "parallel")]
        if self.is_parallel() {
            let stream = |job| Producer::Threads(Stream::new(job, &self.plan, self.threads));
            return Solutions(self.job().map_or_else(uncompiled, stream));
        }
        if self.plan.may_learn() {
            return Solutions(Producer::InTurns(Box::new(self.portfolio(learnt_solutions))));
        }
        Solutions(self.search().map_or_else(uncompiled, |search| Producer::Alone(Box::new(search))))
    }
}
