//! Expressions and constraints as the user wrote them. Each can hold the other.

use std::sync::{Arc, OnceLock};

use super::terms::TermList;
use crate::domain::Domain;
use crate::flat::fault::Fault;
use crate::flat::{Function, Global};
use crate::propagation::propagator::SharedPropagator;
use crate::store::IntVar;

/// An integer computed from variables.
///
/// `+ - * / %` and negation make one from variables, `i64` constants and other expressions. A
/// [`BoolVar`](crate::BoolVar) or a [`Constraint`] counts as 1 or 0. Division truncates toward zero
/// and a remainder has the dividend's sign, as in Rust. Borrow an expression to use it twice, as in
/// `&total * 2`, or clone it for `abs`, `min` and `max`.
///
/// A function or a comparison takes constants of any [integer type](crate::Integer), as in
/// `x.at_most(list.len())`. A literal there is an `i32`, so a larger one needs a suffix.
///
/// ```
/// use csp_core::Model;
///
/// let mut model = Model::new();
/// let tens = model.int("tens", 0..10);
/// let units = model.int("units", 0..10);
/// let number = 10 * tens + units;
/// model.require((&number % 7).equals(0));
///
/// // Each digit of 5 or more scores a point, and so does each step between the digits.
/// let score = tens.at_least(5) + units.at_least(5) + (tens - units).abs();
/// model.require(score.equals(2));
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
    pub(crate) terms: TermList<Leaf>,
    pub(crate) constant: i64,
    /// How deep calls nest in the terms: 0 for a sum of variables.
    pub(super) depth: u32,
    /// How often the terms may have doubled since equal ones were merged.
    pub(super) doublings: u8,
}

/// What a weight multiplies in a sum.
#[derive(Clone, Debug)]
pub(crate) enum Leaf {
    /// A variable itself, never a view: the sum holds the sign and the offset.
    Var(IntVar),
    Call(Arc<Call>),
}

#[derive(Clone, Debug)]
pub(crate) enum Call {
    Function(Function, Vec<Expr>),
    /// 1 if the constraint holds, and otherwise 0.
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
/// let dice = model.ints("dice", 3, 1..=3);
///
/// // A throw wins if the dice all differ, or if the first two match and the last is neither 1 nor 2.
/// let is_run = all_different(&dice);
/// let is_pair = dice[0].equals(dice[1]);
/// let ends_low = dice[2].is_in([1, 2]);
/// model.require(is_run | (is_pair & !ends_low));
///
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
    /// How deep constraints and calls nest, counting this constraint.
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
    Compare(Expr, Comparator, Expr),
    Member(Expr, Domain),
    Global(Box<GlobalCall>),
    /// A user's propagator, with the name of its type.
    Propagator(&'static str, SharedPropagator),
    Not(Constraint),
    Join(Connective, Vec<Constraint>),
    Implies([Constraint; 2]),
    Iff([Constraint; 2]),
    Faulty(Fault),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Comparator {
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
    pub(crate) global: Global<Expr>,
    /// What is wrong with the arguments. The call still prints, so that the error can show it.
    pub(crate) mistake: Option<Fault>,
    /// The flattener makes this once, so that every use of the call shares its parts. It is `None` for
    /// a constraint that the engines have whole.
    pub(crate) decomposition: OnceLock<Option<Constraint>>,
}
