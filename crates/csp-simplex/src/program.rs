//! The program, and its latest solution.

use crate::basis::Basis;
use crate::rows::{Nonzero, RowPool, ScaledRow};

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct ColumnState {
    pub(crate) lower: f64,
    pub(crate) upper: f64,
    /// The column's cost, plus its weight in each tight row times that row's dual.
    pub(crate) reduced_cost: f64,
}

/// So many times a scaled row, as a part of a proof.
#[derive(Clone, Copy, Debug)]
pub(crate) struct RowMultiple {
    pub(crate) row: usize,
    pub(crate) times: f64,
}

/// A linear program, with the basis of its last solution.
#[derive(Clone, Debug)]
pub struct Program {
    pub(crate) costs: Vec<Nonzero>,
    pub(crate) columns: Vec<ColumnState>,
    pub(crate) rows: RowPool,
    pub(crate) basis: Basis,
    pub(crate) values: Vec<f64>,
    /// Each tight row's multiplier, by its place.
    pub(crate) duals: Vec<f64>,
    /// The proof that there is no solution, if that is how the last run ended.
    pub(crate) ray: Option<Vec<RowMultiple>>,
    /// Room to add up the pivot row, by column. It is all 0 between pivots.
    pub(crate) dense_pivot_row: Vec<f64>,
    /// The pivots since the basis was last empty.
    pub(crate) pivots: u64,
    pub(crate) work: u64,
}

impl Program {
    /// A program with a column for each cost, whose bounds are 0 until they are set.
    pub fn new(costs: Vec<f64>) -> Self {
        let count = costs.len();
        let mut nonzero_costs = Vec::new();
        for (column, weight) in costs.into_iter().enumerate() {
            if weight != 0.0 {
                nonzero_costs.push(Nonzero { column, weight });
            }
        }

        Self {
            costs: nonzero_costs,
            columns: vec![ColumnState::default(); count],
            rows: RowPool::default(),
            basis: Basis::new(count),
            values: vec![0.0; count],
            duals: Vec::new(),
            ray: None,
            dense_pivot_row: vec![0.0; count],
            pivots: 0,
            work: 0,
        }
    }

    /// Adds `terms · x <= limit`, where a term is a column and its weight. Rows are numbered from 0.
    /// No column may be in one twice.
    pub fn add_row(&mut self, terms: impl IntoIterator<Item = (usize, f64)>, limit: f64) {
        let terms = terms.into_iter().map(|(column, weight)| Nonzero { column, weight });
        self.rows.all.push(ScaledRow::new(terms.collect(), limit));
    }

    /// Sets a column's bounds, which must both be finite.
    #[inline]
    pub fn set_bounds(&mut self, column: usize, lower: f64, upper: f64) {
        let state = &mut self.columns[column];
        state.lower = lower;
        state.upper = upper;
    }

    /// Each column's value.
    pub fn values(&self) -> &[f64] {
        &self.values
    }

    /// The columns that need not be at a bound.
    pub fn basic_columns(&self) -> &[usize] {
        &self.basis.columns
    }

    /// Some rows, each with a positive multiplier.
    pub fn multipliers(&self) -> impl Iterator<Item = (usize, f64)> {
        // The proof is the ray if there is one, and else the duals.
        let ray = self.ray.as_deref().unwrap_or_default();
        let duals: &[f64] = if self.ray.is_some() { &[] } else { &self.duals };
        let of_tight_rows =
            self.basis.rows.iter().zip(duals).map(|(&row, &times)| RowMultiple { row, times });

        let proof = ray.iter().copied().chain(of_tight_rows);
        let positive = proof.filter(|multiple| multiple.times > 0.0);
        positive.map(|RowMultiple { row, times }| (row, times * self.rows.all[row].scale))
    }

    /// The steps of all runs so far, of a few nanoseconds each.
    pub fn work(&self) -> u64 {
        self.work
    }
}
