//! The problem: a board, perhaps with given queens and blocked squares.

use std::collections::BTreeSet;

use crate::{Attack, Square};

/// An N×N board to be filled, perhaps with some queens given and some squares blocked.
///
/// A blocked square takes no queen, but queens attack across it. Given queens never attack each
/// other.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Board {
    /// For each row, the column of its given queen.
    given: Vec<Option<usize>>,
    /// For each row, its blocked columns.
    blocked: Vec<BTreeSet<usize>>,
}

/// Why a [`Board`] cannot be set up as asked.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum BoardError {
    /// N is above [`Board::MAX_SIZE`].
    #[error("N={0} is above the limit of {limit}", limit = Board::MAX_SIZE)]
    TooLarge(usize),
    /// A square is not on the board.
    #[error("the square ({square}) is off the {size}x{size} board (rows and columns count from 0)")]
    #[non_exhaustive]
    OffBoard {
        /// The square.
        square: Square,
        /// The board's N.
        size: usize,
    },
    /// Two given queens attack each other.
    #[error("{0}")]
    Attack(Attack),
    /// A square would both hold a queen and be blocked.
    #[error("the square ({0}) both has a queen and is blocked")]
    BlockedQueen(Square),
}

impl Board {
    /// The greatest N. A search's memory grows with N², to about 250 MB here.
    pub const MAX_SIZE: usize = 2000;

    /// An empty board of `size` rows and columns.
    ///
    /// # Errors
    ///
    /// If `size` is above [`MAX_SIZE`](Self::MAX_SIZE).
    pub fn new(size: usize) -> Result<Self, BoardError> {
        if size > Self::MAX_SIZE {
            return Err(BoardError::TooLarge(size));
        }
        Ok(Self { given: vec![None; size], blocked: vec![BTreeSet::new(); size] })
    }

    /// N: the number of rows, of columns, and of queens in a solution.
    pub fn size(&self) -> usize {
        self.given.len()
    }

    /// Whether no queen is given and no square is blocked.
    pub fn is_empty(&self) -> bool {
        self.queens().next().is_none() && self.blocked.iter().all(BTreeSet::is_empty)
    }

    /// The given queens, from the top.
    pub fn queens(&self) -> impl Iterator<Item = Square> {
        let in_row =
            |(row, column): (usize, &Option<usize>)| Some(Square { row, column: (*column)? });
        self.given.iter().enumerate().filter_map(in_row)
    }

    /// Gives a queen that every solution must have. Giving it again changes nothing.
    ///
    /// # Errors
    ///
    /// If the square is off the board, blocked, or attacked by a given queen.
    pub fn place(&mut self, square: Square) -> Result<(), BoardError> {
        self.check(square)?;
        if self.blocked[square.row].contains(&square.column) {
            return Err(BoardError::BlockedQueen(square));
        }
        if let Some(attack) = self.attack_on(square) {
            return Err(BoardError::Attack(attack));
        }
        self.given[square.row] = Some(square.column);
        Ok(())
    }

    /// Keeps queens off a square.
    ///
    /// # Errors
    ///
    /// If the square is off the board, or has a given queen.
    pub fn block(&mut self, square: Square) -> Result<(), BoardError> {
        self.check(square)?;
        if self.given[square.row] == Some(square.column) {
            return Err(BoardError::BlockedQueen(square));
        }
        self.blocked[square.row].insert(square.column);
        Ok(())
    }

    /// The columns that a row's queen may be tried in: the given one, or all that are not blocked.
    pub(crate) fn candidates(&self, row: usize) -> impl Iterator<Item = usize> {
        let columns = self.given[row].map_or(0..self.size(), |column| column..column + 1);
        columns.filter(move |column| !self.blocked[row].contains(column))
    }

    /// Whether every square of some row or column is blocked.
    pub(crate) fn has_a_blocked_line(&self) -> bool {
        (0..self.size()).any(|line| {
            self.blocked[line].len() == self.size()
                || self.blocked.iter().all(|row| row.contains(&line))
        })
    }

    /// An attack on `square` by a given queen on another.
    pub(crate) fn attack_on(&self, square: Square) -> Option<Attack> {
        let mut others = self.queens().filter(|&queen| queen != square);
        others.find_map(|queen| {
            Some(Attack { queens: [queen, square], line: queen.line_to(square)? })
        })
    }

    fn check(&self, square: Square) -> Result<(), BoardError> {
        let size = self.size();
        if square.row < size && square.column < size {
            Ok(())
        } else {
            Err(BoardError::OffBoard { square, size })
        }
    }
}
