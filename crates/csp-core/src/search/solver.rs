//! A compiled model, and the settings of its searches.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use super::depth_first::DepthFirst;
use super::plan::Plan;
use super::progress::{Callback, Progress};
use super::{Count, Outcome, Solutions, Uniqueness};
use crate::heuristics::{FirstFail, ValueOrder, VariableOrder};
use crate::model::{Constraint, Model, ModelError};
use crate::propagation::engine::Engine;
use crate::propagation::limits::{Limits, Watchdog};
use crate::propagation::strength::Propagation;
use crate::store::IntVar;

impl Model {
    /// A solver for the model as it stands.
    ///
    /// # Errors
    ///
    /// The first mistake in the model, such as an empty domain.
    pub fn solver(&self) -> Result<Solver, ModelError> {
        Ok(Solver {
            model: self.clone(),
            assumptions: Vec::new(),
            engine: Arc::new(self.compile(&self.constraints)?),
            plan: Plan::new(FirstFail),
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
    pub(super) model: Model,
    /// Each is either compiled into the engine, or among the plan's restrictions.
    pub(super) assumptions: Vec<Constraint>,
    pub(super) engine: Arc<Engine>,
    pub(super) plan: Plan,
    limits: Limits,
    on_progress: Option<Callback>,
    #[cfg(feature = "parallel")]
    threads: usize,
}

impl Solver {
    /// Sets how much is deduced after each decision. The default is [`Propagation::Full`].
    pub fn propagation(mut self, strength: Propagation) -> Self {
        self.plan.strength = strength;
        self
    }

    /// Sets which variable is decided next. The default is [`FirstFail`].
    pub fn variable_order(mut self, order: impl VariableOrder) -> Self {
        self.plan.orders.variable = Box::new(order);
        self
    }

    /// Sets which value is tried first. The default is [`MinValue`](crate::heuristics::MinValue).
    pub fn value_order(mut self, order: impl ValueOrder) -> Self {
        self.plan.orders.value = Box::new(order);
        self
    }

    /// Stops each search this long after it starts, by the wall clock.
    pub fn time_limit(mut self, limit: Duration) -> Self {
        self.limits.time = Some(limit);
        self
    }

    /// Stops each search once `flag` is true. Another thread or a signal handler may set it.
    pub fn cancel_on(mut self, flag: Arc<AtomicBool>) -> Self {
        self.limits.cancel = Some(flag);
        self
    }

    /// Calls `report` now and then with an estimate of the part of the tree searched so far. It
    /// rises from 0, and reaches 1 when the search is complete.
    pub fn on_progress(mut self, report: impl Fn(f64) + Send + Sync + 'static) -> Self {
        self.on_progress = Some(Callback(Arc::new(report)));
        self
    }

    /// Sets the threads that [`count`](Self::count) uses: 1 by default, and 0 for one a core. The
    /// count does not depend on it, nor do decisions and failures under the built-in heuristics.
    #[cfg(feature = "parallel")]
    pub fn threads(mut self, threads: usize) -> Self {
        self.threads = threads;
        self
    }

    /// Treats solutions that agree on these variables as one, wherever solutions are listed,
    /// counted or compared. Each still has a value for every variable.
    ///
    /// # Panics
    ///
    /// If a variable is of another model.
    pub fn projected_on(mut self, vars: impl IntoIterator<Item = impl Into<IntVar>>) -> Self {
        let domains = &self.engine.domains;
        let mut is_shown = vec![false; domains.first_helper];
        vars.into_iter().for_each(|var| is_shown[domains.layouts.index_of(var.into())] = true);
        self.plan.projection = Some(is_shown.into());
        self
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
        match self.model.restrictions(new)? {
            Some(new) => {
                solver.plan.restrictions =
                    self.plan.restrictions.iter().cloned().chain(new).collect()
            }
            None => solver.engine = Arc::new(self.model.compile(&solver.requirements())?),
        }
        Ok(solver)
    }

    /// Finds one solution.
    pub fn solve(&self) -> Outcome {
        let mut solutions = self.solutions();
        match solutions.next() {
            Some(solution) => Outcome::Solved(solution),
            None => solutions.stopped().map_or(Outcome::NoSolution, Outcome::Stopped),
        }
    }

    /// Whether there is just one solution.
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
        Solutions(self.search())
    }

    /// Counts the solutions, and stores none of them.
    pub fn count(&self) -> Count {
        #[cfg(feature = "parallel")]
        if self.threads != 1 {
            return super::parallel::count(self.search(), self.threads);
        }
        Count::of(self.search())
    }

    /// The model's constraints, then the assumptions.
    pub(super) fn requirements(&self) -> Vec<Constraint> {
        self.model.constraints.iter().chain(&self.assumptions).cloned().collect()
    }

    pub(super) fn start_clock(&self) -> Watchdog {
        Watchdog::start(self.limits.clone())
    }

    fn search(&self) -> DepthFirst {
        let progress = Progress::new(self.on_progress.clone());
        DepthFirst::new(
            Engine::clone(&self.engine),
            self.plan.clone(),
            self.start_clock(),
            progress,
        )
    }

    /// One of several searches that answer a question together, so it reports no progress.
    pub(super) fn search_with(&self, plan: Plan, clock: Watchdog) -> DepthFirst {
        DepthFirst::new(Engine::clone(&self.engine), plan, clock, Progress::new(None))
    }
}
