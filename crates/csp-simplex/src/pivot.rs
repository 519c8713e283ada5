//! One iteration, in which a basic variable *leaves* for the bound that it is beyond, and another *enters*.
//!
//! 1. Compute the leaving variable's row of the inverse, and from that the *pivot row*, which says how it depends on the others.
//! 2. Choose the entering variable, and flip those that are passed (`ratio_test`).
//! 3. Compute the *pivot column*, which says how the basic variables depend on the entering one.
//! 4. Update the reduced costs, the values, the edge weights and the factors.

use crate::matrix::WEIGHT_OF_SUM;
use crate::program::Program;
use crate::ratio_test::{self, Breakpoint};
use crate::sparse::SparseVector;

/// A smaller weight in the pivot row may be rounding error.
pub(crate) const SMALLEST_PIVOT: f64 = 1e-8;
/// The factors are inaccurate if the pivot row and the pivot column disagree by this part.
const LARGEST_DISAGREEMENT: f64 = 1e-6;
/// If an edge weight was too small by more than this factor, the leaving variable is chosen again.
const LARGEST_UNDERESTIMATE: f64 = 4.0;
/// An update can cancel to 0 or less, which no length is.
const LEAST_EDGE_WEIGHT: f64 = 1e-4;
/// The work of an iteration on an empty matrix.
const OPERATIONS_OF_ANY_PIVOT: usize = 300;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Pivoted {
    Done,
    /// An edge weight or the factors were too far off, or a column was asleep. That is mended, and the choice is to be made again.
    Postponed,
    Infeasible,
}

/// The vectors of an iteration, kept so that none allocates. All but the pivot row are by rank.
#[derive(Clone, Debug, Default)]
pub(crate) struct Workspace {
    pub(crate) inverse_row: SparseVector,
    /// By variable.
    pivot_row: SparseVector,
    pivot_column: SparseVector,
    /// The product of each row of the inverse with the leaving variable's.
    overlaps: SparseVector,
    pub(crate) steps: SparseVector,
    breakpoints: Vec<Breakpoint>,
}

impl Workspace {
    pub(crate) fn reset(&mut self, ranks: usize, variables: usize) {
        for vector in
            [&mut self.inverse_row, &mut self.pivot_column, &mut self.overlaps, &mut self.steps]
        {
            vector.reset(ranks);
        }
        self.pivot_row.reset(variables);
    }
}

impl Program {
    /// The basic variable of this rank is to leave.
    pub(crate) fn pivot(&mut self, rank: usize) -> Pivoted {
        self.operations += OPERATIONS_OF_ANY_PIVOT + 2 * self.workspace.pivot_row.work_to_scan();
        self.compute_inverse_row(rank);
        if !self.confirm_edge_weight(rank) {
            return Pivoted::Postponed;
        }
        let leaving = self.factors.variable_at(rank);
        let variable = self.variables[leaving];
        let is_above = variable.value > variable.upper;
        let sign = if is_above { 1.0 } else { -1.0 };

        self.compute_pivot_row();
        self.list_breakpoints(sign);
        // The flips prove nothing if what they leave may be rounding error.
        let excess = variable.excess() - variable.tolerance() / 2.0;
        let Some(group) = ratio_test::choose(&mut self.workspace.breakpoints, excess) else {
            if self.wake_to_mend(sign) {
                return Pivoted::Postponed;
            }
            self.ray = Some(self.inverse_row_as_multipliers(-sign));
            return Pivoted::Infeasible;
        };
        let entering = self.workspace.breakpoints[group.heaviest].variable;
        if !self.compute_pivot_column(entering, rank) {
            self.is_stale = true;
            return Pivoted::Postponed;
        }

        for place in 0..group.start {
            let passed = self.workspace.breakpoints[place].variable;
            self.move_to_bound(passed, self.directions[passed] > 0.0);
        }
        self.follow_moves();
        let bound = if is_above { variable.upper } else { variable.lower };
        self.update_values(entering, rank, bound);
        self.update_reduced_costs(entering);
        self.exchange(entering, rank, is_above);
        Pivoted::Done
    }

    pub(crate) fn compute_inverse_row(&mut self, rank: usize) {
        let inverse_row = &mut self.workspace.inverse_row;
        inverse_row.clear();
        inverse_row.set(rank, 1.0);
        self.factors.solve_transposed(inverse_row);
    }

    /// The row of the inverse gives the true weight. Returns whether the one that it was chosen by was near enough.
    fn confirm_edge_weight(&mut self, rank: usize) -> bool {
        let squares = self.workspace.inverse_row.nonzeros().map(|(_, weight)| weight * weight);
        let true_weight = squares.sum::<f64>().max(LEAST_EDGE_WEIGHT);
        let variable = &mut self.variables[self.factors.variable_at(rank)];
        let estimate = std::mem::replace(&mut variable.edge_weight, true_weight);
        self.note_merit(rank);
        true_weight <= LARGEST_UNDERESTIMATE * estimate
    }

