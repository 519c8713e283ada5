//! Whether a variable is in a set, domain consistent.
//!
//! 1. Once the truth is fixed, the variable keeps to the set, or to its outside.
//! 2. The truth is fixed once the variable has values on just one side.

use crate::domain::Domain;
use crate::propagation::{Conflict, Context, Cost, Event, Propagator, Setup, Status};
use crate::store::IntVar;

#[derive(Clone, Debug)]
pub(crate) struct MemberPropagator {
    var: IntVar,
    truth: IntVar,
    /// The values that make the truth 0, and those that make it 1.
    sides: [Domain; 2],
}

impl MemberPropagator {
    pub(crate) fn new(var: IntVar, values: Domain, truth: IntVar) -> Self {
        Self { var, truth, sides: [values.complement(), values] }
    }
}

impl Propagator for MemberPropagator {
    fn setup(&mut self, setup: &mut Setup<'_>) {
        setup.cost(Cost::Constant);
        let is_a_bound = self.sides.iter().all(|side| side.runs().len() == 1);
        setup.watch(self.var, if is_a_bound { Event::Bounds } else { Event::Any });
        setup.watch(self.truth, Event::Fixed);
    }

    fn propagate(&mut self, context: &mut Context<'_>) -> Result<Status, Conflict> {
        if let Some(truth) = context.value(self.truth) {
            context.keep_ranges(self.var, self.sides[truth as usize].ranges())?;
            return Ok(Status::Entailed);
        }

        context.spend(8 * self.sides[0].runs().len())?;
        for (side, opposite) in self.sides.iter().zip([1, 0]) {
            let is_reachable = side.runs().iter().any(|run| {
                context.at_or_above(self.var, run.first).is_some_and(|value| value <= run.last)
            });
            if !is_reachable {
                context.fix(self.truth, opposite)?;
                return Ok(Status::Entailed);
            }
        }
        Ok(Status::AtFixpoint)
    }
}
