//! Value orders.

use super::{Decision, SearchState};
use crate::store::IntVar;

/// Chooses what to try first for a variable. Each search has a clone of its own.
///
/// ```
/// use csp_core::heuristics::{Decision, SearchState, ValueOrder};
/// use csp_core::{IntVar, Model};
///
/// #[derive(Clone)]
/// struct EvenFirst;
///
/// impl ValueOrder for EvenFirst {
///     fn decide(&mut self, var: IntVar, state: &mut SearchState<'_>) -> Decision {
///         Decision::Equal(state.values(var).find(|value| value % 2 == 0).unwrap_or(state.min(var)))
///     }
/// }
///
/// let mut model = Model::new();
/// let x = model.int("x", 1..=4);
/// let solver = model.solver()?.value_order(EvenFirst);
/// assert!(solver.solutions().map(|solution| solution.value(x)).eq([2, 4, 1, 3]));
/// # Ok::<(), csp_core::ModelError>(())
/// ```
pub trait ValueOrder: Clone + Send + Sync + 'static {
    /// Returns a decision that divides the domain of `var`. For any other, such as a value that is
    /// not in the domain, the search tries the least value instead.
    fn decide(&mut self, var: IntVar, state: &mut SearchState<'_>) -> Decision;
}

/// The least value first. This is the default.
#[derive(Clone, Copy, Debug, Default)]
pub struct MinValue;

impl ValueOrder for MinValue {
    fn decide(&mut self, var: IntVar, state: &mut SearchState<'_>) -> Decision {
        Decision::Equal(state.min(var))
    }
}

/// The greatest value first.
#[derive(Clone, Copy, Debug, Default)]
pub struct MaxValue;

impl ValueOrder for MaxValue {
    fn decide(&mut self, var: IntVar, state: &mut SearchState<'_>) -> Decision {
        Decision::Equal(state.max(var))
    }
}

/// The value nearest the middle of the declared bounds first, and the lesser of two as near: for
/// `0..6` that is 2, 3, 1, 4, 0, 5.
#[derive(Clone, Copy, Debug, Default)]
pub struct MiddleOut;

impl ValueOrder for MiddleOut {
    fn decide(&mut self, var: IntVar, state: &mut SearchState<'_>) -> Decision {
        let (low, high) = state.declared_bounds(var);
        // Doubled, because the middle may fall between two integers.
        let twice_middle = i128::from(low) + i128::from(high);
        let middle = twice_middle.div_euclid(2) as i64;
        let nearest =
            [state.at_or_below(var, middle), state.at_or_above(var, middle.saturating_add(1))]
                .into_iter()
                .flatten()
                .min_by_key(|&value| (2 * i128::from(value) - twice_middle).abs());
        Decision::Equal(nearest.unwrap_or(middle))
    }
}
