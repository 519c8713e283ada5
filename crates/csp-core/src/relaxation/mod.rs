//! The linear relaxation, in which floats guide and integers prove.
//!
//! Its *columns* are the learning engine's own Booleans and integers, which here may take
//! fractions. Its *rows* are linear inequalities that every solution satisfies. At a node of the search it takes these steps:
//!
//! 1. Give each column the engine's current bounds.
//! 2. Run the simplex method, from its last basis.
//! 3. If the solution violates some cuts, add those as rows and go back to step 2.
//! 4. Add up the rows exactly, by the method's multipliers, and propagate that sum. It holds whatever the floats did.
//!
//! | Job | Files |
//! |---|---|
//! | What the compiler says of each constraint | `linear_model`, `route_arcs` |
//! | From that to a program | `columns`, `row`, `rows`, `cliques`, `linking`, `cost` |
//! | Steps 3 and 4 | `cuts/`, `rounds`, `probes`, `row_sum`, `proof` |
//! | What a search takes from the solution | `branching`, `pseudo_costs`, `leanings` |

mod branching;
mod cliques;
mod columns;
mod cost;
mod cuts;
#[cfg(feature = "tuning")]
mod export;
mod leanings;
mod linear_model;
mod linking;
mod probes;
mod proof;
mod pseudo_costs;
mod rounds;
mod route_arcs;
mod row;
mod row_sum;
mod rows;
#[cfg(test)]
mod watching;

use std::sync::Arc;

use csp_simplex::{Column, Program, Status};

use crate::learning::{Fact, Inequality, LearningEngine, Side, Trail};
use crate::propagation::engine::{Halt, Propagated};
use crate::propagation::limits::StopReason;
pub(crate) use branching::Advice;
use columns::Columns;
use cost::RelaxedCost;
pub(crate) use leanings::Leanings;
pub(crate) use linear_model::{LinearModel, Linearization};
use pseudo_costs::PseudoCosts;
use rounds::Cutting;
pub(crate) use route_arcs::RouteArcs;
use row::LinearRow;
use row_sum::RowSum;
use rows::RowBuilder;

/// The simplex method pauses after this much work, for the limits to be checked.
const WORK_BETWEEN_CHECKS: u64 = 1 << 18;
/// The simplex method stops once its bound is this far above the greatest cost. The proof then has a margin for rounding.
const CUTOFF_MARGIN: f64 = 0.01;

#[derive(Debug)]
pub(crate) struct Relaxation {
    model: Arc<LinearModel>,
    pub(crate) linearization: Linearization,
    columns: Columns,
    /// The rows in floats, for the simplex method.
    program: Program,
    /// The same rows in integers, for the proof.
    rows: Vec<LinearRow>,
    cost: Option<RelaxedCost>,
    /// By column, the bounds that the program has.
    bounds: Vec<(i64, i64)>,
    /// The cutoff at which the program was solved to its optimum, unless a bound or a row has changed since.
    solved_for: Option<f64>,
    sum: RowSum,
    cutting: Cutting,
    pseudo_costs: PseudoCosts,
    rule: BranchingRule,
    /// While the rule is rounding, the decisions that round the root's solution, with the first at the end.
    roundings: Vec<Fact>,
    pub(crate) account: Account,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum BranchingRule {
    PseudoCosts,
    /// The root's solution is rounded, the surest column first. Only the engine propagates, so it is quick.
    Rounding,
    /// A dive that raises the column which is nearest to its next integer. A true Boolean settles much, and a false one little.
    DiveUpwards,
    /// A dive that moves the column which is nearest to its value in the best solution.
    DiveTowardsBest,
}

/// The work that a relaxation has taken, and the conflicts that it has found.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Account {
    pub(crate) work: u64,
    pub(crate) conflicts: u64,
}

/// What a relaxation is to minimise.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Cost<'a> {
    /// The side of the objective in which less is better.
    pub(crate) side: Side,
    /// Its terms, with its other side, if it is a sum.
    pub(crate) terms: Option<&'a Inequality>,
}

impl Relaxation {
    /// The engine must be at its root. `None` if there is nothing to gain from a relaxation.
    pub(crate) fn of(
        model: &Arc<LinearModel>,
        engine: &mut LearningEngine,
        cost: Option<Cost<'_>>,
        linearization: Linearization,
    ) -> Result<Option<Self>, StopReason> {
        let mut builder = RowBuilder::new(engine);
        builder.add_model(model, linearization)?;
        let is_needless = builder.rows.is_empty();
        let cost = cost.and_then(|Cost { side, terms }| RelaxedCost::of(side, terms, &mut builder));
        let RowBuilder { columns, rows, budget, .. } = builder;
        engine.budget = budget;
        if is_needless {
            return Ok(None);
        }
        #[cfg(test)]
        let rows = Self::with_planted_fault(rows, engine);

        let bounds = Vec::from_iter(columns.list.iter().map(|column| column.bounds(&engine.trail)));
        let stated_columns = state_columns(&bounds, cost.as_ref());
        let stated_rows = Vec::from_iter(rows.iter().map(LinearRow::in_floats));
        #[cfg(feature = "tuning")]
        export::if_asked(&stated_columns, &stated_rows, linearization);
        let program = Program::new(&stated_columns, stated_rows);
        engine.budget.spend(program.work() as usize)?;
        Ok(Some(Self {
            model: Arc::clone(model),
            linearization,
            program,
            cost,
            bounds,
            solved_for: None,
            sum: RowSum::new(columns.len()),
            cutting: Cutting::new(&rows),
            pseudo_costs: PseudoCosts::new(&stated_columns),
            rule: BranchingRule::PseudoCosts,
            roundings: Vec::new(),
            account: Account::default(),
            columns,
            rows,
        }))
    }

