//! Columns or rows in brackets: JSON, and the lists that programs print.

use std::borrow::Cow;

use serde_json::Value;

use super::parts::{BoardDiagram, Numbered, as_integer};
use super::{columns, grid};
use crate::values::quoted;

/// The part in brackets, if the text is that, perhaps after `name =` or inside `array(…)`.
pub(super) fn find(text: &str) -> Option<&str> {
    let value = match text.split_once('=') {
        Some((name, value)) if is_a_name(name) => value.trim(),
        _ => text.trim(),
    };
    let inside_array = value.strip_prefix("array(").and_then(|rest| rest.strip_suffix(')'));
    let list = inside_array.unwrap_or(value);
    list.starts_with(['[', '(', '{']).then_some(list)
}

fn is_a_name(text: &str) -> bool {
    text.trim().chars().all(|symbol| symbol.is_alphanumeric() || symbol == '_')
}

pub(super) fn read(text: &str) -> Result<BoardDiagram, String> {
    // A program may print the rows one by one, with no brackets around them all.
    let json = as_json(&format!("[{text}]"));
    let all: Vec<Value> = serde_json::from_str(&json).map_err(|error| syntax_error(&error))?;
    let (list, size) = match &all[..] {
        [only] => {
            let list = only.get("columns").unwrap_or(only).as_array();
            (list.ok_or("the JSON has no list called \"columns\"")?, only.get("n"))
        }
        [Value::Object(_), ..] => return Err("there is more than one placement".into()),
        _ => (&all, None),
    };

    let diagram = if list.first().is_some_and(is_a_row) {
        let rows =
            list.iter().zip(0..).map(|(row, number)| Numbered { number, content: as_text(row) });
        grid::from_rows(rows, "row")?
    } else {
        columns::from_words(list.iter().map(as_text))?
    };
    match size.map(as_text) {
        Some(n) if as_integer(&n) != diagram.size.to_string() => {
            Err(format!("\"n\" is {}, but there are {} rows", quoted(&n), diagram.size))
        }
        _ => Ok(diagram),
    }
}

/// The message leaves out the column, which is one of the mended text.
fn syntax_error(error: &serde_json::Error) -> String {
    let message = error.to_string();
    let without_column = message.split(" column ").next().unwrap_or_default();
    format!("bad JSON or list: {without_column}")
}

/// Whether an item of the list is a row of squares, rather than a column.
fn is_a_row(item: &Value) -> bool {
    match item {
        Value::String(text) => as_integer(text).contains(['.', 'q', 'x']),
        _ => item.is_array(),
    }
}

/// Mends what Python, NumPy and their like write differently: brackets, quotes, commas and `1.`.
fn as_json(text: &str) -> String {
    let mut json = String::new();
    // The spaces since the last symbol, which are held back until the next one is known.
    let mut gap = String::new();
    let mut is_in_a_string = false;

    for symbol in text.chars().map(json_symbol) {
        if !is_in_a_string {
            if symbol.is_whitespace() {
                gap.push(symbol);
                continue;
            }
            mend_punctuation(&mut json, !gap.is_empty(), symbol);
            json.push_str(&gap);
            gap.clear();
        }
        if symbol == '"' {
            is_in_a_string = !is_in_a_string;
        }
        json.push(symbol);
    }
    json.replace("none", "null")
}

fn json_symbol(symbol: char) -> char {
    match symbol {
        '(' => '[',
        ')' => ']',
        '\'' => '"',
        ';' => ',',
        '\n' => '\n',
        _ if symbol.is_whitespace() => ' ',
        _ => symbol.to_ascii_lowercase(),
    }
}

/// Before the next symbol, drops the point of `1.` or a trailing comma, and adds a missing comma.
fn mend_punctuation(json: &mut String, has_gap: bool, next: char) {
    let ends_in_a_point =
        json.strip_suffix('.').is_some_and(|before| before.ends_with(char::is_numeric));
    let fraction_follows = !has_gap && next.is_ascii_digit();
    let has_trailing_comma = json.ends_with(',') && matches!(next, ']' | '}');
    if (ends_in_a_point && !fraction_follows) || has_trailing_comma {
        json.pop();
    }

    if has_gap && !json.ends_with(['[', '{', ',', ':']) && !matches!(next, ']' | '}' | ',' | ':') {
        json.push(',');
    }
}

/// A value as it would stand in a text file.
fn as_text(value: &Value) -> Cow<'_, str> {
    match value {
        Value::String(text) => text.trim().into(),
        Value::Bool(true) => "Q".into(),
        Value::Bool(false) => ".".into(),
        Value::Array(row) => row_as_text(row).into(),
        // Nearly all of a matrix.
        _ if value.as_u64() == Some(0) => "0".into(),
        other => other.to_string().into(),
    }
}

fn row_as_text(cells: &[Value]) -> String {
    let mut row = String::new();
    for cell in cells {
        let square = as_text(cell);
        row.push_str(if square.is_empty() || cell.is_null() { "." } else { &square });
        row.push(' ');
    }
    row.pop();
    row
}
