//! `result == |x|`, domain consistent. `x` is never `i64::MIN`, and `result` is never negative.

use std::ops::RangeInclusive;

use crate::constraints::interval::Interval;
use crate::propagation::{Conflict, Context, Cost, Event, Propagator, Setup, Status};
use crate::store::IntVar;

#[derive(Clone, Debug)]
pub(crate) struct Absolute {
    x: IntVar,
    result: IntVar,
    scratch: Vec<RangeInclusive<i64>>,
}

impl Absolute {
    pub(crate) fn new(x: IntVar, result: IntVar) -> Self {
        Self { x, result, scratch: Vec::new() }
    }

    fn keep_scratch(&mut self, context: &mut Context<'_>, var: IntVar) -> Result<(), Conflict> {
        self.scratch.sort_unstable_by_key(|range| *range.start());
        context.keep_ranges(var, self.scratch.drain(..))
    }
}

impl Propagator for Absolute {
    fn setup(&mut self, setup: &mut Setup<'_>) {
        setup.watch_all([self.x, self.result], Event::Any);
        setup.cost(Cost::Constant);
    }

    fn propagate(&mut self, context: &mut Context<'_>) -> Result<Status, Conflict> {
        self.scratch.clear();
        for range in context.ranges(self.x) {
            let Interval { low, high } = Interval::new(*range.start(), *range.end()).magnitudes();
            self.scratch.push(low as i64..=high as i64);
        }
        self.keep_scratch(context, self.result)?;

        for range in context.ranges(self.result) {
            self.scratch.extend([-range.end()..=-range.start(), range]);
        }
        self.keep_scratch(context, self.x)?;
        Ok(Status::AtFixpoint)
    }
}
