//! The story of an optimisation: the values that it found, and what it then demanded.

use csp_core::Goal;
use csp_core::heuristics::Decision;

#[derive(Clone, Debug)]
pub(crate) struct Optimization {
    pub(crate) goal: Goal,
    /// The goal's name, unless the user has given another.
    pub(crate) name: String,
    /// One for each recorded solution.
    pub(crate) improvements: Vec<RecordedImprovement>,
    /// The best value of the whole search, which may go on after the tree is cut.
    pub(crate) best: Option<i64>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct RecordedImprovement {
    /// The position of the solution's node.
    pub(crate) node: usize,
    pub(crate) value: i64,
}

impl Optimization {
    pub(crate) fn new(goal: Goal) -> Self {
        Self { name: goal.name().into(), goal, improvements: Vec::new(), best: None }
    }

    /// The best value found up to a node, and at it.
    pub(crate) fn best_at(&self, index: usize) -> Option<i64> {
        let found = self.improvements.partition_point(|improvement| improvement.node <= index);
        self.improvements[..found].last().map(|improvement| improvement.value)
    }

    /// What a value demands of the rest of the search.
    pub(crate) fn bound(&self, best: i64) -> String {
        let side = if self.goal.is_maximized() { "above" } else { "below" };
        format!("{} must be {side} {best}", self.name)
    }

    /// How the optimisation came out, in a sentence. Only a complete search proves anything.
    pub(crate) fn conclusion(&self, is_complete: bool, is_cut: bool) -> String {
        let is_best_recorded = self.best == self.best_at(usize::MAX);
        let found = if is_best_recorded { "" } else { " (found after the cut)" };
        let when = if is_cut { " after the cut" } else { "" };
        let result = match (self.best, is_complete) {
            (Some(best), true) => format!("the best is {best}{found}, proved optimal{when}"),
            (Some(best), false) => format!("the best found is {best}{found}, not proved optimal"),
            (None, true) => "there is no solution".into(),
            (None, false) => "no solution was found".into(),
        };

        let verb = if self.goal.is_maximized() { "Maximising" } else { "Minimising" };
        format!("{verb} {}: {result}.", self.name)
    }
}

/// What a probe adds to the bound.
pub(crate) fn narrowing(probe: Option<Decision>) -> String {
    match probe {
        Some(Decision::AtMost(bound)) => format!(", and at most {bound}"),
        Some(Decision::AtLeast(bound)) => format!(", and at least {bound}"),
        _ => String::new(),
    }
}
