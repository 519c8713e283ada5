//! Mistakes in a constraint.

use std::sync::Arc;

use crate::propagation::limits::StopReason;
use crate::store::Misuse;

/// A mistake whose constraint is not yet known. Operators cannot return errors, so an expression
/// carries one until it is compiled.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Fault {
    Foreign,
    Overflow,
    TooDeep,
    UnequalLengths([usize; 2]),
    Invalid(&'static str),
    UnknownOption(Arc<str>),
    TooLarge,
    /// No mistake: a limit was met while a compiler was flattening the constraint.
    Stopped(StopReason),
}

impl Fault {
    pub(crate) const NO_EXTREME: Self = Self::Invalid("takes the extreme of an empty list");

    pub(crate) fn unless_equal(one: usize, other: usize) -> Result<(), Self> {
        if one == other { Ok(()) } else { Err(Self::UnequalLengths([one, other])) }
    }
}

impl From<Misuse> for Fault {
    fn from(misuse: Misuse) -> Self {
        match misuse {
            Misuse::Foreign => Self::Foreign,
            Misuse::Overflow => Self::Overflow,
        }
    }
}
