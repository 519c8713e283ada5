//! The searches, and what they are told and tell. The questions choose among them.

mod check;
pub(crate) mod conflict_driven;
mod cover;
pub(crate) mod depth_first;
pub(crate) mod exchange;
mod learning;
pub mod local;
pub(crate) mod objective;
pub(crate) mod observer;
#[cfg(feature = "parallel")]
pub(crate) mod parallel;
pub(crate) mod plan;
pub(crate) mod portfolio;
pub(crate) mod progress;
mod restarts;
pub(crate) mod scoreboard;
mod solution;
mod specialists;
mod statistics;
mod tours;
mod tracer;
mod traversal;
#[cfg(test)]
pub(crate) mod watched;

pub use learning::{Learning, ParseLearningError};
pub use observer::{Goal, Observer};
pub use restarts::{ParseRestartsError, Restarts};
pub use scoreboard::Improvement;
pub use solution::{Readable, Solution};
pub use statistics::Statistics;
pub use traversal::{ParseTraversalError, Traversal};
