//! An even number of some literals are true, domain consistent.
//!
//! 1. Once all but one are fixed, the last makes the number even.

use crate::flat::Literals;
use crate::propagation::{Conflict, Context, Cost, Event, Propagator, Setup, Status};

#[derive(Clone, Debug)]
pub(crate) struct ParityPropagator(pub(crate) Literals);

impl Propagator for ParityPropagator {
    fn setup(&mut self, setup: &mut Setup<'_>) {
        setup.watch_all(&self.0, Event::Fixed);
        setup.cost(Cost::Constant);
    }

    fn propagate(&mut self, context: &mut Context<'_>) -> Result<Status, Conflict> {
        let mut odd = 0;
        let mut open = None;
        for &literal in &self.0 {
            match context.value(literal) {
                Some(value) => odd ^= value,
                None if open.is_none() => open = Some(literal),
                None => return Ok(Status::AtFixpoint),
            }
        }
        match open {
            Some(last) => context.fix(last, odd)?,
            None if odd == 1 => return Err(context.conflict()),
            None => {}
        }
        Ok(Status::Entailed)
    }
}
