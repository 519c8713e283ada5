//! A placement as the column of each row's queen: on one line, or one to a line.

use queens::Placement;

use super::parts::{BoardDiagram, Numbered, as_integer, lines};
use crate::values::{self, quoted, tokens};

/// Whether the text is columns, rather than a grid.
pub(super) fn are_in(text: &str) -> bool {
    let starts_a_number = |symbol: char| symbol.is_ascii_digit() || symbol == '-' || symbol == '+';
    if !tokens(text).next().is_some_and(|first| first.starts_with(starts_a_number)) {
        return false;
    }
    // A lone 1 is off the board as a column, and is the matrix for N=1.
    if tokens(text).map(as_integer).eq(["1"]) {
        return false;
    }

    let is_one_line = lines(text).nth(1).is_none();
    is_one_line || !is_a_grid(text)
}

/// Whether several lines that start with a number are rows of squares, rather than a column each.
fn is_a_grid(text: &str) -> bool {
    if lines(text).any(|line| tokens(line.content).nth(1).is_some()) {
        return true;
    }

    // Rows without separators are single words too, as in `0100`, `1000` or `1...`.
    let words = || tokens(text).map(as_integer);
    let is_no_column =
        |word: &str| word.contains(['.', 'x', 'X']) || (word.len() > 1 && word.starts_with('0'));
    let could_be_a_row =
        |word: &str| word.len() > 1 && word.chars().all(|digit| digit == '0' || digit == '1');
    if words().any(|word| is_no_column(&word)) || words().all(|word| could_be_a_row(&word)) {
        return true;
    }

    // A lone 1 in each row of a table is a queen among empty cells.
    text.contains([',', ';', '\t']) && words().all(|word| word == "1")
}

pub(super) fn read(text: &str) -> Result<BoardDiagram, String> {
    for Numbered { number, content: line } in lines(text) {
        let line = line.trim_matches(|c: char| c.is_whitespace() || ",;\"".contains(c));
        if line.contains(',') && line.contains(';') {
            return Err(format!("line {number} has both commas and semicolons: use just one"));
        }
        if let Some(row) = line.split([',', ';']).position(|cell| tokens(cell).next().is_none()) {
            return Err(format!("row {row} has an empty cell in place of a column"));
        }
    }
    from_words(tokens(text))
}

pub(super) fn from_words(
    words: impl Iterator<Item = impl AsRef<str>>,
) -> Result<BoardDiagram, String> {
    let mut columns = Vec::new();
    for (row, word) in words.enumerate() {
        let word = word.as_ref();
        match values::coordinate(&as_integer(word), "a column") {
            Ok(column) => columns.push(column),
            Err(cause) => return Err(format!("row {row} has {}, but {cause}", quoted(word))),
        }
    }
    if is_a_matrix(&columns) {
        let cause = "this looks like a whole matrix in one row: \
            give each row its own line, or its own brackets";
        return Err(cause.into());
    }

    let placement = Placement::new(columns).map_err(|error| error.to_string())?;
    Ok(BoardDiagram {
        size: placement.size(),
        queens: placement.queens().collect(),
        blocked: Vec::new(),
    })
}

/// N ones among N² zeros and ones. As columns, they would fail the check for no true reason.
fn is_a_matrix(numbers: &[usize]) -> bool {
    let ones = numbers.iter().filter(|&&number| number == 1).count();
    ones >= 4
        && ones.checked_pow(2) == Some(numbers.len())
        && numbers.iter().all(|&number| number <= 1)
}
