//! Turns the flat form into an engine. The tuned compiler serves full propagation, the textbook
//! compiler backtracking and forward checking, and the learning compiler the engine that learns.

mod blueprint;
pub(crate) mod learning;
mod problem;
mod textbook;
mod tuned;

#[cfg(any(test, feature = "testing"))]
pub(crate) use blueprint::Blueprint;
pub(crate) use blueprint::Compiled;
pub(crate) use problem::Problem;
