//! `result == items[index]`, domain consistent. The index counts from 0.
//!
//! 1. The index keeps the positions whose item has a value in common with the result.
//! 2. The result keeps the values that those items have.
//! 3. Once the index is fixed, its item keeps the values that the result has.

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
        context.spend(items.len())?;
        context.set_min(index, 0)?;
        context.set_max(index, items.len() as i64 - 1)?;
        let first = context.min(result);
        if context.max(result).abs_diff(first) < 64 {
            let (wanted, mut supported) = (context.bits(result, first), 0);
            context.retain(index, |domains, at| {
                let common = domains.bits(items[at as usize], first) & wanted;
                supported |= common;
                common != 0
            })?;
            context.remove_bits(result, first, !supported)?;
        } else {
            context.retain(index, |domains, at| overlap(domains, items[at as usize], result))?;
            scratch.clear();
            scratch.extend(context.values(index).flat_map(|at| context.ranges(items[at as usize])));
            scratch.sort_unstable_by_key(|range| *range.start());
            context.keep_ranges(result, scratch.drain(..))?;
        }

        if let Some(at) = context.value(index) {
            keep_within(context, items[at as usize], result, scratch)?;
            // Aliasing may have fixed the two apart.
            if context.value(result).is_some_and(|it| context.value(items[at as usize]) == Some(it))
            {
                return Ok(Status::Entailed);
            }
        }
        Ok(Status::AtFixpoint)
    }
}
