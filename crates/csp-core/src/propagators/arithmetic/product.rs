//! `x * y`.
//!
//! 1. If the result cannot be 0, nor can a factor.
//! 2. If one factor cannot be 0, the other lies within the result's bounds divided by it.
//! 3. The base of a square lies within the roots of the result.

use super::{BinaryOperation, remove_up_to};
use crate::domain::interval::{Interval, ceiling_quotient, floor_quotient};
use crate::flat::Function;
use crate::propagation::{Conflict, Context};
use crate::store::IntVar;

#[derive(Clone, Debug)]
pub(crate) struct Multiplication;

impl BinaryOperation for Multiplication {
    const FUNCTION: Function = Function::Product;

    fn range(x: Interval, y: Interval) -> Interval {
        x.product(y)
    }

    fn narrow(
        context: &mut Context<'_>,
        x: IntVar,
        y: IntVar,
        result: Interval,
    ) -> Result<(), Conflict> {
        if x == y {
            let largest = result.high.max(0).isqrt();
            Interval::new(-largest, largest).confine(context, x)?;
            if result.low > 0 {
                remove_up_to(context, x, (result.low - 1).isqrt())?;
            }
            return Ok(());
        }

        let divide = |dividend, divisor| {
            Interval::new(ceiling_quotient(dividend, divisor), floor_quotient(dividend, divisor))
        };
        for (factor, other) in [(x, y), (y, x)] {
            if !result.contains(0) {
                context.remove(other, 0)?;
            }
            if !context.contains(other, 0) {
                let parts = Interval::of(context, other).without_zero();
                let quotients = parts.map(|part| result.at_corners(part, divide));
                quotients.fold(Interval::EMPTY, Interval::join).confine(context, factor)?;
            }
        }
        Ok(())
    }
}
