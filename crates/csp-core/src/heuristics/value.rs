//! Value orders.

use super::{Decision, Random, SearchState};
use crate::store::{Domains, IntVar};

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

    /// Tells that the search has found this solution.
    fn on_solution(&mut self, solution: &Domains) {
        let _ = solution;
    }

    /// Tells that the search has [restarted](crate::Restarts).
    fn on_restart(&mut self) {}
}

/// The least value first.
#[derive(Clone, Copy, Debug, Default)]
pub struct MinValue;

impl ValueOrder for MinValue {
    #[inline]
    fn decide(&mut self, var: IntVar, state: &mut SearchState<'_>) -> Decision {
        Decision::Equal(state.min(var))
    }
}

/// The greatest value first.
#[derive(Clone, Copy, Debug, Default)]
pub struct MaxValue;

impl ValueOrder for MaxValue {
    #[inline]
    fn decide(&mut self, var: IntVar, state: &mut SearchState<'_>) -> Decision {
        Decision::Equal(state.max(var))
    }
}

/// The value nearest the middle of the declared bounds first, and the lesser of two as near: for
/// `0..6` that is 2, 3, 1, 4, 0, 5.
#[derive(Clone, Copy, Debug, Default)]
pub struct MiddleOut;

impl MiddleOut {
    /// Doubled, because the middle may fall between two integers.
    pub(super) fn twice_middle(var: IntVar, domains: &Domains) -> i128 {
        let (low, high) = domains.declared_bounds(var);
        i128::from(low) + i128::from(high)
    }
}

impl ValueOrder for MiddleOut {
    fn decide(&mut self, var: IntVar, state: &mut SearchState<'_>) -> Decision {
        let twice_middle = Self::twice_middle(var, state);
        let middle = twice_middle.div_euclid(2) as i64;
        let below = state.at_or_below(var, middle);
        let above = state.at_or_above(var, middle.saturating_add(1));
        let twice_distance = |&value: &i64| (2 * i128::from(value) - twice_middle).abs();
        let nearest = [below, above].into_iter().flatten().min_by_key(twice_distance);
        Decision::Equal(nearest.unwrap_or(middle))
    }
}

/// The value with as many others left below it as above, and the lesser of two.
#[derive(Clone, Copy, Debug, Default)]
pub struct Median;

impl ValueOrder for Median {
    fn decide(&mut self, var: IntVar, state: &mut SearchState<'_>) -> Decision {
        Decision::Equal(state.nth(var, (state.size(var) - 1) / 2))
    }
}

impl ValueOrder for Random {
    fn decide(&mut self, var: IntVar, state: &mut SearchState<'_>) -> Decision {
        let position = state.random(state.size(var) - 1);
        Decision::Equal(state.nth(var, position))
    }
}

/// The last value of the lower half of the current bounds.
fn halfway(var: IntVar, domains: &Domains) -> i64 {
    let min = domains.min(var);
    min.wrapping_add_unsigned(domains.max(var).abs_diff(min) / 2)
}

/// The lower half of the current bounds first. It suits wide domains.
#[derive(Clone, Copy, Debug, Default)]
pub struct SplitLow;

impl ValueOrder for SplitLow {
    #[inline]
    fn decide(&mut self, var: IntVar, state: &mut SearchState<'_>) -> Decision {
        Decision::AtMost(halfway(var, state))
    }
}

/// The upper half of the current bounds first.
#[derive(Clone, Copy, Debug, Default)]
pub struct SplitHigh;

impl ValueOrder for SplitHigh {
    #[inline]
    fn decide(&mut self, var: IntVar, state: &mut SearchState<'_>) -> Decision {
        Decision::AtLeast(halfway(var, state).saturating_add(1))
    }
}

/// The least value the first time that a variable comes up. From then on, while it has more than 16
/// values, their lower half. So an easy model takes one decision a variable, and a hard one never
/// walks through a wide domain value by value.
#[derive(Clone, Debug, Default)]
pub struct MinThenSplit {
    /// By variable.
    has_come_up: Vec<bool>,
}

impl ValueOrder for MinThenSplit {
    #[inline]
    fn decide(&mut self, var: IntVar, state: &mut SearchState<'_>) -> Decision {
        /// Walking may take a decision for each value, but each decision fixes the variable.
        const MOST_TO_WALK: u64 = 16;
        if state.size(var) > MOST_TO_WALK {
            self.has_come_up.resize(state.first_auxiliary, false);
            let has_come_up = &mut self.has_come_up[var.index()];
            if *has_come_up {
                return SplitLow.decide(var, state);
            }
            *has_come_up = true;
        }
        MinValue.decide(var, state)
    }
}

/// The value that leaves the other variables the most values, and the least among equals.
///
/// It finds out by trying each value, or the least 256 of a larger domain. Under backtracking it
/// asks what forward checking would leave.
#[derive(Clone, Copy, Debug, Default)]
pub struct LeastConstraining;

impl LeastConstraining {
    /// Each try propagates, so this bounds the cost of one choice in a wide domain.
    pub(super) const MOST_TO_TRY: usize = 256;
}

impl ValueOrder for LeastConstraining {
    fn decide(&mut self, var: IntVar, state: &mut SearchState<'_>) -> Decision {
        if let Some(only) = state.value(var) {
            return Decision::Equal(only);
        }
        let mut next = Some(state.min(var));
        let mut best = state.min(var);
        let mut fewest_lost = u64::MAX;
        for _ in 0..Self::MOST_TO_TRY {
            let Some(value) = next else { break };
            match state.losses_after(var, value) {
                Ok(Some(lost)) if lost < fewest_lost => {
                    best = value;
                    fewest_lost = lost;
                }
                Ok(_) => {}
                Err(_) => break,
            }
            next = value.checked_add(1).and_then(|above| state.at_or_above(var, above));
        }
        Decision::Equal(best)
    }
}

/// The value that the variable had in the last solution, if that is left, and otherwise another
/// order's choice. With restarts, it makes optimisation search near its best solution.
#[derive(Clone, Debug, Default)]
pub struct LastSolution<O> {
    otherwise: O,
    /// By variable. Empty before the first solution.
    values: Vec<i64>,
}

impl<O: ValueOrder> LastSolution<O> {
    /// Wraps the order that chooses the rest of the time.
    pub fn new(otherwise: O) -> Self {
        Self { otherwise, values: Vec::new() }
    }
}

impl<O: ValueOrder> ValueOrder for LastSolution<O> {
    fn decide(&mut self, var: IntVar, state: &mut SearchState<'_>) -> Decision {
        match self.values.get(var.index()).map(|&raw| var.show(raw)) {
            Some(value) if state.contains(var, value) => Decision::Equal(value),
            _ => self.otherwise.decide(var, state),
        }
    }

    fn on_solution(&mut self, solution: &Domains) {
        self.values.clear();
        self.values.extend(solution.minima());
        self.otherwise.on_solution(solution);
    }

    fn on_restart(&mut self) {
        self.otherwise.on_restart();
    }
}
