//! The global constraints, as users state them. Their arguments may be any expressions.

mod counting;
mod distinct;
mod graphs;
mod relations;
mod scheduling;
mod sequences;

pub use counting::*;
pub use distinct::*;
pub use graphs::*;
pub use relations::*;
pub use scheduling::*;
pub use sequences::*;
