//! `result == items[index]`, domain consistent. The index counts from 0.

use std::ops::RangeInclusive;

use super::equal::{keep_within, overlap};
use crate::propagation::{Conflict, Context, Event, Propagator, Setup, Status};
use crate::store::IntVar;

#[derive(Clone, Debug)]
pub(crate) struct Element {
    items: Vec<IntVar>,
    index: IntVar,
    result: IntVar,
    scratch: Vec<RangeInclusive<i64>>,
}

impl Element {
    pub(crate) fn new(items: Vec<IntVar>, index: IntVar, result: IntVar) -> Self {
        Self { items, index, result, scratch: Vec::new() }
    }
}

impl Propagator for Element {
    fn setup(&mut self, setup: &mut Setup<'_>) {
        setup.watch_all(&self.items, Event::Any);
        setup.watch_all([self.index, self.result], Event::Any);
    }

    fn propagate(&mut self, context: &mut Context<'_>) -> Result<Status, Conflict> {
        let Self { ref items, index, result, ref mut scratch } = *self;
        context.keep_ranges(index, [0..=items.len() as i64 - 1])?;
        context.retain(index, |domains, at| overlap(domains, items[at as usize], result))?;

        let first = context.min(result);
        let possible = context.values(index).map(|at| items[at as usize]);
        if context.max(result).abs_diff(first) < 64 {
            let supported = possible.fold(0, |bits, item| bits | context.bits(item, first));
            context.remove_bits(result, first, !supported)?;
        } else {
            scratch.clear();
            scratch.extend(possible.flat_map(|item| context.ranges(item)));
            scratch.sort_unstable_by_key(|range| *range.start());
            context.keep_ranges(result, scratch.drain(..))?;
        }

        if let Some(at) = context.value(index) {
            keep_within(context, items[at as usize], result, scratch)?;
        }
        Ok(Status::AtFixpoint)
    }
}
