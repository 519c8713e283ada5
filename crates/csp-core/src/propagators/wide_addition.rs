//! `x + y == z + constant`, on different variables of any width. Bounds consistent.
//!
//! 1. Each variable keeps to what the bounds of the other two allow.
//! 2. Once `x` or `y` is fixed and the other two fit words, each of those keeps the values that have a
//!    partner. On bounds alone they would pass one another's holes one at a time.
//!
//! `golomb` takes 1.3 times as long with a [short sum](mod@super::short_sum) in its place.

use super::interval::VarBounds;
use super::short_sum::MOST_PASSES;
use crate::domain::bitmap;
use crate::propagation::{Conflict, Context, Cost, Event, Propagator, Setup, Status};

/// Sums and differences of the variables and the constant must fit 64 bits.
#[derive(Clone, Debug)]
pub(crate) struct WideAddition {
    /// The indices of `x`, `y` and `z`.
    pub(crate) indices: [usize; 3],
    pub(crate) constant: i64,
}

/// Keeps a variable from `low` to `high`, and brings its bounds up to date. Returns whether they have
/// moved no further than that, as they do past a hole.
#[inline(always)]
fn confine(
    context: &mut Context<'_>,
    index: usize,
    bounds: &mut VarBounds,
    [low, high]: [i64; 2],
) -> Result<bool, Conflict> {
    let mut is_exact = true;
    if bounds.min < low {
        context.raise_min(index, low)?;
        bounds.min = context.min_at(index);
        is_exact = bounds.min == low;
    }
    if bounds.max > high {
        context.lower_max(index, high)?;
        bounds.max = context.max_at(index);
        is_exact &= bounds.max == high;
    }
    Ok(is_exact)
}

impl WideAddition {
    /// Rule 2, if it applies to `x` and `y` with these bounds. It leaves rule 1 nothing to do.
    #[inline(always)]
    fn pair_up(
        &self,
        context: &mut Context<'_>,
        xs: VarBounds,
        ys: VarBounds,
    ) -> Result<Option<Status>, Conflict> {
        let [x, y, z] = self.indices;
        let (value, term) = match (xs.min == xs.max, ys.min == ys.max) {
            (true, _) => (xs.min, y),
            (_, true) => (ys.min, x),
            _ => return Ok(None),
        };
        let (Some(terms), Some(totals)) = (context.as_word(term), context.as_word(z)) else {
            return Ok(None);
        };
        let distance = value + terms.base - self.constant - totals.base;
        let kept = bitmap::shifted(terms.bits, distance) & totals.bits;
        context.keep_of_word(z, totals, kept)?;
        context.keep_of_word(term, terms, kept.rotate_right(distance as u32))?;
        Ok(Some(if kept & (kept - 1) == 0 { Status::Entailed } else { Status::AtFixpoint }))
    }
}

impl Propagator for WideAddition {
    fn setup(&mut self, setup: &mut Setup<'_>) {
        for index in self.indices {
            setup.watch(setup.layouts.handle(index), Event::Bounds);
        }
        setup.cost(Cost::Constant);
    }

    fn propagate(&mut self, context: &mut Context<'_>) -> Result<Status, Conflict> {
        let Self { indices: [x, y, z], constant } = *self;
        let mut xs = VarBounds::at(x, context);
        let mut ys = VarBounds::at(y, context);
        if let Some(status) = self.pair_up(context, xs, ys)? {
            return Ok(status);
        }

        // Rule 1.
        let mut zs = VarBounds::at(z, context);
        for _ in 0..MOST_PASSES {
            let totals = [xs.min + ys.min - constant, xs.max + ys.max - constant];
            confine(context, z, &mut zs, totals)?;
            let least = zs.min + constant;
            let greatest = zs.max + constant;
            let is_x_exact = confine(context, x, &mut xs, [least - ys.max, greatest - ys.min])?;
            let is_y_exact = confine(context, y, &mut ys, [least - xs.max, greatest - xs.min])?;
            if is_x_exact && is_y_exact {
                return Ok(self.pair_up(context, xs, ys)?.unwrap_or(Status::AtFixpoint));
            }
        }
        Ok(Status::Active)
    }
}
