//! A comparison's results as JSON.

use super::{Row, Run, Table};

impl Table {
    /// A list with an object for each row. That has its `name`; its `propagation`, `var`, `value` and
    /// `traversal`, unless it is a solver of your own; and its `runs`. Each of those has `seed`, `complete`,
    /// `objective`, `solutions`, `decisions`, `failures`, `restarts`, `backjumps` and `seconds`.
    pub fn to_json(&self) -> String {
        format!("[\n{}\n]", Vec::from_iter(self.rows.iter().map(row)).join(",\n"))
    }
}

fn row(row: &Row) -> String {
    let setting = row.setting().map(|it| {
        let (strength, traversal) = (it.propagation, it.traversal);
        let (var, value) = (&it.variable_order, &it.value_order);
        format!(r#""propagation":"{strength}","var":"{var}","value":"{value}","traversal":"{traversal}","#)
    });
    let runs = Vec::from_iter(row.runs.iter().map(run)).join(",");
    format!(r#"{{"name":{},{}"runs":[{runs}]}}"#, quoted(&row.name()), setting.unwrap_or_default())
}

fn run(Run { seed, statistics: it, stopped, objective }: &Run) -> String {
    let members = [
        ("seed", seed.to_string()),
        ("complete", stopped.is_none().to_string()),
        ("objective", objective.map_or("null".into(), |it| it.to_string())),
        ("solutions", it.solutions.to_string()),
        ("decisions", it.decisions.to_string()),
        ("failures", it.failures.to_string()),
        ("restarts", it.restarts.to_string()),
        ("backjumps", it.backjumps.to_string()),
        ("seconds", format!("{:.6}", it.elapsed.as_secs_f64())),
    ];
    format!("{{{}}}", members.map(|(name, value)| format!(r#""{name}":{value}"#)).join(","))
}

fn quoted(text: &str) -> String {
    let escaped = text.chars().map(|it| match it {
        '"' | '\\' | '<' | ..' ' => format!("\\u{:04x}", u32::from(it)),
        _ => it.into(),
    });
    format!("\"{}\"", String::from_iter(escaped))
}
