//! `x != y` on two different variables, domain consistent.
//!
//! 1. A fixed one's value leaves the other.

use crate::propagation::{Conflict, Context, Propagator, Setup, Status};
use crate::store::IntVar;

#[derive(Clone, Debug)]
pub(crate) struct NotEqual(pub(crate) IntVar, pub(crate) IntVar);

impl Propagator for NotEqual {
    fn setup(&mut self, setup: &mut Setup<'_>) {
        let Self(x, y) = *self;
        setup.differ(x, y);
    }

    /// The engine runs this rule itself. The method is here for a false [`Equal`](super::Equal).
    fn propagate(&mut self, context: &mut Context<'_>) -> Result<Status, Conflict> {
        let Self(x, y) = *self;
        for (one, other) in [(x, y), (y, x)] {
            if let Some(value) = context.value(one) {
                context.remove(other, value)?;
                return Ok(Status::Entailed);
            }
        }
        Ok(Status::AtFixpoint)
    }
}
