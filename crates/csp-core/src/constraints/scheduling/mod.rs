//! Tasks on a timeline.

mod cumulative;
mod disjunctive;

pub(crate) use cumulative::Cumulative;
pub(crate) use disjunctive::Disjunctive;

use crate::store::IntVar;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Task {
    pub(crate) start: IntVar,
    pub(crate) duration: IntVar,
    pub(crate) demand: IntVar,
}
