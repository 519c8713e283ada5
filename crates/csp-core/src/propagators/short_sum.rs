//! A sum of a few terms is at most, or equal to, a constant. It is
//! [`Linear`](super::linear::Linear) with its loops unrolled, and with no truth to look at.
//!
//! 1. No term may exceed its least value by more than the others' least values leave room for. In
//!    an equation, the same holds from above.
//!
//! `wide_squares` takes a fifth longer with the general sum in its place.

use super::interval::VarBounds;
use super::linear::IndexedTerm;
use crate::flat::Relation;
use crate::propagation::propagator::BoxedPropagator;
use crate::propagation::{Conflict, Context, Cost, Event, Propagator, Setup, Status};
use crate::store::IntVar;

/// After this many passes a run returns to the engine, which watches the clock. More would save
/// trips through the queue, but an equation may converge slowly.
pub(super) const MOST_PASSES: usize = 4;

/// Sums and differences of its terms must fit 64 bits. Without `HAS_WEIGHTS`, each weight is 1 or -1.
#[derive(Clone, Debug)]
struct ShortSum<const N: usize, const HAS_WEIGHTS: bool> {
    /// The variables are all different.
    terms: [IndexedTerm<i64>; N],
    relation: Relation,
    constant: i64,
}

/// No variable is a view.
pub(crate) fn short_sum<const N: usize>(
    terms: [(i128, IntVar); N],
    relation: Relation,
    constant: i64,
) -> BoxedPropagator {
    let terms =
        terms.map(|(weight, var)| IndexedTerm { weight: weight as i64, index: var.index() as u32 });
    if terms.iter().any(|term| term.weight.abs() != 1) {
        Box::new(ShortSum::<N, true> { terms, relation, constant })
    } else {
        Box::new(ShortSum::<N, false> { terms, relation, constant })
    }
}

impl<const N: usize, const HAS_WEIGHTS: bool> ShortSum<N, HAS_WEIGHTS> {
    /// Keeps each term within `rise` of its least value and `fall` of its greatest. Returns whether
    /// the bounds have landed exactly there, so that a second pass would find nothing.
    #[inline(always)]
    fn narrow(
        &self,
        context: &mut Context<'_>,
        bounds: &[VarBounds; N],
        rise: i64,
        fall: i64,
    ) -> Result<bool, Conflict> {
        let mut is_exact = true;
        for (&IndexedTerm { weight, index }, &VarBounds { min, max }) in
            self.terms.iter().zip(bounds)
        {
            let index = index as usize;
            let size = if HAS_WEIGHTS { weight.abs() } else { 1 };
            let (up, down) = if weight > 0 { (rise, fall) } else { (fall, rise) };
            let steps = |room: i64| if size == 1 { room } else { room / size };
            if size * (max - min) > up {
                context.lower_max(index, min + steps(up))?;
                is_exact &= size * (context.max_at(index) - min) == up;
            }
            if size * (max - min) > down {
                context.raise_min(index, max - steps(down))?;
                is_exact &= size * (max - context.min_at(index)) == down;
            }
        }
        Ok(is_exact)
    }
}

impl<const N: usize, const HAS_WEIGHTS: bool> Propagator for ShortSum<N, HAS_WEIGHTS> {
    fn setup(&mut self, setup: &mut Setup<'_>) {
        for &IndexedTerm { weight, index } in &self.terms {
            let event = match self.relation {
                Relation::AtMost if weight > 0 => Event::Min,
                Relation::AtMost => Event::Max,
                _ => Event::Bounds,
            };
            setup.watch(setup.layouts.handle(index as usize), event);
        }
        setup.cost(Cost::Constant);
    }

    fn propagate(&mut self, context: &mut Context<'_>) -> Result<Status, Conflict> {
        let is_equation = self.relation == Relation::Equal;
        for _ in 0..MOST_PASSES {
            let mut bounds = [VarBounds { min: 0, max: 0 }; N];
            // How far the sum may be above its least value.
            let mut rise = self.constant;
            // The distance between the bounds of the sum, and the greatest such distance of one
            // term.
            let mut width = 0;
            let mut widest = 0;
            for (position, &IndexedTerm { weight, index }) in self.terms.iter().enumerate() {
                let VarBounds { min, max } = VarBounds::at(index as usize, context);
                bounds[position] = VarBounds { min, max };
                let span = if HAS_WEIGHTS { weight.abs() * (max - min) } else { max - min };
                rise -= weight * if weight > 0 { min } else { max };
                width += span;
                widest = widest.max(span);
            }

            // How far the sum may be below its greatest value.
            let fall = if is_equation { width - rise } else { width };
            if widest <= rise.min(fall) {
                return Ok(if width <= rise { Status::Entailed } else { Status::AtFixpoint });
            }
            if rise.min(fall) < 0 {
                return Err(context.conflict());
            }

            let is_exact = self.narrow(context, &bounds, rise, fall)?;
            if is_exact || !is_equation {
                return Ok(Status::AtFixpoint);
            }
        }
        Ok(Status::Active)
    }
}
