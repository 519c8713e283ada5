//! A grid as a spreadsheet or a data frame saves it, where an empty cell is a free square.

use std::borrow::Cow;

use super::parts::{LARGEST_GRID, Numbered, as_integer, lines};
use crate::values::tokens;

/// An empty cell's symbol. As a space, it can be trimmed from the ends of a row.
const EMPTY: u8 = b' ';

/// The text without a first line that numbers the columns, or the rows' own numbers below it.
pub(super) fn without_headings(text: &str) -> Cow<'_, str> {
    let Some(heading) = lines(text).next() else { return text.into() };
    let Some(start) = first_column_number(heading.content) else { return text.into() };
    if lines(text).nth(1).is_none() {
        return text.into();
    }

    let below = || text.lines().skip(heading.number);
    // The heading of the rows' numbers is an empty corner.
    let unquoted_heading = heading.content.trim_start_matches('"');
    let has_corner = !unquoted_heading.starts_with(|symbol: char| symbol.is_ascii_digit());
    let rows = below().filter(|row| !row.trim().is_empty());
    let are_numbered =
        has_corner && rows.zip(start..).all(|(row, number)| starts_with_number(row, number));

    let plain = below().map(|row| if are_numbered { without_first_cell(row) } else { row });
    // Messages still give each line its number.
    let blank_lines = "\n".repeat(heading.number);
    (blank_lines + &Vec::from_iter(plain).join("\n")).into()
}

/// 0 or 1, if the line numbers three columns or more from there. Such a line has a 2, and so is no
/// row of squares.
fn first_column_number(line: &str) -> Option<usize> {
    let has_three_words = tokens(line).nth(2).is_some();
    let counts_from =
        |start: usize| tokens(line).zip(start..).all(|(word, number)| word.parse() == Ok(number));
    (0..=1).find(|&start| has_three_words && counts_from(start))
}

fn starts_with_number(row: &str, number: usize) -> bool {
    tokens(row).next().is_some_and(|word| word.parse() == Ok(number))
}

fn without_first_cell(row: &str) -> &str {
    row.trim_start().split_once([',', ';', '\t', ' ']).map_or("", |(_, rest)| rest)
}

/// Each row with the number of its line, and a symbol for each cell. `None` unless some cell is
/// empty, and none holds more than a square.
pub(super) fn rows(text: &str) -> Option<Vec<Numbered<String>>> {
    let separator = [';', ',', '\t'].into_iter().find(|&separator| text.contains(separator))?;

    let mut rows = Vec::new();
    for (line, number) in text.lines().zip(1..) {
        if !line.contains(separator) && line.trim().is_empty() {
            continue;
        }
        let symbols: Vec<u8> = line.split(separator).map(symbol).collect::<Option<_>>()?;
        rows.push(Numbered { number, content: symbols });
        // The rows that are cut off here would be past the limit even without a margin.
        if rows.len() == 2 * LARGEST_GRID {
            break;
        }
    }

    let has_an_empty_cell = rows.iter().any(|row| row.content.contains(&EMPTY));
    if !has_an_empty_cell || is_framed(&rows) {
        return None;
    }
    Some(rows.iter().map(with_free_squares_marked).collect())
}

fn with_free_squares_marked(row: &Numbered<Vec<u8>>) -> Numbered<String> {
    let marked = |&symbol: &u8| if symbol == EMPTY { '.' } else { char::from(symbol) };
    Numbered { number: row.number, content: row.content.iter().map(marked).collect() }
}

/// `None` if the cell holds something other than one square.
fn symbol(cell: &str) -> Option<u8> {
    let mut words = tokens(cell).map(as_integer);
    match (words.next(), words.next()) {
        (None, _) => Some(EMPTY),
        (Some(word), None) if word.len() == 1 && "Qq1Xx.0".contains(&*word) => word.bytes().next(),
        _ => None,
    }
}

/// Whether the empty cells are just a margin, around a whole board that marks its free squares.
fn is_framed(rows: &[Numbered<Vec<u8>>]) -> bool {
    let rows = Vec::from_iter(rows.iter().map(|row| row.content.trim_ascii_end()));
    let blocks = Vec::from_iter(rows.split(|row| row.is_empty()).filter(|block| !block.is_empty()));
    let [block] = blocks[..] else { return false };

    let is_whole = |row: &&[u8]| {
        let squares = row.trim_ascii_start();
        row.len() == block[0].len() && squares.len() == block.len() && !squares.contains(&EMPTY)
    };
    let marks_a_free_square = |row: &&[u8]| row.contains(&b'.') || row.contains(&b'0');
    block.len() > 1 && block.iter().all(is_whole) && block.iter().any(marks_a_free_square)
}
