//! Functions of expressions.

use super::Expr;
use crate::flat::Function;
use crate::flat::fault::Fault;
use crate::store::IntVar;

pub(super) fn listed(items: impl IntoIterator<Item = impl Into<Expr>>) -> Vec<Expr> {
    items.into_iter().map(Into::into).collect()
}

pub(super) fn item_at(items: Vec<Expr>, index: Expr) -> Expr {
    Expr::apply(Function::Element, [index].into_iter().chain(items))
}

/// The sum of any number of terms. Constraints count as 1 or 0.
///
/// ```
/// use csp_core::{Model, sum};
///
/// let mut model = Model::new();
/// let die = model.ints("die", 3, 1..=6);
/// model.require(sum(&die).equals(16));
/// model.require(sum(die.iter().map(|die| die.equals(6))).at_most(1));
/// assert_eq!(model.solver()?.count().exact(), Some(3));
/// # Ok::<(), csp_core::ModelError>(())
/// ```
pub fn sum(terms: impl IntoIterator<Item = impl Into<Expr>>) -> Expr {
    terms.into_iter().sum()
}

/// The sum of each weight times its term. Lists of unequal length are an error in the model.
///
/// ```
/// use csp_core::{Model, weighted_sum};
///
/// let mut model = Model::new();
/// let coins = model.ints("coins", 3, 0..10);
/// model.require(weighted_sum([2, 5, 10], &coins).equals(12));
/// assert_eq!(model.solver()?.count().exact(), Some(3));
/// # Ok::<(), csp_core::ModelError>(())
/// ```
pub fn weighted_sum(
    weights: impl IntoIterator<Item = impl Into<Expr>>,
    terms: impl IntoIterator<Item = impl Into<Expr>>,
) -> Expr {
    let (weights, terms) = (listed(weights), listed(terms));
    match Fault::unless_equal(weights.len(), terms.len()) {
        Ok(()) => sum(weights.into_iter().zip(terms).map(|(weight, term)| weight.times(term))),
        Err(fault) => Expr::faulty(fault),
    }
}

/// The greatest of the terms. Bounds consistent. An empty list is an error in the model.
///
/// ```
/// use csp_core::{Model, max, min};
///
/// let mut model = Model::new();
/// let die = model.ints("die", 2, 1..=6);
/// model.require((max(&die) - min(&die)).equals(4));
/// assert_eq!(model.solver()?.count().exact(), Some(4));
/// # Ok::<(), csp_core::ModelError>(())
/// ```
pub fn max(terms: impl IntoIterator<Item = impl Into<Expr>>) -> Expr {
    Expr::apply(Function::Maximum, listed(terms))
}

/// The least of the terms. Bounds consistent. An empty list is an error in the model.
pub fn min(terms: impl IntoIterator<Item = impl Into<Expr>>) -> Expr {
    Expr::apply(Function::Minimum, listed(terms))
}

/// How many of the terms have this value. For a constant, it is domain consistent but for holes in
/// the count. For any other value, it is a sum of comparisons.
///
/// ```
/// use csp_core::{Model, count};
///
/// let mut model = Model::new();
/// let die = model.ints("die", 3, 1..=6);
/// model.require(count(&die, 6).equals(0));
/// model.require(count(&die, die[0]).equals(2));
/// assert_eq!(model.solver()?.count().exact(), Some(40));
/// # Ok::<(), csp_core::ModelError>(())
/// ```
pub fn count(terms: impl IntoIterator<Item = impl Into<Expr>>, value: impl Into<Expr>) -> Expr {
    let (terms, value) = (listed(terms), value.into());
    if value.terms.is_empty() {
        return Expr::apply(Function::Count(value.constant), terms);
    }
    // A comparison hides an undefined operand, so each that might be one comes too, with weight 0.
    let calls = terms.iter().chain([&value]).filter(|it| it.depth > 0);
    sum(terms.iter().map(|term| term.equals(&value))) + sum(calls.map(|it| it.clone().scaled(0)))
}

macro_rules! methods {
    ($($type:ty),*) => {$(
        impl $type {
            /// The absolute value. Domain consistent.
            pub fn abs(self) -> Expr {
                Expr::apply(Function::Absolute, [self.into()])
            }

            /// The greater of the two.
            pub fn max(self, other: impl Into<Expr>) -> Expr {
                Expr::from(self).extreme(Function::Maximum, other.into())
            }

            /// The lesser of the two.
            pub fn min(self, other: impl Into<Expr>) -> Expr {
                Expr::from(self).extreme(Function::Minimum, other.into())
            }
        }
    )*};
}
methods!(IntVar, Expr);
