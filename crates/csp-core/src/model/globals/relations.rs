//! Constraints given by their tuples: as rows, or as a closure.

use std::sync::Arc;

use crate::flat::fault::Fault;
use crate::flat::global::PredicateTest;
use crate::flat::{Global, Tuples};
use crate::model::functions::listed;
use crate::model::term::sealed::{NumberedTerms, NumberedTuple};
use crate::model::{Constraint, Expr, Term, Tuple};

/// The terms match one of the rows. Domain consistent. They may be [choices](Term), and then an option
/// that none of them has is an error in the model.
///
/// ```
/// use csp_core::{Model, table};
///
/// let mut model = Model::new();
/// let size = model.int("size", 0..5);
/// let price = model.int("price", 0..=40);
///
/// let price_list = [[1, 20], [2, 35], [3, 50]];
/// model.require(table([size, price], price_list));
///
/// assert_eq!(model.solver()?.count().exact(), Some(2));
/// # Ok::<(), csp_core::ModelError>(())
/// ```
pub fn table<A: Term>(
    terms: impl IntoIterator<Item = A>,
    rows: impl IntoIterator<Item = impl AsRef<[A::Value]>>,
) -> Constraint {
    tabled("table", terms, rows, true)
}

/// The terms match none of the rows. Domain consistent, which `!table(..)` is not.
///
/// ```
/// use csp_core::{Model, table_forbidding};
///
/// let mut model = Model::new();
/// let today = model.choice("today", ["off", "day", "night"]);
/// let tomorrow = model.choice("tomorrow", ["off", "day", "night"]);
///
/// // Nobody works on the day after a night.
/// let too_tiring = [["night", "day"], ["night", "night"]];
/// model.require(table_forbidding([today, tomorrow], too_tiring));
///
/// assert_eq!(model.solver()?.count().exact(), Some(7));
/// # Ok::<(), csp_core::ModelError>(())
/// ```
pub fn table_forbidding<A: Term>(
    terms: impl IntoIterator<Item = A>,
    rows: impl IntoIterator<Item = impl AsRef<[A::Value]>>,
) -> Constraint {
    tabled("table_forbidding", terms, rows, false)
}

fn tabled<A: Term>(
    name: &'static str,
    terms: impl IntoIterator<Item = A>,
    given: impl IntoIterator<Item = impl AsRef<[A::Value]>>,
    allows: bool,
) -> Constraint {
    let NumberedTerms { numbers: terms, number_of, .. } = A::numbered(terms.into_iter().collect());

    let mut cells = Vec::new();
    let mut count = 0;
    let check = given.into_iter().try_for_each(|row| {
        let row = row.as_ref();
        Fault::unless_equal(terms.len(), row.len())?;
        for value in row {
            cells.push(number_of(value)?);
        }
        count += 1;
        Ok(())
    });

    // A row with a mistake may have been left half done.
    let rows = Tuples::new(&cells[..count * terms.len()], count);
    Constraint::checked_global(name, Global::Table { terms, rows, allows }, check)
}

/// A closure accepts the values of a few terms, which may be [choices](Term) too.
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
/// let x = model.int("x", 1..20);
/// let y = model.int("y", 1..20);
///
/// // The ways to write 65 as the sum of two squares.
/// model.require(predicate([x, y], |[x, y]| x < y && x * x + y * y == 65));
///
/// assert_eq!(model.solver()?.count().exact(), Some(2));
/// # Ok::<(), csp_core::ModelError>(())
/// ```
pub fn predicate<A: Tuple>(
    terms: A,
    test: impl Fn(A::Values) -> bool + Send + Sync + 'static,
) -> Constraint {
    let NumberedTuple { numbers: terms, values_of } = terms.numbered();
    slice_predicate(terms, move |numbers| test(values_of(numbers)))
}

/// A [`predicate`] over any number of integer terms.
///
/// ```
/// use csp_core::{Model, slice_predicate};
///
/// let mut model = Model::new();
/// let digits = model.ints("digits", 3, 0..10);
///
/// let is_palindrome = |digits: &[i64]| digits.iter().eq(digits.iter().rev());
/// model.require(slice_predicate(&digits, is_palindrome));
///
/// assert_eq!(model.solver()?.count().exact(), Some(100));
/// # Ok::<(), csp_core::ModelError>(())
/// ```
pub fn slice_predicate(
    terms: impl IntoIterator<Item = impl Into<Expr>>,
    test: impl Fn(&[i64]) -> bool + Send + Sync + 'static,
) -> Constraint {
    let test = PredicateTest(Arc::new(test));
    Constraint::global("predicate", Global::Predicate { terms: listed(terms), test })
}
