//! The trait of variable orders, and the plainest of them.

use super::{Failure, SearchState};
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
/// assert_eq!(solver.solve().into_result()?.values([x, y]), [1, 0]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub trait VariableOrder: Clone + Send + Sync + 'static {
    /// A promise that `on_failure` does nothing, so the search need not call it.
    #[doc(hidden)]
    const IGNORES_FAILURES: bool = false;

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
    const IGNORES_FAILURES: bool = true;

    fn select(&mut self, state: &mut SearchState<'_>) -> Option<IntVar> {
        state.vouch_for(state.at.agenda.first)
    }
}
