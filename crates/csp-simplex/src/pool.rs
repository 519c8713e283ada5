//! The choice of the *active* rows. The method sees no others, so a row that never binds costs it nothing.
//!
//! 1. At an optimum of the active rows, check the others whose columns have moved since the last check.
//! 2. Activate the most violated.
//! 3. Deactivate a row whose sum has long been basic, and so has been idle.

use crate::program::Program;
use crate::sparse::Entry;

/// One check activates at most this many rows, or as many as are active. The first few often mend the rest.
const FEWEST_AT_ONCE: usize = 200;
/// A row is idle after so many pivots, and one more for each active row, without binding.
const IDLE_PIVOTS: u64 = 300;
/// Deactivating takes a pass over the matrix, so it waits until one in so many rows is idle.
const RARITY_OF_IDLE_ROWS: usize = 8;

#[derive(Clone, Debug)]
pub(crate) struct Pool {
    /// By column, the rows that have it, and its value when those were last checked.
    rows_of_columns: Vec<Vec<u32>>,
    checked_values: Vec<f64>,
    /// The rows that may be violated though no column has moved.
    suspects: Vec<usize>,
    is_suspect: Vec<bool>,
    /// By row, the pivots when it was last activated or binding.
    pub(crate) needed_at: Vec<u64>,
    /// The numbers of the rows that were removed.
    pub(crate) free_numbers: Vec<usize>,
}

impl Pool {
    pub(crate) fn new(column_count: usize) -> Self {
        Self {
            rows_of_columns: vec![Vec::new(); column_count],
            checked_values: vec![0.0; column_count],
            suspects: Vec::new(),
            is_suspect: Vec::new(),
            needed_at: Vec::new(),
            free_numbers: Vec::new(),
        }
    }

    pub(crate) fn add(&mut self, row: usize, terms: &[Entry]) {
        if row == self.is_suspect.len() {
            self.is_suspect.push(false);
            self.needed_at.push(0);
        }
        for term in terms {
            self.rows_of_columns[term.index()].push(row as u32);
        }
        self.suspect(row);
    }

    pub(crate) fn remove(&mut self, row: usize, terms: &[Entry]) {
        for term in terms {
            // The rows that are removed are among the latest.
            let rows = &mut self.rows_of_columns[term.index()];
            if let Some(place) = rows.iter().rposition(|&other| other as usize == row) {
                rows.swap_remove(place);
            }
        }
        self.free_numbers.push(row);
    }

    #[inline]
    fn suspect(&mut self, row: usize) {
        if !self.is_suspect[row] {
            self.is_suspect[row] = true;
            self.suspects.push(row);
        }
    }
}

impl Program {
    /// Steps 1 and 2. Returns whether any row is violated.
    pub(crate) fn activate_violated_rows(&mut self) -> bool {
        self.suspect_rows_of_moved_columns();
        let mut violated = Vec::new();
        for row in std::mem::take(&mut self.pool.suspects) {
            self.pool.is_suspect[row] = false;
            if !self.matrix.is_active[row] {
                violated.extend(self.violation(row).map(|distance| Entry::new(row, distance)));
            }
        }

        let most = FEWEST_AT_ONCE.max(self.matrix.active.len());
        if violated.len() > most {
            violated.select_nth_unstable_by(most, |one, other| {
                other.weight.total_cmp(&one.weight).then(one.index().cmp(&other.index()))
            });
            for left_over in violated.drain(most..) {
                self.pool.suspect(left_over.index());
            }
            // The order in which the selection leaves them may differ between platforms.
            violated.sort_unstable_by_key(|row| row.index());
            self.pool.suspects.sort_unstable();
        }
        for row in violated.iter().map(|row| row.index()) {
            self.matrix.activate(row);
            self.pool.needed_at[row] = self.pivots;
            self.variables[self.matrix.sum_of(row)].edge_weight = 1.0;
            self.is_stale = true;
        }
        !violated.is_empty()
    }

    fn suspect_rows_of_moved_columns(&mut self) {
        for column in 0..self.stated.len() {
            let value = self.variables[column].value;
            if value == self.pool.checked_values[column] {
                continue;
            }
            self.pool.checked_values[column] = value;
            let rows = std::mem::take(&mut self.pool.rows_of_columns[column]);
            for &row in &rows {
                if !self.matrix.is_active[row as usize] {
                    self.pool.suspect(row as usize);
                }
            }
            self.operations += 4 + rows.len();
            self.pool.rows_of_columns[column] = rows;
        }
        self.operations += self.stated.len();
    }

    /// The square of the distance from the values to the row, if they violate it.
    fn violation(&mut self, row: usize) -> Option<f64> {
        let terms = &self.matrix.rows[row];
        let mut total = 0.0;
        let mut squares = 0.0;
        for term in terms {
            total += term.weight * self.pool.checked_values[term.index()];
            squares += term.weight * term.weight;
        }
        self.operations += 10 + terms.len();

        let sum = &mut self.variables[self.matrix.sum_of(row)];
        sum.value = total;
        let excess = sum.excess();
        (excess > 0.0).then(|| excess * excess / squares)
    }

    /// Step 3. The basis must be factorised afterwards.
    pub(crate) fn deactivate_idle_rows(&mut self) {
        let patience = IDLE_PIVOTS + self.matrix.active.len() as u64;
        let mut idle = Vec::new();
        for &row in &self.matrix.active {
            let sum = &self.variables[self.matrix.sum_of(row)];
            let is_slack = sum.is_basic && sum.lower < sum.upper && sum.excess() == 0.0;
            if is_slack && self.pivots > self.pool.needed_at[row] + patience {
                idle.push(row);
            }
        }
        if idle.len() * RARITY_OF_IDLE_ROWS <= self.matrix.active.len() {
            return;
        }
        self.matrix.deactivate(&idle);
        for row in idle {
            self.pool.suspect(row);
        }
    }
}
