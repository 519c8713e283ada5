//! What the formats have in common.

use serde_json::{Value, json};

use crate::Tree;

/// How JSON, and the page, tell of an optimisation as a whole. `encode` is for the best value.
pub(super) fn objective_json(tree: &Tree, encode: fn(i64) -> Value) -> Value {
    let Some(goal) = tree.goal() else { return Value::Null };
    json!({
        "name": tree.objective_name(),
        "variable": goal.variable().map(|var| tree.numbers[&var]),
        "sense": if goal.is_maximized() { "maximize" } else { "minimize" },
        "best": tree.best().map(encode),
        "proved": tree.is_proved_optimal(),
        "conclusion": tree.conclusion(),
    })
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
