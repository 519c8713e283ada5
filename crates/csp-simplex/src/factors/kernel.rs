//! Gaussian elimination of a sparse matrix, in the order of Markowitz (1957).
//!
//! 1. Look at a few of the shortest columns and rows.
//! 2. Of their entries that are not small for their column, pivot on the one that can make the fewest new entries.
//! 3. Subtract multiples of the pivot's column from the others of its row.

use super::buckets::Buckets;
use crate::sparse::{Entry, NEGLIGIBLE};

/// A matrix with no larger weight left is singular.
pub(super) const SMALLEST_PIVOT: f64 = 1e-10;
/// A pivot is at least this part of the largest weight in its column. More is more accurate, and less is sparser.
const THRESHOLD: f64 = 0.1;
/// Looking at more lines than this saves few entries.
const LINES_TO_SEARCH: usize = 4;

#[derive(Clone, Copy, Debug)]
pub(super) struct Pivot {
    pub(super) row: usize,
    pub(super) column: usize,
    pub(super) weight: f64,
    /// The most new entries that it can make.
    fill: usize,
}

#[derive(Debug)]
pub(super) struct Kernel {
    /// Each column's entries. The first `finished` of them are in rows that have pivoted, and change no more.
    columns: Vec<Vec<Entry>>,
    finished: Vec<usize>,
    /// By row, the columns that have an entry there and have not pivoted.
    rows: Vec<Vec<u32>>,
    column_buckets: Buckets,
    row_buckets: Buckets,
    /// By row, its weight in the pivot's column over the pivot, and the last column that was seen to have it.
    multipliers: Vec<f64>,
    seen_in: Vec<usize>,
    /// The column of each step so far.
    steps: Vec<usize>,
    pub(super) operations: usize,
}

impl Kernel {
    /// The matrix is square. Its rows and columns that are empty have no part.
    pub(super) fn new(columns: Vec<Vec<Entry>>) -> Self {
        let size = columns.len();
        let mut rows = vec![Vec::new(); size];
        let mut column_buckets = Buckets::new(size);
        let mut operations = 8 * size;
        for (column, entries) in columns.iter().enumerate() {
            column_buckets.set_count(column, entries.len());
            for entry in entries {
                rows[entry.index()].push(column as u32);
            }
            operations += 30 * entries.len();
        }
        let mut row_buckets = Buckets::new(size);
        for (row, pattern) in rows.iter().enumerate() {
            row_buckets.set_count(row, pattern.len());
        }
        Self {
            columns,
            finished: vec![0; size],
            rows,
            column_buckets,
            row_buckets,
            multipliers: vec![0.0; size],
            seen_in: vec![usize::MAX; size],
            steps: Vec::new(),
            operations,
        }
    }

    /// All the entries of the column that pivoted at a step, as they were then.
    pub(super) fn column_of_step(&self, step: usize) -> &[Entry] {
        &self.columns[self.steps[step]]
    }

    /// `None` if no entry that is left can be a pivot.
    pub(super) fn eliminate_next(&mut self) -> Option<Pivot> {
        let pivot = self.choose()?;
        self.steps.push(pivot.column);
        self.column_buckets.set_count(pivot.column, 0);
        self.row_buckets.set_count(pivot.row, 0);

        let mut below = self.open_entries(pivot.column).to_vec();
        below.retain(|entry| entry.index() != pivot.row);
        for entry in &below {
            self.multipliers[entry.index()] = entry.weight / pivot.weight;
            let pattern = &mut self.rows[entry.index()];
            if let Some(place) = pattern.iter().position(|&column| column as usize == pivot.column)
            {
                pattern.swap_remove(place);
            }
            self.operations += 10 + pattern.len() / 2;
        }
        for column in std::mem::take(&mut self.rows[pivot.row]) {
            if column as usize != pivot.column {
                self.subtract(column as usize, pivot.row, &below);
            }
        }
        for row in below.iter().map(|entry| entry.index()) {
            self.multipliers[row] = 0.0;
            self.row_buckets.set_count(row, self.rows[row].len());
        }
        self.operations += 150;
        Some(pivot)
    }

    fn open_entries(&self, column: usize) -> &[Entry] {
        &self.columns[column][self.finished[column]..]
    }

    /// Steps 1 and 2.
    fn choose(&self) -> Option<Pivot> {
        let mut best = None;
        let mut searched = 0;
        for count in 1..=self.columns.len() {
            // Every shorter line has been searched, so no entry that is left can do better than this.
            let least_fill = (count - 1) * (count - 1);
            let is_settled = |best: Option<Pivot>, searched: usize| {
                best.is_some_and(|best| best.fill <= least_fill || searched >= LINES_TO_SEARCH)
            };
            for column in self.column_buckets.lines_with(count) {
                self.consider(column, None, &mut best);
                searched += 1;
                if is_settled(best, searched) {
                    return best;
                }
            }
            for row in self.row_buckets.lines_with(count) {
                for &column in &self.rows[row] {
                    self.consider(column as usize, Some(row), &mut best);
                }
                searched += 1;
                if is_settled(best, searched) {
                    return best;
                }
            }
        }
        best
    }

    /// Keeps the best pivot in a column, or in just one row of that, if it is the best so far.
    fn consider(&self, column: usize, only_row: Option<usize>, best: &mut Option<Pivot>) {
        let entries = self.open_entries(column);
        let fill_in = |row: usize| (entries.len() - 1) * (self.rows[row].len() - 1);
        if only_row.zip(*best).is_some_and(|(row, best)| fill_in(row) >= best.fill) {
            return;
        }
        let largest = entries.iter().map(|entry| entry.weight.abs()).fold(0.0, f64::max);
        let least = SMALLEST_PIVOT.max(THRESHOLD * largest);
        for entry in entries {
            let row = entry.index();
            if only_row.is_none_or(|only| only == row)
                && entry.weight.abs() >= least
                && best.is_none_or(|best| fill_in(row) < best.fill)
            {
                *best = Some(Pivot { row, column, weight: entry.weight, fill: fill_in(row) });
            }
        }
    }

    /// Step 3, for one column. `below` is the pivot's column without the pivot.
    fn subtract(&mut self, column: usize, pivot_row: usize, below: &[Entry]) {
        let entries = &mut self.columns[column];
        let first = self.finished[column];
        let place = entries[first..].iter().position(|entry| entry.index() == pivot_row);
        entries.swap(first, first + place.expect("the row lists this column"));
        self.finished[column] += 1;
        let times = entries[first].weight;

        if times.abs() > NEGLIGIBLE {
            for entry in &mut entries[first + 1..] {
                entry.weight -= times * self.multipliers[entry.index()];
                self.seen_in[entry.index()] = column;
            }
            for row in below.iter().map(|entry| entry.index()) {
                if self.seen_in[row] != column {
                    entries.push(Entry::new(row, -times * self.multipliers[row]));
                    self.rows[row].push(column as u32);
                }
            }
        }
        let count = entries.len() - self.finished[column];
        self.column_buckets.set_count(column, count);
        self.operations += 20 + 2 * count + below.len();
    }
}
