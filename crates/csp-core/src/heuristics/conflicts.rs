//! Variable orders that return to where the search has failed: last-conflict reasoning (Lecoutre
//! and others, 2009) and conflict ordering (Gay and others, 2015).
//!
//! Both note the variable of a decision that fails, and choose a noted variable while one is
//! undecided. The first notes one variable, and the second a list with the latest first in line.

use super::{Failure, FirstFail, SearchState, VariableOrder};
use crate::store::IntVar;

/// The variable whose decision failed last, for as long as it is undecided, and otherwise another
/// order's choice. After Lecoutre and others (2009).
#[derive(Clone, Debug, Default)]
pub struct LastConflict<O> {
    otherwise: O,
    failed: Option<IntVar>,
}

impl<O: VariableOrder> LastConflict<O> {
    /// Wraps the order that chooses the rest of the time.
    pub fn new(otherwise: O) -> Self {
        Self { otherwise, failed: None }
    }
}

impl<O: VariableOrder> VariableOrder for LastConflict<O> {
    fn select(&mut self, state: &mut SearchState<'_>) -> Option<IntVar> {
        self.failed = self.failed.filter(|&var| state.is_undecided(var));
        self.failed.or_else(|| self.otherwise.select(state))
    }

    fn on_failure(&mut self, failure: &Failure<'_>) {
        self.failed = self.failed.or(failure.decided());
        self.otherwise.on_failure(failure);
    }

    fn on_restart(&mut self) {
        self.failed = None;
        self.otherwise.on_restart();
    }
}

/// The variable whose decision failed most recently, and otherwise [`FirstFail`]'s choice.
///
/// This is the conflict ordering of Gay, Hartert, Lecoutre and Schaus (2015). It moves to the hard
/// part of a model and stays there, so it shows far sooner that there is no solution.
#[derive(Clone, Debug, Default)]
pub struct RecentFailures {
    /// The most recent is last.
    failed: Vec<IntVar>,
}

impl RecentFailures {
    /// Failures before this many are forgotten, so that a choice takes bounded time.
    const MEMORY: usize = 1024;
}

impl VariableOrder for RecentFailures {
    fn select(&mut self, state: &mut SearchState<'_>) -> Option<IntVar> {
        let recent = self.failed.iter().rev().copied().find(|&var| state.is_undecided(var));
        recent.or_else(|| FirstFail.select(state))
    }

    fn on_failure(&mut self, failure: &Failure<'_>) {
        let Some(var) = failure.decided() else { return };
        if let Some(position) = self.failed.iter().rposition(|&earlier| earlier == var) {
            self.failed.remove(position);
        } else if self.failed.len() == Self::MEMORY {
            self.failed.remove(0);
        }
        self.failed.push(var);
    }
}
