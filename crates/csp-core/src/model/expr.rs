//! Integer expressions. One is always kept as a flat weighted sum, of variables and of functions.

use std::collections::hash_map::{Entry, HashMap};
use std::sync::Arc;

use super::error::{Fault, MOST_NESTING};
use super::terms::Terms;
use super::{BoolVar, Constraint};
use crate::domain::Integer;
use crate::store::IntVar;

/// An integer computed from variables.
///
/// `+ - * / %` and negation make one from variables, `i64` constants and other expressions. A
/// [`BoolVar`] or a [`Constraint`] counts as 1 or 0. Division truncates toward zero and a remainder
/// has the dividend's sign, as in Rust. Borrow an expression to use it twice, as in `&total * 2`,
/// or clone it for `abs`, `min` and `max`.
///
/// A function or a comparison takes constants of any [integer type](Integer), as in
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
    pub(crate) terms: Terms,
    pub(crate) constant: i64,
    pub(super) depth: u32,
    /// How often the terms may have doubled since equal ones were merged.
    doublings: u8,
}

#[derive(Clone, Debug)]
pub(crate) enum Atom {
    /// Never a view.
    Var(IntVar),
    Call(Arc<Call>),
}

#[derive(Clone, Debug)]
pub(crate) struct Call {
    pub(crate) function: Function,
    pub(crate) operands: Vec<Expr>,
}

#[derive(Clone, Debug)]
pub(crate) enum Function {
    Product,
    Quotient,
    Remainder,
    Absolute,
    Maximum,
    Minimum,
    /// An index, then the items.
    Element,
    /// A row, a column, then the cells.
    Cell {
        width: usize,
    },
    /// How many operands have this value.
    Count(i64),
    /// 1 or 0. It has no operands.
    Truth(Constraint),
    Faulty(Fault),
}

impl Expr {
    pub(super) fn apply(function: Function, operands: impl IntoIterator<Item = Expr>) -> Self {
        let operands: Vec<Expr> = operands.into_iter().collect();
        let below = match &function {
            Function::Truth(constraint) => constraint.depth,
            _ => operands.iter().map(|operand| operand.depth).max().unwrap_or(0),
        };
        if below >= MOST_NESTING {
            return Self::faulty(Fault::TooDeep);
        }
        let atom = Atom::Call(Arc::new(Call { function, operands }));
        Self { terms: Terms::one(1, atom), depth: below + 1, ..Self::default() }
    }

    pub(super) fn faulty(fault: Fault) -> Self {
        Self::apply(Function::Faulty(fault), [])
    }

    /// Takes linear time over a chain of additions, whichever way it leans.
    pub(super) fn plus(mut self, mut other: Self) -> Self {
        const WORTH_REORDERING: usize = 16;
        const MOST_DOUBLINGS: u8 = 2;
        if other.terms.len() > WORTH_REORDERING
            && other.terms.len() > self.terms.len() + WORTH_REORDERING
        {
            std::mem::swap(&mut self, &mut other);
        }
        let Some(constant) = self.constant.checked_add(other.constant) else {
            return Self::faulty(Fault::Overflow);
        };
        // Adding an expression to itself again and again would double its terms each time.
        let may_double =
            other.terms.len() > WORTH_REORDERING && 2 * other.terms.len() >= self.terms.len();
        let doublings = self.doublings.max(other.doublings) + u8::from(may_double);
        self.terms.append(other.terms);
        let sum = Self { constant, depth: self.depth.max(other.depth), doublings, ..self };
        if doublings <= MOST_DOUBLINGS {
            return sum;
        }
        sum.merged().unwrap_or_else(|| Self::faulty(Fault::Overflow))
    }

    pub(super) fn times(self, other: Self) -> Self {
        match (self.terms.is_empty(), other.terms.is_empty()) {
            (_, true) => self.scaled(other.constant),
            (true, _) => other.scaled(self.constant),
            _ => Self::apply(Function::Product, [self, other]),
        }
    }

    pub(super) fn scaled(self, factor: i64) -> Self {
        match (self.terms.scaled(factor), self.constant.checked_mul(factor)) {
            (Some(terms), Some(constant)) => Self { terms, constant, ..self },
            _ => Self::faulty(Fault::Overflow),
        }
    }

    /// The greatest or the least of two. A chain of these becomes one call.
    pub(super) fn extreme(mut self, function: Function, mut other: Self) -> Self {
        for _ in 0..2 {
            if let (Some((1, Atom::Call(call))), 0) = (self.terms.only_mut(), self.constant)
                && std::mem::discriminant(&call.function) == std::mem::discriminant(&function)
                && other.depth < self.depth
            {
                Arc::make_mut(call).operands.push(other);
                return self;
            }
            std::mem::swap(&mut self, &mut other);
        }
        Self::apply(function, [self, other])
    }

    /// With each variable or shared call once. `None` on overflow.
    fn merged(self) -> Option<Self> {
        let mut positions = HashMap::new();
        let mut terms = Vec::<(i64, Atom)>::new();
        for (weight, atom) in self.terms.iter() {
            let identity = match atom {
                Atom::Var(var) => (Some(*var), std::ptr::null()),
                Atom::Call(call) => (None, Arc::as_ptr(call)),
            };
            match positions.entry(identity) {
                Entry::Vacant(entry) => {
                    entry.insert(terms.len());
                    terms.push((weight, atom.clone()));
                }
                Entry::Occupied(entry) => {
                    let total = &mut terms[*entry.get()].0;
                    *total = total.checked_add(weight)?;
                }
            }
        }
        Some(Self { terms: terms.into_iter().collect(), doublings: 0, ..self })
    }
}

impl<T: Integer> From<T> for Expr {
    fn from(constant: T) -> Self {
        match constant.widen().try_into() {
            Ok(constant) => Self { constant, ..Self::default() },
            Err(_) => Self::faulty(Fault::Overflow),
        }
    }
}

impl From<IntVar> for Expr {
    fn from(var: IntVar) -> Self {
        let mut expr = Self::from(var.offset());
        if !var.is_constant() {
            let sign = if var.is_negated() { -1 } else { 1 };
            expr.terms = Terms::one(sign, Atom::Var(var.underlying()));
        }
        expr
    }
}

impl From<BoolVar> for Expr {
    fn from(var: BoolVar) -> Self {
        IntVar::from(var).into()
    }
}

impl From<Constraint> for Expr {
    fn from(constraint: Constraint) -> Self {
        Self::apply(Function::Truth(constraint), [])
    }
}

macro_rules! from_reference {
    ($($type:ty),*) => {$(
        impl From<&$type> for Expr {
            fn from(value: &$type) -> Self {
                value.to_owned().into()
            }
        }
    )*};
}
from_reference!(IntVar, BoolVar, Constraint, Expr);
