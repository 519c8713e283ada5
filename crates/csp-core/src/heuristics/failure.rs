//! What heuristics and observers are told about a dead end.

use std::fmt::Debug;

use crate::store::IntVar;

/// The kind of demand that a failed node could not meet.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Cause {
    /// A [constraint](Failure::constraint).
    Constraint,
    /// The objective's expression is undefined, or cannot take a value that the search allows it.
    Objective,
    /// No value that the objective has left is better than the best so far.
    Bound,
    /// A nogood: the search ruled this out before a restart.
    Nogood,
    /// An [assumption](crate::Solver::assuming) leaves this variable no value. It is a constant if
    /// the assumption is false whatever the values.
    Assumption(IntVar),
    /// A clause that the search has [learnt](crate::Learning).
    LearntClause,
    /// The search has come back to a solution that it found before, and there is no other here.
    AlreadyFound,
}

/// Why a node of the search has no solution. Each detail is worked out only if it is asked for.
#[derive(Debug)]
pub struct Failure<'a> {
    pub(crate) decided: Option<IntVar>,
    pub(crate) blame: &'a dyn Blame,
}

/// Works out the details of a [`Failure`].
pub(crate) trait Blame: Debug + Sync {
    fn cause(&self) -> Cause;
    fn constraint(&self) -> Option<String>;
    fn emptied(&self) -> Option<IntVar>;
    fn variables(&self) -> Vec<IntVar>;
}

impl Failure<'_> {
    /// The variable of the decision that led here. `None` at the root.
    pub fn decided(&self) -> Option<IntVar> {
        self.decided
    }

    /// What kind of demand failed.
    pub fn cause(&self) -> Cause {
        self.blame.cause()
    }

    /// The name, or else the text, of the constraint that failed. `None` if the
    /// [cause](Self::cause) is neither a constraint nor the objective, or if the learner keeps no
    /// record of which constraint it was, as at its root.
    pub fn constraint(&self) -> Option<String> {
        self.blame.constraint()
    }

    /// The variable that lost its last value, if that is how the constraint failed.
    pub fn emptied(&self) -> Option<IntVar> {
        self.blame.emptied()
    }

    /// The variables of the part of the constraint that failed.
    pub fn variables(&self) -> Vec<IntVar> {
        self.blame.variables()
    }
}
