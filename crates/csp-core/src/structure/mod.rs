//! Views of a flat model's structure, for the methods that need one.
//!
//! | View | Is | Serves |
//! |---|---|---|
//! | [`objective_terms`] | The objective as one long sum | Cores, and branching on the objective |
//! | [`routes`] | The arcs of routes and circuits, with their prices | Cuts |
//! | [`arc_routes`], [`precedences`] | Routes that are spelled as Booleans, and the orders that literals imply | Presolve, and local search |
//! | [`occurrences`] | Which constraints each variable is in | Neighbourhoods |
//! | [`parities`] | Equations modulo 2 | Gaussian elimination |
//! | [`faces`] | The squares and triangles of a mesh | Presolve |
//! | [`exact_cover`] | Items, and the options that cover them | Algorithm X |
//! | [`dataflow`] | Free variables, what is computed from them, and requirements | Local search |
//! | [`tours`], [`schedule`], [`quotas`], [`packing`] | The parts of a dataflow that have moves, each with its [claim](claims) | Local search |
//! | [`blocks`] | Groups of variables with rules of their own, and the sums that link them | Column generation |
//!
//! An exact cover must be the whole model. The other views take what they know, and pass over the rest.

pub(crate) mod arc_routes;
pub(crate) mod blocks;
pub(crate) mod claims;
pub(crate) mod dataflow;
mod definitions;
pub(crate) mod exact_cover;
pub(crate) mod faces;
pub(crate) mod objective_terms;
pub(crate) mod occurrences;
pub(crate) mod packing;
pub(crate) mod parities;
pub(crate) mod precedences;
pub(crate) mod quotas;
pub(crate) mod routes;
pub(crate) mod schedule;
pub(crate) mod tours;

use crate::flat::{FlatModel, Reification, Relation, Statement, Sum};
use crate::propagation::limits::StopReason;
use objective_terms::CostLadder;
use routes::RouteGraph;

/// A model is linear if its sums and clauses name so many variables for each that other constraints do.
const LINEAR_FOR_ANY_OTHER: usize = 20;

/// Why a method has no part in a search.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Obstacle {
    /// A reason that users read, after "left out, since".
    Because(&'static str),
    /// The method's view does not cover the user's constraint at this position. The objective's comes after them all.
    Uncovered(u32),
    Stopped(StopReason),
}

impl From<StopReason> for Obstacle {
    fn from(reason: StopReason) -> Self {
        Self::Stopped(reason)
    }
}

/// The views that the learner's strategies work on.
#[derive(Debug)]
pub(crate) struct CostStructure {
    /// A sum that is 0: the terms of the cost, less the cost itself.
    pub(crate) terms: Option<Sum>,
    pub(crate) ladder: CostLadder,
    pub(crate) routes: Vec<RouteGraph>,
    /// Whether the cost is a sum, and nearly all the model is sums and clauses that always hold.
    pub(crate) is_linear: bool,
}

impl Default for CostStructure {
    fn default() -> Self {
        Self {
            terms: None,
            ladder: CostLadder::EVERY_INTEGER,
            routes: Vec::new(),
            is_linear: false,
        }
    }
}

impl CostStructure {
    pub(crate) fn of(model: &FlatModel) -> Self {
        if model.objective.is_none() {
            return Self::default();
        }
        let routes = model.constraints.iter().filter_map(RouteGraph::stated_by).collect();
        let terms = objective_terms::of(model);
        let ladder =
            terms.as_ref().map_or(CostLadder::EVERY_INTEGER, |terms| CostLadder::of(terms, model));
        let is_linear = terms.is_some() && is_mostly_linear(model);
        Self { terms, ladder, routes, is_linear }
    }
}

fn is_mostly_linear(model: &FlatModel) -> bool {
    let mut linear = 0;
    let mut other = 0;
    for flat in model.constraints.iter() {
        match (&flat.statement, flat.reification) {
            (
                Statement::Linear(_, Relation::AtMost | Relation::Equal) | Statement::Clause(_),
                Reification::Required,
            ) => {
                linear += flat.size();
            }
            (Statement::Member(..), Reification::Required) => {}
            _ => other += flat.size(),
        }
    }
    linear > LINEAR_FOR_ANY_OTHER * other
}
