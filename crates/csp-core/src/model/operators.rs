//! `+ - * / %` and negation, on every mix of operands.
//!
//! Constants are `i64` alone. With a second integer type, the compiler could not tell what `2` is
//! in `(x + 2 * y).at_most(z)`.

use std::iter::Sum;
use std::ops::{Add, AddAssign, Div, Mul, Neg, Rem, Sub, SubAssign};

use super::{BoolVar, Constraint, Expr};
use crate::flat::Function;
use crate::store::IntVar;

mod sealed {
    /// What can stand beside an operator, besides a constant.
    #[diagnostic::on_unimplemented(
        message = "`{Self}` cannot be an operand of a variable or an expression",
        note = "operators take constants as `i64`, so convert another integer with `as i64`",
        note = "for a number from a choice, write `choice.map(|option| …)`"
    )]
    pub trait Operand: Into<crate::Expr> {}
}
use sealed::Operand;

/// `left ∘ right` for one operator and one pair of types.
macro_rules! operator {
    ($name:ident, $method:ident, $combine:expr, [$($generics:tt)*] $left:ty, $right:ty) => {
        impl<$($generics)*> $name<$right> for $left {
            type Output = Expr;

            fn $method(self, right: $right) -> Expr {
                $combine(Expr::from(self), right.into())
            }
        }
    };
}

macro_rules! additive {
    ($($pair:tt)*) => {
        operator!(Add, add, Expr::plus, $($pair)*);
        operator!(Sub, sub, minus, $($pair)*);
    };
}

macro_rules! multiplicative {
    ($($pair:tt)*) => {
        operator!(Mul, mul, Expr::times, $($pair)*);
        operator!(Div, div, quotient, $($pair)*);
        operator!(Rem, rem, remainder, $($pair)*);
    };
}

/// Every operator between each type and any [`Operand`], and `* / %` between it and a constant.
macro_rules! operands {
    ($($type:ty),*) => {$(
        impl Operand for $type {}
        additive!([R: Operand] $type, R);
        multiplicative!([R: Operand] $type, R);
        multiplicative!([] $type, i64);
        multiplicative!([] &i64, $type);
        multiplicative!([] $type, &i64);
        multiplicative!([] i64, $type);
    )*};
}

/// `+` and `-` with a constant, and negation. `IntVar` has its own, because adding a constant to
/// one gives a view.
macro_rules! shifted_by_constants {
    ($($type:ty),*) => {$(
        additive!([] $type, i64);
        additive!([] i64, $type);
        additive!([] $type, &i64);
        additive!([] &i64, $type);
        impl Neg for $type {
            type Output = Expr;

            fn neg(self) -> Expr {
                Expr::from(self).scaled(-1)
            }
        }
    )*};
}

impl Operand for bool {}
impl Operand for &bool {}
operands!(IntVar, BoolVar, Constraint, Expr, &IntVar, &BoolVar, &Constraint, &Expr);
shifted_by_constants!(BoolVar, Constraint, Expr, &BoolVar, &Constraint, &Expr);

fn minus(left: Expr, right: Expr) -> Expr {
    left.plus(right.scaled(-1))
}

fn quotient(dividend: Expr, divisor: Expr) -> Expr {
    Expr::apply(Function::Quotient, [dividend, divisor])
}

fn remainder(dividend: Expr, divisor: Expr) -> Expr {
    Expr::apply(Function::Remainder, [dividend, divisor])
}

impl<R: Into<Expr>> AddAssign<R> for Expr {
    fn add_assign(&mut self, right: R) {
        *self = std::mem::take(self).plus(right.into());
    }
}

impl<R: Into<Expr>> SubAssign<R> for Expr {
    fn sub_assign(&mut self, right: R) {
        *self = minus(std::mem::take(self), right.into());
    }
}

impl<T: Into<Expr>> Sum<T> for Expr {
    fn sum<I: Iterator<Item = T>>(terms: I) -> Self {
        terms.map(Into::into).fold(Self::default(), Self::plus)
    }
}
