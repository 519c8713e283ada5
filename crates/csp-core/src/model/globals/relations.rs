//! Constraints given by their tuples: as rows, or as a closure.

use std::sync::Arc;

use crate::flat::fault::Fault;
use crate::flat::global::Test;
use crate::flat::{Global, Tuples};
use crate::model::functions::listed;
use crate::model::{Constraint, Expr};

/// The terms match one of the rows. Domain consistent.
///
/// ```
/// use csp_core::{Model, table};
///
/// let mut model = Model::new();
/// let (size, price) = (model.int("size", 0..5), model.int("price", 0..=40));
/// model.require(table([size, price], [[1, 20], [2, 35], [3, 50]]));
/// assert_eq!(model.solver()?.count().exact(), Some(2));
/// # Ok::<(), csp_core::ModelError>(())
/// ```
pub fn table(
    terms: impl IntoIterator<Item = impl Into<Expr>>,
    rows: impl IntoIterator<Item = impl AsRef<[i64]>>,
) -> Constraint {
    tabled("table", listed(terms), rows, true)
}

/// The terms match none of the rows. Domain consistent, which `!table(..)` is not.
///
/// ```
/// use csp_core::{Model, table_forbidding};
///
/// let mut model = Model::new();
/// let shift = model.ints("shift", 2, 0..3);
/// model.require(table_forbidding(&shift, [[2, 1], [2, 2]]));
/// assert_eq!(model.solver()?.count().exact(), Some(7));
/// # Ok::<(), csp_core::ModelError>(())
/// ```
pub fn table_forbidding(
    terms: impl IntoIterator<Item = impl Into<Expr>>,
    rows: impl IntoIterator<Item = impl AsRef<[i64]>>,
) -> Constraint {
    tabled("table_forbidding", listed(terms), rows, false)
}

fn tabled(
    name: &'static str,
    terms: Vec<Expr>,
    rows: impl IntoIterator<Item = impl AsRef<[i64]>>,
    allows: bool,
) -> Constraint {
    let rows: Vec<Vec<i64>> = rows.into_iter().map(|row| row.as_ref().to_vec()).collect();
    let check = rows.iter().try_for_each(|row| Fault::unless_equal(terms.len(), row.len()));
    Constraint::checked_global(
        name,
        Global::Table { rows: Tuples::new(rows), allows },
        [terms],
        check,
    )
}

/// A closure accepts the values of a few terms.
///
/// With up to 10,000 tuples of values it becomes a [`table`], and is domain consistent. With more,
/// it prunes once 256 tuples are left, or once all terms but one are fixed and that one has at
/// most 65,536 values.
///
/// The closure is called on any values of the terms' domains, also ones that other constraints
/// rule out. It must always give the same answer for the same values.
///
/// ```
/// use csp_core::{Model, predicate};
///
/// let mut model = Model::new();
/// let (x, y) = (model.int("x", 1..20), model.int("y", 1..20));
/// model.require(predicate([x, y], |[x, y]| x < y && (x * x + y * y) == 65));
/// assert_eq!(model.solver()?.count().exact(), Some(2));
/// # Ok::<(), csp_core::ModelError>(())
/// ```
pub fn predicate<const N: usize>(
    terms: [impl Into<Expr>; N],
    test: impl Fn([i64; N]) -> bool + Send + Sync + 'static,
) -> Constraint {
    slice_predicate(terms, move |values| test(std::array::from_fn(|position| values[position])))
}

/// A [`predicate`] over any number of terms.
///
/// ```
/// use csp_core::{Model, slice_predicate};
///
/// let mut model = Model::new();
/// let digit = model.ints("digit", 3, 0..10);
/// model.require(slice_predicate(&digit, |digits| digits.iter().eq(digits.iter().rev())));
/// assert_eq!(model.solver()?.count().exact(), Some(100));
/// # Ok::<(), csp_core::ModelError>(())
/// ```
pub fn slice_predicate(
    terms: impl IntoIterator<Item = impl Into<Expr>>,
    test: impl Fn(&[i64]) -> bool + Send + Sync + 'static,
) -> Constraint {
    Constraint::global("predicate", Global::Predicate(Test(Arc::new(test))), [listed(terms)])
}
