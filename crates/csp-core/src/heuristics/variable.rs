//! Variable orders.

use super::{Failure, FirstFail, SearchState};
use crate::store::IntVar;

/// Chooses the variable to decide next. Each search has a clone of its own.
///
/// ```
/// use csp_core::heuristics::{SearchState, VariableOrder};
/// use csp_core::{IntVar, Model};
///
/// #[derive(Clone)]
/// struct MostValues;
///
/// impl VariableOrder for MostValues {
///     fn select(&mut self, state: &mut SearchState<'_>) -> Option<IntVar> {
///         state.undecided().max_by_key(|&var| state.size(var))
///     }
/// }
///
/// let mut model = Model::new();
/// let (x, y) = (model.int("x", 0..2), model.int("y", 0..5));
/// model.require(x.not_equals(y));
///
/// let solver = model.solver()?.variable_order(MostValues);
/// assert_eq!(solver.solutions().next().unwrap().values([x, y]), [1, 0]);
/// # Ok::<(), csp_core::ModelError>(())
/// ```
pub trait VariableOrder: Clone + Send + Sync + 'static {
    /// Returns one of [`SearchState::undecided`], of which there is at least one, or a view of it.
    ///
    /// For `None` or a decided variable, the search takes the first undecided one instead. A
    /// variable of another model makes it panic.
    fn select(&mut self, state: &mut SearchState<'_>) -> Option<IntVar>;

    /// Tells that a node has failed, in any phase.
    fn on_failure(&mut self, failure: &Failure<'_>) {
        let _ = failure;
    }

    /// Tells that the search has [restarted](crate::Restarts).
    fn on_restart(&mut self) {}
}

/// The variables in the order in which the model made them, or in which their phase lists them.
#[derive(Clone, Copy, Debug, Default)]
pub struct InputOrder;

impl VariableOrder for InputOrder {
    fn select(&mut self, state: &mut SearchState<'_>) -> Option<IntVar> {
        state.vouch_for(state.0.agenda.first)
    }
}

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
    /// It forgets older failures, so that a choice takes bounded time.
    const MEMORY: usize = 1024;
}

impl VariableOrder for RecentFailures {
    fn select(&mut self, state: &mut SearchState<'_>) -> Option<IntVar> {
        let recent = self.failed.iter().rev().copied().find(|&var| state.is_undecided(var));
        recent.or_else(|| FirstFail.select(state))
    }

    fn on_failure(&mut self, failure: &Failure<'_>) {
        let Some(var) = failure.decided() else { return };
        let oldest = (self.failed.len() == Self::MEMORY).then_some(0);
        if let Some(position) = self.failed.iter().rposition(|&it| it == var).or(oldest) {
            self.failed.remove(position);
        }
        self.failed.push(var);
    }
}
