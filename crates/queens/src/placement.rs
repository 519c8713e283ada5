//! A queen in every row.

use crate::{Attack, BoardError, Square};

/// One queen in each row of a square board. It is a solution if none attacks another.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Placement {
    pub(crate) columns: Vec<usize>,
}

impl Placement {
    /// From the column of each row's queen.
    ///
    /// # Errors
    ///
    /// If a column is not less than the number of rows.
    pub fn new(columns: Vec<usize>) -> Result<Self, BoardError> {
        let placement = Self { columns };
        let size = placement.size();
        let off_board = placement.queens().find(|queen| queen.column >= size);
        off_board.map_or(Ok(placement), |square| Err(BoardError::OffBoard { square, size }))
    }

    /// N: the number of rows, of columns, and of queens.
    pub fn size(&self) -> usize {
        self.columns.len()
    }

    /// The column of each row's queen.
    pub fn columns(&self) -> &[usize] {
        &self.columns
    }

    /// The queens, from the top.
    pub fn queens(&self) -> impl Iterator<Item = Square> {
        self.columns.iter().enumerate().map(|(row, &column)| Square { row, column })
    }

    /// Two queens that attack each other, or `None` for a solution.
    pub fn first_attack(&self) -> Option<Attack> {
        Attack::first_among(self.queens())
    }
}
