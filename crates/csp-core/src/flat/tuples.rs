//! The rows of a table.

use std::cmp::Ordering;
use std::sync::Arc;

/// Rows of one length, in order, end to end.
#[derive(Clone, Debug)]
pub(crate) struct Tuples {
    cells: Arc<[i64]>,
    count: usize,
}

impl Tuples {
    /// Takes so many rows, end to end, in any order.
    pub(crate) fn new(cells: &[i64], count: usize) -> Self {
        if cells.is_empty() {
            return Self { cells: cells.into(), count };
        }
        let mut rows: Vec<&[i64]> = cells.chunks(cells.len() / count).collect();
        rows.sort_unstable();
        Self { cells: rows.concat().into(), count }
    }

    pub(crate) fn len(&self) -> usize {
        self.count
    }

    pub(crate) fn row(&self, number: usize) -> &[i64] {
        let width = self.cells.len() / self.count;
        &self.cells[number * width..][..width]
    }

    /// The rows of a table on two terms.
    pub(crate) fn pairs(&self) -> &[[i64; 2]] {
        self.cells.as_chunks().0
    }

    pub(crate) fn rows(&self) -> Vec<Vec<i64>> {
        (0..self.count).map(|number| self.row(number).to_vec()).collect()
    }

    /// The tuple is as long as a row.
    pub(crate) fn contains(&self, tuple: &[i64]) -> bool {
        let mut low = 0;
        let mut high = self.count;
        while low < high {
            let middle = low.midpoint(high);
            match self.cells[middle * tuple.len()..][..tuple.len()].cmp(tuple) {
                Ordering::Less => low = middle + 1,
                Ordering::Equal => return true,
                Ordering::Greater => high = middle,
            }
        }
        false
    }
}
