//! Variable orders that take the variable with the least key. They break one another's ties.

use std::cmp::Reverse;

use super::state::sealed::Keyed;
use super::{SearchState, VariableOrder};
use crate::store::IntVar;

/// A [`VariableOrder`] that ranks the variables, and takes the earliest among equals.
///
/// ```
/// use csp_core::Model;
/// use csp_core::heuristics::{FirstFail, Largest, Ranking};
///
/// let mut model = Model::new();
/// let (x, y) = (model.int("x", 0..2), model.int("y", 1..3));
///
/// let solver = model.solver()?.variable_order(FirstFail.then(Largest));
/// assert_eq!(solver.solutions().nth(1).unwrap().values([x, y]), [1, 1]);
/// # Ok::<(), csp_core::ModelError>(())
/// ```
pub trait Ranking: VariableOrder + Keyed {
    /// The same order, with its ties broken by another.
    fn then(self, tie_break: impl Ranking) -> impl Ranking {
        Then { first: self, tie_break }
    }
}

impl<K: Keyed + VariableOrder> Ranking for K {}

/// `size / weight` as a key. Positive floats order as their bits do.
fn ratio(size: u64, weight: f64) -> u64 {
    (size as f64 / weight).to_bits()
}

/// Defines each ranking as `Name: Key = |state, var| key;`. A value in brackets after the key's
/// type is its [`Keyed::UNBEATABLE`].
macro_rules! rankings {
    ($($(#[$doc:meta])* $name:ident: $key:ty $([$unbeatable:expr])? = |$state:ident, $var:ident| $body:expr;)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default)]
        pub struct $name;

        impl Keyed for $name {
            type Key = $key;
            $(const UNBEATABLE: Option<$key> = Some($unbeatable);)?

            #[inline(always)]
            fn key(&self, $state: &SearchState<'_>, $var: IntVar) -> $key {
                $body
            }
        }

        impl VariableOrder for $name {
            const IGNORES_FAILURES: bool = true;

            fn select(&mut self, state: &mut SearchState<'_>) -> Option<IntVar> {
                state.least(self)
            }
        }
    )*};
}

rankings! {
    /// The variable with the fewest values left.
    FirstFail: u64 [2] = |state, var| state.size_at(var.index());

    /// The variable with the most values left.
    AntiFirstFail: Reverse<u64> = |state, var| Reverse(state.size(var));

    /// The variable that has the least value of all.
    Smallest: i64 = |state, var| state.min(var);

    /// The variable that has the greatest value of all.
    Largest: Reverse<i64> = |state, var| Reverse(state.max(var));

    /// The variable in the most [constraints](SearchState::degree), whether or not their other
    /// variables are decided. The textbook's heuristic is [`DynamicDegree`](super::DynamicDegree).
    Degree: Reverse<u64> = |state, var| Reverse(state.degree(var));

    /// The variable with the fewest values for its weight: its [degree](SearchState::degree) plus
    /// its [failures](SearchState::failures). After Boussemart and others (2004).
    DomWdeg: u64 = |state, var| {
        let index = var.index();
        let weight = u64::from(state.degrees()[index]) + state.at.history.failures(index);
        ratio(state.size_at(index), weight as f64)
    };

    /// The variable with the fewest values for how often recent decisions have narrowed it. After
    /// Michel and Van Hentenryck (2012).
    Activity: u64 = |state, var| {
        ratio(state.size(var), state.at.history.activity(var.index()))
    };

    /// The variable that has taken most part in recent failures, as in a SAT solver (Moskewicz and
    /// others, 2001). In a search that [learns](crate::Learning), that is every variable on the way
    /// from a conflict to its clause.
    Vsids: Reverse<u64> = |state, var| {
        Reverse(state.at.history.conflict_activity(var.index()).to_bits())
    };

    /// The variable with the widest gap between its two least values.
    MaxRegret: Reverse<u64> = |state, var| {
        let least = state.min(var);
        let second = state.at_or_above(var, least.saturating_add(1));
        Reverse(second.map_or(0, |second| second.abs_diff(least)))
    };

    /// As a variable order, a shuffle that is made again at each restart. As a value order, any
    /// value with equal chance. The [seed](crate::Solver::seed) determines both.
    Random: u64 = |state, var| state.at.history.lot(var.index());
}

#[derive(Clone, Debug)]
struct Then<A, B> {
    first: A,
    tie_break: B,
}

impl<A: Ranking, B: Ranking> Keyed for Then<A, B> {
    type Key = (A::Key, B::Key);
    const IS_LOCAL: bool = A::IS_LOCAL && B::IS_LOCAL;
    const READS_OPEN_DEGREES: bool = A::READS_OPEN_DEGREES || B::READS_OPEN_DEGREES;

    fn key(&self, state: &SearchState<'_>, var: IntVar) -> Self::Key {
        (self.first.key(state, var), self.tie_break.key(state, var))
    }
}

impl<A: Ranking, B: Ranking> VariableOrder for Then<A, B> {
    const IGNORES_FAILURES: bool = true;

    fn select(&mut self, state: &mut SearchState<'_>) -> Option<IntVar> {
        state.least(self)
    }
}

/// The variable for which a closure gives the least key. It is asked once about every undecided
/// variable at every choice.
///
/// ```
/// use csp_core::Model;
/// use csp_core::heuristics::variable_by_key;
///
/// let mut model = Model::new();
/// let (x, y) = (model.int("x", [0, 9]), model.int("y", 0..3));
///
/// let narrowest = variable_by_key(|state, var| state.max(var) - state.min(var));
/// let solver = model.solver()?.variable_order(narrowest);
/// assert_eq!(solver.solutions().nth(1).unwrap().values([x, y]), [9, 0]);
/// # Ok::<(), csp_core::ModelError>(())
/// ```
pub fn variable_by_key<K: Ord + Copy + Send + Sync + 'static>(
    key: impl Fn(&SearchState<'_>, IntVar) -> K + Clone + Send + Sync + 'static,
) -> impl Ranking {
    ByKey(key)
}

#[derive(Clone)]
struct ByKey<F>(F);

impl<K, F> Keyed for ByKey<F>
where
    K: Ord + Copy + Send + Sync + 'static,
    F: Fn(&SearchState<'_>, IntVar) -> K,
{
    type Key = K;
    const IS_LOCAL: bool = false;

    fn key(&self, state: &SearchState<'_>, var: IntVar) -> K {
        self.0(state, var)
    }
}

impl<F: Clone + Send + Sync + 'static> VariableOrder for ByKey<F>
where
    Self: Keyed,
{
    const IGNORES_FAILURES: bool = true;

    fn select(&mut self, state: &mut SearchState<'_>) -> Option<IntVar> {
        state.least(self)
    }
}
