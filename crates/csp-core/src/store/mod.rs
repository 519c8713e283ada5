//! The current domains, the trail that undoes changes, and the events that changes raise.

mod changes;
mod decided;
mod domains;
mod layout;
mod narrow;
mod sets;
mod sparse;
mod trail;
mod var;

pub use changes::Event;
pub use domains::Domains;
pub(crate) use layout::Layouts;
pub(crate) use narrow::Wipeout;
pub(crate) use trail::Trail;
pub use var::IntVar;
pub(crate) use var::{Misuse, Owner};

#[cfg(test)]
mod tests;
