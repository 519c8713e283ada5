//! What the formats have in common.

use std::io::{self, Write};

use serde_json::{Value, json};

use crate::Tree;

/// How JSON, and the page, tell of an optimisation as a whole. `value` writes the objective's.
pub(super) fn objective_json(tree: &Tree, value: fn(i64) -> Value) -> Value {
    json!(tree.goal().map(|goal| json!({
        "name": tree.objective_name(),
        "variable": goal.variable().map(|var| tree.numbers[&var]),
        "sense": if goal.is_maximized() { "maximize" } else { "minimize" },
        "best": tree.best().map(value),
        "proved": tree.is_proved_optimal(),
        "conclusion": tree.conclusion(),
    })))
}

/// The text with escapes for whatever would break its line or command a terminal.
pub(super) fn on_one_line(text: &str) -> String {
    let mut line = String::with_capacity(text.len());
    for c in text.chars() {
        if c.is_control() || matches!(c, '\u{2028}' | '\u{2029}' | '\u{fffe}' | '\u{ffff}') {
            line.extend(c.escape_default());
        } else {
            line.push(c);
        }
    }
    line
}

/// Writes a JSON array.
pub(super) fn list<W: Write, T>(
    out: &mut W,
    items: impl IntoIterator<Item = T>,
    mut write_item: impl FnMut(&mut W, T) -> io::Result<()>,
) -> io::Result<()> {
    out.write_all(b"[")?;
    for (position, item) in items.into_iter().enumerate() {
        if position > 0 {
            out.write_all(b",")?;
        }
        write_item(out, item)?;
    }
    out.write_all(b"]")
}
