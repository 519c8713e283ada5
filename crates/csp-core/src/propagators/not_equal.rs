//! `x != y` on two different variables, domain consistent.
//!
//! 1. A fixed one's value leaves the other.

use crate::propagation::{Conflict, Context, Propagator, Setup, Status};
use crate::store::IntVar;

#[derive(Clone, Debug)]
pub(crate) struct NotEqual(pub(crate) IntVar, pub(crate) IntVar);

impl Propagator for NotEqual {
    fn setup(&mut self, setup: &mut Setup<'_>) {
        setup.differ(self.0, self.1);
    }

    /// The engine runs this rule itself. It is here for [`Equal`](super::Equal), when that is false.
    fn propagate(&mut self, context: &mut Context<'_>) -> Result<Status, Conflict> {
        for (one, other) in [(self.0, self.1), (self.1, self.0)] {
            if let Some(value) = context.value(one) {
                context.remove(other, value)?;
                return Ok(Status::Entailed);
            }
        }
        Ok(Status::AtFixpoint)
    }
}
