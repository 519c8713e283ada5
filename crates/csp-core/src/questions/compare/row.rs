//! One way of searching, and the work that it took.

use crate::heuristics::{NamedValueOrder, NamedVariableOrder};
use crate::propagation::limits::StopReason;
use crate::propagation::strength::Propagation;
use crate::search::{Statistics, Traversal};
use crate::sorting::sort_by_key;

/// A strength, two built-in orders and a traversal.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Setting {
    /// How much is deduced.
    pub propagation: Propagation,
    /// Which variable is next.
    pub variable_order: NamedVariableOrder,
    /// Which value is first.
    pub value_order: NamedValueOrder,
    /// Where the search goes from a dead end.
    pub traversal: Traversal,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum RowLabel {
    Setting(Setting),
    Name(String),
}

/// The work that one way of searching took.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Row {
    pub(super) label: RowLabel,
    /// There is at least one.
    pub(super) runs: Vec<Run>,
}

/// One search of a [`Row`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Run {
    /// Its seed.
    pub seed: u64,
    /// The work done.
    pub statistics: Statistics,
    /// Why it ended before it had its answer, if it did.
    pub stopped: Option<StopReason>,
    /// The best value that it found, if it was optimising.
    pub objective: Option<i64>,
}

impl Run {
    pub(super) fn is_cancelled(&self) -> bool {
        self.stopped == Some(StopReason::Cancelled)
    }
}

/// The runs of a row with the fewest decisions, the median and the most.
pub(super) struct RankedRuns {
    pub(super) fewest: Run,
    pub(super) median: Run,
    pub(super) most: Run,
}

impl Row {
    /// The name that it was given, or its setting, as in `full, first-fail, min`.
    pub fn name(&self) -> String {
        self.label_cells().join(", ")
    }

    /// Its setting, unless it is [a solver of your own](super::Comparison::with_solver).
    pub fn setting(&self) -> Option<&Setting> {
        match &self.label {
            RowLabel::Setting(setting) => Some(setting),
            RowLabel::Name(_) => None,
        }
    }

    /// The work done, by the run with the median number of decisions. It is only part of the whole, if
    /// that was [stopped](Self::stopped).
    pub fn statistics(&self) -> Statistics {
        self.ranked_runs().median.statistics
    }

    /// Why a run ended before it had its answer, if any did.
    pub fn stopped(&self) -> Option<StopReason> {
        self.runs.iter().rev().find_map(|run| run.stopped)
    }

    /// One for each [seed](super::Comparison::seeds).
    pub fn runs(&self) -> &[Run] {
        &self.runs
    }

    pub(super) fn ranked_runs(&self) -> RankedRuns {
        let mut runs = self.runs.clone();
        sort_by_key(&mut runs, |run| run.statistics.decisions);
        RankedRuns { fewest: runs[0], median: runs[runs.len() / 2], most: runs[runs.len() - 1] }
    }

    /// What stands for the row in a table: the three parts of its setting, or else its name.
    pub(super) fn label_cells(&self) -> Vec<String> {
        match &self.label {
            RowLabel::Setting(Setting { propagation, variable_order, value_order, traversal }) => {
                let strength = match traversal {
                    Traversal::DepthFirst => propagation.to_string(),
                    _ => format!("{propagation} + {traversal}"),
                };
                vec![strength, variable_order.to_string(), value_order.to_string()]
            }
            RowLabel::Name(name) => vec![name.clone()],
        }
    }
}
