//! A model that has been checked, with the settings of its searches.

use std::sync::Arc;

use crate::compile::Problem;
use crate::model::constraints::Constraints;
use crate::model::{Constraint, Model, ModelError};
use crate::portfolio::{Job, Log, Portfolio, Question};
use crate::propagation::budget::Budget;
use crate::propagation::limits::{Limits, StopReason};
use crate::search::Traversal;
use crate::search::depth_first::DepthFirst;
use crate::search::plan::Plan;
use crate::search::progress::{Callback, Progress};

impl Model {
    /// A solver for the model as it stands. It finds every mistake now, and compiles the model when
    /// a search first needs that.
    ///
    /// # Errors
    ///
    /// The first mistake in the model, such as an empty domain.
    pub fn solver(&self) -> Result<Solver, ModelError> {
        self.check_preferences()?;
        Ok(Solver {
            assumptions: Vec::new(),
            problem: Arc::new(Problem::new(self, Arc::clone(&self.constraints))?),
            plan: Plan::new(),
            limits: Limits::default(),
            on_progress: None,
            log: None,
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
    /// Each is either a constraint of the problem, or among the plan's restrictions.
    pub(super) assumptions: Vec<Constraint>,
    pub(crate) problem: Arc<Problem>,
    pub(super) plan: Plan,
    pub(super) limits: Limits,
    pub(super) on_progress: Option<Callback>,
    pub(super) log: Option<Log>,
    /// 0 for one a core.
    pub(super) threads: usize,
}

impl Solver {
    /// The model as it stood when this solver was made.
    pub fn model(&self) -> &Model {
        &self.problem.model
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

        let added = solver.assumptions[self.assumptions.len()..].to_vec();
        let (restrictions, first_other) = self.model().restrictions(&added.into())?;
        if first_other.is_none() {
            let earlier = self.plan.restrictions.iter().cloned();
            solver.plan.restrictions = earlier.chain(restrictions).collect();
        } else {
            solver.problem = Arc::new(Problem::new(self.model(), solver.requirements().into())?);
        }
        Ok(solver)
    }

    /// The model's constraints, then the assumptions.
    pub(super) fn requirements(&self) -> Constraints {
        let mut all = Constraints::clone(&self.model().constraints);
        for assumption in &self.assumptions {
            all.push(assumption.clone());
        }
        all
    }

    pub(super) fn start_budget(&self) -> Budget {
        Budget::start(&self.limits)
    }

    /// How many threads to search on. An observer is told of one tree, in order, so it gets one.
    pub(super) fn thread_count(&self) -> usize {
        match self.threads {
            _ if self.plan.observer.is_some() => 1,
            0 => std::thread::available_parallelism().map_or(1, usize::from),
            threads => threads,
        }
    }

    /// The workers for a question. Its time limit runs from now.
    pub(super) fn portfolio(&self, question: Question) -> Portfolio {
        // The other traversals leave the branch that they are in, so their trees cannot be divided.
        let is_divisible = self.plan.traversal == Traversal::DepthFirst;
        Portfolio::new(Job {
            problem: Arc::clone(&self.problem),
            plan: self.plan.clone(),
            question,
            threads: if is_divisible { self.thread_count() } else { 1 },
            limits: self.limits.clone(),
            budget: self.start_budget(),
            progress: Progress::new(self.on_progress.clone()),
            log: self.log.clone(),
        })
    }

    /// One of several searches that answer a question together, so nobody is told of its steps.
    pub(super) fn search_with(&self, plan: Plan, budget: Budget) -> Result<DepthFirst, StopReason> {
        let plan = Plan { observer: None, ..plan };
        DepthFirst::new(&self.problem, plan, budget, Progress::new(None))
    }
}