    /// Steps 1 to 4, and then the engine's own propagation. Once the engine's work has reached
    /// `until`, it goes on to step 4 with the multipliers that it has.
    pub(crate) fn propagate(&mut self, engine: &mut LearningEngine, until: u64) -> Propagated {
        if self.rule == BranchingRule::Rounding {
            return Ok(());
        }
        let work_before = engine.budget.work();
        let deduced = self.solve_and_deduce(engine, until);
        self.account.work += engine.budget.work() - work_before;
        if deduced == Err(Halt::Failed) {
            self.account.conflicts += 1;
            engine.is_refuted = engine.trail.level() == 0;
        }
        deduced?;
        engine.propagate()
    }

    fn solve_and_deduce(&mut self, engine: &mut LearningEngine, until: u64) -> Propagated {
        #[cfg(test)]
        self.watch_rows(engine);
        loop {
            self.copy_bounds(engine);
            let cutoff = self.cutoff(&engine.trail);
            if self.solved_for != Some(cutoff) {
                let status = self.solve(cutoff, engine, until)?;
                self.note_outcome(status, cutoff, &engine.trail);
                self.deduce(status, cutoff, engine).map_err(|_| Halt::Failed)?;
            }
            if self.solved_for.is_none() || engine.budget.work() >= until || !self.cut(engine)? {
                return Ok(());
            }
            self.solved_for = None;
        }
    }

    fn is_cost(&self, column: usize) -> bool {
        self.cost.as_ref().is_some_and(|cost| cost.column == column)
    }

    /// Step 1. The cost keeps its wide bounds, and the cutoff stands in for its upper one.
    fn copy_bounds(&mut self, engine: &mut LearningEngine) {
        let cost_column = self.cost.as_ref().map(|cost| cost.column);
        let mut changes = 0;
        for (column, (variable, known)) in
            self.columns.list.iter().zip(&mut self.bounds).enumerate()
        {
            let (low, high) = variable.bounds(&engine.trail);
            if (low, high) != *known && Some(column) != cost_column {
                *known = (low, high);
                self.program.set_bounds(column, low as f64, high as f64);
                changes += 1;
            }
        }
        if changes > 0 {
            self.solved_for = None;
        }
        engine.budget.charge(self.columns.len() / 2 + 4 * changes);
    }

    /// Step 2.
    fn solve(
        &mut self,
        cutoff: f64,
        engine: &mut LearningEngine,
        until: u64,
    ) -> Result<Status, StopReason> {
        loop {
            let work_before = self.program.work();
            let allowance = WORK_BETWEEN_CHECKS.min(until.saturating_sub(engine.budget.work()));
            let status = self.program.solve(cutoff, allowance);
            engine.budget.spend((self.program.work() - work_before) as usize)?;
            if status != Status::Unfinished || engine.budget.work() >= until {
                self.solved_for = (status == Status::Optimal).then_some(cutoff);
                return Ok(status);
            }
        }
    }

    /// The program's cost above which the node must fail, so that the simplex method can stop there.
    fn cutoff(&self, trail: &Trail) -> f64 {
        self.cost.as_ref().map_or(f64::INFINITY, |cost| cost.greatest(trail) + CUTOFF_MARGIN)
    }

    /// How far the optimum is below the greatest cost, if it has been solved for that.
    pub(crate) fn gap(&self) -> Option<f64> {
        Some(self.solved_for? - self.program.objective()).filter(|gap| gap.is_finite())
    }

    /// The part of the columns that the root has fixed since it was built.
    pub(crate) fn part_fixed(&self, trail: &Trail) -> f64 {
        let bounds = self.columns.list.iter().map(|column| column.root_bounds(trail));
        bounds.filter(|(low, high)| low == high).count() as f64 / self.columns.len() as f64
    }
}

fn state_columns(bounds: &[(i64, i64)], cost: Option<&RelaxedCost>) -> Vec<Column> {
    let costs = cost.map_or_else(|| vec![0.0; bounds.len()], |cost| cost.weights(bounds.len()));
    let mut columns = Vec::with_capacity(bounds.len());
    for (&(low, high), cost) in bounds.iter().zip(costs) {
        columns.push(Column { cost, lower: low as f64, upper: high as f64 });
    }
    if let Some(cost) = cost {
        // At a bound of its own, the cost would tell nothing of the others. So it gets wider bounds.
        let column = &mut columns[cost.column];
        let width = column.upper - column.lower + 1.0;
        column.lower -= width;
        column.upper += width;
    }
    columns
}
