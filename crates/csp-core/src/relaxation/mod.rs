//! The linear relaxation, in which floats guide and integers prove.
//!
//! Its *columns* are the learning engine's own Booleans and integers, which here may take
//! fractions. Its *rows* are linear inequalities that every solution satisfies (`linear_model.rs`,
//! `rows.rs`, `cliques.rs` and `linking.rs`). At a node of the search it takes these steps:
//!
//! 1. Give each column the engine's current bounds.
//! 2. Run the simplex method, from its last basis.
//! 3. If the solution violates some cuts, add those as rows and go back to step 2 (`cuts.rs`).
//! 4. Add up the rows exactly, by the method's multipliers, and propagate that sum (`proof.rs`). It
//!    holds whatever the floats did.
//!
//! A search may then branch towards the solution (`rounding.rs`).

mod cliques;
mod cuts;
mod linear_model;
mod linking;
mod proof;
mod rounding;
mod route_arcs;
mod rows;
#[cfg(test)]
mod watching;

use std::sync::Arc;

use csp_simplex::{Program, Status};

use crate::learning::{LearningEngine, Representation, Side, Trail};
use crate::propagation::engine::{Halt, Propagated};
use crate::random::Rng;
use cuts::Separator;
pub(crate) use linear_model::LinearModel;
pub(crate) use route_arcs::RouteArcs;
pub(crate) use rows::Linearization;
use rows::{ColumnKey, LinearRow, Rows};

/// The simplex method pauses after this much work, for the limits to be checked. Less would stop it
/// sooner, but each start has a cost of its own.
const WORK_BETWEEN_CHECKS: u64 = 1 << 20;
/// The terms that all cuts together may have. None is ever deleted, so this bounds their memory.
const ROOM_FOR_CUTS: usize = 1 << 20;
/// Each column but the cost gets a small random cost, of once to twice this over its whole range.
/// That breaks the ties that would make the simplex method stall, and hardly moves the optimum.
const PERTURBATION: f64 = 1e-6;

#[derive(Debug)]
pub(crate) struct Relaxation {
    model: Arc<LinearModel>,
    /// The rows in floats, for the simplex method.
    program: Program,
    columns: Vec<Representation>,
    /// The same rows in integers, for the proof.
    rows: Vec<LinearRow>,
    separators: Vec<Separator>,
    /// How many more terms the cuts may have.
    room_for_cuts: usize,
    cost: Option<CostColumn>,
    /// Whether the program's values are the optimum of the current node.
    is_solved: bool,
    pub(crate) linearization: Linearization,
    /// By column, its weight while the rows are being added up. At other times all are 0.
    weights: Vec<i128>,
    pub(crate) account: Account,
}

/// The column of the integer that is optimised.
#[derive(Clone, Copy, Debug)]
struct CostColumn {
    column: usize,
    /// The side in which less is better.
    side: Side,
}

/// The work that a relaxation has taken, and the conflicts that it has found.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Account {
    pub(crate) work: u64,
    pub(crate) conflicts: u64,
}

impl Relaxation {
    /// The engine must be at its root. `None` if there is nothing to gain from a relaxation.
    pub(crate) fn of(
        model: &Arc<LinearModel>,
        engine: &mut LearningEngine,
        cost: Option<Side>,
        linearization: Linearization,
    ) -> Option<Self> {
        let Rows { columns, rows, numbers, .. } = Rows::of(model, engine, linearization)?;
        #[cfg(test)]
        let rows = Self::with_planted_fault(rows, engine);
        let terms: usize = rows.iter().map(|row| row.terms.len()).sum();
        engine.budget.charge(40 * terms);

        // A cost that no row has cannot be bounded.
        let cost = cost.and_then(|side| {
            let column = *numbers.get(&ColumnKey::Integer(side.integer()))?;
            Some(CostColumn { column, side })
        });
        let separators = match linearization {
            Linearization::Everything => Separator::all(&model.routes, &numbers),
            Linearization::Sums => Vec::new(),
        };
        Some(Self {
            model: Arc::clone(model),
            program: build_program(&columns, &rows, cost, &engine.trail),
            weights: vec![0; columns.len()],
            columns,
            rows,
            separators,
            room_for_cuts: ROOM_FOR_CUTS,
            cost,
            is_solved: false,
            linearization,
            account: Account::default(),
        })
    }

