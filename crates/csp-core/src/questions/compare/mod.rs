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
//! let least_maximum_first = variable_by_key(|state, var| state.max(var));
//! let table = Comparison::standard(&solver)
//!     .with_solver("my own", solver.clone().variable_order(least_maximum_first))
//!     .run();
//!
//! assert!(table.rows().iter().all(|row| row.statistics().solutions == 24));
//! assert_eq!(table.unpruned().exact(), Some(4 + 16 + 64 + 256));
//! println!("{table}");
//! # Ok::<(), csp_core::ModelError>(())
//! ```

mod json;
mod plot;
mod row;
mod table;
mod tree_size;

pub use plot::Plot;
pub use row::{Row, Run, Setting};
pub use table::Table;
pub use tree_size::TreeSize;

use std::str::FromStr;
use std::sync::Arc;

use self::row::RowLabel;
use super::Solver;
use crate::heuristics::orders::Orders;
use crate::heuristics::{NamedValueOrder, NamedVariableOrder};
use crate::model::{Expr, ModelError};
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
    planned_rows: Vec<PlannedRow>,
    task: RowTask,
    /// Each row runs once for each seed. If there are none, it runs with its solver's own.
    seeds: Vec<u64>,
    on_progress: Option<Callback>,
}

/// A row that has yet to run.
#[derive(Clone, Debug)]
struct PlannedRow {
    label: RowLabel,
    solver: Solver,
}

/// What each row does.
#[derive(Clone, Debug)]
enum RowTask {
    Count,
    FirstSolution,
    Optimize { objective: Expr, is_maximized: bool },
}

impl Comparison {
    /// No rows yet.
    pub fn new(solver: &Solver) -> Self {
        Self {
            solver: solver.clone(),
            planned_rows: Vec::new(),
            task: RowTask::Count,
            seeds: Vec::new(),
            on_progress: None,
        }
    }

    /// Rows that change one thing at a time: each strength, with `input` and with `first-fail`;
    /// then at full strength each variable order with `min`, and each value order with
    /// `first-fail`.
    pub fn standard(solver: &Solver) -> Self {
        use Propagation::{Backtracking, ForwardChecking, Full};
        let input: NamedVariableOrder = built_in("input");
        let first_fail: NamedVariableOrder = built_in("first-fail");
        let min: NamedValueOrder = built_in("min");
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
        if strengths.len() + variable_orders.len() + value_orders.len() + traversals.len() == 0 {
            return Self::standard(solver);
        }

        let mut comparison = Self::new(solver);
        for traversal in chosen_or(traversals, "depth-first") {
            comparison.solver.plan.traversal = traversal;
            comparison = comparison.with_each(
                chosen_or(strengths, "full"),
                chosen_or(variable_orders, "first-fail"),
                chosen_or(value_orders, "min"),
            );
        }
        comparison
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
                for value_order in &value_orders {
                    self.add(Setting {
                        propagation,
                        variable_order: variable_order.clone(),
                        value_order: value_order.clone(),
                        traversal: self.solver.plan.traversal,
                    });
                }
            }
        }
        self
    }

    /// Adds a row for a solver that is set up in any way, with its own limits.
    pub fn with_solver(mut self, name: impl Into<String>, solver: Solver) -> Self {
        self.planned_rows.push(PlannedRow { label: RowLabel::Name(name.into()), solver });
        self
    }

    /// Has each row stop at its first solution. Otherwise each counts them all.
    pub fn first_solution(mut self) -> Self {
        self.task = RowTask::FirstSolution;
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
        Ok(Self { task: RowTask::Optimize { objective, is_maximized }, ..self })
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
        for PlannedRow { label, solver } in &self.planned_rows {
            let runs = self.run_each_seed(solver);
            let is_cancelled = runs.last().is_some_and(Run::is_cancelled);
            rows.push(Row { label: label.clone(), runs });

            if let Some(Callback(report)) = &self.on_progress {
                report(rows.len() as f64 / self.planned_rows.len() as f64);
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

        let label = RowLabel::Setting(setting);
        if self.planned_rows.iter().all(|planned| planned.label != label) {
            self.planned_rows.push(PlannedRow { label, solver });
        }
    }

    /// A run that is cancelled is the last.
    fn run_each_seed(&self, solver: &Solver) -> Vec<Run> {
        let own_seed = [solver.plan.seed];
        let seeds = if self.seeds.is_empty() { &own_seed[..] } else { &self.seeds };

        let mut runs = Vec::new();
        for &seed in seeds {
            let run = self.search(&solver.clone().seed(seed));
            runs.push(run);
            if run.is_cancelled() {
                break;
            }
        }
        runs
    }

    fn search(&self, solver: &Solver) -> Run {
        let seed = solver.plan.seed;

        // The rows share their engines, so the first should not be the one to pay for them.
        let compiled = solver.problem.compiled(solver.plan.textbook, &mut solver.start_budget());
        if let Err(reason) = compiled {
            let statistics = Statistics::default();
            return Run { seed, statistics, stopped: Some(reason), objective: None };
        }

        match &self.task {
            RowTask::Count => {
                let count = solver.count();
                let stopped = count.stopped();
                Run { seed, statistics: count.statistics(), stopped, objective: None }
            }
            RowTask::FirstSolution => {
                let mut search = solver.solutions();
                let first = search.next();
                let stopped = if first.is_some() { None } else { search.stopped() };
                Run { seed, statistics: search.statistics(), stopped, objective: None }
            }
            RowTask::Optimize { objective, is_maximized } => {
                let search = if *is_maximized {
                    solver.maximize(objective)
                } else {
                    solver.minimize(objective)
                };
                let mut search = search.unwrap_or_else(|error| panic!("{error}"));
                let best = search.by_ref().last();
                Run {
                    seed,
                    statistics: search.statistics(),
                    stopped: search.stopped(),
                    objective: best.map(|solution| solution.value(objective)),
                }
            }
        }
    }
}

/// The strength, order or traversal of this name.
fn built_in<T: FromStr>(name: &str) -> T {
    name.parse().unwrap_or_else(|_| unreachable!("{name} is built in"))
}

fn chosen_or<T: Clone + FromStr>(chosen: &[T], usual: &str) -> Vec<T> {
    if chosen.is_empty() { vec![built_in(usual)] } else { chosen.to_vec() }
}
