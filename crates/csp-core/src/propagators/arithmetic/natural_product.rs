//! `x * y == z` for factors that are never negative, bounds consistent over the reals. It needs no
//! cases for signs, and no more than 64 bits, since flattening proves that every product fits.
//!
//! 1. `z` lies between the product of the least values and that of the greatest.
//! 2. A factor lies between the least `z` over the other's greatest value, and the greatest `z`
//!    over the other's least.

use crate::propagation::{Conflict, Context, Cost, Event, Propagator, Setup, Status};
use crate::store::IntVar;

#[derive(Clone, Debug)]
pub(crate) struct NaturalProduct(pub(crate) [IntVar; 3]);

impl Propagator for NaturalProduct {
    fn setup(&mut self, setup: &mut Setup<'_>) {
        let [x, y, z] = self.0;
        setup.watch_all([x, z].into_iter().chain((x != y).then_some(y)), Event::Bounds);
        setup.cost(Cost::Constant);
    }

    fn propagate(&mut self, context: &mut Context<'_>) -> Result<Status, Conflict> {
        let [x, y, z] = self.0;
        let (xs, ys) = ((context.min(x), context.max(x)), (context.min(y), context.max(y)));
        context.set_min(z, xs.0 * ys.0)?;
        context.set_max(z, xs.1 * ys.1)?;
        let (least, greatest) = (context.min(z), context.max(z));
        let mut status = Status::AtFixpoint;
        // Divisions are slow, so a product first shows that each is needed.
        for (factor, (low, high), other) in [(x, xs, ys), (y, ys, xs)] {
            let (with_high, with_low) = if x == y { (high, low) } else { other };
            if high * with_high > greatest {
                context.set_max(
                    factor,
                    if x == y { greatest.isqrt() } else { greatest / with_high },
                )?;
                status = Status::Active;
            }
            if low * with_low < least {
                context.set_min(
                    factor,
                    1 + if x == y { (least - 1).isqrt() } else { (least - 1) / with_low },
                )?;
                status = Status::Active;
            }
            if x == y {
                break;
            }
        }
        Ok(status)
    }
}
