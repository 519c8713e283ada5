//! Named figures, for `--json` and `--stats`.

use std::time::Duration;

use csp_core::Statistics;
use serde_json::Value;

use crate::exit;

#[derive(Debug, Default)]
pub(crate) struct Report(Vec<(&'static str, Value)>);

impl Report {
    pub(crate) fn with(mut self, name: &'static str, value: impl Into<Value>) -> Self {
        self.0.push((name, value.into()));
        self
    }

    pub(crate) fn with_seconds(self, elapsed: Duration) -> Self {
        self.with("seconds", elapsed.as_micros() as f64 / 1e6)
    }

    pub(crate) fn with_search(self, statistics: Statistics) -> Self {
        let report = (self.with("decisions", statistics.decisions))
            .with("failures", statistics.failures)
            .with("restarts", statistics.restarts)
            .with("peak_depth", statistics.peak_depth);
        if statistics.conflicts == 0 {
            return report;
        }
        (report.with("conflicts", statistics.conflicts))
            .with("learnt_clauses", statistics.learnt_clauses)
            .with("backjumps", statistics.backjumps)
    }

    pub(crate) fn and(mut self, other: Self) -> Self {
        self.0.extend(other.0);
        self
    }

    pub(crate) fn to_json(&self) -> String {
        let fields: Vec<_> =
            self.0.iter().map(|(name, value)| format!("\"{name}\":{value}")).collect();
        format!("{{{}}}", fields.join(","))
    }

    /// Prints a line for each figure, on standard error.
    pub(crate) fn tell(&self) {
        for (name, value) in &self.0 {
            exit::tell(&format!("{name}: {}", value.to_string().trim_matches('"')));
        }
    }
}
