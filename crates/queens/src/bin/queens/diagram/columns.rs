//! A placement as the column of each row's queen: on one line, or one to a line.

use queens::Placement;

use super::parts::{Diagram, as_integer, lines};
use crate::values::{self, quoted, tokens};

/// Whether the text is columns, rather than a grid.
pub(super) fn are_in(text: &str) -> bool {
    let starts_a_number = |c: char| c.is_ascii_digit() || c == '-' || c == '+';
    let words = || tokens(text).map(as_integer);
    // Rows without separators are single words too, as in `0100`, `1000` or `1...`.
    let is_no_column =
        |word: &str| word.contains(['.', 'x', 'X']) || (word.len() > 1 && word.starts_with('0'));
    let could_be_a_row = |word: &str| word.len() > 1 && word.chars().all(|c| c == '0' || c == '1');
    // A lone 1 in each row of a table is a queen among empty cells.
    let is_a_table = || text.contains([',', ';', '\t']) && words().all(|word| word == "1");
    let is_a_grid = || {
        lines(text).any(|(_, line)| tokens(line).nth(1).is_some())
            || words().any(|word| is_no_column(&word))
            || words().all(|word| could_be_a_row(&word))
            || is_a_table()
    };
    tokens(text).next().is_some_and(|first| first.starts_with(starts_a_number))
        // A lone 1 is off the board as a column, and is the matrix for N=1.
        && !words().eq(["1"])
        && (lines(text).nth(1).is_none() || !is_a_grid())
}

pub(super) fn read(text: &str) -> Result<Diagram, String> {
    for (number, line) in lines(text) {
        let line = line.trim_matches(|c: char| c.is_whitespace() || ",;\"".contains(c));
        if line.contains(',') && line.contains(';') {
            return Err(format!("line {number} has both commas and semicolons: use just one"));
        }
        if let Some(row) = line.split([',', ';']).position(|it| tokens(it).next().is_none()) {
            return Err(format!("row {row} has an empty cell in place of a column"));
        }
    }
    from_words(tokens(text))
}

pub(super) fn from_words(words: impl Iterator<Item = impl AsRef<str>>) -> Result<Diagram, String> {
    let columns = words.enumerate().map(|(row, word)| {
        values::coordinate(&as_integer(word.as_ref()), "a column")
            .map_err(|cause| format!("row {row} has {}, but {cause}", quoted(word.as_ref())))
    });
    let columns: Vec<usize> = columns.collect::<Result<_, _>>()?;
    if is_a_matrix(&columns) {
        return Err("this looks like a whole matrix in one row: give each row its own line, or its own brackets".into());
    }
    let placement = Placement::new(columns).map_err(|it| it.to_string())?;
    Ok(Diagram {
        size: placement.size(),
        queens: placement.queens().collect(),
        blocked: Vec::new(),
    })
}

/// N ones among N² zeros and ones. As columns, they would fail the check for no true reason.
fn is_a_matrix(numbers: &[usize]) -> bool {
    let ones = numbers.iter().filter(|&&it| it == 1).count();
    ones >= 4 && ones.checked_pow(2) == Some(numbers.len()) && numbers.iter().all(|&it| it <= 1)
}
