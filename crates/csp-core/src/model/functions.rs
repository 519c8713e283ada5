//! Functions of expressions.

use super::Expr;
use crate::flat::Function;
use crate::flat::fault::Fault;
use crate::store::IntVar;

pub(super) fn listed(items: impl IntoIterator<Item = impl Into<Expr>>) -> Vec<Expr> {
    items.into_iter().map(Into::into).collect()
}

/// `items[index]`, where the index is an expression too.
pub(super) fn item_at(items: Vec<Expr>, index: Expr) -> Expr {
    Expr::apply(Function::Element, [index].into_iter().chain(items))
}

/// The sum of any number of terms. Constraints count as 1 or 0.
///
/// ```
/// use csp_core::{Model, sum};
///
/// let mut model = Model::new();
/// let dice = model.ints("dice", 3, 1..=6);
/// let sixes = sum(dice.iter().map(|die| die.equals(6)));
/// model.require(sum(&dice).equals(16));
/// model.require(sixes.at_most(1));
///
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
/// let cents = weighted_sum([2, 5, 10], &coins);
/// model.require(cents.equals(12));
///
/// assert_eq!(model.solver()?.count().exact(), Some(3));
/// # Ok::<(), csp_core::ModelError>(())
/// ```
pub fn weighted_sum(
    weights: impl IntoIterator<Item = impl Into<Expr>>,
    terms: impl IntoIterator<Item = impl Into<Expr>>,
) -> Expr {
    let weights = listed(weights);
    let terms = listed(terms);
    if let Err(fault) = Fault::unless_equal(weights.len(), terms.len()) {
        return Expr::faulty(fault);
    }
    sum(weights.into_iter().zip(terms).map(|(weight, term)| weight.times(term)))
}

/// The greatest of the terms. Bounds consistent. An empty list is an error in the model.
///
/// ```
/// use csp_core::{Model, max, min};
///
/// let mut model = Model::new();
/// let dice = model.ints("dice", 2, 1..=6);
/// let spread = max(&dice) - min(&dice);
/// model.require(spread.equals(4));
///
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
/// let dice = model.ints("dice", 3, 1..=6);
///
/// // No die shows a six, and just one other shows the same as the first.
/// model.require(count(&dice, 6).equals(0));
/// model.require(count(&dice, dice[0]).equals(2));
///
/// assert_eq!(model.solver()?.count().exact(), Some(40));
/// # Ok::<(), csp_core::ModelError>(())
/// ```
pub fn count(terms: impl IntoIterator<Item = impl Into<Expr>>, value: impl Into<Expr>) -> Expr {
    let terms = listed(terms);
    let value: Expr = value.into();
    if value.terms.is_empty() {
        return Expr::apply(Function::Count(value.constant), terms);
    }

    let matches = sum(terms.iter().map(|term| term.equals(&value)));

    // A comparison hides an undefined operand, so each that might be one comes too, with weight 0.
    let with_calls = terms.iter().chain([&value]).filter(|operand| operand.depth > 0);
    matches + sum(with_calls.map(|operand| operand.clone().scaled(0)))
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
