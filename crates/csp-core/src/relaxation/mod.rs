//! The linear relaxation, in which floats guide and integers prove.
//!
//! The simplex method gives multipliers of the rows. Those are rounded, and the rows are added up exactly.
//! The sum holds whatever the floats did, and is propagated as any other. That gives the bound on the cost,
//! infeasibility, and fixing by reduced costs alike.

mod cliques;
mod cuts;
mod linear_model;
mod linking;
mod proof;
mod route_arcs;
mod rows;
#[cfg(test)]
mod watching;

use std::sync::Arc;

use csp_simplex::{Program, Status};

use crate::learning::LearningEngine;
use crate::learning::Representation;
use crate::learning::{Fact, Side};
use crate::propagation::engine::{Halt, Propagated};
use cuts::Separator;
pub(crate) use linear_model::LinearModel;
pub(crate) use route_arcs::RouteArcs;
pub(crate) use rows::Linearization;
use rows::{Row, Rows};

/// The clock is read after this much work.
const STRETCH: u64 = 1 << 20;
const ROOM_FOR_CUTS: usize = 1 << 20;

#[derive(Debug)]
pub(crate) struct Relaxation {
    model: Arc<LinearModel>,
    program: Program,
    columns: Vec<Representation>,
    rows: Vec<Row>,
    separators: Vec<Separator>,
    /// How many more terms the cuts may have.
    room: usize,
    /// The column of the cost, and its side in which less is better.
    cost: Option<(usize, Side)>,
    /// Whether the values are those of the current node.
    is_solved: bool,
    pub(crate) linearization: Linearization,
    /// Scratch: the weights of the sum of the rows.
    weights: Vec<i128>,
    pub(crate) account: Account,
}

/// What it has cost, and what it has found.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Account {
    pub(crate) work: u64,
    pub(crate) conflicts: u64,
}

impl Relaxation {
    /// The engine must be at its root. `None` if there is nothing to gain from one.
    pub(crate) fn of(
        model: &Arc<LinearModel>,
        engine: &mut LearningEngine,
        cost: Option<Side>,
        linearization: Linearization,
    ) -> Option<Self> {
        let Rows { columns, rows, numbers, .. } = Rows::of(model, engine, linearization)?;
        #[cfg(test)]
        let rows = watching::with_planted_fault(rows, engine);
        engine.budget.charge(40 * rows.iter().map(|row| row.terms.len()).sum::<usize>());
        let column_of = |side: Side| {
            columns.iter().position(|&it| it == Representation::Integer(Side::of(side.integer())))
        };
        let cost = cost.and_then(|side| Some((column_of(side)?, side)));
        // Small costs on all else break the ties that would make the method stall.
        let mut rng = crate::random::Rng::with_seed(0);
        let mut costs = Vec::from_iter(columns.iter().map(|it| {
            let (low, high) = it.bounds(&engine.trail);
            1e-6 * (1.0 + rng.f64()) / (high - low).max(1) as f64
        }));
        cost.iter().for_each(|&(column, side)| {
            costs[column] = if side.is_mirrored() { -1.0 } else { 1.0 }
        });
        let mut program = Program::new(costs);
        rows.iter().for_each(|it| it.add_to(&mut program));
        if let Some((column, _)) = cost {
            // At a bound of its own, the cost would tell nothing of the others.
            let (low, high) = columns[column].bounds(&engine.trail);
            let width = (high - low + 1) as f64;
            program.set_bounds(column, low as f64 - width, high as f64 + width);
        }
        let networks =
            if linearization == Linearization::Everything { &model.routes[..] } else { &[] };
        let separators = Separator::all(networks, &numbers);
        let weights = vec![0; columns.len()];
        Some(Self {
            model: Arc::clone(model),
            program,
            columns,
            rows,
            separators,
            room: ROOM_FOR_CUTS,
            cost,
            is_solved: false,
            linearization,
            weights,
            account: Account::default(),
        })
    }

