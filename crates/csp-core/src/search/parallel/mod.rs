//! One search on several threads. Depth-first search divides its tree among them, and learners race or
//! take parts of a list.

mod depth_first;
mod learner;
mod parts;
mod stream;
mod team;

pub(crate) use learner::Learner;
pub(crate) use stream::{Job, Stream};
