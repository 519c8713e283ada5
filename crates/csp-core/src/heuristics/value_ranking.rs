//! Value orders that may leave ties, and those that break them.

use std::fmt;

use dyn_clone::DynClone;

use super::{
    Decision, LeastConstraining, MaxValue, Median, MiddleOut, MinValue, Random, SearchState,
    ValueOrder,
};
use crate::store::IntVar;

/// A domain may be all of `i64`, and a choice must still end soon.
const MOST_TO_RANK: usize = 1 << 16;

/// A [`ValueOrder`] that ranks the values left, or the least 65,536 of a larger domain. It takes
/// the least among equals, unless [`then`](Self::then) says otherwise.
///
/// [`value_by_key`] makes one, and so do [`LeastConstraining::then`] and [`MiddleOut::then`].
///
/// ```
/// use csp_core::Model;
/// use csp_core::heuristics::{MaxValue, ValueRanking, value_by_key};
///
/// let mut model = Model::new();
/// let x = model.int("x", 0..5);
///
/// let even_first: ValueRanking = value_by_key(|_, _, value| value % 2);
/// let solver = model.solver()?.value_order(even_first.then(MaxValue));
/// assert!(solver.solutions().map(|solution| solution.value(x)).eq([4, 2, 0, 3, 1]));
/// # Ok::<(), csp_core::ModelError>(())
/// ```
#[derive(Clone)]
pub struct ValueRanking {
    criteria: Vec<Box<dyn Criterion>>,
    /// The values that are tied so far. It is a field so that a choice allocates nothing.
    tied: Vec<i64>,
}

impl ValueRanking {
    fn by(criterion: impl Criterion + 'static) -> Self {
        Self { criteria: vec![Box::new(criterion)], tied: Vec::new() }
    }

    /// The same order, with its ties broken by another: [`Random`], [`MinValue`], [`MaxValue`],
    /// [`Median`], [`MiddleOut`], [`LeastConstraining`] or a ranking. That sees only the tied values.
    ///
    /// ```
    /// use csp_core::Model;
    /// use csp_core::heuristics::{Random, value_by_key};
    ///
    /// let mut model = Model::new();
    /// let x = model.int("x", 0..100);
    ///
    /// let any_round_number = value_by_key(|_, _, value| value % 10).then(Random);
    /// let solution = model.solver()?.value_order(any_round_number).seed(3).solve().into_result()?;
    /// assert_eq!(solution.value(x) % 10, 0);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[must_use]
    pub fn then(mut self, tie_break: impl Into<ValueRanking>) -> Self {
        self.criteria.extend(tie_break.into().criteria);
        self
    }
}

impl ValueOrder for ValueRanking {
    fn decide(&mut self, var: IntVar, state: &mut SearchState<'_>) -> Decision {
        self.tied.clear();
        self.tied.extend(state.values(var).take(MOST_TO_RANK));
        for criterion in &self.criteria {
            criterion.keep_best(&mut self.tied, var, state);
            if self.tied.len() == 1 {
                break;
            }
        }
        Decision::Equal(self.tied[0])
    }
}

impl fmt::Debug for ValueRanking {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ValueRanking").finish_non_exhaustive()
    }
}

