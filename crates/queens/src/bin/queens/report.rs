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
        let of_some_searches = [
            ("conflicts", statistics.conflicts),
            ("learnt_clauses", statistics.learnt_clauses),
            ("backjumps", statistics.backjumps),
        ];
        let present = of_some_searches.into_iter().filter(|it| it.1 > 0);
        present.fold(report, |report, (name, figure)| report.with(name, figure))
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
