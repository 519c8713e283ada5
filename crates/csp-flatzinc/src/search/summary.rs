//! How a search ended, and the lines that say so.

use std::time::Duration;

use csp_core::{Improvement, Statistics, StopReason};

use crate::diagnostic::Diagnostic;

/// How a search ended. It was complete if there is neither a `stopped` nor an `assumption`.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Summary {
    /// The work that it did.
    pub statistics: Statistics,
    /// Why it ended before it had covered the whole tree, if it did.
    pub stopped: Option<StopReason>,
    /// The bounds that were assumed for an unbounded variable, if it covered the tree within them
    /// and proved nothing of values beyond.
    pub assumption: Option<Diagnostic>,
    /// The best value found, when optimising. Of a `goal_hierarchy`, it is for the first goal.
    pub objective: Option<i64>,
    /// What no solution can beat, as far as that has been proved.
    pub bound: Option<i64>,
}

impl Summary {
    /// What is printed after the last solution.
    pub(super) fn verdict(&self, has_solution: bool) -> String {
        let is_complete = self.stopped.is_none() && self.assumption.is_none();
        let marker = match (is_complete, has_solution) {
            (true, true) => "==========\n",
            (true, false) => "=====UNSATISFIABLE=====\n",
            (false, true) => "",
            (false, false) => "=====UNKNOWN=====\n",
        };
        match &self.assumption {
            Some(assumption) => format!("% warning: {}\n{marker}", assumption.message()),
            None => marker.into(),
        }
    }

    pub(super) fn statistics_lines(&self, loading_time: Duration, log: &[Improvement]) -> String {
        let statistics = &self.statistics;
        let mut figures = vec![
            ("initTime", format!("{:.6}", loading_time.as_secs_f64())),
            ("solveTime", format!("{:.6}", statistics.elapsed.as_secs_f64())),
            ("solutions", statistics.solutions.to_string()),
            ("nodes", statistics.decisions.to_string()),
            ("failures", statistics.failures.to_string()),
            ("restarts", statistics.restarts.to_string()),
            ("conflicts", statistics.conflicts.to_string()),
            ("nogoods", statistics.learnt_clauses.to_string()),
            ("backjumps", statistics.backjumps.to_string()),
            ("propagations", statistics.propagations.to_string()),
            ("peakDepth", statistics.peak_depth.to_string()),
        ];
        if let Some(objective) = self.objective {
            figures.push(("objective", objective.to_string()));
        }
        if let Some(bound) = self.bound {
            figures.push(("objectiveBound", bound.to_string()));
        }
        if !log.is_empty() {
            let entries: Vec<String> = log.iter().map(log_entry).collect();
            figures.push(("log", format!("{:?}", entries.join("; "))));
        }

        let mut lines = String::new();
        for (name, figure) in figures {
            lines += &format!("%%%mzn-stat: {name}={figure}\n");
        }
        lines + "%%%mzn-stat-end\n"
    }
}

/// The time, the best value, the bound and the finder.
fn log_entry(improvement: &Improvement) -> String {
    let shown = |value: Option<i64>| value.map_or("-".into(), |value| value.to_string());
    let seconds = improvement.elapsed.as_secs_f64();
    let best = shown(improvement.best);
    let bound = shown(improvement.bound);
    format!("{seconds:.3} {best} {bound} {}", improvement.finder)
}
