//! A grid as a spreadsheet or a data frame saves it, where an empty cell is a free square.

use std::borrow::Cow;

use super::parts::{LARGEST_GRID, as_integer, lines};
use crate::values::tokens;

const EMPTY: u8 = b' ';

/// The text without a first line that numbers the columns, or the rows' own numbers below it.
pub(super) fn without_headings(text: &str) -> Cow<'_, str> {
    let Some((first, heading)) = lines(text).next() else { return text.into() };
    let counts_from =
        |start: usize| tokens(heading).zip(start..).all(|(it, n)| it.parse() == Ok(n));
    // With a 2 in it, it is no row of squares.
    if tokens(heading).nth(2).is_none() || lines(text).nth(1).is_none() || !(0..2).any(counts_from)
    {
        return text.into();
    }
    let below = || text.lines().skip(first);
    let start = usize::from(counts_from(1));
    // The heading of the rows' numbers is an empty corner.
    let has_corner = !heading.trim_start_matches('"').starts_with(|c: char| c.is_ascii_digit());
    let rows = below().filter(|it| !it.trim().is_empty()).zip(start..);
    let are_numbered = has_corner
        && rows.clone().all(|(row, n)| tokens(row).next().is_some_and(|it| it.parse() == Ok(n)));
    let plain = below().map(|row| match are_numbered {
        true => row.trim_start().split_once([',', ';', '\t', ' ']).map_or("", |(_, rest)| rest),
        false => row,
    });
    // Messages still give each line its number.
    ("\n".repeat(first) + &Vec::from_iter(plain).join("\n")).into()
}

/// Each row with the number of its line, and a symbol for each cell. `None` unless some cell is
/// empty, and none holds more than a square.
pub(super) fn rows(text: &str) -> Option<Vec<(usize, String)>> {
    let separator = [';', ',', '\t'].into_iter().find(|&it| text.contains(it))?;
    let is_a_row = |(_, line): &(_, &str)| line.contains(separator) || !line.trim().is_empty();
    let row = |(number, line): (usize, &str)| {
        Some((number, line.split(separator).map(symbol).collect::<Option<Vec<u8>>>()?))
    };
    // The rows that are cut off here would be past the limit even without a margin.
    let rows = (1..).zip(text.lines()).filter(is_a_row).take(2 * LARGEST_GRID).map(row);
    let rows: Vec<(usize, Vec<u8>)> = rows.collect::<Option<_>>()?;
    if !rows.iter().any(|(_, cells)| cells.contains(&EMPTY)) || is_framed(&rows) {
        return None;
    }
    let drawn = |&cell: &u8| if cell == EMPTY { '.' } else { char::from(cell) };
    Some(rows.iter().map(|(number, cells)| (*number, cells.iter().map(drawn).collect())).collect())
}

fn symbol(cell: &str) -> Option<u8> {
    let mut words = tokens(cell).map(as_integer);
    match (words.next(), words.next()) {
        (None, _) => Some(EMPTY),
        (Some(word), None) if word.len() == 1 && "Qq1Xx.0".contains(&*word) => word.bytes().next(),
        _ => None,
    }
}

/// Whether the empty cells are just a margin, around a whole board that marks its free squares.
fn is_framed(rows: &[(usize, Vec<u8>)]) -> bool {
    let rows = Vec::from_iter(rows.iter().map(|(_, cells)| cells.trim_ascii_end()));
    let blocks = Vec::from_iter(rows.split(|row| row.is_empty()).filter(|it| !it.is_empty()));
    let [block] = blocks[..] else { return false };
    let is_whole = |row: &&[u8]| {
        let squares = row.trim_ascii_start();
        row.len() == block[0].len() && squares.len() == block.len() && !squares.contains(&EMPTY)
    };
    let marks_a_free_square = |row: &&[u8]| row.contains(&b'.') || row.contains(&b'0');
    block.len() > 1 && block.iter().all(is_whole) && block.iter().any(marks_a_free_square)
}
