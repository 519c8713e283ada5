//! A compiled model, and the first questions to ask of it.

use std::sync::Arc;

use super::depth_first::DepthFirst;
use super::plan::Plan;
use super::progress::{Callback, Progress};
use super::solutions::Source;
use super::{Count, Outcome, Solutions, Uniqueness};
use crate::model::compile::Compiled;
use crate::model::{Constraint, Model, ModelError};
use crate::propagation::limits::{Limits, Watchdog};
use crate::propagation::strength::Propagation;

impl Model {
    /// A solver for the model as it stands.
    ///
    /// # Errors
    ///
    /// The first mistake in the model, such as an empty domain.
    pub fn solver(&self) -> Result<Solver, ModelError> {
        Ok(Solver {
            assumptions: Vec::new(),
            compiled: Arc::new(self.compile(Arc::clone(&self.constraints), Propagation::Full)?),
            plan: Plan::new(),
            limits: Limits::default(),
            on_progress: None,
            #[cfg(feature = "parallel")]
            threads: 1,
        })
    }
}

/// Answers questions about a [`Model`]. Each one starts a new search, and a clone is cheap.
///
/// ```
/// use std::time::Duration;
/// use csp_core::heuristics::MiddleOut;
/// use csp_core::{Model, Outcome, Propagation};
///
/// let mut model = Model::new();
/// let x = model.int("x", 1..=9);
/// model.require(x.not_equals(5));
///
/// let solver = model.solver()?
///     .propagation(Propagation::ForwardChecking)
///     .value_order(MiddleOut)
///     .time_limit(Duration::from_secs(60));
///
/// match solver.solve() {
///     Outcome::Solved(solution) => assert_eq!(solution.value(x), 4),
///     Outcome::NoSolution => unreachable!(),
///     Outcome::Stopped(reason) => println!("{reason}"),
/// }
/// println!("{} solutions", solver.count());
/// # Ok::<(), csp_core::ModelError>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Solver {
    /// Each is either compiled into the engine, or among the plan's restrictions.
    pub(super) assumptions: Vec<Constraint>,
    pub(super) compiled: Arc<Compiled>,
    pub(super) plan: Plan,
    pub(super) limits: Limits,
    pub(super) on_progress: Option<Callback>,
    #[cfg(feature = "parallel")]
    pub(super) threads: usize,
}

impl Solver {
    /// The model as it stood when this solver was made.
    pub fn model(&self) -> &Model {
        &self.compiled.model
    }

    /// A solver that also requires these constraints. This one and the model stay as they are.
    ///
    /// Assumptions about single variables, such as `x.equals(3)`, need no compiling, so they suit
    /// many quick questions about one model.
    ///
    /// ```
    /// use csp_core::{Model, all_different};
    ///
    /// let mut model = Model::new();
    /// let seat = model.ints("seat", 4, 0..4);
    /// model.require(all_different(&seat));
    ///
    /// let solver = model.solver()?;
    /// assert_eq!(solver.assuming([seat[0].equals(2)])?.count().exact(), Some(6));
    /// assert_eq!(solver.assuming([seat[0].less_than(seat[1])])?.count().exact(), Some(12));
    /// # Ok::<(), csp_core::ModelError>(())
    /// ```
    ///
    /// # Errors
    ///
    /// The first mistake in an assumption.
    pub fn assuming(
        &self,
        assumptions: impl IntoIterator<Item = impl Into<Constraint>>,
    ) -> Result<Self, ModelError> {
        let mut solver = self.clone();
        solver.assumptions.extend(assumptions.into_iter().map(Into::into));
        let new = &solver.assumptions[self.assumptions.len()..];
        match self.model().restrictions(new)? {
            Some(new) => {
                solver.plan.restrictions =
                    self.plan.restrictions.iter().cloned().chain(new).collect()
            }
            None => {
                let constraints = Arc::new(solver.requirements().into());
                solver.compiled = Arc::new(self.model().compile(constraints, Propagation::Full)?);
            }
        }
        Ok(solver)
    }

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
        let mut solutions = self.solutions();
        match (solutions.next(), solutions.next(), solutions.stopped()) {
            (Some(first), Some(second), _) => Uniqueness::Several([first, second]),
            (.., Some(reason)) => Uniqueness::Stopped(reason),
            (Some(only), ..) => Uniqueness::Unique(only),
            (None, ..) => Uniqueness::NoSolution,
        }
    }

    /// Every solution, once each, lazily.
    pub fn solutions(&self) -> Solutions {
        #[cfg(feature = "parallel")]
        if self.is_parallel() {
            return Solutions(Source::Threads(super::parallel::Stream::new(
                self.search(),
                self.threads,
            )));
        }
        Solutions(Source::Alone(Box::new(self.search())))
    }

    /// Counts the solutions, and stores none of them.
    pub fn count(&self) -> Count {
        #[cfg(feature = "parallel")]
        if self.is_parallel() {
            return super::parallel::count(self.search(), self.threads);
        }
        Count::of(self.search())
    }

    /// The model's constraints, then the assumptions.
    pub(super) fn requirements(&self) -> Vec<Constraint> {
        self.model().constraints.iter().chain(&self.assumptions).cloned().collect()
    }

    pub(super) fn start_clock(&self) -> Watchdog {
        Watchdog::start(self.limits.clone())
    }

    #[cfg(feature = "parallel")]
    fn is_parallel(&self) -> bool {
        self.threads != 1 && self.plan.observer.is_none()
    }

    fn search(&self) -> DepthFirst {
        let (clock, progress) = (self.start_clock(), Progress::new(self.on_progress.clone()));
        DepthFirst::new(Arc::clone(&self.compiled), self.plan.clone(), clock, progress)
    }

    /// One of several searches that answer a question together, so nobody is told of its steps.
    pub(super) fn search_with(&self, plan: Plan, clock: Watchdog) -> DepthFirst {
        let plan = Plan { observer: None, ..plan };
        DepthFirst::new(Arc::clone(&self.compiled), plan, clock, Progress::new(None))
    }
}
