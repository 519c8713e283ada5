//! A board as rows of squares.

use queens::Square;

use super::parts::{BoardDiagram, LARGEST_GRID, Numbered, as_integer, lines};
use super::table;
use crate::values::{quoted, tokens};

const EMPTY_CELLS_HINT: &str = "each cell is a square, even an empty one, \
    and a spreadsheet may leave those out at the edges: write them as . or 0";

pub(super) fn read(text: &str) -> Result<BoardDiagram, String> {
    let text = &table::without_headings(text);
    if let Some(rows) = table::rows(text) {
        return from_rows(rows.into_iter(), "line")
            .map_err(|cause| format!("{cause} ({EMPTY_CELLS_HINT})"));
    }

    match from_rows(lines(text), "line")? {
        BoardDiagram { size: 0, .. } => Err("the input is empty".into()),
        BoardDiagram { size: 1, .. } if text.matches(' ').count() > 3 => {
            Err("there is just one square among spaces: write free squares as . or 0".into())
        }
        diagram => Ok(diagram),
    }
}

/// The row whose width all the others must have.
struct FirstRow {
    number: usize,
    width: usize,
}

/// `unit` is what messages call a row of the input.
pub(super) fn from_rows(
    rows: impl Iterator<Item = Numbered<impl AsRef<str>>> + Clone,
    unit: &str,
) -> Result<BoardDiagram, String> {
    let is_one_row = rows.clone().nth(1).is_none();
    let mut diagram = BoardDiagram::default();
    let mut first = None;
    for Numbered { number, content } in rows {
        let locate = |cause| format!("{unit} {number}: {cause}");
        let symbols = symbols(content.as_ref(), is_one_row).map_err(locate)?;
        let width = diagram.add_row(&symbols).map_err(locate)?;

        let first = first.get_or_insert(FirstRow { number, width });
        if width != first.width {
            return Err(format!(
                "the board is ragged: {unit} {number} has {width} squares, \
                 but {unit} {} has {}",
                first.number, first.width
            ));
        }
    }

    match first {
        Some(FirstRow { width, .. }) if width != diagram.size => {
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

impl BoardDiagram {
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
