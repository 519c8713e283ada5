//! The global constraints, as users state them. Their arguments may be any expressions.

mod calendars;
mod counting;
mod distinct;
mod graphs;
mod packing;
mod quantities;
mod relations;
mod routes;
mod scheduling;
mod sequences;
mod setups;
mod vehicles;

pub use counting::*;
pub use distinct::*;
pub use graphs::*;
pub use packing::*;
pub use quantities::*;
pub use relations::*;
pub use routes::*;
pub use scheduling::*;
pub use sequences::*;
pub use setups::*;
pub use vehicles::*;
