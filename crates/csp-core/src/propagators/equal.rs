//! `x == y` on two different variables, domain consistent.

use std::ops::RangeInclusive;

use super::NotEqual;
use crate::propagation::{Conflict, Context, Cost, Event, Propagator, Setup, Status};
use crate::store::{Domains, IntVar};

#[derive(Clone, Debug)]
pub(crate) struct Equal {
    x: IntVar,
    y: IntVar,
    truth: IntVar,
    scratch: Vec<RangeInclusive<i64>>,
}

impl Equal {
    pub(crate) fn new(x: IntVar, y: IntVar, truth: IntVar) -> Self {
        Self { x, y, truth, scratch: Vec::new() }
    }
}

impl Propagator for Equal {
    fn setup(&mut self, setup: &mut Setup<'_>) {
        setup.watch_all([self.x, self.y, self.truth], Event::Any);
        setup.cost(Cost::Constant);
    }

    fn propagate(&mut self, context: &mut Context<'_>) -> Result<Status, Conflict> {
        let Self { x, y, truth, .. } = *self;
        match context.value(truth) {
            Some(0) => return NotEqual(x, y).propagate(context),
            Some(_) => {
                keep_within(context, x, y, &mut self.scratch)?;
                keep_within(context, y, x, &mut self.scratch)?;
            }
            None if !overlap(context, x, y) => {
                return context.fix(truth, 0).map(|()| Status::Entailed);
            }
            None => {}
        }
        if context.is_fixed(x) && context.is_fixed(y) {
            return context.fix(truth, 1).map(|()| Status::Entailed);
        }
        Ok(Status::AtFixpoint)
    }
}

/// Whether some value is left for both.
pub(super) fn overlap(domains: &Domains, mut one: IntVar, mut other: IntVar) -> bool {
    let mut value = domains.min(one);
    while let Some(next) = domains.at_or_above(other, value) {
        if next == value {
            return true;
        }
        (value, one, other) = (next, other, one);
    }
    false
}

/// Removes from `var` the values that `other` lacks.
pub(super) fn keep_within(
    context: &mut Context<'_>,
    var: IntVar,
    other: IntVar,
    scratch: &mut Vec<RangeInclusive<i64>>,
) -> Result<(), Conflict> {
    let first = context.min(var);
    if context.max(var).abs_diff(first) < 64 {
        return context.remove_bits(var, first, !context.bits(other, first));
    }
    scratch.clear();
    scratch.extend(context.ranges(other));
    context.keep_ranges(var, scratch.drain(..))
}
