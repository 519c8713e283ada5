//! What it takes to write a constraint of your own: start at [`Propagator`].

mod arcs;
pub(crate) mod atom;
pub(crate) mod blame;
pub(crate) mod budget;
mod cliques;
mod context;
pub(crate) mod counters;
pub(crate) mod engine;
pub(crate) mod first_fixpoint;
pub(crate) mod graph;
pub(crate) mod limits;
pub(crate) mod lists;
mod mask_arc;
pub(crate) mod network;
pub(crate) mod pace;
pub(crate) mod propagator;
pub(crate) mod provenance;
mod queue;
pub(crate) mod relations;
pub(crate) mod sandbox;
pub(crate) mod setup;
pub(crate) mod strength;
pub(crate) mod textbook;
mod trailed;
pub(crate) mod verifier;

pub use crate::store::Event;
pub use atom::Atom;
pub use context::{Conflict, Context};
pub use propagator::{Propagator, Status};
pub use queue::Cost;
pub use setup::Setup;
pub use trailed::Trailed;
