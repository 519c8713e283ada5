//! The flat form: what a model means, as plain data.
//!
//! It stands between the model and all that solves one. Nothing in it is nested, no value in it can
//! overflow, and nothing in it says how a constraint is propagated.

pub(crate) mod automaton;
pub(crate) mod batch;
pub(crate) mod evaluate;
pub(crate) mod fault;
mod fleet;
mod function;
pub(crate) mod global;
pub(crate) mod measures;
mod model;
mod statement;
mod sum;
pub(crate) mod topology;
mod tuples;
mod variables;

pub(crate) use fleet::{Fleet, fewest_bins};
pub(crate) use function::Function;
pub(crate) use global::{Argument, Global};
pub(crate) use model::FlatModel;
pub(crate) use statement::{Flat, Literals, Reification, Statement};
pub(crate) use sum::{Relation, Sum};
pub(crate) use tuples::Tuples;
pub(crate) use variables::{FirstRun, Variables, domain_for, raw_values};