    /// Steps 1 to 4, and then the engine's own propagation. Once the engine's work has reached
    /// `until`, it goes on to step 4 with the multipliers that it has.
    pub(crate) fn propagate(&mut self, engine: &mut LearningEngine, until: u64) -> Propagated {
        #[cfg(test)]
        self.watch_rows(engine);
        self.copy_bounds(&engine.trail);

        let status = self.solve_with_cuts(engine, until)?;
        self.is_solved = status == Status::Optimal;
        if status == Status::TooLarge {
            // Giving up takes little work, and must not make the relaxation look cheap.
            engine.budget.charge(next_allowance(engine, until) as usize);
        }

        // With no cost, the multipliers prove something only if the rows cannot hold.
        let has_proof = self.cost.is_some() || status == Status::Infeasible;
        let deduced = if has_proof { self.deduce(engine) } else { Ok(()) };
        if deduced.is_err() {
            self.account.conflicts += 1;
            engine.is_refuted = engine.trail.level() == 0;
            return Err(Halt::Failed);
        }
        engine.propagate()
    }

    fn is_cost(&self, column: usize) -> bool {
        self.cost.is_some_and(|cost| cost.column == column)
    }

    /// Step 1. The cost keeps its wide bounds, and the cutoff stands in for its upper one.
    fn copy_bounds(&mut self, trail: &Trail) {
        for (column, variable) in self.columns.iter().enumerate() {
            if !self.is_cost(column) {
                let (low, high) = variable.bounds(trail);
                self.program.set_bounds(column, low as f64, high as f64);
            }
        }
    }

    /// Steps 2 and 3.
    fn solve_with_cuts(&mut self, engine: &mut LearningEngine, until: u64) -> Propagated<Status> {
        loop {
            let work_before = self.program.work();
            let status =
                self.program.solve(self.cutoff(&engine.trail), next_allowance(engine, until));
            let work = self.program.work() - work_before + self.columns.len() as u64;
            self.account.work += work;
            engine.budget.spend(work as usize)?;
            if engine.budget.work() >= until {
                return Ok(status);
            }

            let goes_on = match status {
                Status::Unfinished => true,
                Status::Optimal => self.add_cuts(engine),
                Status::Infeasible | Status::Cutoff | Status::TooLarge => false,
            };
            if !goes_on {
                return Ok(status);
            }
        }
    }

    /// Step 3. Returns whether it has added any.
    fn add_cuts(&mut self, engine: &mut LearningEngine) -> bool {
        if self.room_for_cuts == 0 {
            return false;
        }
        let first_cut = self.rows.len();
        for separator in &self.separators {
            let cuts =
                separator.cuts(&self.model.routes, self.program.values(), &mut engine.budget);
            self.rows.extend(cuts);
        }
        #[cfg(test)]
        self.watch_cuts(first_cut, engine);

        for row in &self.rows[first_cut..] {
            self.room_for_cuts = self.room_for_cuts.saturating_sub(row.terms.len());
            row.add_to(&mut self.program);
        }
        self.rows.len() > first_cut
    }

    /// The program's cost above which the node must fail, so that the simplex method can stop
    /// there.
    fn cutoff(&self, trail: &Trail) -> f64 {
        let Some(CostColumn { side, .. }) = self.cost else { return f64::INFINITY };
        // For a mirrored side, which is `-1 - x`, the program minimises `-x`.
        let offset = if side.is_mirrored() { 1.0 } else { 0.0 };
        let greatest = trail.high(side) as f64 + offset;
        // The half is a margin for rounding, and the rest for the perturbation.
        greatest + 0.5 + 2.0 * PERTURBATION * self.columns.len() as f64
    }
}

/// The work that the simplex method may do before its next pause.
fn next_allowance(engine: &LearningEngine, until: u64) -> u64 {
    WORK_BETWEEN_CHECKS.min(until.saturating_sub(engine.budget.work()))
}

fn build_program(
    columns: &[Representation],
    rows: &[LinearRow],
    cost: Option<CostColumn>,
    trail: &Trail,
) -> Program {
    let mut rng = Rng::with_seed(0);
    let mut costs = Vec::with_capacity(columns.len());
    for variable in columns {
        let (low, high) = variable.bounds(trail);
        costs.push(PERTURBATION * (1.0 + rng.f64()) / (high - low).max(1) as f64);
    }
    if let Some(CostColumn { column, side }) = cost {
        costs[column] = if side.is_mirrored() { -1.0 } else { 1.0 };
    }

    let mut program = Program::new(costs);
    for row in rows {
        row.add_to(&mut program);
    }
    if let Some(CostColumn { column, .. }) = cost {
        // At a bound of its own, the cost would tell nothing of the others. So it gets wider
        // bounds.
        let (low, high) = columns[column].bounds(trail);
        let width = (high - low + 1) as f64;
        program.set_bounds(column, low as f64 - width, high as f64 + width);
    }
    program
}
