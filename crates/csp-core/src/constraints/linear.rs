//! A weighted sum of different variables is at most, or equal to, a constant.
//!
//! `<=` is bounds consistent and `!=` domain consistent. `==` is bounds consistent over the reals.

use std::ops::{Add, Div, Mul, Neg, Rem, Sub};

use smallvec::SmallVec;

use crate::propagation::{Conflict, Context, Cost, Event, Propagator, Setup, Status};
use crate::store::IntVar;

/// What the sums are computed in. Posting proves that twice the largest of them fits.
pub(crate) trait Number:
    Copy
    + Ord
    + Default
    + Send
    + Sync
    + 'static
    + From<i64>
    + Into<i128>
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Div<Output = Self>
    + Rem<Output = Self>
    + Neg<Output = Self>
{
}

impl Number for i64 {}
impl Number for i128 {}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Relation {
    AtMost,
    Equal,
}

#[derive(Clone, Debug)]
pub(crate) struct Linear<N> {
    /// No weight is 0.
    pub(crate) terms: SmallVec<[(N, IntVar); 3]>,
    pub(crate) relation: Relation,
    pub(crate) constant: N,
    pub(crate) truth: IntVar,
}

impl<N: Number> Propagator for Linear<N> {
    fn setup(&mut self, setup: &mut Setup<'_>) {
        let is_disequality = self.relation == Relation::Equal && self.truth == IntVar::from(0);
        let event = if is_disequality { Event::Fixed } else { Event::Bounds };
        setup.watch_all(self.terms.iter().map(|&(_, var)| var), event);
        setup.watch(self.truth, Event::Fixed);
        setup.cost(if self.terms.len() <= 3 { Cost::Constant } else { Cost::Linear });
    }

    fn propagate(&mut self, context: &mut Context<'_>) -> Result<Status, Conflict> {
        let (zero, one) = (N::default(), N::from(1));
        let (mut least, mut greatest) = (-self.constant, -self.constant);
        for &(weight, var) in &self.terms {
            let ends = [context.min(var), context.max(var)].map(|end| weight * N::from(end));
            least = least + ends[0].min(ends[1]);
            greatest = greatest + ends[0].max(ends[1]);
        }

        let (must_hold, cannot_hold) = match self.relation {
            Relation::AtMost => (greatest <= zero, least > zero),
            Relation::Equal => (least == zero && greatest == zero, least > zero || greatest < zero),
        };
        if must_hold || cannot_hold {
            context.fix(self.truth, must_hold.into())?;
            return Ok(Status::Entailed);
        }
        let width = greatest - least;
        match (context.value(self.truth), self.relation) {
            (None, _) => {}
            (Some(0), Relation::Equal) => return self.avoid_constant(context),
            (Some(0), Relation::AtMost) => self.narrow(context, width, greatest - one)?,
            (Some(_), Relation::AtMost) => self.narrow(context, -least, width)?,
            (Some(_), Relation::Equal) => {
                self.narrow(context, -least, greatest)?;
                return Ok(Status::Active);
            }
        }
        Ok(Status::AtFixpoint)
    }
}

impl<N: Number> Linear<N> {
    /// No term may exceed its least value by more than `rise`, nor miss its greatest by more than
    /// `fall`.
    fn narrow(&self, context: &mut Context<'_>, rise: N, fall: N) -> Result<(), Conflict> {
        for &(weight, var) in &self.terms {
            let (min, max) = (N::from(context.min(var)), N::from(context.max(var)));
            let (size, up, down) =
                if weight > N::default() { (weight, rise, fall) } else { (-weight, fall, rise) };
            let width = size * (max - min);
            if width > up {
                context.set_max(var, (min + up / size).into() as i64)?;
            }
            if width > down {
                context.set_min(var, (max - down / size).into() as i64)?;
            }
        }
        Ok(())
    }

    fn avoid_constant(&self, context: &mut Context<'_>) -> Result<Status, Conflict> {
        let (mut rest, mut open) = (self.constant, None);
        for &(weight, var) in &self.terms {
            match context.value(var) {
                Some(value) => rest = rest - weight * N::from(value),
                None if open.is_none() => open = Some((weight, var)),
                None => return Ok(Status::AtFixpoint),
            }
        }
        // The constant is within the sum's bounds, so the quotient is within the variable's.
        if let Some((weight, var)) = open.filter(|&(weight, _)| rest % weight == N::default()) {
            context.remove(var, (rest / weight).into() as i64)?;
        }
        Ok(Status::Entailed)
    }
}
