//! `x == y` on two different variables, domain consistent.
//!
//! 1. If it must hold, each keeps the values that the other has.
//! 2. If it must fail, a fixed one's value leaves the other.
//! 3. It is false once they have no value in common, and true once both are fixed to one.

use std::ops::RangeInclusive;

use super::NotEqual;
use crate::propagation::{Conflict, Context, Cost, Event, Propagator, Setup, Status};
use crate::store::{Domains, IntVar};

/// How many words one run of values is taken to cost, in choosing which of the two to go by.
const WORDS_FOR_A_RUN: u64 = 4;

/// Going by words does not watch the clock, so it is kept to this many.
const MOST_WORDS: u64 = 1024;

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
                context.fix(truth, 0)?;
                return Ok(Status::Entailed);
            }
            None => {}
        }
        if context.is_fixed(x) && context.is_fixed(y) {
            context.fix(truth, 1)?;
            return Ok(Status::Entailed);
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
        value = next;
        std::mem::swap(&mut one, &mut other);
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
    let is_done = keep_by_words(context, var, other, |domains, first| domains.bits(other, first))?;
    if is_done {
        return Ok(());
    }
    scratch.clear();
    scratch.extend(context.ranges(other));
    context.keep_ranges(var, scratch.drain(..))
}

/// Keeps the bits that `allowed` gives for each word of a variable, which it reads from `source`.
/// Returns false, with nothing done, where going by the source's runs is likely to be quicker.
#[inline]
pub(super) fn keep_by_words(
    context: &mut Context<'_>,
    var: IntVar,
    source: IntVar,
    allowed: impl Fn(&Domains, i64) -> u64,
) -> Result<bool, Conflict> {
    let width = |var| context.max(var).abs_diff(context.min(var));
    if width(var) >= 64 {
        let size = context.size(source);
        let most_runs = size.min(width(source) - (size - 1));
        let most_words = context.size(var).min(width(var) / 64);
        if most_words > most_runs.saturating_mul(WORDS_FOR_A_RUN).min(MOST_WORDS) {
            return Ok(false);
        }
    }

    let mut word = Some(context.min(var));
    while let Some(first) = word {
        context.remove_bits(var, first, !allowed(context, first))?;
        word = first.checked_add(64).and_then(|next| context.at_or_above(var, next));
    }
    Ok(true)
}
