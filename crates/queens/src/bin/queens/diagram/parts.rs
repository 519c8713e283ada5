//! What the readers have in common.

use std::borrow::Cow;

use queens::{QueensModel, Square};

use crate::values::tokens;

/// A grid's text, and its lists of squares, grow with N².
pub(crate) const LARGEST_GRID: usize = QueensModel::MAX_SEARCH_SIZE;

/// What a text shows, on the board but otherwise unchecked.
#[derive(Debug, Default)]
pub(crate) struct Diagram {
    pub(crate) size: usize,
    /// In reading order.
    pub(crate) queens: Vec<Square>,
    pub(super) blocked: Vec<Square>,
}

/// Numerical programs save 1 as `1.`, `1.0`, `1.00e+00` or `1E+00`. Any other word is left alone.
pub(super) fn as_integer(word: &str) -> Cow<'_, str> {
    let is_decimal = !word.starts_with('.') && word.contains(['.', 'e', 'E']);
    match is_decimal.then(|| word.parse::<f64>()) {
        Some(Ok(number)) if number.fract() == 0.0 => number.to_string().into(),
        _ => word.into(),
    }
}

/// The lines that are not blank, numbered from 1 as an editor does.
pub(super) fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> + Clone {
    (1..).zip(text.lines()).filter(|(_, line)| tokens(line).next().is_some())
}
