//! Turns the flat form into propagators. The tuned compiler serves full propagation, and the
//! textbook compiler backtracking and forward checking.

mod blueprint;
mod problem;
mod textbook;
mod tuned;

#[cfg(feature = "testing")]
pub(crate) use blueprint::Blueprint;
pub(crate) use blueprint::Compiled;
pub(crate) use problem::Problem;
