//! Each variable's value and reduced cost.
//!
//! A variable that is not *basic* is at its cheaper bound, and the basic ones follow from the rows. Since every
//! variable has two bounds, any basis is then dual feasible, and the last one serves however the bounds have changed.

use crate::program::Program;
use crate::sparse::Entry;

/// By so much, rounding may put a value past its bound.
const ABSOLUTE_TOLERANCE: f64 = 1e-7;
/// The further error that rounding may make, as a part of the value.
const RELATIVE_TOLERANCE: f64 = 1e-11;
/// A reduced cost may have the wrong sign by so much.
pub(crate) const DUAL_TOLERANCE: f64 = 1e-9;
/// One that is wrong by up to this is taken for 0, lest its rounding error move the variable to its other bound.
pub(crate) const LARGEST_DUAL_ERROR: f64 = 20.0 * DUAL_TOLERANCE;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Variable {
    pub(crate) value: f64,
    pub(crate) lower: f64,
    pub(crate) upper: f64,
    /// For a basic variable, about the square of the length of its row of the inverse.
    pub(crate) edge_weight: f64,
    pub(crate) is_basic: bool,
}

impl Variable {
    pub(crate) fn new(lower: f64, upper: f64) -> Self {
        Self { value: lower, lower, upper, edge_weight: 1.0, is_basic: false }
    }

    /// The sum of a row that is not active counts as basic.
    pub(crate) fn sum_of_row(lower: f64, upper: f64) -> Self {
        Self { is_basic: true, ..Self::new(lower, upper) }
    }

    /// How far the value is beyond a bound, or 0 if rounding can explain that.
    #[inline]
    pub(crate) fn excess(&self) -> f64 {
        let excess = (self.value - self.upper).max(self.lower - self.value);
        if excess > self.tolerance() { excess } else { 0.0 }
    }

    #[inline]
    pub(crate) fn tolerance(&self) -> f64 {
        ABSOLUTE_TOLERANCE + RELATIVE_TOLERANCE * self.value.abs()
    }
}

impl Program {
    /// Factorises the basis, and computes all else from that.
    pub(crate) fn refresh(&mut self) {
        let operations_before = self.operations + self.factors.operations;
        self.deactivate_idle_rows();
        self.factors.factorize(&self.matrix, &mut self.variables);
        self.is_stale = false;
        self.workspace.reset(self.factors.capacity(), self.variables.len());

        self.compute_reduced_costs();
        for column in 0..self.stated.len() {
            self.settle(column);
        }
        for place in 0..self.matrix.active.len() {
            self.settle(self.matrix.sum_of(self.matrix.active[place]));
        }
        self.compute_basic_values();
        self.sift();
        self.operations += 16 * (self.stated.len() + self.matrix.active.len());
        self.factors.cost_of_refreshing =
            self.operations + self.factors.operations - operations_before;
    }

    fn compute_reduced_costs(&mut self) {
        let duals = &mut self.workspace.inverse_row;
        for column in 0..self.stated.len() {
            if self.variables[column].is_basic {
                duals.set(self.factors.rank_of_variable(column), self.perturbed_costs[column]);
            }
        }
        self.factors.solve_transposed(duals);

        self.reduced_costs[..self.stated.len()].copy_from_slice(&self.perturbed_costs);
        for &row in &self.matrix.active {
            let dual = duals.values[self.factors.rank_of_row(row)];
            self.reduced_costs[self.matrix.sum_of(row)] = dual;
            if dual != 0.0 {
                for term in &self.matrix.rows[row] {
                    self.reduced_costs[term.index()] -= dual * term.weight;
                }
                self.operations += self.matrix.rows[row].len();
            }
        }
    }

    fn settle(&mut self, variable: usize) {
        if self.variables[variable].is_basic {
            self.reduced_costs[variable] = 0.0;
            self.directions[variable] = 0.0;
        } else {
            self.move_to_cheaper_bound(variable);
        }
    }

    /// If the variable has no reduced cost to speak of, it goes to its nearer bound.
    pub(crate) fn move_to_cheaper_bound(&mut self, variable: usize) {
        let Variable { value, lower, upper, .. } = self.variables[variable];
        let reduced_cost = &mut self.reduced_costs[variable];
        let is_at_upper = if reduced_cost.abs() > LARGEST_DUAL_ERROR {
            *reduced_cost < 0.0
        } else {
            upper - value < value - lower
        };
        if lower < upper && is_at_upper == (*reduced_cost > 0.0) {
            *reduced_cost = 0.0;
        }
        self.move_to_bound(variable, is_at_upper);
    }

    /// The basic variables follow at the next [`follow_moves`](Self::follow_moves).
    #[inline]
    pub(crate) fn move_to_bound(&mut self, variable: usize, is_at_upper: bool) {
        let Variable { value, lower, upper, .. } = self.variables[variable];
        let (bound, direction) = if is_at_upper { (upper, -1.0) } else { (lower, 1.0) };
        self.directions[variable] = if lower < upper { direction } else { 0.0 };
        if bound != value {
            self.variables[variable].value = bound;
            self.objective += self.reduced_costs[variable] * (bound - value);
            self.moves.push(Entry::new(variable, bound - value));
        }
    }

    /// As if every variable had moved to its bound from 0.
    fn compute_basic_values(&mut self) {
        self.moves.clear();
        let sums = self.matrix.active.iter().map(|&row| self.matrix.sum_of(row));
        for number in (0..self.stated.len()).chain(sums) {
            let variable = &mut self.variables[number];
            if variable.is_basic {
                variable.value = 0.0;
            } else if variable.value != 0.0 {
                self.moves.push(Entry::new(number, variable.value));
            }
        }
        self.merits.reset(self.factors.capacity());
        self.follow_moves();

        for rank in 0..self.matrix.active.len() {
            self.note_merit(rank);
        }
        self.compute_objective();
    }

    pub(crate) fn compute_objective(&mut self) {
        self.operations += self.stated.len();
        let columns = self.perturbed_costs.iter().zip(&self.variables);
        self.objective = columns.map(|(cost, variable)| cost * variable.value).sum();
    }

    /// Moves the basic variables so that the rows hold again.
    pub(crate) fn follow_moves(&mut self) {
        if self.moves.is_empty() {
            return;
        }
        let mut steps = std::mem::take(&mut self.workspace.steps);
        steps.clear();
        for step in self.moves.drain(..) {
            self.factors.add_column(&self.matrix, step.index(), -step.weight, &mut steps);
        }
        self.factors.solve(&mut steps);
        for (rank, step) in steps.nonzeros() {
            self.variables[self.factors.variable_at(rank)].value += step;
            self.note_merit(rank);
            self.operations += 4;
        }
        self.workspace.steps = steps;
    }

    #[inline]
    pub(crate) fn note_merit(&mut self, rank: usize) {
        let variable = &self.variables[self.factors.variable_at(rank)];
        let excess = variable.excess();
        self.merits.set(rank, excess * excess / variable.edge_weight);
    }
}
