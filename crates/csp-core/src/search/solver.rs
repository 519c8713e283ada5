//! A compiled model, and the settings of its searches.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use super::depth_first::DepthFirst;
use super::progress::{Callback, Progress};
use super::{Count, Outcome, Solutions};
use crate::heuristics::boxed::Orders;
use crate::heuristics::{FirstFail, MinValue, ValueOrder, VariableOrder};
use crate::model::{Model, ModelError};
use crate::propagation::engine::Engine;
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
            engine: Arc::new(self.compile()?),
            strength: Propagation::default(),
            orders: Orders { variable: Box::new(FirstFail), value: Box::new(MinValue) },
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
    engine: Arc<Engine>,
    strength: Propagation,
    orders: Orders,
    limits: Limits,
    on_progress: Option<Callback>,
    #[cfg(feature = "parallel")]
    threads: usize,
}

impl Solver {
    /// Sets how much is deduced after each decision. The default is [`Propagation::Full`].
    pub fn propagation(mut self, strength: Propagation) -> Self {
        self.strength = strength;
        self
    }

    /// Sets which variable is decided next. The default is [`FirstFail`].
    pub fn variable_order(mut self, order: impl VariableOrder) -> Self {
        self.orders.variable = Box::new(order);
        self
    }

    /// Sets which value is tried first. The default is [`MinValue`].
    pub fn value_order(mut self, order: impl ValueOrder) -> Self {
        self.orders.value = Box::new(order);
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

    /// Finds one solution.
    pub fn solve(&self) -> Outcome {
        let mut solutions = self.solutions();
        match solutions.next() {
            Some(solution) => Outcome::Solved(solution),
            None => solutions.stopped().map_or(Outcome::NoSolution, Outcome::Stopped),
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

    fn search(&self) -> DepthFirst {
        let clock = Watchdog::start(self.limits.clone());
        let progress = Progress::new(self.on_progress.clone());
        let engine = Engine::clone(&self.engine);
        DepthFirst::new(engine, self.strength, self.orders.clone(), clock, progress)
    }
}
