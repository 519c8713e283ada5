//! What is worked out before the model is built: which variables are views of others, and bounds
//! for those that have none.

pub(crate) mod bounds;
mod sum;
pub(crate) mod views;
