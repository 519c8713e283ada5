//! Turns the flat form into an engine. The tuned compiler serves full propagation, the textbook
//! compiler backtracking and forward checking, and the learning compiler the engine that learns. `lines` and `shop` read
//! a structure from it, for the searches that need no engine.

mod blueprint;
pub(crate) mod cover;
pub(crate) mod learning;
pub(crate) mod lines;
mod presolve;
mod problem;
pub(crate) mod shop;
mod textbook;
mod tuned;

#[cfg(feature = "testing")]
pub(crate) use blueprint::Blueprint;
pub(crate) use blueprint::Compiled;
pub(crate) use problem::Problem;
