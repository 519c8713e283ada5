//! Reads queens and blocked squares from a grid, a list of columns, or either in brackets.

mod brackets;
mod columns;
mod grid;
mod parts;
mod table;

pub(crate) use parts::{BoardDiagram, LARGEST_GRID};
use queens::{Board, BoardError};

impl BoardDiagram {
    /// A grid, or anything in brackets.
    pub(crate) fn of_board(text: &str) -> Result<Self, String> {
        if let Some(list) = brackets::find(text) {
            brackets::read(list)
        } else if text.trim_start().starts_with('<') {
            Err("a picture cannot be read back: use any other format".into())
        } else {
            grid::read(text)
        }
    }

    /// Bare columns, or anything that a board may be.
    pub(crate) fn of_placement(text: &str) -> Result<Self, String> {
        if columns::are_in(text) { columns::read(text) } else { Self::of_board(text) }
    }

    pub(crate) fn to_board(&self) -> Result<Board, BoardError> {
        let mut board = Board::new(self.size)?;
        for &square in &self.queens {
            board.place(square)?;
        }
        for &square in &self.blocked {
            board.block(square)?;
        }
        Ok(board)
    }
}
