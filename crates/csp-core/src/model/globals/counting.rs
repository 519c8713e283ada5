//! How often values occur.

use std::ops::{Range, RangeInclusive};

use crate::domain::{Domain, Integer};
use crate::flat::Global;
use crate::flat::fault::Fault;
use crate::model::functions::listed;
use crate::model::{Constraint, Expr};

/// How often a value may occur in a [`global_cardinality`]: a range such as `2..=3`, or an exact
/// number, variable or expression.
#[derive(Clone, Debug)]
pub struct Occurrences {
    least: Expr,
    /// `None` if the count is exactly `least`.
    most: Option<i64>,
}

impl Occurrences {
    /// No list is so long that the end of `i64` would limit it.
    fn between(least: Expr, most: i128) -> Self {
        Self { least, most: Some(most.clamp(i64::MIN.into(), i64::MAX.into()) as i64) }
    }
}

impl<T: Integer> From<RangeInclusive<T>> for Occurrences {
    fn from(range: RangeInclusive<T>) -> Self {
        Self::between(range.start().into(), (*range.end()).widen())
    }
}

impl<T: Integer> From<Range<T>> for Occurrences {
    fn from(range: Range<T>) -> Self {
        Self::between(range.start.into(), range.end.widen() - 1)
    }
}

impl<T: Into<Expr>> From<T> for Occurrences {
    fn from(exactly: T) -> Self {
        Self { least: exactly.into(), most: None }
    }
}

/// Each listed value occurs among the terms as often as is given. Other values are free.
///
/// Each count is domain consistent by itself, and together they must fit the number of terms. A
/// value listed twice is an error in the model.
///
/// ```
/// use csp_core::{Model, global_cardinality};
///
/// let mut model = Model::new();
/// let shifts = model.ints("shifts", 4, 0..3);
///
/// // Of four nurses, two or three work by day, and one by night. Any other is off.
/// const DAY: i64 = 1;
/// const NIGHT: i64 = 2;
/// model.require(global_cardinality(&shifts, [(DAY, 2..=3), (NIGHT, 1..=1)]));
///
/// assert_eq!(model.solver()?.count().exact(), Some(16));
/// # Ok::<(), csp_core::ModelError>(())
/// ```
pub fn global_cardinality(
    terms: impl IntoIterator<Item = impl Into<Expr>>,
    counts: impl IntoIterator<Item = (i64, impl Into<Occurrences>)>,
) -> Constraint {
    let split = |(value, Occurrences { least, most })| (value, least, most);
    let counts = counts.into_iter().map(|(value, occurrences)| split((value, occurrences.into())));
    let (values, leasts, mosts): (Vec<i64>, Vec<Expr>, Vec<Option<i64>>) = counts.collect();
    let lists = [listed(terms), listed(&values), leasts];

    let has_repeats = Domain::from_iter(values.iter().copied()).size() < values.len() as u64;
    let check = if has_repeats { Err(Fault::Invalid("counts one value twice")) } else { Ok(()) };

    let global = Global::Cardinality(values.into_iter().zip(mosts).collect());
    Constraint::checked_global("global_cardinality", global, lists, check)
}
