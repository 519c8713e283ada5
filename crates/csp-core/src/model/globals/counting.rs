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
    let mut values = Vec::new();
    let mut leasts = Vec::new();
    let mut mosts = Vec::new();
    for (value, occurrences) in counts {
        let Occurrences { least, most } = occurrences.into();
        values.push(value);
        leasts.push(least);
        mosts.push(most);
    }

    let check = check_distinct(&values, "counts one value twice");
    let global = Global::Cardinality {
        terms: listed(terms),
        values: values.into(),
        leasts,
        mosts: mosts.into(),
    };
    Constraint::checked_global("global_cardinality", global, check)
}

/// Reports the problem if a value is listed twice.
pub(super) fn check_distinct(values: &[i64], problem: &'static str) -> Result<(), Fault> {
    let distinct = Domain::from_iter(values.iter().copied());
    if distinct.size() < values.len() as u64 { Err(Fault::Invalid(problem)) } else { Ok(()) }
}
