//! Trying several ways to search one model, and tabulating the work that each takes.
//!
//! ```
//! use std::time::Duration;
//! use csp_core::compare::Comparison;
//! use csp_core::heuristics::variable_by_key;
//! use csp_core::{Model, all_different};
//!
//! let mut model = Model::new();
//! let seat = model.ints("seat", 4, 0..4);
//! model.require(all_different(&seat));
//!
//! // The limit holds for each row.
//! let solver = model.solver()?.time_limit(Duration::from_secs(10));
//! let table = Comparison::standard(&solver)
//!     .with_solver("my own", solver.clone().variable_order(variable_by_key(|state, x| state.max(x))))
//!     .run();
//!
//! assert!(table.rows().iter().all(|row| row.statistics().solutions == 24));
//! assert_eq!(table.unpruned().exact(), Some(4 + 16 + 64 + 256));
//! println!("{table}");
//! # Ok::<(), csp_core::ModelError>(())
//! ```

mod json;
mod plot;
mod table;
mod tree_size;

pub use plot::Plot;
pub use table::Table;
pub use tree_size::TreeSize;

use std::sync::Arc;

use super::Solver;
use crate::heuristics::orders::Orders;
use crate::heuristics::{NamedValueOrder, NamedVariableOrder};
use crate::model::{Expr, ModelError};
use crate::propagation::limits::StopReason;
use crate::propagation::strength::Propagation;
use crate::search::progress::Callback;
use crate::search::{Statistics, Traversal};

/// A list of ways to search a model. Each is a row of the [`Table`].
///
/// A row changes the strength and the orders of the solver that the comparison was made from, those
/// of its phases too. It keeps the rest: its limits, which each row has to itself, which variables
/// each phase has, and its restarts and seed.
#[derive(Clone, Debug)]
#[must_use]
pub struct Comparison {
    solver: Solver,
    entries: Vec<(Label, Solver)>,
    task: Task,
    /// Each row runs once for each, or else with its solver's own.
    seeds: Vec<u64>,
    on_progress: Option<Callback>,
}

/// What each row does.
#[derive(Clone, Debug)]
enum Task {
    Count,
    FirstSolution,
    Optimize { objective: Expr, is_maximized: bool },
}

/// A strength, two built-in orders and a traversal.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Setting {
    /// How much is deduced.
    pub propagation: Propagation,
    /// Which variable is next.
    pub variable_order: NamedVariableOrder,
    /// Which value is first.
    pub value_order: NamedValueOrder,
    /// Where it goes from a dead end.
    pub traversal: Traversal,
}

#[derive(Clone, Debug, PartialEq, Eq)]
enum Label {
    Setting(Setting),
    Name(String),
}

/// The work that one way of searching took.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Row {
    label: Label,
    /// There is at least one.
    runs: Vec<Run>,
}

/// One search of a [`Row`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Run {
    /// Its seed.
    pub seed: u64,
    /// The work done.
    pub statistics: Statistics,
    /// Why it ended before it had its answer, if it did.
    pub stopped: Option<StopReason>,
    /// The best value that it found, if it was optimising.
    pub objective: Option<i64>,
}

impl Comparison {
    /// No rows yet.
    pub fn new(solver: &Solver) -> Self {
        Self {
            solver: solver.clone(),
            entries: Vec::new(),
            task: Task::Count,
            seeds: Vec::new(),
            on_progress: None,
        }
    }

    /// Rows that change one thing at a time: each strength, with `input` and with `first-fail`;
    /// then at full strength each variable order with `min`, and each value order with
    /// `first-fail`.
    #[expect(clippy::missing_panics_doc, reason = "these orders are built in")]
    pub fn standard(solver: &Solver) -> Self {
        use Propagation::{Backtracking, ForwardChecking, Full};
        let [input, first_fail]: [NamedVariableOrder; 2] =
            ["input", "first-fail"].map(|name| name.parse().expect("it is built in"));
        let min: NamedValueOrder = "min".parse().expect("it is built in");
        Self::new(solver)
            .with_each([Backtracking, ForwardChecking], [input, first_fail.clone()], [min.clone()])
            .with_each([Full], NamedVariableOrder::all(), [min])
            .with_each([Full], [first_fail], NamedValueOrder::all())
    }

