//! `result` is the greatest of some variables, bounds consistent. Mirrored views give the least.
//!
//! 1. No variable is above the result.
//! 2. The result lies between the greatest of the least values and the greatest of the greatest.
//! 3. If only one variable can reach the result's least value, it does.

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
        for &var in &self.vars {
            context.set_max(var, context.max(self.result))?;
            floor = floor.max(context.min(var));
            ceiling = ceiling.max(context.max(var));
        }
        context.set_min(self.result, floor)?;
        context.set_max(self.result, ceiling)?;

        // Rule 3.
        let needed = context.min(self.result);
        let mut able = self.vars.iter().filter(|&&var| context.max(var) >= needed);
        if let (Some(&only), None) = (able.next(), able.next()) {
            context.set_min(only, needed)?;
        }
        Ok(Status::Active)
    }
}
