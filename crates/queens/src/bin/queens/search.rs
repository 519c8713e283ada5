//! Turns the search flags into a solver.

use clap::ValueEnum;
use csp_core::heuristics::{FirstFail, InputOrder, MaxValue, MiddleOut, MinValue};
use csp_core::{Propagation, Solver};
use queens::Placement;

use crate::args::SearchArguments;

/// Above this N, trying the least column first can take very long to reach any solution.
const LARGEST_FOR_MIN: usize = 40;

#[derive(Clone, Copy, Debug, ValueEnum)]
pub(crate) enum Strength {
    /// Try a square, and check it against the queens so far
    Backtracking,
    /// Strike out the squares that a new queen attacks
    Forward,
    /// Go on from rows that have one square left, too
    Full,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
pub(crate) enum VariableChoice {
    /// From the top
    Input,
    /// The one with the fewest squares left
    FirstFail,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
pub(crate) enum ValueChoice {
    /// From the left
    Min,
    /// From the right
    Max,
    /// From the middle outwards
    Middle,
}

impl SearchArguments {
    /// The first flag given that only the csp engine has.
    pub(crate) fn csp_flag(&self) -> Option<&'static str> {
        (self.propagation.map(|_| "--propagation"))
            .or(self.var.map(|_| "--var"))
            .or(self.value.map(|_| "--value"))
    }

    pub(crate) fn configure(&self, solver: Solver, size: usize) -> Solver {
        let solver = solver.propagation(match self.propagation.unwrap_or(Strength::Full) {
            Strength::Backtracking => Propagation::Backtracking,
            Strength::Forward => Propagation::ForwardChecking,
            Strength::Full => Propagation::Full,
        });
        let solver = match self.var.unwrap_or(VariableChoice::FirstFail) {
            VariableChoice::Input => solver.variable_order(InputOrder),
            VariableChoice::FirstFail => solver.variable_order(FirstFail),
        };
        let solver = match self.value_order(size) {
            ValueChoice::Min => solver.value_order(MinValue),
            ValueChoice::Max => solver.value_order(MaxValue),
            ValueChoice::Middle => solver.value_order(MiddleOut),
        };
        solver.time_limit(self.time_limit.unwrap_or(std::time::Duration::MAX))
    }

    fn value_order(&self, size: usize) -> ValueChoice {
        self.value.unwrap_or(if size <= LARGEST_FOR_MIN {
            ValueChoice::Min
        } else {
            ValueChoice::Middle
        })
    }

    /// Whether this is the one of its family that the value order likes best. With any other
    /// choice, a search of a large board would pass over its first solutions for ages.
    pub(crate) fn stands_for_its_family(&self, placement: &Placement) -> bool {
        let size = placement.size();
        let rank = |&column: &usize| match self.value_order(size) {
            ValueChoice::Min => (0, column),
            ValueChoice::Max => (size - column, column),
            ValueChoice::Middle => ((2 * column + 1).abs_diff(size), column),
        };
        placement
            .images()
            .all(|image| placement.columns().iter().map(rank).le(image.columns().iter().map(rank)))
    }
}