    /// Solves it for the current bounds, or until the engine's work has reached `until`, and propagates
    /// what follows.
    pub(crate) fn propagate(&mut self, engine: &mut LearningEngine, until: u64) -> Propagated {
        #[cfg(test)]
        self.watch_rows(engine);
        for (column, own) in
            self.columns.iter().enumerate().filter(|it| self.cost.is_none_or(|cost| cost.0 != it.0))
        {
            let (low, high) = own.bounds(&engine.trail);
            self.program.set_bounds(column, low as f64, high as f64);
        }
        let status = loop {
            let before = self.program.work();
            let status = self.program.solve(
                self.cutoff(engine),
                STRETCH.min(until.saturating_sub(engine.budget.work())),
            );
            let work = self.program.work() - before + self.columns.len() as u64;

            self.account.work += work;
            engine.budget.spend(work as usize)?;
            if engine.budget.work() >= until
                || !(status == Status::Unfinished
                    || (status == Status::Optimal && self.cut(engine)))
            {
                break status;
            }
        };
        self.is_solved = status == Status::Optimal;
        if status == Status::TooLarge {
            engine.budget.charge(STRETCH.min(until.saturating_sub(engine.budget.work())) as usize);
        }
        if (self.cost.is_some() || status == Status::Infeasible) && self.deduce(engine).is_err() {
            self.account.conflicts += 1;
            engine.is_refuted = engine.trail.level() == 0;
            return Err(Halt::Failed);
        }
        engine.propagate()
    }

    /// Returns whether it has added any.
    fn cut(&mut self, engine: &mut LearningEngine) -> bool {
        let before = self.rows.len();
        for separator in self.separators.iter().filter(|_| self.room > 0) {
            self.rows.extend(separator.cuts(
                &self.model.routes,
                self.program.values(),
                &mut engine.budget,
            ));
        }
        #[cfg(test)]
        self.watch_cuts(before, engine);
        for row in &self.rows[before..] {
            self.room = self.room.saturating_sub(row.terms.len());
            row.add_to(&mut self.program);
        }
        self.rows.len() > before
    }

    /// With a margin for the small costs.
    fn cutoff(&self, engine: &LearningEngine) -> f64 {
        let most =
            |side: Side| engine.trail.high(side) as f64 + f64::from(u8::from(side.is_mirrored()));
        self.cost
            .map_or(f64::INFINITY, |(_, side)| most(side) + 0.5 + 2e-6 * self.columns.len() as f64)
    }

    /// For each column whose value is a fraction, the decision that rounds it, and how far that moves it.
    pub(crate) fn roundings<'a>(
        &'a self,
        engine: &'a LearningEngine,
    ) -> impl Iterator<Item = (Fact, f64)> {
        let basic = self
            .program
            .basic_columns()
            .iter()
            .filter(|&&it| self.is_solved && self.cost.is_none_or(|cost| cost.0 != it));
        basic.filter_map(|&column| {
            let value = self.program.values()[column];
            let above = self.columns[column].at_least(value.ceil() as i128);
            let distance = (value - value.round()).abs();
            let is_open =
                distance > 1e-4 && !engine.trail.holds(above) && !engine.trail.holds(!above);
            is_open.then_some((if value.round() > value { above } else { !above }, distance))
        })
    }

    /// A decision towards its solution, if that has a value that the engine has not fixed.
    pub(crate) fn next_value(&self, engine: &LearningEngine) -> Option<Fact> {
        let each = self.columns.iter().zip(self.program.values()).enumerate();
        let wanted = each
            .filter(|it| self.is_solved && self.cost.is_none_or(|cost| cost.0 != it.0))
            .flat_map(|(_, (own, value))| {
                [own.at_least(value.round() as i128), own.at_most(value.round() as i128)]
            });
        let mut open = wanted.filter(|&it| !engine.trail.holds(it) && !engine.trail.holds(!it));
        // A true literal settles much, and a false one little.
        let first = open.next()?;
        [first]
            .into_iter()
            .chain(open)
            .find(|it| matches!(it, Fact::True(lit) if lit.is_positive()))
            .or(Some(first))
    }
}
