//! A comparison's results as JSON.
//!
//! A `serde_json::Value` would sort each object's members, and a derive macro would slow every
//! user's build. So two private types list the members in order, and `serde_json` writes them.

use std::io;

use serde_core::ser::{Serialize, SerializeMap, Serializer};
use serde_json::ser::Formatter;

use super::{Row, Run, Table};

impl Table {
    /// A list with an object for each row. That has its `name`; its `propagation`, `var`, `value` and
    /// `traversal`, unless it is a solver of your own; and its `runs`. Each of those has `seed`, `complete`,
    /// `objective`, `solutions`, `decisions`, `failures`, `restarts`, `backjumps` and `seconds`.
    pub fn to_json(&self) -> String {
        let lines = Vec::from_iter(self.rows.iter().map(json_line));
        format!("[\n{}\n]", lines.join(",\n"))
    }
}

fn json_line(row: &Row) -> String {
    let mut bytes = Vec::new();
    let mut serializer = serde_json::Serializer::with_formatter(&mut bytes, SixDecimals);
    JsonRow(row).serialize(&mut serializer).expect("every member is plain data");

    // If the JSON is put in a web page, a row's name must not pass for a tag.
    String::from_utf8_lossy(&bytes).replace('<', r"\u003c")
}

/// Writes seconds to the microsecond, and never with an exponent.
struct SixDecimals;

impl Formatter for SixDecimals {
    fn write_f64<W: io::Write + ?Sized>(&mut self, out: &mut W, seconds: f64) -> io::Result<()> {
        write!(out, "{seconds:.6}")
    }
}

struct JsonRow<'a>(&'a Row);

impl Serialize for JsonRow<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self(row) = self;
        let mut object = serializer.serialize_map(None)?;
        object.serialize_entry("name", &row.name())?;
        if let Some(setting) = row.setting() {
            object.serialize_entry("propagation", &setting.propagation.to_string())?;
            object.serialize_entry("var", &setting.variable_order.to_string())?;
            object.serialize_entry("value", &setting.value_order.to_string())?;
            object.serialize_entry("traversal", &setting.traversal.to_string())?;
        }
        object.serialize_entry("runs", &Vec::from_iter(row.runs().iter().map(JsonRun)))?;
        object.end()
    }
}

struct JsonRun<'a>(&'a Run);

impl Serialize for JsonRun<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self(Run { seed, statistics, stopped, objective }) = self;
        let mut object = serializer.serialize_map(None)?;
        object.serialize_entry("seed", seed)?;
        object.serialize_entry("complete", &stopped.is_none())?;
        object.serialize_entry("objective", objective)?;
        object.serialize_entry("solutions", &statistics.solutions)?;
        object.serialize_entry("decisions", &statistics.decisions)?;
        object.serialize_entry("failures", &statistics.failures)?;
        object.serialize_entry("restarts", &statistics.restarts)?;
        object.serialize_entry("backjumps", &statistics.backjumps)?;
        object.serialize_entry("seconds", &statistics.elapsed.as_secs_f64())?;
        object.end()
    }
}
