//! A constraint-satisfaction framework: state variables and constraints in a [`Model`], then ask
//! its [`Solver`] for one solution, all of them, or their number.
//!
//! ```
//! use csp_core::{Model, all_different};
//!
//! let n = 8;
//! let mut model = Model::new();
//! let column = model.ints("column", n, 0..n);
//! model.require(all_different(&column));
//! model.require(all_different(column.iter().zip(0..).map(|(c, row)| c + row)));
//! model.require(all_different(column.iter().zip(0..).map(|(c, row)| c - row)));
//!
//! assert_eq!(model.solver()?.count().exact(), Some(92));
//! # Ok::<(), csp_core::ModelError>(())
//! ```
//!
//! | To | See |
//! |---|---|
//! | State a problem | [`Model`], [`Expr`], [`Constraint`], and the functions below |
//! | Ask for solutions, the best one, or why there is none | [`Solver`] |
//! | Model a pencil puzzle | [`Grid`], [`Links`], [`Borders`], [`Graph`], [`Shape`], [`sight`] |
//! | Plan rosters, schedules and routes | [`Model::prefer`], [`Solver::nearest_to`], [`Task`], [`Routes`], [`Vehicles`] |
//! | Change how much is deduced after each decision | [`Propagation`] |
//! | Change which variable and value are tried first | [`heuristics`], [`Restarts`], [`compare`] |
//! | Write a constraint of your own | [`predicate`], [`propagation::Propagator`] |
//! | See which searches will run, or pause one | [`Workers`], [`Solutions::advance`] |
//! | Watch a search | [`Observer`] |
//! | Solve a huge, loose problem | [`local`] |
//! | Spread a count over machines | [`shards`] |
//!
//! # Features
//!
//! - `parallel`: `Solver::threads`, to search on several cores.
//! - `serde`: `Serialize` and `Deserialize` for [`Solution`], to keep a plan for a model that is built again.
//! - `testing`: the `testing` module, which checks a constraint against brute force.
//! - `tuning`: for our benchmarks, which vary the numbers that share out work. It is no stable interface.

// What keeps a seed portable does not bind the tests' own random models.
#![cfg_attr(test, allow(clippy::disallowed_methods))]

// Each layer uses only those above it.
#[cfg(test)]
mod watch;

mod locks;

mod random;

mod sorting;

mod cliques;

mod disjoint_sets;

mod tuning;

mod scheduler;

mod domain;

mod store;

pub mod propagation;

mod flat;

mod propagators;

mod learning;

mod relaxation;

mod model;

mod flatten;

mod structure;

mod presolve;

mod compile;

pub mod heuristics;

mod search;

mod portfolio;

mod drawing;

mod questions;

#[cfg(any(test, feature = "testing"))]
pub mod testing;

#[cfg(test)]
mod long_searches;

pub use domain::{Domain, Integer};
pub use flat::{automaton::Automaton, global::Consistency};
pub use model::globals::*;
pub use model::{
    BoolVar, Borders, Choice, Chosen, Constraint, Direction, Edge, Expr, Grid, Links, Model,
    ModelError, Required, Requirement, Shape, Term, Truth, Tuple, all, any, count, element, max,
    min, sight, sum, visible, weighted_sum,
};
pub use portfolio::{Advance, Improvement, Workers};
pub use propagation::{limits::StopReason, strength::ParsePropagationError, strength::Propagation};
pub use questions::{
    ConflictSet, Count, Deduction, Explanation, Improvements, MinimalClues, Optimum, Outcome,
    SettingsError, Solutions, SolveError, Solver, Uniqueness, Walkthrough, compare, shards,
};
pub use search::{
    Goal, Learning, Observer, ParseLearningError, ParseRestartsError, ParseTraversalError,
    Readable, Restarts, Solution, Statistics, Traversal, local,
};
pub use store::{Domains, IntVar};