    /// A row for each combination of what a user has chosen, as on a command line. An empty list stands
    /// for `full`, `first-fail`, `min` or `depth-first`. If all are empty, it is [`standard`](Self::standard).
    pub fn of_choices(
        solver: &Solver,
        strengths: &[Propagation],
        variable_orders: &[NamedVariableOrder],
        value_orders: &[NamedValueOrder],
        traversals: &[Traversal],
    ) -> Self {
        fn or<T: Clone + std::str::FromStr>(given: &[T], usual: &str) -> Vec<T> {
            if given.is_empty() { Vec::from_iter(usual.parse()) } else { given.into() }
        }
        if strengths.len() + variable_orders.len() + value_orders.len() + traversals.len() == 0 {
            return Self::standard(solver);
        }
        or(traversals, "depth-first").into_iter().fold(Self::new(solver), |mut all, traversal| {
            all.solver.plan.traversal = traversal;
            all.with_each(
                or(strengths, "full"),
                or(variable_orders, "first-fail"),
                or(value_orders, "min"),
            )
        })
    }

    /// Adds a row for each combination that has none yet.
    pub fn with_each(
        mut self,
        strengths: impl IntoIterator<Item = Propagation>,
        variable_orders: impl IntoIterator<Item = NamedVariableOrder>,
        value_orders: impl IntoIterator<Item = NamedValueOrder>,
    ) -> Self {
        let variable_orders = Vec::from_iter(variable_orders);
        let value_orders = Vec::from_iter(value_orders);
        for propagation in strengths {
            for variable_order in &variable_orders {
                for value_order in value_orders.iter().cloned() {
                    let variable_order = variable_order.clone();
                    let traversal = self.solver.plan.traversal;
                    self.add(Setting { propagation, variable_order, value_order, traversal });
                }
            }
        }
        self
    }

    /// Adds a row for a solver that is set up in any way, with its own limits.
    pub fn with_solver(mut self, name: impl Into<String>, solver: Solver) -> Self {
        self.entries.push((Label::Name(name.into()), solver));
        self
    }

    /// Has each row stop at its first solution. Otherwise each counts them all.
    pub fn first_solution(mut self) -> Self {
        self.task = Task::FirstSolution;
        self
    }

    /// Has each row look for the least value of an objective.
    ///
    /// # Errors
    ///
    /// If the objective has a mistake.
    pub fn minimizing(self, objective: impl Into<Expr>) -> Result<Self, ModelError> {
        self.optimizing(objective.into(), false)
    }

    /// Has each row look for the greatest value of an objective.
    ///
    /// # Errors
    ///
    /// If the objective has a mistake.
    pub fn maximizing(self, objective: impl Into<Expr>) -> Result<Self, ModelError> {
        self.optimizing(objective.into(), true)
    }

    fn optimizing(self, objective: Expr, is_maximized: bool) -> Result<Self, ModelError> {
        self.solver.model().check_objective(&objective)?;
        Ok(Self { task: Task::Optimize { objective, is_maximized }, ..self })
    }

    /// Runs each row once for each seed, to show how much of its effort is luck.
    pub fn seeds(mut self, seeds: impl IntoIterator<Item = u64>) -> Self {
        self.seeds = seeds.into_iter().collect();
        self
    }

    /// Calls `report` after each row, with the part of the rows that is done.
    pub fn on_progress(mut self, report: impl Fn(f64) + Send + Sync + 'static) -> Self {
        self.on_progress = Some(Callback(Arc::new(report)));
        self
    }

