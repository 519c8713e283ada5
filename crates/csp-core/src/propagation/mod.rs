//! What it takes to write a constraint of your own: start at [`Propagator`].

mod arcs;
pub(crate) mod blame;
mod context;
pub(crate) mod engine;
mod fans;
pub(crate) mod limits;
pub(crate) mod lists;
mod mask_arc;
pub(crate) mod network;
pub(crate) mod pieces;
pub(crate) mod propagator;
mod queue;
mod reach;
pub(crate) mod scopes;
pub(crate) mod setup;
mod square;
pub(crate) mod strength;
pub(crate) mod tallies;
mod trailed;

pub use crate::store::Event;
pub use context::{Conflict, Context};
pub use propagator::{Propagator, Status};
pub use queue::Cost;
pub use setup::Setup;
pub use trailed::Trailed;
