//! Single values as users type them. An error is the reason alone, for the caller to give context.

use std::num::IntErrorKind;
use std::time::Duration;

use queens::{Board, Square};

const MOST_THREADS: usize = 1024;

/// The parts of `text` between spaces, commas, semicolons and a spreadsheet's quotes.
pub(crate) fn tokens(text: &str) -> impl Iterator<Item = &str> + Clone {
    let is_separator = |c: char| c.is_whitespace() || matches!(c, ',' | ';' | '"' | '\u{feff}');
    text.split(is_separator).filter(|token| !token.is_empty())
}

/// The start of a user's text, to quote in a message.
pub(crate) fn quoted(text: &str) -> String {
    match text.char_indices().nth(24) {
        Some((end, _)) => format!("'{}...'", &text[..end]),
        None => format!("'{text}'"),
    }
}

/// A number too large for `usize` becomes its greatest value, which is past every limit.
pub(crate) fn whole_number(text: &str, name: &str) -> Result<usize, String> {
    match text.parse::<usize>() {
        Ok(number) => Ok(number),
        Err(error) if *error.kind() == IntErrorKind::PosOverflow => Ok(usize::MAX),
        Err(_) if text.starts_with('-') && text.parse::<f64>().is_ok() => {
            Err(format!("{name} cannot be negative"))
        }
        Err(_) => Err(format!("{name} must be a whole number")),
    }
}

/// A row or a column.
pub(crate) fn coordinate(text: &str, name: &str) -> Result<usize, String> {
    match whole_number(text, name)? {
        usize::MAX => Err(format!("{name} is off every board")),
        number => Ok(number),
    }
}

fn lone_number(text: &str, name: &str) -> Result<usize, String> {
    match tokens(text).take(2).collect::<Vec<_>>()[..] {
        [] => Err(format!("{name} is empty")),
        [number] => whole_number(number, name),
        _ => Err(format!("{name} must be just one whole number")),
    }
}

pub(crate) fn size(text: &str) -> Result<usize, String> {
    match lone_number(text, "N")? {
        size @ ..=Board::MAX_SIZE => Ok(size),
        _ => Err(format!(
            "N is above the limit of {} ({} for counting with the bits engine)",
            Board::MAX_SIZE,
            queens::bits::Counter::MAX_SIZE
        )),
    }
}

pub(crate) fn limit(text: &str) -> Result<usize, String> {
    lone_number(text, "the limit")
}

pub(crate) fn threads(text: &str) -> Result<usize, String> {
    match lone_number(text, "the number of threads")? {
        threads @ 1..=MOST_THREADS => Ok(threads),
        _ => Err(format!("the number of threads must be from 1 to {MOST_THREADS}")),
    }
}

/// Takes `(3,1)` too, which is how messages show a square.
pub(crate) fn square(text: &str) -> Result<Square, String> {
    match tokens(text.trim().trim_matches(['(', ')'])).collect::<Vec<_>>()[..] {
        [row, column] => Ok(Square {
            row: coordinate(row, "the row")?,
            column: coordinate(column, "the column")?,
        }),
        _ => Err("a square is a row and a column, as in 3,1".into()),
    }
}

/// A bare number is seconds.
pub(crate) fn duration(text: &str) -> Result<Duration, String> {
    let text = text.trim().to_lowercase();
    let parsed = match text.parse::<f64>() {
        Ok(seconds) => Duration::try_from_secs_f64(seconds).ok(),
        Err(_) => humantime::parse_duration(&text).ok(),
    };
    parsed.ok_or_else(|| "a time limit is a length of time, as in 500ms, 5s or 2h".into())
}
