//! The basis of the revised simplex method, with an explicit inverse.
//!
//! It is the *tight* rows, as many *basic* columns, and the inverse of the square where they meet. The
//! other columns are at a bound, and the other rows play no part, so the square is small and is kept
//! dense. A pivot updates the inverse by one step of Gauss-Jordan elimination.

use crate::rows::Nonzero;

/// A smaller share is taken for the rounding error of 0, and so its row costs a pivot no work.
const SMALLEST_SHARE: f64 = 1e-11;

/// The *place* of a tight row or a basic column is its position in `rows` or in `columns`.
#[derive(Clone, Debug)]
pub(crate) struct Basis {
    pub(crate) rows: Vec<usize>,
    pub(crate) columns: Vec<usize>,
    /// For each column, its place if it is basic.
    pub(crate) places: Vec<Option<usize>>,
    /// For each tight row, how each basic column moves as that row's limit rises.
    pub(crate) inverse: Vec<Vec<f64>>,
}

/// Adds `factor` times `vector` to `total`.
#[inline]
pub(crate) fn add_multiple(total: &mut [f64], factor: f64, vector: &[f64]) {
    for (sum, entry) in total.iter_mut().zip(vector) {
        *sum += factor * entry;
    }
}

/// The work of [`add_multiple`].
#[inline]
pub(crate) fn work_of_adding(vector: &[f64]) -> u64 {
    vector.len() as u64 / 4
}

impl Basis {
    /// The basis in which no row is tight.
    pub(crate) fn new(columns: usize) -> Self {
        Self {
            rows: Vec::new(),
            columns: Vec::new(),
            places: vec![None; columns],
            inverse: Vec::new(),
        }
    }

    /// Each tight row's *share* in these terms: the multiples of the rows whose sum agrees with the
    /// terms on the basic columns.
    pub(crate) fn shares_in(&self, terms: &[Nonzero]) -> Vec<f64> {
        let mut weights_by_place = Vec::new();
        for term in terms {
            if let Some(place) = self.places[term.column] {
                weights_by_place.push((place, term.weight));
            }
        }

        let share_of_row = |moves: &Vec<f64>| {
            let products = weights_by_place.iter().map(|&(place, weight)| weight * moves[place]);
            let share: f64 = products.sum();
            if share.abs() < SMALLEST_SHARE { 0.0 } else { share }
        };
        self.inverse.iter().map(share_of_row).collect()
    }

    /// Takes from each tight row's moves its share of `direction`.
    pub(crate) fn eliminate(&mut self, shares: &[f64], direction: &[f64], work: &mut u64) {
        for (moves, &share) in self.inverse.iter_mut().zip(shares) {
            if share != 0.0 {
                add_multiple(moves, -share, direction);
                *work += 2 + work_of_adding(direction);
            }
        }
    }

    /// The column takes the last place, and moves with no row yet.
    pub(crate) fn add_column(&mut self, column: usize) {
        self.places[column] = Some(self.columns.len());
        self.columns.push(column);
        for moves in &mut self.inverse {
            moves.push(0.0);
        }
    }

    /// The last basic column takes the place of the one that is removed.
    pub(crate) fn remove_column(&mut self, column: usize) {
        let place = self.places[column].take().expect("the column is basic");
        self.columns.swap_remove(place);
        if let Some(&moved) = self.columns.get(place) {
            self.places[moved] = Some(place);
        }
        for moves in &mut self.inverse {
            moves.swap_remove(place);
        }
    }
}
