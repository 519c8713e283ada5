//! How a solver's searches run. No setting changes the set of solutions, and
//! [`check_settings`](Solver::check_settings) names one that gives way to another.

use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use super::Solver;
use crate::heuristics::orders::Orders;
use crate::heuristics::{NamedValueOrder, NamedVariableOrder, ValueOrder, VariableOrder};
use crate::propagation::strength::Propagation;
use crate::propagation::textbook::Textbook;
use crate::search::observer::{Observer, SharedObserver};
use crate::search::progress::Callback;
use crate::search::{Learning, RestartPolicy, Restarts, Traversal};
use crate::store::IntVar;

impl Solver {
    /// Sets how much is deduced after each decision. The default is [`Propagation::Full`].
    pub fn propagation(mut self, strength: Propagation) -> Self {
        self.plan.textbook = Textbook::of(strength);
        self
    }

    /// Sets which variable is decided next, of those that no [phase](Self::phase) names. The
    /// [`heuristics`](crate::heuristics) module gives the default.
    pub fn variable_order(mut self, order: impl VariableOrder) -> Self {
        self.plan.own_orders().variable = NamedVariableOrder::unwrapped(order);
        self
    }

    /// Sets which value is tried first, for the variables that no [phase](Self::phase) names.
    pub fn value_order(mut self, order: impl ValueOrder) -> Self {
        self.plan.own_orders().value = NamedValueOrder::unwrapped(order);
        self
    }

    /// Adds a phase: these variables are decided by these orders, after those of earlier phases and
    /// before all others. Ties go to the one listed first. A variable that is listed twice keeps its
    /// first place, and constants are passed over.
    ///
    /// ```
    /// use csp_core::heuristics::{InputOrder, MaxValue};
    /// use csp_core::{Model, all_different};
    ///
    /// let mut model = Model::new();
    /// let place = model.ints("place", 4, 1..=4);
    /// model.require(all_different(&place));
    ///
    /// let solver = model.solver()?.phase([place[2], place[1]], InputOrder, MaxValue);
    /// assert_eq!(solver.solve().into_result()?.values(&place), [1, 3, 4, 2]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Panics
    ///
    /// If a variable is of another model, or a value of a view overflows.
    pub fn phase(
        mut self,
        vars: impl IntoIterator<Item = impl Into<IntVar>>,
        variable_order: impl VariableOrder,
        value_order: impl ValueOrder,
    ) -> Self {
        self.add_phase(self.plan.binding_phases, vars, Orders::new(variable_order, value_order));
        self.plan.binding_phases += 1;
        self
    }

    /// Suggests a [phase](Self::phase), which comes after any binding ones. The search stays free: it
    /// tries the suggestions first, and then takes turns between them and orders of its own.
    ///
    /// ```
    /// use csp_core::heuristics::{MinValue, Smallest};
    /// use csp_core::{Model, Optimum, Task, disjunctive, max};
    ///
    /// // Four jobs share one machine.
    /// let mut model = Model::new();
    /// let starts = model.ints("start", 4, 0..100);
    /// let mut tasks = Vec::new();
    /// for (start, hours) in starts.iter().zip([5, 3, 8, 2]) {
    ///     tasks.push(Task::new(start, hours));
    /// }
    /// model.require(disjunctive(&tasks));
    /// let finish = max(tasks.iter().map(Task::end));
    ///
    /// let solver = model.solver()?.suggest(&starts, Smallest, MinValue);
    /// let Optimum::Proved(best) = solver.minimize(&finish)?.best() else { panic!() };
    /// assert_eq!(best.value(&finish), 18);
    /// # Ok::<(), csp_core::ModelError>(())
    /// ```
    ///
    /// # Panics
    ///
    /// As `phase` does.
    pub fn suggest(
        mut self,
        vars: impl IntoIterator<Item = impl Into<IntVar>>,
        variable_order: impl VariableOrder,
        value_order: impl ValueOrder,
    ) -> Self {
        self.add_phase(self.plan.phases.len(), vars, Orders::new(variable_order, value_order));
        self
    }

    fn add_phase(
        &mut self,
        place: usize,
        vars: impl IntoIterator<Item = impl Into<IntVar>>,
        orders: Orders,
    ) {
        let vars: Arc<[IntVar]> = vars.into_iter().map(Into::into).collect();
        for &var in vars.iter() {
            self.model().assert_owns(var);
        }
        self.plan.orders.insert(place, orders);
        self.plan.phases.insert(place, vars);
    }

    /// Sets whether searches learn from their failures. The default is [`Learning::Auto`].
    pub fn learning(mut self, learning: Learning) -> Self {
        self.plan.learning = learning;
        self
    }

    /// Sets where the search goes from a dead end. The default is [`Traversal::DepthFirst`].
    pub fn traversal(mut self, traversal: Traversal) -> Self {
        self.plan.traversal = traversal;
        self
    }

