//! Reads queens and blocked squares from a grid, a list of columns, or either in brackets.

mod brackets;
mod columns;
mod grid;
mod parts;
mod table;

pub(crate) use parts::{Diagram, LARGEST_GRID};
use queens::{Board, BoardError};

impl Diagram {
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

    /// The same, or bare columns.
    pub(crate) fn of_placement(text: &str) -> Result<Self, String> {
        if columns::are_in(text) { columns::read(text) } else { Self::of_board(text) }
    }

    pub(crate) fn to_board(&self) -> Result<Board, BoardError> {
        let mut board = Board::new(self.size)?;
        self.queens.iter().try_for_each(|&square| board.place(square))?;
        self.blocked.iter().try_for_each(|&square| board.block(square))?;
        Ok(board)
    }
}
