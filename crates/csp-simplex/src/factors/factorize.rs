//! The factorisation of a basis, after Suhl and Suhl (1990).
//!
//! 1. A row whose sum is basic pivots on that.
//! 2. A column with one row left pivots there, and then likewise a row with one column left. No weight changes so far.
//! 3. What is left is the *kernel*, which takes elimination (`kernel`).
//! 4. If that is singular, the columns that are left over give way to the sums of the rows that are.

use super::Factors;
use super::kernel::{Kernel, SMALLEST_PIVOT};
use crate::basis::Variable;
use crate::matrix::{Matrix, WEIGHT_OF_SUM};
use crate::sparse::{Entry, EntryLists};

const UNRANKED: u32 = u32::MAX;

/// The basic columns in the rows whose sums are not basic. Both are numbered from 0 here, and are equally many.
struct Square {
    /// The matrix's number of each.
    row_numbers: Vec<usize>,
    column_numbers: Vec<usize>,
    columns: EntryLists,
    rows: EntryLists,
}

impl Factors {
    pub(crate) fn factorize(&mut self, matrix: &Matrix, variables: &mut [Variable]) {
        // Each failure has put some sums in the basis, and a basis of sums alone cannot fail.
        while !self.try_to_factorize(matrix, variables) {}
        self.lower.rows.transpose_from(&self.lower.columns);
        self.upper.rows.transpose_from(&self.upper.columns);
        self.etas.clear();
        self.spikes.clear();
        self.cost_of_updates = 0;
        let entries = self.lower.columns.entry_count() + self.upper.columns.entry_count();
        self.operations += 20 * entries + 24 * self.rows.len();
    }

    /// Returns false if it has had to take step 4.
    fn try_to_factorize(&mut self, matrix: &Matrix, variables: &mut [Variable]) -> bool {
        self.rows.clear();
        self.variables.clear();
        self.inverse_diagonal.clear();
        self.ranks_of_rows.resize(matrix.rows.len(), UNRANKED);
        self.ranks_of_variables.resize(variables.len(), UNRANKED);

        let square = self.rank_basic_sums(matrix, variables);
        self.rank_singletons(&square.columns, &square.rows, &square, Singleton::Column);
        self.first_of_lower = self.rows.len();
        self.rank_singletons(&square.rows, &square.columns, &square, Singleton::Row);

        let first_of_kernel = self.rows.len();
        let mut kernel = self.kernel_of(&square);
        while let Some(pivot) = kernel.eliminate_next() {
            self.rank(
                square.row_numbers[pivot.row],
                square.column_numbers[pivot.column],
                pivot.weight,
            );
        }
        self.operations += kernel.operations;

        if self.rows.len() < matrix.active.len() {
            self.replace_unranked(&square, matrix, variables);
            return false;
        }
        self.write_columns(matrix, &square, &kernel, first_of_kernel);
        true
    }

    fn rank(&mut self, row: usize, variable: usize, weight: f64) {
        self.ranks_of_rows[row] = self.rows.len() as u32;
        self.ranks_of_variables[variable] = self.rows.len() as u32;
        self.rows.push(row as u32);
        self.variables.push(variable as u32);
        self.inverse_diagonal.push(1.0 / weight);
    }

    /// Step 1. Returns what is left.
    fn rank_basic_sums(&mut self, matrix: &Matrix, variables: &[Variable]) -> Square {
        let mut row_numbers = Vec::new();
        let mut places_of_rows = vec![UNRANKED; matrix.rows.len()];
        for &row in &matrix.active {
            if variables[matrix.sum_of(row)].is_basic {
                self.rank(row, matrix.sum_of(row), WEIGHT_OF_SUM);
            } else {
                self.ranks_of_rows[row] = UNRANKED;
                places_of_rows[row] = row_numbers.len() as u32;
                row_numbers.push(row);
            }
        }

        let mut column_numbers = Vec::with_capacity(row_numbers.len());
        let mut columns = EntryLists::default();
        columns.clear();
        for (column, entries) in matrix.columns.iter().enumerate() {
            if !variables[column].is_basic {
                continue;
            }
            self.ranks_of_variables[column] = UNRANKED;
            column_numbers.push(column);
            for entry in entries {
                let place = places_of_rows[entry.index()];
                if place != UNRANKED {
                    columns.push(Entry::new(place as usize, entry.weight));
                }
            }
            columns.end_list();
        }
        let mut rows = EntryLists::default();
        rows.transpose_from(&columns);
        Square { row_numbers, column_numbers, columns, rows }
    }

