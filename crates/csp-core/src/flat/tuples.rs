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
    pub(crate) fn new(mut rows: Vec<Vec<i64>>) -> Self {
        rows.sort_unstable();
        Self { cells: rows.concat().into(), count: rows.len() }
    }

    pub(crate) fn len(&self) -> usize {
        self.count
    }

    pub(crate) fn row(&self, number: usize) -> &[i64] {
        let width = self.cells.len() / self.count;
        &self.cells[number * width..][..width]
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