    fn compute_pivot_row(&mut self) {
        let Workspace { inverse_row, pivot_row, .. } = &mut self.workspace;
        pivot_row.clear();
        let mut all_terms = 0;
        for (rank, times) in inverse_row.nonzeros() {
            let row = self.factors.row_at(rank);
            let is_sifted = !self.sifting.sleepers.is_empty();
            let terms =
                if is_sifted { &self.sifting.awake_terms[row][..] } else { &self.matrix.rows[row] };
            pivot_row.add_multiple(times, terms);
            pivot_row.add(self.matrix.sum_of(row), times * WEIGHT_OF_SUM);
            self.operations += 8 + terms.len();
            all_terms += self.matrix.rows[row].len();
        }
        self.sifting.note_terms(all_terms);
    }

    /// Lists the variables that can move the leaving one towards its bound. The sign is 1 if that is down.
    fn list_breakpoints(&mut self, sign: f64) {
        let Workspace { pivot_row, breakpoints, .. } = &mut self.workspace;
        breakpoints.clear();
        let mut count = 0;
        for (variable, signed_weight) in pivot_row.nonzeros() {
            let direction = self.directions[variable];
            let weight = sign * direction * signed_weight;
            if weight > SMALLEST_PIVOT {
                let step = direction * self.reduced_costs[variable] / weight;
                let range = self.variables[variable].upper - self.variables[variable].lower;
                breakpoints.push(Breakpoint { variable, step, weight, relief: weight * range });
            }
            count += 1;
        }
        self.operations += 4 * count + 12 * breakpoints.len();
    }

    /// Returns false if it shows the updated factors to be inaccurate.
    fn compute_pivot_column(&mut self, entering: usize, rank: usize) -> bool {
        let Workspace { pivot_column, pivot_row, .. } = &mut self.workspace;
        pivot_column.clear();
        self.factors.add_column(&self.matrix, entering, 1.0, pivot_column);
        self.factors.solve_for_entering(pivot_column);

        let pivot = pivot_row.values[entering];
        let agrees =
            (pivot_column.values[rank] - pivot).abs() <= LARGEST_DISAGREEMENT * pivot.abs();
        // New factors would be no better, so the pivot is made, and then they are computed.
        self.is_stale = !agrees;
        agrees || self.factors.is_fresh()
    }

    /// Moves the entering variable until the leaving one is at its bound. The edge weights change on the same ranks.
    fn update_values(&mut self, entering: usize, rank: usize, bound: f64) {
        let Workspace { inverse_row, overlaps, pivot_row, .. } = &mut self.workspace;
        overlaps.clear();
        for (rank, weight) in inverse_row.nonzeros() {
            overlaps.add(rank, weight);
        }
        self.factors.solve(overlaps);

        let pivot = pivot_row.values[entering];
        let leaving = self.variables[self.factors.variable_at(rank)];
        let step = (leaving.value - bound) / pivot;
        let new_weight = leaving.edge_weight / (pivot * pivot);
        let pivot_column = std::mem::take(&mut self.workspace.pivot_column);
        for (other, weight) in pivot_column.nonzeros() {
            let variable = &mut self.variables[self.factors.variable_at(other)];
            variable.value -= step * weight;
            let overlap = self.workspace.overlaps.values[other];
            let change = weight * (weight * new_weight - 2.0 * overlap / pivot);
            variable.edge_weight = (variable.edge_weight + change).max(LEAST_EDGE_WEIGHT);
            self.note_merit(other);
            self.operations += 6;
        }
        self.workspace.pivot_column = pivot_column;

        self.variables[self.factors.variable_at(rank)].value = bound;
        self.variables[entering].value += step;
        self.variables[entering].edge_weight = new_weight.max(LEAST_EDGE_WEIGHT);
        self.objective += step * self.reduced_costs[entering];
    }

    fn update_reduced_costs(&mut self, entering: usize) {
        // The tolerance lets a reduced cost have the wrong sign, but the step must not go backwards.
        if self.reduced_costs[entering] * self.directions[entering] > 0.0 {
            let pivot_row = &self.workspace.pivot_row;
            let step = self.reduced_costs[entering] / pivot_row.values[entering];
            for (variable, weight) in pivot_row.nonzeros() {
                self.reduced_costs[variable] -= step * weight;
            }
        }
        self.reduced_costs[entering] = 0.0;
    }

    fn exchange(&mut self, entering: usize, rank: usize, is_at_upper: bool) {
        let leaving = self.factors.variable_at(rank);
        self.variables[leaving].is_basic = false;
        self.move_to_bound(leaving, is_at_upper);
        self.merits.set(rank, 0.0);

        self.variables[entering].is_basic = true;
        self.directions[entering] = 0.0;
        let pivot = self.workspace.pivot_row.values[entering];
        let new_rank = self.factors.update(rank, entering, pivot);
        self.note_merit(new_rank);

        self.pivots += 1;
        if let Some(row) = self.matrix.row_of(entering) {
            self.pool.needed_at[row] = self.pivots;
        }
    }
}
