//! What can be read of the latest solution, in the user's units.
//!
//! A *multiplier* of a row is positive if it is for the upper limit, and negative if it is for the lower. In a proof,
//! one for a limit that the row lacks is to be left out.

use crate::program::Program;

/// A unit of work is a few nanoseconds, which is about so many operations.
pub(crate) const OPERATIONS_IN_A_UNIT: usize = 3;

impl Program {
    /// A column's value.
    #[inline]
    pub fn value(&self, column: usize) -> f64 {
        self.variables[column].value * self.units[column]
    }

    /// By how much the [`bound`](Self::bound) would rise for each unit that the column gains.
    #[inline]
    pub fn reduced_cost(&self, column: usize) -> f64 {
        self.reduced_costs[column] * self.cost_unit / self.units[column]
    }

    /// The columns that need not be at a bound.
    pub fn basic_columns(&self) -> impl Iterator<Item = usize> {
        self.factors.basic_variables().filter(|&variable| variable < self.stated.len())
    }

    /// About the cost of the values. It is quicker to read than the [`bound`](Self::bound).
    pub fn objective(&self) -> f64 {
        self.objective * self.cost_unit
    }

    /// The least cost that the multipliers prove, unless the program is infeasible.
    pub fn bound(&self) -> f64 {
        // The reduced costs are those of the perturbed costs.
        let mut bound = 0.0;
        for (column, stated) in self.stated.iter().enumerate() {
            let perturbation = self.perturbed_costs[column] - stated.cost;
            let reduced_cost = self.reduced_costs[column] - perturbation;
            let variable = &self.variables[column];
            bound +=
                reduced_cost * if reduced_cost > 0.0 { variable.lower } else { variable.upper };
        }
        for &row in &self.matrix.active {
            let sum = self.matrix.sum_of(row);
            bound += self.reduced_costs[sum] * self.variables[sum].value;
        }
        bound * self.cost_unit
    }

    /// Some rows, each with its multiplier. Together with the costs they prove the bound. If the program is
    /// infeasible, they prove that by themselves.
    pub fn multipliers(&self) -> Vec<(usize, f64)> {
        if let Some(ray) = &self.ray {
            return ray.clone();
        }
        let mut multipliers = Vec::new();
        for &row in &self.matrix.active {
            let sum = self.matrix.sum_of(row);
            if self.reduced_costs[sum] != 0.0 {
                multipliers.push((row, -self.reduced_cost(sum)));
            }
        }
        multipliers
    }

    /// The multipliers of the sum of rows in which a basic column has the weight 1, and no other has any. No row may
    /// have been added since the last run.
    pub fn tableau_row(&mut self, column: usize) -> Vec<(usize, f64)> {
        self.compute_inverse_row(self.factors.rank_of_variable(column));
        self.inverse_row_as_multipliers(self.units[column])
    }

    pub(crate) fn inverse_row_as_multipliers(&self, times: f64) -> Vec<(usize, f64)> {
        let mut multipliers = Vec::new();
        for (rank, weight) in self.workspace.inverse_row.nonzeros() {
            let row = self.factors.row_at(rank);
            multipliers.push((row, times * weight / self.units[self.matrix.sum_of(row)]));
        }
        multipliers
    }

    /// The rows that the method has lately needed.
    pub fn active_rows(&self) -> &[usize] {
        &self.matrix.active
    }

    /// Whether a row is one of those.
    pub fn is_active(&self, row: usize) -> bool {
        self.matrix.is_active[row]
    }

    /// The iterations of all runs so far.
    pub fn pivots(&self) -> u64 {
        self.pivots
    }

    /// The steps of all runs so far, of a few nanoseconds each.
    pub fn work(&self) -> u64 {
        ((self.operations + self.factors.operations) / OPERATIONS_IN_A_UNIT) as u64
    }
}
