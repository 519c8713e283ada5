//! The current domains, the trail that undoes changes, and the events that changes raise.
//!
//! All that backtracking restores is in the *cells* of the [`CellTrail`]. Each variable has a
//! [slot] of four cells, which holds a small domain whole. A wide domain with [holes] has a
//! *record* besides.
//!
//! An [`IntVar`] is a *view*, `k + x` or `k - x`, of an *underlying* variable `x`. A `raw` value is
//! the underlying variable's, and a `shown` one is the view's. A method that takes an `index` works
//! on the underlying variable.

mod bulk;
mod changes;
mod clashes;
mod decided;
mod decision;
mod domains;
mod doomed;
mod holes;
mod layout;
mod levels;
mod narrow;
mod packed;
mod sets;
mod slot;
mod sparse;
mod touched;
mod trail;
mod var;
mod word;

pub(crate) use bulk::Rings;
pub use changes::Event;
pub(crate) use changes::{Change, WakeMasks};
pub(crate) use clashes::{BrokenArc, Clashes, SourceClashes};
pub use decision::Decision;
pub use domains::Domains;
pub(crate) use layout::Layouts;
pub(crate) use narrow::Wipeout;
pub(crate) use touched::LogPosition;
pub(crate) use trail::CellTrail;
pub use var::IntVar;
pub(crate) use var::{Misuse, Owner};
pub(crate) use word::Word;

#[cfg(test)]
mod tests;
