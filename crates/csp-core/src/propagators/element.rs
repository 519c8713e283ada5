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
pub(crate) struct ElementPropagator {
    items: Vec<IntVar>,
    index: IntVar,
    result: IntVar,
    scratch: Vec<RangeInclusive<i64>>,
}

impl ElementPropagator {
    pub(crate) fn new(items: Vec<IntVar>, index: IntVar, result: IntVar) -> Self {
        Self { items, index, result, scratch: Vec::new() }
    }

    /// Rules 1 and 2, for a result whose values fit the word that starts at `first`.
    #[inline]
    fn prune_by_word(&self, context: &mut Context<'_>, first: i64) -> Result<(), Conflict> {
        let wanted = context.bits(self.result, first);
        let mut supported = 0;
        context.retain(self.index, |domains, position| {
            let common = domains.bits(self.items[position as usize], first) & wanted;
            supported |= common;
            common != 0
        })?;
        context.remove_bits(self.result, first, !supported)
    }

    /// Rules 1 and 2, for any result.
    fn prune_by_ranges(&mut self, context: &mut Context<'_>) -> Result<(), Conflict> {
        let Self { ref items, index, result, ref mut scratch } = *self;
        context.retain(index, |domains, position| {
            overlap(domains, items[position as usize], result)
        })?;

        scratch.clear();
        for position in context.values(index) {
            scratch.extend(context.ranges(items[position as usize]));
        }
        scratch.sort_unstable_by_key(|range| *range.start());
        context.keep_ranges(result, scratch.drain(..))
    }
}

impl Propagator for ElementPropagator {
    fn setup(&mut self, setup: &mut Setup<'_>) {
        setup.watch_all(&self.items, Event::Any);
        setup.watch_all([self.index, self.result], Event::Any);
    }

    fn propagate(&mut self, context: &mut Context<'_>) -> Result<Status, Conflict> {
        let Self { index, result, .. } = *self;
        context.spend(self.items.len())?;
        context.set_min(index, 0)?;
        context.set_max(index, self.items.len() as i64 - 1)?;

        let first = context.min(result);
        if context.max(result).abs_diff(first) < 64 {
            self.prune_by_word(context, first)?;
        } else {
            self.prune_by_ranges(context)?;
        }

        // Rule 3.
        if let Some(position) = context.value(index) {
            let item = self.items[position as usize];
            keep_within(context, item, result, &mut self.scratch)?;
            // Aliasing may have fixed the two apart.
            if context.value(result).is_some_and(|value| context.value(item) == Some(value)) {
                return Ok(Status::Entailed);
            }
        }
        Ok(Status::AtFixpoint)
    }
}
