//! Columns or rows in brackets: JSON, and the lists that programs print.

use serde_json::Value;

use super::parts::{Diagram, as_integer};
use super::{columns, grid};
use crate::values::quoted;

/// The part in brackets, if the text is that, perhaps after `name =` or inside `array(…)`.
pub(super) fn find(text: &str) -> Option<&str> {
    let is_a_name = |it: &str| it.trim().chars().all(|c| c.is_alphanumeric() || c == '_');
    let text = text.split_once('=').filter(|(name, _)| is_a_name(name)).map_or(text, |it| it.1);
    let text = text.trim();
    let inside = text.strip_prefix("array(").and_then(|it| it.strip_suffix(')'));
    Some(inside.unwrap_or(text)).filter(|it| it.starts_with(['[', '(', '{']))
}

pub(super) fn read(text: &str) -> Result<Diagram, String> {
    // A program may print the rows one by one, with no brackets around them all.
    let all: Vec<Value> =
        serde_json::from_str(&as_json(&format!("[{text}]"))).map_err(|error| {
            // The column is one of the mended text.
            format!(
                "bad JSON or list: {}",
                error.to_string().split(" column ").next().unwrap_or_default()
            )
        })?;
    let (list, size) = match &all[..] {
        [only] => {
            let list = only.get("columns").unwrap_or(only).as_array();
            (list.ok_or("the JSON has no list called \"columns\"")?, only.get("n"))
        }
        [Value::Object(_), ..] => return Err("there is more than one placement".into()),
        _ => (&all, None),
    };
    let is_a_row = |item: &Value| match item {
        Value::String(text) => as_integer(text).contains(['.', 'q', 'x']),
        _ => item.is_array(),
    };
    let diagram = if list.first().is_some_and(is_a_row) {
        grid::from_rows(list.iter().map(as_text).enumerate(), "row")?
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

/// Mends what Python, NumPy and their like write differently: brackets, quotes, commas and `1.`.
fn as_json(text: &str) -> String {
    let (mut json, mut gap, mut is_in_a_string) = (String::new(), String::new(), false);
    for symbol in text.chars() {
        let symbol = match symbol {
            '(' => '[',
            ')' => ']',
            '\'' => '"',
            ';' => ',',
            '\n' => '\n',
            _ if symbol.is_whitespace() => ' ',
            _ => symbol.to_ascii_lowercase(),
        };
        if !is_in_a_string {
            if symbol.is_whitespace() {
                gap.push(symbol);
                continue;
            }
            let is_stray_point =
                json.strip_suffix('.').is_some_and(|it| it.ends_with(char::is_numeric))
                    && !(gap.is_empty() && symbol.is_ascii_digit());
            if is_stray_point || ("]}".contains(symbol) && json.ends_with(',')) {
                json.pop();
            }
            let is_next_item = !json.ends_with(['[', '{', ',', ':']) && !"]},:".contains(symbol);
            if is_next_item && !gap.is_empty() {
                json.push(',');
            }
            json.extend(gap.drain(..));
        }
        is_in_a_string ^= symbol == '"';
        json.push(symbol);
    }
    json.replace("none", "null")
}

/// A value as it would stand in a text file.
fn as_text(value: &Value) -> String {
    let square = |cell: &Value| match as_text(cell) {
        text if text.is_empty() || cell.is_null() => ".".into(),
        text => text,
    };
    match value {
        Value::String(text) => text.trim().into(),
        Value::Bool(has_queen) => if *has_queen { "Q" } else { "." }.into(),
        Value::Array(row) => row.iter().map(square).collect::<Vec<_>>().join(" "),
        other => other.to_string(),
    }
}
