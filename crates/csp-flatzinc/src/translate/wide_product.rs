//! `int_times` over factors whose product can leave 64 bits, which csp-core would refuse. The result
//! is a variable, so such pairs are simply no solutions.

use csp_core::IntVar;
use csp_core::propagation::{Conflict, Context, Event, Propagator, Setup, Status};

use crate::interval::Interval;

/// `x * y = product`
#[derive(Clone, Copy, Debug)]
pub(super) struct WideProduct {
    pub(super) x: IntVar,
    pub(super) y: IntVar,
    pub(super) product: IntVar,
}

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
        setup.watch_all([self.x, self.y, self.product], Event::Bounds);
    }

    fn propagate(&mut self, context: &mut Context<'_>) -> Result<Status, Conflict> {
        let Self { x, y, product } = *self;
        let xs = bounds_in(context, x);
        if x == y {
            confine(context, product, xs.squared())?;
            let roots = bounds_in(context, product).roots();
            confine(context, x, xs.with_magnitudes(roots))?;
            return Ok(Status::Active);
        }

        confine(context, product, xs.times(bounds_in(context, y)))?;
        let products = bounds_in(context, product);
        for (factor, other) in [(x, y), (y, x)] {
            if !context.contains(product, 0) {
                context.remove(other, 0)?;
            }
            confine(context, factor, products.factors(bounds_in(context, other)))?;
        }
        Ok(Status::Active)
    }
}
