//! Depth-first search, and the questions that it answers.

mod count;
mod depth_first;
#[cfg(feature = "parallel")]
mod parallel;
mod progress;
mod solution;
mod solver;
mod statistics;

pub use count::Count;
pub use solution::{Outcome, Solution, Solutions};
pub use solver::Solver;
pub use statistics::Statistics;
