//! Named figures, for `--json` and `--stats`.

use std::time::Duration;

use csp_core::Statistics;
use serde::{Serialize, Serializer};
use serde_json::Value;

use crate::exit;

#[derive(Debug, Default)]
pub(crate) struct Report {
    figures: Vec<Figure>,
}

#[derive(Debug)]
struct Figure {
    name: &'static str,
    value: Value,
}

impl Report {
    pub(crate) fn with(mut self, name: &'static str, value: impl Into<Value>) -> Self {
        self.figures.push(Figure { name, value: value.into() });
        self
    }

    pub(crate) fn with_seconds(self, elapsed: Duration) -> Self {
        self.with("seconds", elapsed.as_micros() as f64 / 1e6)
    }

    pub(crate) fn with_search(self, statistics: Statistics) -> Self {
        let mut report = self
            .with("decisions", statistics.decisions)
            .with("failures", statistics.failures)
            .with("restarts", statistics.restarts)
            .with("peak_depth", statistics.peak_depth);

        let of_some_searches = [
            ("conflicts", statistics.conflicts),
            ("learnt_clauses", statistics.learnt_clauses),
            ("backjumps", statistics.backjumps),
        ];
        for (name, count) in of_some_searches {
            if count > 0 {
                report = report.with(name, count);
            }
        }
        report
    }

    pub(crate) fn and(mut self, other: Self) -> Self {
        self.figures.extend(other.figures);
        self
    }

    pub(crate) fn to_json(&self) -> String {
        serde_json::to_string(self).expect("every figure is plain data")
    }

    /// Prints a line for each figure, on standard error.
    pub(crate) fn tell(&self) {
        for Figure { name, value } in &self.figures {
            exit::tell(&format!("{name}: {}", value.to_string().trim_matches('"')));
        }
    }
}

/// One object, whose members keep the order of the figures.
impl Serialize for Report {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.figures.iter().map(|figure| (figure.name, &figure.value)))
    }
}
