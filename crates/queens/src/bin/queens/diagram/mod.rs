//! Reads queens and blocked squares from a grid, a list of columns, or either in brackets.

mod brackets;
mod columns;
mod grid;
mod table;

use std::borrow::Cow;

use queens::{Board, BoardError, QueensModel, Square};

use crate::values::tokens;

/// A grid's text, and its lists of squares, grow with N².
pub(crate) const LARGEST_GRID: usize = QueensModel::MAX_SEARCH_SIZE;

/// What a text shows, on the board but otherwise unchecked.
#[derive(Debug, Default)]
pub(crate) struct Diagram {
    pub(crate) size: usize,
    /// In reading order.
    pub(crate) queens: Vec<Square>,
    blocked: Vec<Square>,
}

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

/// Numerical programs save 1 as `1.`, `1.0`, `1.00e+00` or `1E+00`. Any other word is left alone.
fn as_integer(word: &str) -> Cow<'_, str> {
    let is_decimal = !word.starts_with('.') && word.contains(['.', 'e', 'E']);
    match is_decimal.then(|| word.parse::<f64>()) {
        Some(Ok(number)) if number.fract() == 0.0 => number.to_string().into(),
        _ => word.into(),
    }
}

/// The lines that are not blank, numbered from 1 as an editor does.
fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> + Clone {
    (1..).zip(text.lines()).filter(|(_, line)| tokens(line).next().is_some())
}
