//! Single values as users type them. An error is the reason alone, for the caller to give context.

use std::ffi::OsStr;
use std::num::IntErrorKind;
use std::str::FromStr;
use std::time::Duration;

use clap::builder::{PossibleValue, TypedValueParser};
use csp_core::heuristics::{NamedValueOrder, NamedVariableOrder};
use queens::{Board, QueensModel, Square};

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
            "N is above the limit of {} ({} for a search, {} for counting with the bits engine)",
            Board::MAX_SIZE,
            QueensModel::MAX_SEARCH_SIZE,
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

pub(crate) fn seed(text: &str) -> Result<u64, String> {
    text.trim().parse().map_err(|_| format!("a seed is a whole number from 0 to {}", u64::MAX))
}

pub(crate) fn variable_order() -> impl TypedValueParser<Value = NamedVariableOrder> {
    let offer =
        |order: NamedVariableOrder| PossibleValue::new(order.name()).help(order.description());
    let names = NamedVariableOrder::all().map(offer).collect();
    ParserWithNames { parser: NamedVariableOrder::from_str, names }
}

pub(crate) fn value_order() -> impl TypedValueParser<Value = NamedValueOrder> {
    let offer = |order: NamedValueOrder| PossibleValue::new(order.name()).help(order.description());
    let names = NamedValueOrder::all().map(offer).collect();
    ParserWithNames { parser: NamedValueOrder::from_str, names }
}

/// The library's own parser, with the names that help and completions show.
#[derive(Clone)]
struct ParserWithNames<P> {
    parser: P,
    names: Vec<PossibleValue>,
}

impl<P: TypedValueParser> TypedValueParser for ParserWithNames<P> {
    type Value = P::Value;

    fn parse_ref(
        &self,
        command: &clap::Command,
        flag: Option<&clap::Arg>,
        text: &OsStr,
    ) -> Result<P::Value, clap::Error> {
        self.parser.parse_ref(command, flag, text)
    }

    fn possible_values(&self) -> Option<Box<dyn Iterator<Item = PossibleValue> + '_>> {
        Some(Box::new(self.names.iter().cloned()))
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
    parsed.ok_or_else(|| "it must be a length of time, as in 500ms, 5s or 2h".into())
}

/// Saving with no pause would keep the disk busy for nothing.
pub(crate) fn interval(text: &str) -> Result<Duration, String> {
    let interval = duration(text)?;
    if interval.as_millis() == 0 {
        return Err("it must be at least 1ms".into());
    }
    Ok(interval)
}
