//! A board as rows of squares.

use queens::Square;

use super::parts::{Diagram, LARGEST_GRID, as_integer, lines};
use super::table;
use crate::values::{quoted, tokens};

pub(super) fn read(text: &str) -> Result<Diagram, String> {
    let text = &table::without_headings(text);
    if let Some(rows) = table::rows(text) {
        return from_rows(rows.into_iter(), "line").map_err(|cause| {
            format!("{cause} (each cell is a square, even an empty one, and a spreadsheet may leave those out at the edges: write them as . or 0)")
        });
    }
    match from_rows(lines(text), "line")? {
        Diagram { size: 0, .. } => Err("the input is empty".into()),
        Diagram { size: 1, .. } if text.matches(' ').count() > 3 => {
            Err("there is just one square among spaces: write free squares as . or 0".into())
        }
        diagram => Ok(diagram),
    }
}

/// Each row comes with the number that messages give it, as a `unit` of the input.
pub(super) fn from_rows(
    rows: impl Iterator<Item = (usize, impl AsRef<str>)> + Clone,
    unit: &str,
) -> Result<Diagram, String> {
    let is_one_row = rows.clone().nth(1).is_none();
    let mut diagram = Diagram::default();
    let mut first = None;
    for (number, text) in rows {
        let width = (symbols(text.as_ref(), is_one_row))
            .and_then(|symbols| diagram.add_row(&symbols))
            .map_err(|cause| format!("{unit} {number}: {cause}"))?;
        let (first_number, first_width) = *first.get_or_insert((number, width));
        if width != first_width {
            return Err(format!(
                "the board is ragged: {unit} {number} has {width} squares, \
                 but {unit} {first_number} has {first_width}"
            ));
        }
    }
    match first {
        Some((_, width)) if width != diagram.size => {
            Err(format!("the board is not square: it is {} high and {width} wide", diagram.size))
        }
        _ => Ok(diagram),
    }
}

/// A character for each of a row's squares, with or without separators between them.
fn symbols(row: &str, is_the_only_one: bool) -> Result<String, String> {
    // With no separator, `1.0` is three squares.
    if tokens(row).nth(1).is_none() && !is_the_only_one {
        return Ok(tokens(row).collect());
    }
    let words = || tokens(row).map(as_integer);
    // `0 10 0` is a mistake, and not four squares.
    let longest = words().max_by_key(|word| word.chars().count()).unwrap_or_default();
    if longest.chars().count() > 1 && words().any(|word| word.len() == 1) {
        return Err(format!("{} stands where the others are single squares", quoted(&longest)));
    }
    Ok(words().collect())
}

impl Diagram {
    /// Returns the row's number of squares.
    fn add_row(&mut self, symbols: &str) -> Result<usize, String> {
        for (column, symbol) in symbols.chars().enumerate() {
            if self.size == LARGEST_GRID || column == LARGEST_GRID {
                return Err(format!(
                    "the grid is above the limit of {LARGEST_GRID} rows and columns"
                ));
            }
            let square = Square { row: self.size, column };
            match symbol {
                'Q' | 'q' | '1' => self.queens.push(square),
                'X' | 'x' => self.blocked.push(square),
                '.' | '0' => {}
                _ => return Err(format!("{symbol:?} is not a square (Q or 1, . or 0, x)")),
            }
        }
        self.size += 1;
        Ok(symbols.len())
    }
}
