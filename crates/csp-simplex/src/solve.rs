//! The loop of the dual simplex method (Lemke, 1954), for columns with two bounds.
//!
//! 1. Put each column that is not basic at its cheaper bound. Any basis is then dual feasible, so the
//!    last one serves however the bounds have changed.
//! 2. Move the basic columns so that the tight rows hold with equality.
//! 3. The cost of these values is a lower bound. Stop if it is above the cutoff.
//! 4. Find the row, or the bound of a basic column, that is most violated. With none, the values are
//!    optimal.
//! 5. Pivot, so that the violated constraint holds with equality, and go back to step 2.

use crate::basis::{Basis, add_multiple, work_of_adding};
use crate::pivot::{Infeasibility, Violated};
use crate::program::{ColumnState, Program};
use crate::rows::ViolatedRow;

/// The inverse takes memory and time by the square of the number of tight rows.
const MOST_TIGHT: usize = 2500;
/// After so many pivots the basis is dropped, since rounding errors add up.
const MOST_PIVOTS: u64 = 200_000;
/// One pass moves the basic columns and one checks them. The others are for rounding errors, and an
/// inverse that needs yet more is dropped.
const MOST_REFINEMENT_PASSES: usize = 4;

/// By so much, rounding may put a value past its bound, or a tight row off its limit.
const ABSOLUTE_TOLERANCE: f64 = 1e-7;
/// The further error that rounding may make, as a part of the value or the limit.
const RELATIVE_TOLERANCE: f64 = 1e-10;
/// Up to this size a reduced cost is taken for 0, lest its rounding error flip the column.
const NEGLIGIBLE_REDUCED_COST: f64 = 1e-12;

/// How [`Program::solve`] has ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    /// The values break no row, and the multipliers prove that none are cheaper.
    Optimal,
    /// The multipliers add up to a row that no values within the bounds satisfy.
    Infeasible,
    /// The multipliers prove a cost above the cutoff.
    Cutoff,
    /// The run has done all the work that it was given. Another call goes on from there.
    Unfinished,
    /// More rows would be tight than the method can handle.
    TooLarge,
}

impl Program {
    /// Pivots until it has a [`Status`], or has done about so much more work.
    pub fn solve(&mut self, cutoff: f64, work: u64) -> Status {
        let work_limit = self.work.saturating_add(work);
        self.ray = None;
        self.make_dual_feasible();

        loop {
            let is_accurate = self.compute_basic_values();
            if !is_accurate || self.pivots >= MOST_PIVOTS {
                self.drop_basis();
            }

            self.work += self.costs.len() as u64 / 2;
            if self.total_cost() > cutoff {
                return Status::Cutoff;
            }

            let Some(infeasibility) = self.worst_infeasibility() else { return Status::Optimal };
            if self.basis.rows.len() >= MOST_TIGHT {
                return Status::TooLarge;
            }
            if let Err(ray) = self.pivot(infeasibility) {
                self.ray = Some(ray);
                return Status::Infeasible;
            }

            self.pivots += 1;
            if self.work >= work_limit {
                return Status::Unfinished;
            }
        }
    }

    fn total_cost(&self) -> f64 {
        self.costs.iter().map(|cost| cost.weight * self.values[cost.column]).sum()
    }

    /// Starts again from the basis in which no row is tight.
    fn drop_basis(&mut self) {
        for &row in &self.basis.rows {
            self.rows.all[row].is_tight = false;
        }
        self.basis = Basis::new(self.columns.len());
        self.pivots = 0;
        self.duals.clear();
        self.make_dual_feasible();
    }

    /// Puts each column that is not basic at its cheaper bound.
    fn make_dual_feasible(&mut self) {
        self.compute_reduced_costs();

        let columns = self.columns.iter().zip(&mut self.values);
        for ((state, value), place) in columns.zip(&self.basis.places) {
            if place.is_some() {
                continue;
            }
            let is_at_upper = if state.reduced_cost.abs() > NEGLIGIBLE_REDUCED_COST {
                state.reduced_cost < 0.0
            } else {
                *value >= state.upper
            };
            *value = if is_at_upper { state.upper } else { state.lower };
        }
        self.work += self.columns.len() as u64;
    }

    fn compute_reduced_costs(&mut self) {
        for state in &mut self.columns {
            state.reduced_cost = 0.0;
        }
        for cost in &self.costs {
            self.columns[cost.column].reduced_cost = cost.weight;
        }

        for (&row, dual) in self.basis.rows.iter().zip(&self.duals) {
            let terms = &self.rows.all[row].terms;
            for term in terms {
                self.columns[term.column].reduced_cost += dual * term.weight;
            }
            self.work += terms.len() as u64 / 2;
        }
    }

    /// Moves the basic columns so that the tight rows hold with equality, by iterative refinement:
    /// each pass mends the rounding of the one before. Returns false if the inverse is too far off.
    fn compute_basic_values(&mut self) -> bool {
        for _ in 0..MOST_REFINEMENT_PASSES {
            let corrections = self.corrections();
            if corrections.is_empty() {
                return true;
            }
            for (&column, correction) in self.basis.columns.iter().zip(&corrections) {
                self.values[column] += correction;
            }
        }
        false
    }

    /// How far each basic column has to move, by its place. Empty if each tight row is at its limit.
    fn corrections(&mut self) -> Vec<f64> {
        let mut corrections = Vec::new();
        for (&number, moves) in self.basis.rows.iter().zip(&self.basis.inverse) {
            let row = &self.rows.all[number];
            let excess = row.excess(&self.values);
            self.work += row.work_of_excess();

            let tolerance =
                ABSOLUTE_TOLERANCE * row.scale + RELATIVE_TOLERANCE * (1.0 + row.limit.abs());
            if excess.abs() > tolerance || excess.is_nan() {
                corrections.resize(moves.len(), 0.0);
                add_multiple(&mut corrections, -excess, moves);
                self.work += work_of_adding(moves);
            }
        }
        corrections
    }

    /// The worst among the bounds and the watched rows, or if those all hold, among all rows.
    fn worst_infeasibility(&mut self) -> Option<Infeasibility> {
        let worst_bound = self.most_violated_bound();
        loop {
            let worst_row = self.rows.most_violated(&self.values, &mut self.work);
            if let Some(ViolatedRow { number, excess }) = worst_row
                && worst_bound.is_none_or(|bound| excess > bound.excess)
            {
                return Some(Infeasibility { violated: Violated::Row(number), excess });
            }
            if worst_bound.is_some() {
                return worst_bound;
            }

            let is_any_violated = self.rows.scan(&self.values, &mut self.work);
            if !is_any_violated {
                return None;
            }
        }
    }

    /// The bound that a basic column is farthest beyond. Of equals, the last.
    fn most_violated_bound(&self) -> Option<Infeasibility> {
        let mut worst: Option<Infeasibility> = None;
        for &column in &self.basis.columns {
            let ColumnState { lower, upper, .. } = self.columns[column];
            let value = self.values[column];
            let (sign, excess) =
                if value > upper { (1.0, value - upper) } else { (-1.0, lower - value) };

            let tolerance = ABSOLUTE_TOLERANCE + RELATIVE_TOLERANCE * value.abs();
            if excess > tolerance && worst.is_none_or(|worst| excess >= worst.excess) {
                worst = Some(Infeasibility { violated: Violated::Bound { column, sign }, excess });
            }
        }
        worst
    }
}
