//! The factors of the basis, `B = L U`, with the update of Forrest and Tomlin (1972).
//!
//! Each pivot of the factorisation pairs a row with a basic variable, and its number is their *rank*. All vectors here
//! are by rank, so both factors are triangular as they stand.
//!
//! An update deletes nothing. The rank of the leaving variable dies, and the entering one gets a new rank at the end, with
//!
//! - a new row, which is the sum of old ones that is 0 in every other live column. Its weights are the *eta*;
//! - a new column of `U`, which is the entering column as `L` and the etas leave it: the *spike*.

mod buckets;
mod factorize;
mod kernel;

use crate::matrix::{Matrix, WEIGHT_OF_SUM};
use crate::sparse::{Entry, EntryLists, NEGLIGIBLE, SparseVector};

/// Rounding errors add up, so the factors are computed afresh after this many updates, however cheap those are.
const MOST_UPDATES: usize = 250;
/// The work of visiting a rank, beside that of its entries.
const OPERATIONS_FOR_A_RANK: usize = 5;

/// A triangular matrix without its diagonal, both ways.
#[derive(Clone, Debug, Default)]
struct Triangle {
    columns: EntryLists,
    rows: EntryLists,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Factors {
    /// By rank. Those of the factorisation have a row, and those of the updates have none.
    rows: Vec<u32>,
    variables: Vec<u32>,
    ranks_of_rows: Vec<u32>,
    ranks_of_variables: Vec<u32>,

    /// Its diagonal is all 1.
    lower: Triangle,
    /// No rank before this one has an entry of `lower` in its column.
    first_of_lower: usize,
    upper: Triangle,
    /// By rank, 1 over the diagonal of `U`. It is 0 for a dead rank, which drops whatever is sent there.
    inverse_diagonal: Vec<f64>,

    /// One of each for each update.
    etas: EntryLists,
    spikes: EntryLists,
    /// Those of the next update, as the latest solves have left them.
    next_eta: Vec<Entry>,
    next_spike: Vec<Entry>,

    pub(crate) operations: usize,
    /// The operations that the updates have added to solves, and those that it takes to be rid of them.
    cost_of_updates: usize,
    pub(crate) cost_of_refreshing: usize,
}

impl Factors {
    /// How many ranks there can be before the next factorisation.
    pub(crate) fn capacity(&self) -> usize {
        self.rows.len() + MOST_UPDATES
    }

    #[inline]
    pub(crate) fn row_at(&self, rank: usize) -> usize {
        self.rows[rank] as usize
    }

    #[inline]
    pub(crate) fn variable_at(&self, rank: usize) -> usize {
        self.variables[rank] as usize
    }

    #[inline]
    pub(crate) fn rank_of_row(&self, row: usize) -> usize {
        self.ranks_of_rows[row] as usize
    }

    /// The variable must be basic.
    #[inline]
    pub(crate) fn rank_of_variable(&self, variable: usize) -> usize {
        self.ranks_of_variables[variable] as usize
    }

    pub(crate) fn basic_variables(&self) -> impl Iterator<Item = usize> {
        let ranks = self.variables.iter().zip(&self.inverse_diagonal);
        ranks.filter(|&(_, &inverse)| inverse != 0.0).map(|(&variable, _)| variable as usize)
    }

    pub(crate) fn is_fresh(&self) -> bool {
        self.etas.len() == 0
    }

    /// Whether it is time for a new factorisation.
    pub(crate) fn is_worn(&self) -> bool {
        self.etas.len() == MOST_UPDATES || self.cost_of_updates > self.cost_of_refreshing
    }

    /// Adds a multiple of a variable's column to a vector.
    #[inline]
    pub(crate) fn add_column(
        &mut self,
        matrix: &Matrix,
        variable: usize,
        times: f64,
        vector: &mut SparseVector,
    ) {
        if let Some(row) = matrix.row_of(variable) {
            return vector.add(self.rank_of_row(row), times * WEIGHT_OF_SUM);
        }
        for entry in &matrix.columns[variable] {
            vector.add(self.rank_of_row(entry.index()), times * entry.weight);
        }
        self.operations += OPERATIONS_FOR_A_RANK + 2 * matrix.columns[variable].len();
    }

    /// Multiplies a vector by the inverse of the basis.
    pub(crate) fn solve(&mut self, vector: &mut SparseVector) {
        self.solve_lower(vector);
        self.solve_upper(vector);
    }