    /// Runs the rows in turn.
    ///
    /// # Panics
    ///
    /// If it is optimising, and a solver of your own lacks the objective's variables.
    pub fn run(&self) -> Table {
        let mut rows = Vec::new();
        for (label, solver) in &self.entries {
            let (mut runs, own) = (Vec::new(), [solver.plan.seed]);
            let is_cancelled =
                (if self.seeds.is_empty() { &own[..] } else { &self.seeds }).iter().any(|&seed| {
                    runs.push(self.search(&solver.clone().seed(seed)));
                    runs[runs.len() - 1].stopped == Some(StopReason::Cancelled)
                });
            rows.push(Row { label: label.clone(), runs });
            if let Some(Callback(report)) = &self.on_progress {
                report(rows.len() as f64 / self.entries.len() as f64);
            }
            if is_cancelled {
                break;
            }
        }
        Table { rows, unpruned: TreeSize::of(self.solver.model()) }
    }

    fn add(&mut self, setting: Setting) {
        let mut solver = self.solver.clone().propagation(setting.propagation);
        let orders = Orders::new(setting.variable_order.clone(), setting.value_order.clone());
        solver.plan.orders.fill(orders);
        solver.plan.has_own_orders = true;
        let label = Label::Setting(setting);
        if self.entries.iter().all(|(known, _)| *known != label) {
            self.entries.push((label, solver));
        }
    }

    fn search(&self, solver: &Solver) -> Run {
        let run = |statistics, stopped, objective| Run {
            seed: solver.plan.seed,
            statistics,
            stopped,
            objective,
        };
        // The rows share their engines, so the first should not be the one to pay for them.
        if let Err(reason) =
            solver.problem.compiled(solver.plan.textbook, &mut solver.start_budget())
        {
            return run(Statistics::default(), Some(reason), None);
        }
        match &self.task {
            Task::Count => {
                let count = solver.count();
                run(count.statistics(), count.stopped(), None)
            }
            Task::FirstSolution => {
                let mut solutions = solver.solutions();
                let found = solutions.next();
                run(solutions.statistics(), solutions.stopped().filter(|_| found.is_none()), None)
            }
            Task::Optimize { objective, is_maximized } => {
                let search = if *is_maximized {
                    solver.maximize(objective)
                } else {
                    solver.minimize(objective)
                };
                let mut search = search.unwrap_or_else(|error| panic!("{error}"));
                let best = search.by_ref().last().map(|it| it.value(objective));
                run(search.statistics(), search.stopped(), best)
            }
        }
    }
}

impl Row {
    /// The name that it was given, or its setting, as in `full, first-fail, min`.
    pub fn name(&self) -> String {
        self.cells().join(", ")
    }

    /// Its setting, unless it is [a solver of your own](Comparison::with_solver).
    pub fn setting(&self) -> Option<&Setting> {
        match &self.label {
            Label::Setting(setting) => Some(setting),
            Label::Name(_) => None,
        }
    }

    /// The work done, by the run with the median number of decisions. It is only part of the whole, if
    /// that was [stopped](Self::stopped).
    pub fn statistics(&self) -> Statistics {
        self.ranked()[1].statistics
    }

    /// Why a run ended before it had its answer, if any did.
    pub fn stopped(&self) -> Option<StopReason> {
        self.runs.iter().rev().find_map(|it| it.stopped)
    }

    /// One for each [seed](Comparison::seeds).
    pub fn runs(&self) -> &[Run] {
        &self.runs
    }

    /// The runs with the fewest decisions, the median and the most.
    fn ranked(&self) -> [Run; 3] {
        let mut runs = self.runs.clone();
        runs.sort_by_key(|it| it.statistics.decisions);
        [0, runs.len() / 2, runs.len() - 1].map(|at| runs[at])
    }

    fn cells(&self) -> Vec<String> {
        match &self.label {
            Label::Setting(Setting { propagation, variable_order, value_order, traversal }) => {
                let strength = match traversal {
                    Traversal::DepthFirst => propagation.to_string(),
                    _ => format!("{propagation} + {traversal}"),
                };
                vec![strength, variable_order.to_string(), value_order.to_string()]
            }
            Label::Name(name) => vec![name.clone()],
        }
    }
}
