//! The built-in constraints, one a file. Each is an ordinary [`Propagator`].
//!
//! [`Propagator`]: crate::propagation::Propagator

mod all_different;
mod not_equal;

pub(crate) use all_different::AllDifferent;
pub(crate) use not_equal::NotEqual;
