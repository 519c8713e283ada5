//! One list comes before another of its length in dictionary order, domain consistent.
//!
//! 1. The first pair that is not fixed and equal must be in order.
//! 2. That pair must be strictly so if the pairs after it cannot be in order, even at their best.

use std::cmp::Ordering;

use crate::domain::interval::Interval;
use crate::propagation::{Conflict, Context, Event, Propagator, Setup, Status};
use crate::store::IntVar;

#[derive(Clone, Debug)]
pub(crate) struct Lexicographic {
    /// The lists' variables at each position.
    pub(crate) pairs: Vec<[IntVar; 2]>,
    pub(crate) is_strict: bool,
}

impl Lexicographic {
    /// Whether the pairs after a position cannot be in order, even at their best.
    fn is_rest_out_of_order(&self, context: &Context<'_>, position: usize) -> bool {
        for &[x, y] in &self.pairs[position + 1..] {
            match context.min(x).cmp(&context.max(y)) {
                Ordering::Less => return false,
                Ordering::Greater => return true,
                Ordering::Equal => {}
            }
        }
        self.is_strict
    }
}

impl Propagator for Lexicographic {
    fn setup(&mut self, setup: &mut Setup<'_>) {
        setup.watch_all(self.pairs.iter().flatten(), Event::Bounds);
    }

    fn propagate(&mut self, context: &mut Context<'_>) -> Result<Status, Conflict> {
        context.spend(self.pairs.len())?;
        for (position, &[x, y]) in self.pairs.iter().enumerate() {
            if are_same(context, x, y) {
                continue;
            }

            // All the pairs before this one are equal, so it must be in order.
            context.spend(self.pairs.len() - position)?;
            let gap = i128::from(self.is_rest_out_of_order(context, position));
            Interval::new(i64::MIN, i128::from(context.max(y)) - gap).confine(context, x)?;
            Interval::new(i128::from(context.min(x)) + gap, i64::MAX).confine(context, y)?;

            if context.max(x) < context.min(y) {
                return Ok(Status::Entailed);
            }
            if !are_same(context, x, y) {
                return Ok(Status::AtFixpoint);
            }
        }
        if self.is_strict { Err(context.conflict()) } else { Ok(Status::Entailed) }
    }
}

fn are_same(context: &Context<'_>, x: IntVar, y: IntVar) -> bool {
    x == y || context.value(x).is_some_and(|value| context.value(y) == Some(value))
}
