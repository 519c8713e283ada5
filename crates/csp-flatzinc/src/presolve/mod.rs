//! What is worked out before the model is built: which variables are views of others, which stand
//! only for a distance, and bounds for those that have none.

pub(crate) mod bounds;
pub(crate) mod distances;
mod sum;
pub(crate) mod views;
