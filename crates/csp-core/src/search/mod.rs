//! The searches, each by itself, and what they are told and tell. The portfolio runs them together.

mod check;
pub(crate) mod column_generation;
pub(crate) mod conflict_driven;
mod cover;
mod cutoffs;
pub(crate) mod depth_first;
mod learning;
pub mod local;
pub(crate) mod objective;
pub(crate) mod observer;
pub(crate) mod plan;
pub(crate) mod progress;
mod restarts;
mod solution;
mod statistics;
mod tracer;
mod traversal;
mod verdict;
#[cfg(test)]
pub(crate) mod watched;

pub(crate) use cutoffs::RestartPolicy;
pub use learning::{Learning, ParseLearningError};
pub use observer::{Goal, Observer};
pub use restarts::{ParseRestartsError, Restarts};
pub use solution::{Readable, Solution};
pub use statistics::Statistics;
pub use traversal::{ParseTraversalError, Traversal};
pub(crate) use verdict::Verdict;
