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

mod table;
mod tree_size;

pub use table::Table;
pub use tree_size::TreeSize;

use std::sync::Arc;

use super::Solver;
use crate::heuristics::orders::Orders;
use crate::heuristics::{NamedValueOrder, NamedVariableOrder};
use crate::propagation::limits::StopReason;
use crate::propagation::strength::Propagation;
use crate::search::Statistics;
use crate::search::progress::Callback;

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
    first_only: bool,
    on_progress: Option<Callback>,
}

/// A strength and two built-in orders.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Setting {
    /// How much is deduced.
    pub propagation: Propagation,
    /// Which variable is next.
    pub variable_order: NamedVariableOrder,
    /// Which value is first.
    pub value_order: NamedValueOrder,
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
    statistics: Statistics,
    stopped: Option<StopReason>,
}

impl Comparison {
    /// No rows yet.
    pub fn new(solver: &Solver) -> Self {
        Self { solver: solver.clone(), entries: Vec::new(), first_only: false, on_progress: None }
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
                    self.add(Setting { propagation, variable_order, value_order });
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
        self.first_only = true;
        self
    }

    /// Calls `report` after each row, with the part of the rows that is done.
    pub fn on_progress(mut self, report: impl Fn(f64) + Send + Sync + 'static) -> Self {
        self.on_progress = Some(Callback(Arc::new(report)));
        self
    }

    /// Runs the rows in turn.
    pub fn run(&self) -> Table {
        let mut rows = Vec::new();
        for (label, solver) in &self.entries {
            let (statistics, stopped) = self.search(solver);
            rows.push(Row { label: label.clone(), statistics, stopped });
            if let Some(Callback(report)) = &self.on_progress {
                report(rows.len() as f64 / self.entries.len() as f64);
            }
            if stopped == Some(StopReason::Cancelled) {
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

    fn search(&self, solver: &Solver) -> (Statistics, Option<StopReason>) {
        // The rows share their engines, so the first should not be the one to pay for them.
        if let Err(reason) =
            solver.problem.compiled(solver.plan.textbook, &mut solver.start_clock())
        {
            return (Statistics::default(), Some(reason));
        }
        if self.first_only {
            let mut solutions = solver.solutions();
            let found = solutions.next();
            (solutions.statistics(), solutions.stopped().filter(|_| found.is_none()))
        } else {
            let count = solver.count();
            (count.statistics(), count.stopped())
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

    /// The work done. It is only part of the whole, if the row was [stopped](Self::stopped).
    pub fn statistics(&self) -> Statistics {
        self.statistics
    }

    /// Why the search ended before it had its answer, if it did.
    pub fn stopped(&self) -> Option<StopReason> {
        self.stopped
    }

    fn cells(&self) -> Vec<String> {
        match &self.label {
            Label::Setting(Setting { propagation, variable_order, value_order }) => {
                vec![propagation.to_string(), variable_order.to_string(), value_order.to_string()]
            }
            Label::Name(name) => vec![name.clone()],
        }
    }
}
