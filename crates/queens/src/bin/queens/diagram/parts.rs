//! What the readers have in common.

use std::borrow::Cow;

use queens::{QueensModel, Square};

use crate::values::tokens;

/// A grid's text, and its lists of squares, grow with N².
pub(crate) const LARGEST_GRID: usize = QueensModel::MAX_SEARCH_SIZE;

/// What a text shows, on the board but otherwise unchecked.
#[derive(Debug, Default)]
pub(crate) struct BoardDiagram {
    pub(crate) size: usize,
    /// In reading order.
    pub(crate) queens: Vec<Square>,
    pub(super) blocked: Vec<Square>,
}

/// Numerical programs save 1 as `1.`, `1.0`, `1.00e+00` or `1E+00`. Any other word is left alone.
pub(super) fn as_integer(word: &str) -> Cow<'_, str> {
    let is_decimal = !word.starts_with('.') && word.contains(['.', 'e', 'E']);
    if is_decimal
        && let Ok(number) = word.parse::<f64>()
        && number.fract() == 0.0
    {
        number.to_string().into()
    } else {
        word.into()
    }
}

/// A line or a row of the input, with the number that messages give it.
#[derive(Clone, Copy)]
pub(super) struct Numbered<T> {
    pub(super) number: usize,
    pub(super) content: T,
}

/// The lines that are not blank, numbered from 1 as an editor does.
pub(super) fn lines(text: &str) -> impl Iterator<Item = Numbered<&str>> + Clone {
    let all = text.lines().zip(1..).map(|(content, number)| Numbered { number, content });
    all.filter(|line| tokens(line.content).next().is_some())
}
