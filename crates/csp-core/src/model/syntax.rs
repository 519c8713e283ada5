//! Expressions and constraints as the user wrote them. Each can hold the other.

use std::sync::Arc;

use super::terms::Terms;
use crate::domain::Domain;
use crate::flat::fault::Fault;
use crate::flat::{Function, Global};
use crate::propagation::propagator::SharedPropagator;
use crate::store::IntVar;

/// An integer computed from variables.
///
/// `+ - * / %` and negation make one from variables, `i64` constants and other expressions. A
/// [`BoolVar`](crate::BoolVar) or a [`Constraint`] counts as 1 or 0. Division truncates toward zero and a remainder
/// has the dividend's sign, as in Rust. Borrow an expression to use it twice, as in `&total * 2`,
/// or clone it for `abs`, `min` and `max`.
///
/// A function or a comparison takes constants of any [integer type](crate::Integer), as in
/// `x.at_most(list.len())`. A literal there is an `i32`, so a larger one needs a suffix.
///
/// ```
/// use csp_core::Model;
///
/// let mut model = Model::new();
/// let (x, y) = (model.int("x", 0..10), model.int("y", 0..10));
/// let number = 10 * x + y;
/// model.require((&number % 7).equals(0));
/// model.require((x.at_least(5) + y.at_least(5) + (x - y).abs()).equals(2));
///
/// let solution = model.solver()?.solutions().last().unwrap();
/// assert_eq!(solution.value(&number), 77);
/// # Ok::<(), csp_core::ModelError>(())
/// ```
///
/// # Undefined values
///
/// A division by zero and an index out of range have no value, and nor has any expression that
/// contains one. That makes the *nearest comparison or global constraint around it* false, and
/// nothing more. So for `y = 0`, both `(6 / y).equals(3)` and `(6 / y).not_equals(3)` are false,
/// `!(6 / y).equals(3)` is true, and so is `y.equals(0) | (6 / y).equals(3)`.
///
/// # Overflow
///
/// Arithmetic is exact or refused. A comparison of sums is computed in 128 bits where it needs
/// them. Each weight and constant, and every value that a function or its argument can take, must
/// fit 64 bits, or [`Model::solver`](crate::Model::solver) returns an error.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Expr {
    /// Terms of weight 0 stay, because they may be undefined or faulty.
    pub(crate) terms: Terms<Leaf>,
    pub(crate) constant: i64,
    pub(super) depth: u32,
    /// How often the terms may have doubled since equal ones were merged.
    pub(super) doublings: u8,
}

#[derive(Clone, Debug)]
pub(crate) enum Leaf {
    /// Never a view.
    Var(IntVar),
    Call(Arc<Call>),
}

#[derive(Clone, Debug)]
pub(crate) enum Call {
    Function(Function, Vec<Expr>),
    /// 1 or 0.
    Truth(Constraint),
    Faulty(Fault),
}

/// A statement about variables, which each assignment makes true or false.
///
/// Any of them, global constraints and your own propagators too, combine with `&`, `|`, `^`, `!`,
/// [`implies`](Self::implies) and [`iff`](Self::iff), and count as 1 or 0 in an [`Expr`]. A clone
/// is cheap.
///
/// ```
/// use csp_core::{Model, all_different};
///
/// let mut model = Model::new();
/// let x = model.ints("x", 3, 0..3);
/// model.require(all_different(&x) | (x[0].equals(x[1]) & !x[2].is_in([0, 1])));
/// assert_eq!(model.solver()?.count().exact(), Some(9));
/// # Ok::<(), csp_core::ModelError>(())
/// ```
///
/// A global constraint or a propagator prunes while it must be true. While it may be false, it is
/// only checked, once its variables are fixed.
#[derive(Clone, Debug)]
#[must_use = "a constraint does nothing until it is passed to `Model::require`"]
pub struct Constraint {
    pub(crate) logic: Arc<Logic>,
    pub(super) depth: u32,
    pub(super) name: Option<Arc<str>>,
}

#[derive(Clone, Debug)]
pub(crate) struct Preference {
    pub(crate) wish: Constraint,
    pub(crate) weight: i64,
    /// How often the weight is paid.
    pub(crate) breaches: Expr,
}

#[derive(Clone, Debug)]
pub(crate) enum Logic {
    /// A variable, a view or a constant that is 0 or 1.
    Literal(IntVar),
    Compare(Expr, Comparison, Expr),
    Member(Expr, Domain),
    Global(GlobalCall),
    /// A user's, with the name of its type.
    Propagator(&'static str, SharedPropagator),
    Not(Constraint),
    Join(Connective, Vec<Constraint>),
    Implies([Constraint; 2]),
    Iff([Constraint; 2]),
    Faulty(Fault),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Comparison {
    Equal,
    NotEqual,
    Less,
    AtMost,
    Greater,
    AtLeast,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Connective {
    And,
    Or,
    Xor,
}

#[derive(Clone, Debug)]
pub(crate) struct GlobalCall {
    pub(super) name: &'static str,
    pub(crate) global: Global,
    pub(crate) lists: Vec<Vec<Expr>>,
    /// What is wrong with its arguments. It still prints, so that the error can show it.
    pub(crate) mistake: Option<Fault>,
}
