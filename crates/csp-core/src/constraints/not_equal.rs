//! `x != y`, domain consistent.

use crate::propagation::{Conflict, Context, Cost, Event, Propagator, Setup, Status};
use crate::store::IntVar;

#[derive(Clone, Debug)]
pub(crate) struct NotEqual(pub(crate) IntVar, pub(crate) IntVar);

impl Propagator for NotEqual {
    fn setup(&mut self, setup: &mut Setup<'_>) {
        let Self(x, y) = *self;
        if x.index() == y.index() {
            setup.watch(x, Event::Fixed);
            setup.watch(y, Event::Fixed);
            setup.cost(Cost::Constant);
        } else {
            setup.differ(x, y);
        }
    }

    /// Only two views of one variable get here, and one look settles them.
    fn propagate(&mut self, context: &mut Context<'_>) -> Result<Status, Conflict> {
        let Self(x, y) = *self;
        if x == y {
            return Err(context.conflict());
        }
        // `v + a` and `b - v` are equal halfway between `a` and `b`.
        if x.is_negated() != y.is_negated() && x.offset().abs_diff(y.offset()).is_multiple_of(2) {
            context.remove(x, x.offset().midpoint(y.offset()))?;
        }
        Ok(Status::Entailed)
    }
}
