//! `int_times` over factors whose product can leave 64 bits, which csp-core would refuse. The result
//! is a variable, so such pairs are simply no solutions.

use csp_core::IntVar;
use csp_core::propagation::{Conflict, Context, Event, Propagator, Setup, Status};

use crate::interval::Interval;

/// The two factors, then their product.
#[derive(Clone, Copy, Debug)]
pub(super) struct WideProduct(pub(super) [IntVar; 3]);

pub(crate) fn bounds_in(context: &Context<'_>, var: IntVar) -> Interval {
    Interval::new(context.min(var), context.max(var))
}

/// Removes the values outside the interval.
pub(crate) fn confine(
    context: &mut Context<'_>,
    var: IntVar,
    to: Interval,
) -> Result<(), Conflict> {
    let kept = to.intersection(bounds_in(context, var));
    if kept.is_empty() {
        return Err(context.conflict());
    }
    context.set_min(var, kept.low as i64)?;
    context.set_max(var, kept.high as i64)
}

impl Propagator for WideProduct {
    fn setup(&mut self, setup: &mut Setup<'_>) {
        setup.watch_all(self.0, Event::Bounds);
    }

    fn propagate(&mut self, context: &mut Context<'_>) -> Result<Status, Conflict> {
        let [x, y, z] = self.0;
        let [xs, ys] = [x, y].map(|it| bounds_in(context, it));
        confine(context, z, if x == y { xs.squared() } else { xs.times(ys) })?;
        let products = bounds_in(context, z);
        if x == y {
            return confine(context, x, xs.with_magnitudes(products.roots()))
                .map(|()| Status::Active);
        }
        for (factor, other) in [(x, y), (y, x)] {
            if !context.contains(z, 0) {
                context.remove(other, 0)?;
            }
            confine(context, factor, products.factors(bounds_in(context, other)))?;
        }
        Ok(Status::Active)
    }
}
