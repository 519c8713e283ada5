//! Turns the search flags into a solver.

use std::time::Duration;

use clap::ValueEnum;
use csp_core::heuristics::{NamedValueOrder, NamedVariableOrder};
use csp_core::{IntVar, Propagation, Restarts, Solver};

use crate::args::SearchArguments;

/// Above this N, the plain orders can take very long to reach any solution.
pub(crate) const LARGEST_PLAIN: usize = 40;

#[derive(Clone, Copy, Debug, ValueEnum)]
pub(crate) enum Strength {
    /// Try a square, and check it against the queens so far
    Backtracking,
    /// Strike out the squares that a new queen attacks
    Forward,
    /// Go on from rows that have one square left, too
    Full,
}

impl From<Strength> for Propagation {
    fn from(strength: Strength) -> Self {
        match strength {
            Strength::Backtracking => Self::Backtracking,
            Strength::Forward => Self::ForwardChecking,
            Strength::Full => Self::Full,
        }
    }
}

impl SearchArguments {
    /// The first flag given that only a tree search has.
    pub(crate) fn search_flag(&self) -> Option<&'static str> {
        (self.propagation.map(|_| "--propagation"))
            .or(self.var.as_ref().map(|_| "--var"))
            .or(self.value.as_ref().map(|_| "--value"))
            .or(self.restarts.map(|_| "--restarts"))
    }

    /// Every setting is made here, so that no default of the library's shows through.
    pub(crate) fn configure(&self, solver: Solver, size: usize) -> Solver {
        let variable_order: NamedVariableOrder =
            self.var.clone().unwrap_or_else(|| named("first-fail"));
        let mut rows: Vec<IntVar> = solver.model().variables().collect();
        if size > LARGEST_PLAIN && self.var.is_none() {
            let mut by_centre: Vec<_> = rows.iter().copied().enumerate().collect();
            by_centre.sort_by_key(|&(row, _)| (2 * row + 1).abs_diff(size));
            rows = by_centre.into_iter().map(|(_, var)| var).collect();
        }
        (solver.phase(rows, variable_order, self.value_order(size)))
            .propagation(self.propagation.unwrap_or(Strength::Full).into())
            .restarts(self.restarts.unwrap_or(Restarts::NEVER))
            .seed(self.seed.unwrap_or(0))
            .time_limit(self.time_limit.unwrap_or(Duration::MAX))
    }

    fn value_order(&self, size: usize) -> NamedValueOrder {
        let is_seed_alone = self.seed.is_some() && self.var.is_none();
        self.value.clone().unwrap_or_else(|| match size {
            _ if is_seed_alone => named("random"),
            ..=LARGEST_PLAIN => named("min"),
            _ => named("middle"),
        })
    }
}

pub(crate) fn named<O: std::str::FromStr<Err: std::fmt::Debug>>(name: &str) -> O {
    name.parse().expect("the order is built in")
}
