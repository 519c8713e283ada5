//! What heuristics and observers are told about a dead end.

use crate::model::compile::{Compiled, OBJECTIVE};
use crate::propagation::blame::Suspects;
use crate::propagation::engine::Engine;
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
}

/// Why a node of the search has no solution. Each detail is worked out only if it is asked for.
#[derive(Debug)]
pub struct Failure<'a> {
    pub(crate) compiled: &'a Compiled,
    pub(crate) engine: &'a Engine,
    pub(crate) decided: Option<IntVar>,
    /// The cause, unless the engine blames a constraint.
    pub(crate) unmet: &'a Cause,
}

impl Failure<'_> {
    /// The variable of the decision that led here. `None` at the root.
    pub fn decided(&self) -> Option<IntVar> {
        self.decided.filter(|var| var.index() < self.engine.domains.first_helper)
    }

    /// What kind of demand failed.
    pub fn cause(&self) -> Cause {
        match self.engine.failed_constraint() {
            Some(position) if position < self.compiled.constraints.len() => Cause::Constraint,
            Some(_) => Cause::Objective,
            None => *self.unmet,
        }
    }

    /// The name, or else the text, of the constraint that failed. `None` if the
    /// [cause](Self::cause) is the bound, a nogood or an assumption.
    pub fn constraint(&self) -> Option<String> {
        let constraint = self.compiled.constraints.get(self.engine.failed_constraint()?);
        Some(constraint.map_or_else(|| OBJECTIVE.into(), |it| self.compiled.model.name_of(it)))
    }

    /// The variable that lost its last value, if that is how the constraint failed.
    pub fn emptied(&self) -> Option<IntVar> {
        let domains = &self.engine.domains;
        let users = IntVar::ZERO_INDEX + 1..domains.first_helper;
        self.engine.emptied().filter(|it| users.contains(it)).map(|it| domains.layouts.handle(it))
    }

    /// The variables of the part of the constraint that failed.
    pub fn variables(&self) -> Vec<IntVar> {
        let handle = |index| self.engine.domains.layouts.handle(index);
        self.engine.suspects(&mut Suspects::default()).map(handle).collect()
    }
}