    /// As [`solve`](Self::solve), for the column that the next update brings in.
    pub(crate) fn solve_for_entering(&mut self, vector: &mut SparseVector) {
        self.solve_lower(vector);
        self.next_spike.clear();
        for (rank, value) in vector.nonzeros() {
            if value.abs() > NEGLIGIBLE && self.inverse_diagonal[rank] != 0.0 {
                self.next_spike.push(Entry::new(rank, value));
            }
        }
        self.operations += 3 * self.next_spike.len();
        self.solve_upper(vector);
    }

    /// Applies `L`, and then the etas.
    fn solve_lower(&mut self, vector: &mut SparseVector) {
        let mut operations = 2 * vector.work_to_scan();
        let mut next = self.first_of_lower;
        while let Some(rank) = vector.first_from(next) {
            operations += eliminate(vector, rank, 1.0, self.lower.columns.get(rank));
            next = rank + 1;
        }

        for update in 0..self.etas.len() {
            let value = vector.dot(self.etas.get(update));
            if value.abs() > NEGLIGIBLE {
                vector.add(self.rows.len() + update, value);
            }
        }
        let on_updates = self.etas.entry_count() + 2 * self.etas.len();
        self.cost_of_updates += on_updates;
        self.operations += operations + on_updates;
    }

    fn solve_upper(&mut self, vector: &mut SparseVector) {
        let mut end = self.variables.len();
        let mut on_updates = 0;
        let mut operations = 0;
        while let Some(rank) = vector.last_before(end) {
            let scale = self.inverse_diagonal[rank];
            match rank.checked_sub(self.rows.len()) {
                Some(update) => {
                    on_updates += eliminate(vector, rank, scale, self.spikes.get(update))
                }
                None => operations += eliminate(vector, rank, scale, self.upper.columns.get(rank)),
            }
            end = rank;
        }
        self.cost_of_updates += on_updates;
        self.operations += operations + on_updates;
    }

    /// Multiplies a vector by the transpose of the inverse. If the vector is 1 at one rank, the next update may replace that rank.
    pub(crate) fn solve_transposed(&mut self, vector: &mut SparseVector) {
        let first_update = self.rows.len();
        let mut operations = 4 * vector.work_to_scan();
        let mut next = 0;
        while let Some(rank) = vector.first_from(next).filter(|&rank| rank < first_update) {
            operations +=
                eliminate(vector, rank, self.inverse_diagonal[rank], self.upper.rows.get(rank));
            next = rank + 1;
        }
        let mut on_updates = self.spikes.entry_count();
        for update in 0..self.spikes.len() {
            let rank = first_update + update;
            vector.values[rank] -= vector.dot(self.spikes.get(update));
            on_updates += eliminate(vector, rank, self.inverse_diagonal[rank], &[]);
        }
        self.next_eta.clear();
        self.next_eta.extend(vector.nonzeros().map(|(rank, value)| Entry::new(rank, value)));

        for update in (0..self.etas.len()).rev() {
            let value = vector.values[first_update + update];
            vector.set(first_update + update, 0.0);
            if value != 0.0 {
                vector.add_multiple(value, self.etas.get(update));
                on_updates += self.etas.get(update).len();
            }
        }
        let mut end = first_update;
        while let Some(rank) = vector.last_before(end) {
            operations += eliminate(vector, rank, 1.0, self.lower.rows.get(rank));
            end = rank;
        }
        self.cost_of_updates += on_updates;
        self.operations += operations + on_updates;
    }

    /// Puts the entering variable in the place of the one at a rank, and returns its own rank.
    pub(crate) fn update(&mut self, dying: usize, entering: usize, pivot: f64) -> usize {
        for &entry in &self.next_eta {
            self.etas.push(entry);
        }
        self.etas.end_list();
        for &entry in &self.next_spike {
            self.spikes.push(entry);
        }
        self.spikes.end_list();

        let rank = self.variables.len();
        self.inverse_diagonal[dying] = 0.0;
        self.inverse_diagonal.push(1.0 / pivot);
        self.variables.push(entering as u32);
        self.ranks_of_variables[entering] = rank as u32;
        rank
    }
}

/// One step of a triangular solve: scales the value at a rank, and subtracts that multiple of the entries. Returns its work.
#[inline(always)]
fn eliminate(vector: &mut SparseVector, rank: usize, scale: f64, entries: &[Entry]) -> usize {
    let value = scale * vector.values[rank];
    if value.abs() <= NEGLIGIBLE {
        vector.set(rank, 0.0);
        return OPERATIONS_FOR_A_RANK;
    }
    vector.set(rank, value);
    vector.add_multiple(-value, entries);
    OPERATIONS_FOR_A_RANK + entries.len()
}
