//! What the formats have in common.

use std::io::{self, Write};

use serde_json::{Value, json};

use crate::{Node, NodeOutcome, Presentation, Tree};

/// What is said of a node after its step.
pub(super) fn remarks(node: Node, presentation: &dyn Presentation) -> Vec<String> {
    let valued = node.tree.goal().zip(node.best());
    match node.outcome() {
        NodeOutcome::Open => {
            let best = node.best().map(|best| format!("best so far {best}"));
            node.is_unfinished().then(|| "unfinished".into()).into_iter().chain(best).collect()
        }
        NodeOutcome::Failure => {
            let failure = presentation.failure(node);
            let bound = node.bound().filter(|bound| !failure.contains(bound));
            let more = [
                bound.map(|bound| format!("while {bound}")),
                node.learnt().map(|clause| format!("learns {clause}")),
                node.jump().map(|next| format!("jumps back to {}", presentation.step(next))),
            ];
            [failure].into_iter().chain(more.into_iter().flatten()).collect()
        }
        NodeOutcome::Solution => vec![match valued {
            Some((goal, value)) => format!("solution: {} = {value}", goal.name()),
            None => "solution".into(),
        }],
    }
}

/// How JSON, and the page, tell of an optimisation as a whole. `value` writes the objective's.
pub(super) fn objective_json(tree: &Tree, value: fn(i64) -> Value) -> Value {
    json!(tree.goal().map(|goal| json!({
        "name": goal.name(),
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
