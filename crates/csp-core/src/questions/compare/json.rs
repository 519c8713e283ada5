//! A comparison's results as JSON.
//!
//! It does without `serde_json`, which lets integers be compared with its values. In any program that
//! links it, `assert_eq!(total, costs.iter().sum())` no longer compiles, so it would break users' programs.

use super::{Row, Run, Table};

impl Table {
    /// A list with an object for each row. That has its `name`; its `propagation`, `var`, `value` and
    /// `traversal`, unless it is a solver of your own; and its `runs`. Each of those has `seed`, `complete`,
    /// `objective`, `solutions`, `decisions`, `failures`, `restarts`, `backjumps` and `seconds`.
    pub fn to_json(&self) -> String {
        let lines = Vec::from_iter(self.rows.iter().map(row_as_json));
        format!("[\n{}\n]", lines.join(",\n"))
    }
}

fn row_as_json(row: &Row) -> String {
    let mut members = vec![("name", quoted(&row.name()))];
    if let Some(setting) = row.setting() {
        members.extend([
            ("propagation", quoted(&setting.propagation.to_string())),
            ("var", quoted(&setting.variable_order.to_string())),
            ("value", quoted(&setting.value_order.to_string())),
            ("traversal", quoted(&setting.traversal.to_string())),
        ]);
    }
    let runs = Vec::from_iter(row.runs().iter().map(run_as_json));
    members.push(("runs", format!("[{}]", runs.join(","))));
    object(&members)
}

fn run_as_json(run: &Run) -> String {
    let Run { seed, statistics, stopped, objective } = run;
    object(&[
        ("seed", seed.to_string()),
        ("complete", stopped.is_none().to_string()),
        ("objective", objective.map_or("null".into(), |value| value.to_string())),
        ("solutions", statistics.solutions.to_string()),
        ("decisions", statistics.decisions.to_string()),
        ("failures", statistics.failures.to_string()),
        ("restarts", statistics.restarts.to_string()),
        ("backjumps", statistics.backjumps.to_string()),
        ("seconds", format!("{:.6}", statistics.elapsed.as_secs_f64())),
    ])
}

/// Each member's value is JSON already.
fn object(members: &[(&str, String)]) -> String {
    let mut written = Vec::new();
    for (name, value) in members {
        written.push(format!("{}:{value}", quoted(name)));
    }
    format!("{{{}}}", written.join(","))
}

/// It also escapes `<`, so that in a web page a row's name cannot pass for a tag.
fn quoted(text: &str) -> String {
    let mut escaped = String::new();
    for character in text.chars() {
        match character {
            '"' | '\\' | '<' | ..' ' => escaped += &format!("\\u{:04x}", u32::from(character)),
            _ => escaped.push(character),
        }
    }
    format!("\"{escaped}\"")
}