    /// Half of step 2. The `lines` are the columns or the rows, and the `crossings` are the others.
    fn rank_singletons(
        &mut self,
        lines: &EntryLists,
        crossings: &EntryLists,
        square: &Square,
        kind: Singleton,
    ) {
        let is_open = |factors: &Self, line: usize, entry: &Entry| {
            let (row, column) = kind.row_and_column(line, entry.index());
            factors.is_open(row, column, square)
        };
        let mut counts = Vec::with_capacity(lines.len());
        for line in 0..lines.len() {
            counts.push(lines.get(line).iter().filter(|entry| is_open(self, line, entry)).count());
        }

        let mut singletons = Vec::from_iter((0..lines.len()).filter(|&line| counts[line] == 1));
        while let Some(line) = singletons.pop() {
            let only = lines.get(line).iter().find(|entry| is_open(self, line, entry));
            let Some(only) = only.filter(|entry| entry.weight.abs() > SMALLEST_PIVOT) else {
                continue;
            };
            let (row, column) = kind.row_and_column(line, only.index());
            self.rank(square.row_numbers[row], square.column_numbers[column], only.weight);

            for other in crossings.get(only.index()).iter().map(|entry| entry.index()) {
                counts[other] = counts[other].saturating_sub(1);
                if counts[other] == 1 {
                    singletons.push(other);
                }
            }
        }
    }

    /// Whether neither a row nor a column of the square has a rank.
    #[inline]
    fn is_open(&self, row: usize, column: usize, square: &Square) -> bool {
        self.ranks_of_rows[square.row_numbers[row]] == UNRANKED
            && self.ranks_of_variables[square.column_numbers[column]] == UNRANKED
    }

    fn kernel_of(&self, square: &Square) -> Kernel {
        let mut columns = Vec::with_capacity(square.columns.len());
        for column in 0..square.columns.len() {
            let entries = square.columns.get(column).iter().copied();
            columns.push(
                entries.filter(|entry| self.is_open(entry.index(), column, square)).collect(),
            );
        }
        Kernel::new(columns)
    }

    /// Step 4.
    fn replace_unranked(&self, square: &Square, matrix: &Matrix, variables: &mut [Variable]) {
        for &column in &square.column_numbers {
            variables[column].is_basic = self.ranks_of_variables[column] != UNRANKED;
        }
        for &row in &square.row_numbers {
            variables[matrix.sum_of(row)].is_basic = self.ranks_of_rows[row] == UNRANKED;
        }
    }

    /// Writes the columns of both factors. Within the kernel the weights are those that elimination has left.
    fn write_columns(
        &mut self,
        matrix: &Matrix,
        square: &Square,
        kernel: &Kernel,
        first_of_kernel: usize,
    ) {
        self.lower.columns.clear();
        self.upper.columns.clear();
        for rank in 0..self.rows.len() {
            let stated = matrix.columns.get(self.variable_at(rank)).map_or(&[][..], Vec::as_slice);
            for entry in stated {
                let row_rank = self.rank_of_row(entry.index());
                if rank.min(row_rank) < first_of_kernel {
                    self.write_entry(row_rank, rank, entry.weight);
                }
            }
            if let Some(step) = rank.checked_sub(first_of_kernel) {
                for entry in kernel.column_of_step(step) {
                    let row_rank = self.rank_of_row(square.row_numbers[entry.index()]);
                    self.write_entry(row_rank, rank, entry.weight);
                }
            }
            self.lower.columns.end_list();
            self.upper.columns.end_list();
        }
    }

    #[inline]
    fn write_entry(&mut self, row: usize, column: usize, weight: f64) {
        if row < column {
            self.upper.columns.push(Entry::new(row, weight));
        } else if row > column {
            self.lower.columns.push(Entry::new(row, weight * self.inverse_diagonal[column]));
        }
    }
}

#[derive(Clone, Copy, Debug)]
enum Singleton {
    Column,
    Row,
}

impl Singleton {
    #[inline]
    fn row_and_column(self, line: usize, crossing: usize) -> (usize, usize) {
        match self {
            Self::Column => (crossing, line),
            Self::Row => (line, crossing),
        }
    }
}
