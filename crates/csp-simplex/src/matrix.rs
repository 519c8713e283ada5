//! The scaled rows, and the columns of those that are active.
//!
//! The *variables* are the columns, and then one for each row's sum. So each row is an equation,
//! `terms - sum = 0`, and its limits are bounds like any others.

use crate::sparse::Entry;

/// The weight of a row's sum in that row.
pub(crate) const WEIGHT_OF_SUM: f64 = -1.0;

#[derive(Clone, Debug)]
pub(crate) struct Matrix {
    /// Every row, whether it is active or not.
    pub(crate) rows: Vec<Box<[Entry]>>,
    /// Each column's entries in the active rows.
    pub(crate) columns: Vec<Vec<Entry>>,
    pub(crate) active: Vec<usize>,
    /// By row.
    pub(crate) is_active: Vec<bool>,
}

impl Matrix {
    pub(crate) fn new(column_count: usize) -> Self {
        Self {
            rows: Vec::new(),
            columns: vec![Vec::new(); column_count],
            active: Vec::new(),
            is_active: Vec::new(),
        }
    }

    /// The variable for a row's sum.
    #[inline]
    pub(crate) fn sum_of(&self, row: usize) -> usize {
        self.columns.len() + row
    }

    /// The row whose sum a variable is. `None` for a column.
    #[inline]
    pub(crate) fn row_of(&self, variable: usize) -> Option<usize> {
        variable.checked_sub(self.columns.len())
    }

    pub(crate) fn activate(&mut self, row: usize) {
        self.is_active[row] = true;
        self.active.push(row);
        for term in &self.rows[row] {
            self.columns[term.index()].push(Entry::new(row, term.weight));
        }
    }

    pub(crate) fn deactivate(&mut self, rows: &[usize]) {
        for &row in rows {
            self.is_active[row] = false;
        }
        self.active.retain(|&row| self.is_active[row]);
        for column in &mut self.columns {
            column.retain(|entry| self.is_active[entry.index()]);
        }
    }
}
