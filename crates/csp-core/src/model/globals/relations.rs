//! Constraints given by their tuples: as rows, or as a closure.

use std::convert::Infallible;
use std::sync::Arc;

use super::{Meaning, Tuples, just};
use crate::constraints::{Predicate, Table, Test, for_each_tuple};
use crate::model::error::Fault;
use crate::model::functions::listed;
use crate::model::logic::Built;
use crate::model::lower::Variables;
use crate::model::{Constraint, Expr};
use crate::store::IntVar;

/// A closure with up to this many tuples of arguments becomes a table.
const MOST_TO_TABULATE: u64 = 10_000;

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
    let mut rows: Vec<Vec<i64>> = rows.into_iter().map(|row| row.as_ref().to_vec()).collect();
    let checked = rows.iter().try_for_each(|row| Fault::unless_equal(terms.len(), row.len()));
    let meaning = Meaning::Table { rows: Tuples::new(&mut rows), allows };
    let table = checked.map(|()| Table::new(terms.len(), rows, allows));
    Constraint::global(name, meaning, [terms], move |[vars], _| Ok(vec![table.clone()?.on(vars)]))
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
    let test: Test = Arc::new(test);
    let meaning = Meaning::Predicate(Arc::clone(&test));
    Constraint::global("predicate", meaning, [listed(terms)], move |[vars], variables| {
        let tuples = vars.iter().map(|&var| variables.size(var)).fold(1, u64::saturating_mul);
        if tuples > MOST_TO_TABULATE {
            return just(Predicate::new(vars, Arc::clone(&test)));
        }
        tabulate(vars, &test, variables)
    })
}

fn tabulate(vars: Vec<IntVar>, test: &Test, variables: &Variables<'_>) -> Built {
    let values: Vec<Vec<i64>> = vars.iter().map(|&var| variables.values(var).collect()).collect();
    let mut rows = [Vec::new(), Vec::new()];
    let Ok(()) = for_each_tuple::<Infallible>(&values, |tuple| {
        rows[usize::from(test(tuple))].push(tuple.to_vec());
        Ok(())
    });
    let [failing, passing] = rows;
    // Allowed rows propagate faster, so they are kept unless they are far more.
    let allows = passing.len() <= 16 * failing.len();
    Ok(vec![Table::new(vars.len(), if allows { passing } else { failing }, allows).on(vars)])
}
