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
pub(crate) use product::Multiplication;
pub(crate) use quotient::Quotient;
pub(crate) use remainder::Remainder;

use crate::domain::bitmap;
use crate::domain::interval::Interval;
use crate::flat::Function;
use crate::propagation::{Conflict, Context, Cost, Event, Propagator, Setup, Status};
use crate::sorting;
use crate::store::IntVar;

/// Up to this many pairs of operands are all tried. It trades pruning against the time of a run,
/// and so many fit on the stack.
const MOST_PAIRS: usize = 64;

/// How an operation on two integers propagates on bounds.
pub(crate) trait BinaryOperation: Clone + Send + Sync + 'static {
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

impl<O: BinaryOperation> Arithmetic<O> {
    pub(crate) fn new(x: IntVar, y: IntVar, result: IntVar) -> Self {
        Self { vars: [x, y, result], operation: std::marker::PhantomData }
    }

    fn try_every_pair(&self, context: &mut Context<'_>) -> Result<(), Conflict> {
        let [x, y, result] = self.vars;
        let mut supports = SmallVec::<[[i64; 3]; MOST_PAIRS]>::new();
        for x_value in context.values(x) {
            for y_value in context.values(y) {
                if let Some(outcome) = O::FUNCTION.apply(&[x_value, y_value])
                    && let Ok(outcome) = i64::try_from(outcome)
                    && context.contains(result, outcome)
                {
                    supports.push([x_value, y_value, outcome]);
                }
            }
        }

        for (position, &var) in self.vars.iter().enumerate() {
            let first = context.min(var);
            if context.max(var).abs_diff(first) < 64 {
                let mut supported = 0;
                for support in &supports {
                    // Aliasing may have moved the bounds past the value, which then shifts out.
                    supported |= bitmap::shifted(1, support[position].saturating_sub(first));
                }
                context.remove_bits(var, first, !supported)?;
            } else {
                sorting::sort_by_key(&mut supports, |support| support[position]);
                let values = supports.iter().map(|support| support[position]);
                context.keep_ranges(var, values.map(|value| value..=value))?;
            }
        }
        Ok(())
    }
}

impl<O: BinaryOperation> Propagator for Arithmetic<O> {
    fn setup(&mut self, setup: &mut Setup<'_>) {
        setup.watch_all(self.vars, Event::Any);
        setup.cost(Cost::Constant);
    }

    fn propagate(&mut self, context: &mut Context<'_>) -> Result<Status, Conflict> {
        let [x, y, result] = self.vars;
        // A factor often loses its negative values early.
        if O::FUNCTION == Function::Product
            && NaturalProduct::suits(Interval::of(context, x), Interval::of(context, y))
        {
            NaturalProduct(self.vars).propagate(context)?;
            return Ok(Status::Active);
        }
        if context.size(x).saturating_mul(context.size(y)) <= MOST_PAIRS as u64 {
            self.try_every_pair(context)?;
            return Ok(Status::AtFixpoint);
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
