//! `x * y == z` for factors that are never negative, bounds consistent over the reals. It needs no
//! cases for signs, and no more than 64 bits.
//!
//! 1. `z` lies between the product of the least values and that of the greatest.
//! 2. A factor lies between the least `z` over the other's greatest value, and the greatest `z`
//!    over the other's least.

use crate::domain::interval::Interval;
use crate::propagation::{Conflict, Context, Cost, Event, Propagator, Setup, Status};
use crate::propagators::interval::VarBounds;
use crate::store::IntVar;

/// Products with a wider range than this have too few values in it to be worth listing.
const WIDEST_BY_PAIRS: i128 = 256;

#[derive(Clone, Debug)]
pub(crate) struct NaturalProduct(pub(crate) [IntVar; 3]);

impl NaturalProduct {
    /// Whether factors within these bounds have no negative value, and a wide product that fits 64 bits.
    pub(crate) fn suits(xs: Interval, ys: Interval) -> bool {
        let greatest = xs.high * ys.high;
        xs.low.min(ys.low) >= 0
            && greatest - xs.low * ys.low >= WIDEST_BY_PAIRS
            && greatest <= i64::MAX.into()
    }
}

impl Propagator for NaturalProduct {
    fn setup(&mut self, setup: &mut Setup<'_>) {
        let [x, y, z] = self.0;
        setup.watch_all([x, z], Event::Bounds);
        if x != y {
            setup.watch(y, Event::Bounds);
        }
        setup.cost(Cost::Constant);
    }

    fn propagate(&mut self, context: &mut Context<'_>) -> Result<Status, Conflict> {
        let [x, y, z] = self.0;
        let x_bounds = VarBounds::of(x, context);
        let y_bounds = VarBounds::of(y, context);
        context.set_min(z, x_bounds.min * y_bounds.min)?;
        context.set_max(z, x_bounds.max * y_bounds.max)?;

        let product = VarBounds::of(z, context);
        let has_narrowed = if x == y {
            narrow_base(context, x, x_bounds, product)?
        } else {
            let has_narrowed_x = narrow_factor(context, x, x_bounds, y_bounds, product)?;
            let has_narrowed_y = narrow_factor(context, y, y_bounds, x_bounds, product)?;
            has_narrowed_x || has_narrowed_y
        };
        Ok(if has_narrowed { Status::Active } else { Status::AtFixpoint })
    }
}

/// Rule 2. Returns whether a bound has moved.
#[inline]
fn narrow_factor(
    context: &mut Context<'_>,
    factor: IntVar,
    own: VarBounds,
    other: VarBounds,
    product: VarBounds,
) -> Result<bool, Conflict> {
    // Divisions are slow, so a product first shows that each is needed.
    let is_too_high = own.max * other.min > product.max;
    if is_too_high {
        context.set_max(factor, product.max / other.min)?;
    }
    let is_too_low = own.min * other.max < product.min;
    if is_too_low {
        context.set_min(factor, 1 + (product.min - 1) / other.max)?;
    }
    Ok(is_too_high || is_too_low)
}

/// Rule 2 for a square, with roots in place of quotients. Returns whether a bound has moved.
#[inline]
fn narrow_base(
    context: &mut Context<'_>,
    base: IntVar,
    own: VarBounds,
    square: VarBounds,
) -> Result<bool, Conflict> {
    let is_too_high = own.max * own.max > square.max;
    if is_too_high {
        context.set_max(base, square.max.isqrt())?;
    }
    let is_too_low = own.min * own.min < square.min;
    if is_too_low {
        context.set_min(base, 1 + (square.min - 1).isqrt())?;
    }
    Ok(is_too_high || is_too_low)
}
