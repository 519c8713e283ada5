//! Turns a model into the [flat form](crate::flat), and finds its mistakes on the way.
//!
//! Each function and each inner truth gets an *auxiliary* variable. The user's variables determine
//! them all, so they never repeat a solution. For that, a function that can be undefined is given
//! safe operands, and *guards*: literals that are true when it is defined.

mod binary;
mod calls;
mod comparisons;
mod decompositions;
mod distances;
mod flattener;
mod flattening;
mod literals;
mod logic;
mod memo;
mod size;
mod stems;
mod whole;

pub(crate) use flattener::{BinaryConstraint, Flattener};
pub(crate) use flattening::Flattening;
pub(crate) use size::ModelSize;
pub(crate) use whole::{CHECKED, OBJECTIVE, Restriction};
