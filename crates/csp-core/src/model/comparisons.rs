//! Comparisons, which make constraints of expressions.

use super::sight::SightLine;
use super::syntax::{Comparator, Logic};
use super::{Constraint, Expr};
use crate::domain::Domain;
use crate::store::IntVar;

fn compare(left: Expr, comparator: Comparator, right: Expr) -> Constraint {
    if let Some(length) = right.as_constant()
        && let Some(sight) = SightLine::of(&left)
    {
        return sight.compared(comparator, length);
    }
    Constraint::new(Logic::Compare(left, comparator, right))
}

macro_rules! comparison {
    ($method:ident, $comparator:ident, $symbol:literal) => {
        #[doc = concat!("The constraint `self ", $symbol, " other`.")]
        pub fn $method(&self, other: impl Into<Expr>) -> Constraint {
            compare(self.into(), Comparator::$comparator, other.into())
        }
    };
}

macro_rules! comparisons {
    ($($type:ty),*) => {$(
        impl $type {
            comparison!(equals, Equal, "==");
            comparison!(not_equals, NotEqual, "!=");
            comparison!(less_than, Less, "<");
            comparison!(at_most, AtMost, "<=");
            comparison!(greater_than, Greater, ">");
            comparison!(at_least, AtLeast, ">=");

            /// The constraint that the value is in a range or a list.
            pub fn is_in(&self, values: impl Into<Domain>) -> Constraint {
                Constraint::new(Logic::Member(self.into(), values.into()))
            }
        }
    )*};
}
comparisons!(IntVar, Expr);

mod sealed {
    /// No type implements this trait, so an operator that needs it shows the message.
    #[diagnostic::on_unimplemented(
        message = "Rust's comparison operators give a `bool`, so they cannot make a constraint",
        label = "compared here",
        note = "write `x.equals(y)`, `not_equals`, `less_than`, `at_most`, `greater_than` or `at_least`"
    )]
    pub trait Compared {}
}

/// Gives `x < 3` and the like the message of [`sealed::Compared`]. These methods are never called.
macro_rules! no_operators {
    ($($type:ty),*) => {$(
        #[doc(hidden)]
        impl<T: sealed::Compared> PartialEq<T> for $type {
            fn eq(&self, _: &T) -> bool {
                false
            }
        }

        #[doc(hidden)]
        impl<T: sealed::Compared> PartialOrd<T> for $type {
            fn partial_cmp(&self, _: &T) -> Option<std::cmp::Ordering> {
                None
            }
        }
    )*};
}
no_operators!(IntVar, Expr);
