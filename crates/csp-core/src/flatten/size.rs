//! How large a model is, by which the portfolio judges how long its engines will take to build.

use crate::flat::global::{MOST_TO_TABULATE, tuple_count};
use crate::flat::{Flat, Global, Statement, Variables};

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct ModelSize {
    /// About how many variables the flat constraints name.
    pub(crate) mentions: u64,
    /// What the engines add to that for tasks, routes and packing, which grows with pairs.
    pub(crate) of_plans: u64,
    /// About how many tuples the learner asks users' closures about before it is of any use.
    pub(crate) tuples: u64,
    /// Whether a constraint that the engines decompose could stay whole.
    pub(crate) has_whole_globals: bool,
}

impl ModelSize {
    pub(crate) fn total(self) -> u64 {
        self.mentions + self.of_plans
    }

    pub(crate) fn add(&mut self, flats: &[Flat], variables: &Variables) {
        for flat in flats {
            self.mentions += flat.size() as u64;
            if let Statement::Global(global) = &flat.statement {
                self.of_plans += expansion(global);
                if let Global::Predicate { terms, .. } = global {
                    self.tuples += tuple_count(terms, variables).min(MOST_TO_TABULATE);
                }
            }
        }
    }
}

/// About how many mentions the engines make of a global constraint, beyond its terms.
pub(super) fn expansion<T>(global: &Global<T>) -> u64 {
    let (factor, one, other) = match global {
        Global::Disjunctive { starts, .. } => (1, starts.len(), starts.len()),
        Global::Cumulative { starts, .. } => (1, starts.len(), starts.len() / 4),
        Global::Circuit { next } | Global::Subcircuit { next } | Global::Routes { next, .. } => {
            (2, next.len(), next.len())
        }
        Global::BinPacking { bins, loads, .. } => (3, bins.len(), loads.len()),
        Global::ValuePrecedence { terms, values } => (4, terms.len(), values.len()),
        Global::NoOverlap { xs, .. } => (8, xs.len(), xs.len()),
        _ => return 0,
    };
    factor * one as u64 * other as u64
}
