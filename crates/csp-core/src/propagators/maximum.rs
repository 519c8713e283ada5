//! `result` is the greatest of some variables, bounds consistent. Mirrored views give the least.
//!
//! 1. No variable is above the result.
//! 2. The result lies between the greatest of the least values and the greatest of the greatest.
//! 3. If only one variable can reach the result's least value, it does.

use super::interval::VarBounds;
use crate::propagation::{Conflict, Context, Event, Propagator, Setup, Status};
use crate::store::IntVar;

#[derive(Clone, Debug)]
pub(crate) struct MaximumPropagator {
    pub(crate) vars: Vec<IntVar>,
    pub(crate) result: IntVar,
}

impl Propagator for MaximumPropagator {
    fn setup(&mut self, setup: &mut Setup<'_>) {
        setup.watch_all(&self.vars, Event::Bounds);
        setup.watch(self.result, Event::Bounds);
    }

    fn propagate(&mut self, context: &mut Context<'_>) -> Result<Status, Conflict> {
        context.spend(self.vars.len())?;
        let mut floor = i64::MIN;
        let mut ceiling = i64::MIN;
        let mut runner_up = None;
        let mut highest = self.vars[0];
        let limit = context.max(self.result);
        for (position, &var) in self.vars.iter().enumerate() {
            let mut bounds = VarBounds::of(var, context);
            if bounds.max > limit {
                context.set_max(var, limit)?;
                bounds.max = context.max(var);
            }
            floor = floor.max(bounds.min);
            if position > 0 {
                runner_up = runner_up.max(Some(ceiling.min(bounds.max)));
            }
            highest = if bounds.max > ceiling { var } else { highest };
            ceiling = ceiling.max(bounds.max);
        }
        context.set_min(self.result, floor)?;
        context.set_max(self.result, ceiling)?;

        // Rule 3.
        let needed = context.min(self.result);
        if runner_up.is_none_or(|second_greatest| second_greatest < needed) {
            context.set_min(highest, needed)?;
        }
        Ok(Status::Active)
    }
}
