//! What can be a part of a constraint: another constraint, or a truth that is known already.

use super::Constraint;

/// A [`Constraint`], whatever converts into one, or a plain `bool`.
///
/// ```
/// use csp_core::{Model, sum};
///
/// let mut model = Model::new();
/// let goes_out = model.bool("goes out");
/// let is_sunday = false;
/// model.require(goes_out.implies(is_sunday));
/// model.require((sum([true, true]) + goes_out).equals(2));
///
/// assert_eq!(model.solver()?.count().exact(), Some(1));
/// # Ok::<(), csp_core::ModelError>(())
/// ```
///
/// Between two variables, Rust's `==` and `!=` compare the handles, and give a `bool`. So write
/// `x.equals(y)`. To catch that slip, a `bool` is not a whole [`Requirement`](crate::Requirement).
#[diagnostic::on_unimplemented(
    message = "`{Self}` is neither a constraint nor a `bool`",
    note = "to compare a number, write `equals`, `not_equals`, `less_than`, `at_most`, `greater_than` or `at_least`"
)]
pub trait Truth: sealed::Sealed {
    /// The constraint that this is true.
    fn into_constraint(self) -> Constraint;
}

mod sealed {
    pub trait Sealed {}
    impl<T: Into<super::Constraint>> Sealed for T {}
    impl Sealed for bool {}
    impl Sealed for &bool {}
}

#[diagnostic::do_not_recommend]
impl<T: Into<Constraint>> Truth for T {
    fn into_constraint(self) -> Constraint {
        self.into()
    }
}

impl Truth for bool {
    fn into_constraint(self) -> Constraint {
        Constraint::constant(self)
    }
}

impl Truth for &bool {
    fn into_constraint(self) -> Constraint {
        Constraint::constant(*self)
    }
}
