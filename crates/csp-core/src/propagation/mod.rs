//! What it takes to write a constraint of your own: start at [`Propagator`].

mod arcs;
pub(crate) mod blame;
mod context;
pub(crate) mod engine;
mod fans;
pub(crate) mod limits;
pub(crate) mod lists;
pub(crate) mod network;
pub(crate) mod pieces;
pub(crate) mod propagator;
mod queue;
pub(crate) mod setup;
mod square;
pub(crate) mod strength;
pub(crate) mod tallies;

pub use crate::store::Event;
pub use context::{Conflict, Context, Trailed};
pub use propagator::{Propagator, Status};
pub use queue::Cost;
pub use setup::Setup;
