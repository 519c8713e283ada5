//! Mistakes in a model.

use crate::flat::fault::Fault;

/// How deep functions and logical operators may nest. The limit bounds the recursion over expressions,
/// so a higher one would need more stack on every thread that walks them.
pub(super) const MOST_NESTING: u32 = 200;

/// A mistake that keeps a [`Model`](crate::Model) from being solved.
///
/// A constraint without a name is called by its position, from `#1`, and by its text.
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
    /// A constraint's arithmetic can leave the range in which it is exact.
    #[error("the constraint `{constraint}` has arithmetic that can overflow 64 bits")]
    #[non_exhaustive]
    Overflow {
        /// The constraint's name.
        constraint: String,
        /// The constraint's position from 0, among the model's constraints or the assumptions.
        /// `None` for an objective.
        position: Option<usize>,
    },
    /// A constraint is nested too deeply. Sums and chains of one operator, however long, are flat.
    #[error("the constraint `{constraint}` is nested more than {MOST_NESTING} deep")]
    #[non_exhaustive]
    TooDeep {
        /// The constraint's name.
        constraint: String,
    },
    /// A constraint was given lists that should be of one length.
    #[error("the constraint `{constraint}` has lists of unequal lengths, {} and {}", lengths[0], lengths[1])]
    #[non_exhaustive]
    UnequalLengths {
        /// The constraint's name.
        constraint: String,
        /// Two lengths that differ.
        lengths: [usize; 2],
    },
    /// A constraint was given something else that has no meaning.
    #[error("the constraint `{constraint}` {problem}")]
    #[non_exhaustive]
    InvalidArgument {
        /// The constraint's name.
        constraint: String,
        /// What is wrong with the argument.
        problem: &'static str,
    },
    /// A constraint names an option that its [`Choice`](crate::Choice) does not have.
    #[error("the constraint `{constraint}` names {option}, which is not an option")]
    #[non_exhaustive]
    UnknownOption {
        /// The constraint's name.
        constraint: String,
        /// The option, as `Debug` prints it.
        option: String,
    },
    /// A constraint would take the state of a search past its limit.
    #[error("the constraint `{constraint}` takes the state of a search past 8 GiB, the limit")]
    #[non_exhaustive]
    TooLarge {
        /// The constraint's name.
        constraint: String,
    },
    /// A declaration would take the model past 2²⁸ variables, so it has made none.
    #[error("the declaration of `{variable}` takes the model past 2^28 variables, the limit")]
    #[non_exhaustive]
    TooManyVariables {
        /// The name in the declaration.
        variable: String,
    },
    /// [`require_lazily`](crate::Model::require_lazily) would take the model to 2³² constraints.
    #[error("{count} more constraints take the model to 2^32 or more, which is past the limit")]
    #[non_exhaustive]
    TooManyConstraints {
        /// How many constraints were asked for.
        count: usize,
    },
    /// The rows of a [`Grid`](crate::Grid) are not of one length.
    #[error("row {row} of a grid has {length} cells, but the rows above have {width}")]
    #[non_exhaustive]
    RaggedGrid {
        /// The row, from 0.
        row: usize,
        /// The row's length.
        length: usize,
        /// The length of the rows above.
        width: usize,
    },
    /// An assignment to [check](crate::Model::check) does not give a variable just one value.
    #[error("the assignment does not give `{variable}` just one value")]
    #[non_exhaustive]
    Unassigned {
        /// The variable's name.
        variable: String,
    },
}

impl Fault {
    pub(crate) fn in_constraint(self, constraint: String, position: Option<usize>) -> ModelError {
        match self {
            Self::Foreign => ModelError::ForeignVariable { constraint },
            Self::Overflow => ModelError::Overflow { constraint, position },
            Self::TooDeep => ModelError::TooDeep { constraint },
            Self::UnequalLengths(lengths) => ModelError::UnequalLengths { constraint, lengths },
            Self::Invalid(problem) => ModelError::InvalidArgument { constraint, problem },
            Self::UnknownOption(option) => {
                ModelError::UnknownOption { constraint, option: option.to_string() }
            }
            Self::TooLarge => ModelError::TooLarge { constraint },
            Self::Stopped(_) => unreachable!("the search for mistakes has no limit"),
        }
    }
}
