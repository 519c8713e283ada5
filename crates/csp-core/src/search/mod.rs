//! Depth-first search, and the questions that it answers.

pub mod compare;
mod count;
mod deduce;
mod depth_first;
mod explain;
pub mod local;
mod nogoods;
mod objective;
mod observer;
mod optimize;
#[cfg(feature = "parallel")]
mod parallel;
mod plan;
mod possible;
mod progress;
mod restarts;
mod settings;
pub mod shards;
mod solution;
mod solutions;
mod solver;
mod statistics;
mod tracer;

pub use count::Count;
pub use deduce::Deduction;
pub use explain::{ConflictSet, Explanation};
pub use observer::{Goal, Observer};
pub use optimize::{Improvements, Optimum};
pub use restarts::{ParseRestartsError, Restarts};
pub use solution::{Readable, Solution};
pub use solutions::{Outcome, Solutions, SolveError, Uniqueness};
pub use solver::Solver;
pub use statistics::Statistics;