/// One step of a ranking.
trait Criterion: DynClone + Send + Sync {
    /// Drops all but the best of `values`. They ascend, and there is at least one, before and after.
    fn keep_best(&self, values: &mut Vec<i64>, var: IntVar, state: &mut SearchState<'_>);
}

dyn_clone::clone_trait_object!(Criterion);

/// Keeps the values with the least key. A key may be random, so each is asked for just once.
fn keep_least<K: Ord>(values: &mut Vec<i64>, mut key_of: impl FnMut(i64) -> K) {
    let mut least = key_of(values[0]);
    let mut kept = 1;
    for position in 1..values.len() {
        let key = key_of(values[position]);
        if key > least {
            continue;
        }
        if key < least {
            least = key;
            kept = 0;
        }
        values[kept] = values[position];
        kept += 1;
    }
    values.truncate(kept);
}

fn keep_one(values: &mut Vec<i64>, position: usize) {
    values[0] = values[position];
    values.truncate(1);
}

/// The value for which a closure gives the least key, and the least among equals. The closure is
/// asked once about each value left, or about the least 65,536 of a larger domain.
/// [`then`](ValueRanking::then) breaks ties in another way.
///
/// ```
/// use csp_core::Model;
/// use csp_core::heuristics::value_by_key;
///
/// let mut model = Model::new();
/// let x = model.int("x", 0..5);
///
/// let solver = model.solver()?.value_order(value_by_key(|_, _, value| (value - 3).abs()));
/// assert!(solver.solutions().map(|solution| solution.value(x)).eq([3, 2, 4, 1, 0]));
/// # Ok::<(), csp_core::ModelError>(())
/// ```
pub fn value_by_key<K: Ord>(
    key: impl Fn(&SearchState<'_>, IntVar, i64) -> K + Clone + Send + Sync + 'static,
) -> ValueRanking {
    ValueRanking::by(ValueByKey(key))
}

#[derive(Clone)]
struct ValueByKey<F>(F);

impl<K: Ord, F> Criterion for ValueByKey<F>
where
    F: Fn(&SearchState<'_>, IntVar, i64) -> K + Clone + Send + Sync,
{
    fn keep_best(&self, values: &mut Vec<i64>, var: IntVar, state: &mut SearchState<'_>) {
        let Self(key) = self;
        keep_least(values, |value| key(state, var, value));
    }
}

impl Criterion for MinValue {
    fn keep_best(&self, values: &mut Vec<i64>, _: IntVar, _: &mut SearchState<'_>) {
        keep_one(values, 0);
    }
}

impl Criterion for MaxValue {
    fn keep_best(&self, values: &mut Vec<i64>, _: IntVar, _: &mut SearchState<'_>) {
        keep_one(values, values.len() - 1);
    }
}

impl Criterion for Median {
    fn keep_best(&self, values: &mut Vec<i64>, _: IntVar, _: &mut SearchState<'_>) {
        keep_one(values, (values.len() - 1) / 2);
    }
}

impl Criterion for Random {
    fn keep_best(&self, values: &mut Vec<i64>, _: IntVar, state: &mut SearchState<'_>) {
        keep_one(values, state.random(values.len() as u64 - 1) as usize);
    }
}

impl Criterion for MiddleOut {
    fn keep_best(&self, values: &mut Vec<i64>, var: IntVar, state: &mut SearchState<'_>) {
        let twice_middle = Self::twice_middle(var, state);
        keep_least(values, |value| (2 * i128::from(value) - twice_middle).abs());
    }
}

impl Criterion for LeastConstraining {
    fn keep_best(&self, values: &mut Vec<i64>, var: IntVar, state: &mut SearchState<'_>) {
        values.truncate(Self::MOST_TO_TRY);
        let mut is_stopped = false;
        // A value that fails comes last, as do those that a limit leaves untried.
        keep_least(values, |value| {
            if is_stopped {
                return u64::MAX;
            }
            let losses = state.losses_after(var, value);
            is_stopped = losses.is_err();
            losses.ok().flatten().unwrap_or(u64::MAX)
        });
    }
}

macro_rules! tie_breaks {
    ($($order:ident),*) => {$(
        impl From<$order> for ValueRanking {
            fn from(order: $order) -> Self {
                Self::by(order)
            }
        }
    )*};
}

tie_breaks!(MinValue, MaxValue, Median, Random, MiddleOut, LeastConstraining);

impl LeastConstraining {
    /// The same order, with its ties broken by another, as by [`ValueRanking::then`].
    ///
    /// ```
    /// use csp_core::Model;
    /// use csp_core::heuristics::{LeastConstraining, MaxValue};
    ///
    /// let mut model = Model::new();
    /// let x = model.int("x", 1..=3);
    /// let y = model.int("y", 3..=9);
    /// model.require(x.not_equals(y));
    ///
    /// let solver = model.solver()?.value_order(LeastConstraining.then(MaxValue));
    /// assert_eq!(solver.solve().into_result()?.values([x, y]), [2, 9]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[must_use]
    pub fn then(self, tie_break: impl Into<ValueRanking>) -> ValueRanking {
        ValueRanking::by(self).then(tie_break)
    }
}

impl MiddleOut {
    /// The same order, with its ties broken by another, as by [`ValueRanking::then`]. It then looks
    /// at only the least 65,536 values.
    ///
    /// ```
    /// use csp_core::Model;
    /// use csp_core::heuristics::{MaxValue, MiddleOut};
    ///
    /// let mut model = Model::new();
    /// let x = model.int("x", 0..4);
    ///
    /// let solver = model.solver()?.value_order(MiddleOut.then(MaxValue));
    /// assert!(solver.solutions().map(|solution| solution.value(x)).eq([2, 1, 3, 0]));
    /// # Ok::<(), csp_core::ModelError>(())
    /// ```
    #[must_use]
    pub fn then(self, tie_break: impl Into<ValueRanking>) -> ValueRanking {
        ValueRanking::by(self).then(tie_break)
    }
}
