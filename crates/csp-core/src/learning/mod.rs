//! The engine that learns from failure: lazy clause generation, after Ohrimenko, Stuckey and Codish
//! (2009).
//!
//! It keeps Booleans and the bounds of integers on a trail of *facts*, each with the *reason* that
//! it was deduced. A reason is a small tag, which is expanded into its *premises* only if a conflict
//! leads back to it. Analysis then makes a clause of the facts that were to blame.

mod analysis;
mod at_most_one;
mod clauses;
mod differences;
mod engine;
pub(crate) mod explained;
mod fact;
mod minimization;
mod reduction;

mod posting;
mod reasons;

mod representation;
mod subscribers;
mod sums;
mod trail;
mod values;
#[cfg(test)]
mod watching;
#[cfg(test)]
mod witness;

pub(crate) use analysis::Analysis;
pub(crate) use engine::LearningEngine;
pub(crate) use fact::{Fact, Lit, Side, View};

pub(crate) use representation::Representation;
pub(crate) use sums::Inequality;
pub(crate) use trail::{Deduced, Reason, Trail};
#[cfg(test)]
pub(crate) use witness::Witness;
