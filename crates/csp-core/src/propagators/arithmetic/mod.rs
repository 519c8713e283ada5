//! `result == x ∘ y`: domain consistent when few pairs are left, and on bounds until then.
//!
//! 1. With up to 64 pairs left, each variable keeps the values that are in a pair that fits.
//! 2. Otherwise the result keeps to the range of the operation, and the operation's own rules
//!    narrow `x` and `y`.

mod absolute;
mod natural_product;
mod product;
mod quotient;
mod remainder;

use smallvec::SmallVec;

pub(crate) use absolute::Absolute;
pub(crate) use natural_product::NaturalProduct;
pub(crate) use product::Product;
pub(crate) use quotient::Quotient;
pub(crate) use remainder::Remainder;

use crate::domain::bitmap;
use crate::domain::interval::Interval;
use crate::flat::Function;
use crate::propagation::{Conflict, Context, Cost, Event, Propagator, Setup, Status};
use crate::store::IntVar;

const MOST_PAIRS: usize = 64;

pub(crate) trait Operation: Clone + Send + Sync + 'static {
    const FUNCTION: Function;

    /// An interval that holds every result.
    fn range(x: Interval, y: Interval) -> Interval;

    /// Prunes the operands from the result.
    fn narrow(
        context: &mut Context<'_>,
        x: IntVar,
        y: IntVar,
        result: Interval,
    ) -> Result<(), Conflict>;
}

#[derive(Clone, Debug)]
pub(crate) struct Arithmetic<O> {
    vars: [IntVar; 3],
    operation: std::marker::PhantomData<O>,
}

impl<O: Operation> Arithmetic<O> {
    pub(crate) fn new(x: IntVar, y: IntVar, result: IntVar) -> Self {
        Self { vars: [x, y, result], operation: std::marker::PhantomData }
    }

    fn try_every_pair(&self, context: &mut Context<'_>) -> Result<(), Conflict> {
        let [x, y, result] = self.vars;
        let mut supports = SmallVec::<[[i64; 3]; MOST_PAIRS]>::new();
        for a in context.values(x) {
            for b in context.values(y) {
                let outcome = O::FUNCTION.apply(&[a, b]).and_then(|it| i64::try_from(it).ok());
                supports.extend(
                    outcome.filter(|&it| context.contains(result, it)).map(|it| [a, b, it]),
                );
            }
        }
        for (position, &var) in self.vars.iter().enumerate() {
            let first = context.min(var);
            if context.max(var).abs_diff(first) < 64 {
                // Aliasing may have moved the bounds past some.
                let bits = supports
                    .iter()
                    .map(|it| bitmap::shifted(1, it[position].saturating_sub(first)));
                context.remove_bits(var, first, !bits.fold(0, |all, bit| all | bit))?;
            } else {
                supports.sort_unstable_by_key(|support| support[position]);
                context.keep_ranges(var, supports.iter().map(|it| it[position]..=it[position]))?;
            }
        }
        Ok(())
    }
}

impl<O: Operation> Propagator for Arithmetic<O> {
    fn setup(&mut self, setup: &mut Setup<'_>) {
        setup.watch_all(self.vars, Event::Any);
        setup.cost(Cost::Constant);
    }

    fn propagate(&mut self, context: &mut Context<'_>) -> Result<Status, Conflict> {
        let [x, y, result] = self.vars;
        if context.size(x).saturating_mul(context.size(y)) <= MOST_PAIRS as u64 {
            return self.try_every_pair(context).map(|()| Status::AtFixpoint);
        }
        O::range(Interval::of(context, x), Interval::of(context, y)).confine(context, result)?;
        O::narrow(context, x, y, Interval::of(context, result))?;
        Ok(Status::Active)
    }
}

/// Removes the values whose absolute value is at most `magnitude`.
fn remove_up_to(context: &mut Context<'_>, var: IntVar, magnitude: i128) -> Result<(), Conflict> {
    let magnitude = magnitude.min(i64::MAX.into()) as i64;
    context.remove_range(var, -magnitude..=magnitude)
}