    /// Sets when the search starts again from its root.
    pub fn restarts(mut self, restarts: Restarts) -> Self {
        self.plan.restarts = Some(RestartPolicy::BuiltIn(restarts));
        self
    }

    /// Sets a restart policy of your own, in place of any other: the failures that each run may
    /// take, in turn. What is said of [`Restarts`] holds for it too, so no schedule loses a solution.
    ///
    /// 0 counts as 1. When the iterator ends, or gives `u64::MAX`, the next run goes on to the end.
    /// Each search has a clone of the iterator, and asks for a number when a run begins. A run that
    /// is cut short by a better solution is followed by one of the same length.
    ///
    /// ```
    /// use csp_core::{Model, Propagation, all_different};
    ///
    /// let mut model = Model::new();
    /// let hole = model.ints("hole", 6, 0..5);
    /// model.require(all_different(&hole));
    ///
    /// let solver = model.solver()?.propagation(Propagation::ForwardChecking);
    /// let count = solver.restart_after([5, 10, 20]).count();
    /// assert_eq!((count.exact(), count.statistics().restarts), (Some(0), 3));
    /// # Ok::<(), csp_core::ModelError>(())
    /// ```
    pub fn restart_after(
        mut self,
        failures: impl IntoIterator<Item = u64, IntoIter: Clone + Send + Sync + 'static>,
    ) -> Self {
        self.plan.restarts = Some(RestartPolicy::Own(Box::new(failures.into_iter())));
        self
    }

    /// As [`restart_after`](Self::restart_after), with a closure that gives the failures of run 1,
    /// run 2 and so on. Each search has a clone of the closure, with any state that it keeps.
    ///
    /// ```
    /// use csp_core::{Model, Propagation, all_different};
    ///
    /// let mut model = Model::new();
    /// let hole = model.ints("hole", 6, 0..5);
    /// model.require(all_different(&hole));
    ///
    /// let solver = model.solver()?.propagation(Propagation::ForwardChecking);
    /// let count = solver.restart_by(|run| 10 * run * run).count();
    /// assert_eq!((count.exact(), count.statistics().restarts), (Some(0), 2));
    /// # Ok::<(), csp_core::ModelError>(())
    /// ```
    pub fn restart_by(
        self,
        failures_of_run: impl FnMut(u64) -> u64 + Clone + Send + Sync + 'static,
    ) -> Self {
        self.restart_after((1..).map(failures_of_run))
    }

    /// Seeds every random choice; the default is 0. On one thread, a seed gives the same search every
    /// time, on any 64-bit platform. Another release may give another.
    pub fn seed(mut self, seed: u64) -> Self {
        self.plan.seed = seed;
        self
    }

    /// Stops each search this long after it starts, by the wall clock. Compiling the model counts.
    pub fn time_limit(mut self, limit: Duration) -> Self {
        self.limits.time = Some(limit);
        self
    }

    /// Stops each search before it makes more [decisions](crate::Statistics::decisions) than this.
    pub fn decision_limit(mut self, limit: u64) -> Self {
        self.limits.decisions = Some(limit);
        self
    }

    /// Stops each search once it has found this many solutions.
    pub fn solution_limit(mut self, limit: u64) -> Self {
        self.limits.solutions = Some(limit);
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

    /// Tells an observer of each step in solving, listing, counting and optimising. Such a search
    /// runs on one thread, and each node costs a pass over the variables.
    pub fn observed_by(mut self, observer: Arc<Mutex<impl Observer + Send + 'static>>) -> Self {
        self.plan.observer = Some(SharedObserver(observer));
        self
    }

    /// Sets the threads for solving, listing, counting and optimising: 1 by default, and 0 for one a
    /// core. The set of solutions and the optimum do not depend on it, but their order does. A panic
    /// on any of them reaches the caller.
    #[cfg(any(test, feature = "parallel"))]
    pub fn threads(mut self, threads: usize) -> Self {
        self.threads = threads;
        self
    }

    /// Treats solutions that agree on these variables as one, wherever solutions are listed,
    /// counted or compared. Each still has a value for every variable. These variables are decided
    /// before all others, whatever their phases.
    ///
    /// ```
    /// use csp_core::{Model, all_different};
    ///
    /// let mut model = Model::new();
    /// let place = model.ints("place", 5, 0..5);
    /// model.require(all_different(&place));
    ///
    /// // Only the places of the first three runners matter.
    /// let solver = model.solver()?.projected_on(&place[..3]);
    /// assert_eq!(solver.count().exact(), Some(5 * 4 * 3));
    /// # Ok::<(), csp_core::ModelError>(())
    /// ```
    ///
    /// # Panics
    ///
    /// If a variable is of another model.
    pub fn projected_on(mut self, vars: impl IntoIterator<Item = impl Into<IntVar>>) -> Self {
        let mut is_shown = vec![false; self.model().next_index()];
        for var in vars {
            let var = var.into().underlying();
            self.model().assert_owns(var);
            is_shown[var.index()] = true;
        }
        self.plan.projection = Some(is_shown.into());
        self
    }
}
