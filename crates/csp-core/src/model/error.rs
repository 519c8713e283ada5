//! Mistakes in a model.

/// A mistake that keeps a [`Model`](crate::Model) from being solved.
///
/// A constraint without a name is called by its position: `#1` is the first one required.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ModelError {
    /// A variable has no values.
    #[error("the variable `{variable}` has an empty domain")]
    #[non_exhaustive]
    EmptyDomain {
        /// The variable's name.
        variable: String,
    },
    /// A variable has a value above `i64::MAX`.
    #[error("the variable `{variable}` has a value that does not fit a signed 64-bit integer")]
    #[non_exhaustive]
    ValueTooLarge {
        /// The variable's name.
        variable: String,
    },
    /// A constraint uses a variable that another model made.
    #[error("the constraint `{constraint}` uses a variable of another model")]
    #[non_exhaustive]
    ForeignVariable {
        /// The constraint's name.
        constraint: String,
    },
    /// A constraint uses a view, such as `x + k`, that can leave the range of `i64`.
    #[error("the constraint `{constraint}` overflows 64 bits in its arithmetic on `{variable}`")]
    #[non_exhaustive]
    Overflow {
        /// The constraint's name.
        constraint: String,
        /// The name of the variable under the view.
        variable: String,
    },
}
