//! `x % y`, which has the sign of `x`. The divisor is never 0.
//!
//! 1. The magnitude of `y` is above that of the result.
//! 2. `x` is at least as far from 0 as the result, on the same side.
//! 3. Once `y` is fixed, the bounds of `x` pass over values with the wrong remainder.

use super::{BinaryOperation, remove_up_to};
use crate::domain::interval::Interval;
use crate::flat::Function;
use crate::propagation::{Conflict, Context};
use crate::store::IntVar;

#[derive(Clone, Debug)]
pub(crate) struct Remainder;

impl BinaryOperation for Remainder {
    const FUNCTION: Function = Function::Remainder;

    fn range(x: Interval, y: Interval) -> Interval {
        x.remainder(y)
    }

    fn narrow(
        context: &mut Context<'_>,
        x: IntVar,
        y: IntVar,
        result: Interval,
    ) -> Result<(), Conflict> {
        remove_up_to(context, y, result.magnitudes().low)?;
        let Interval { mut low, mut high } = Interval::of(context, x);
        if result.low > 0 {
            low = low.max(result.low);
        }
        if result.high < 0 {
            high = high.min(result.high);
        }
        if let Some(divisor) = context.value(y) {
            let modulus = i128::from(divisor).abs();
            low = skip_ahead(low, modulus, result);
            high = -skip_ahead(-high, modulus, result.times(-1));
        }
        Interval::new(low, high).confine(context, x)
    }
}

/// Passes over values from `x` up whose remainder is not wanted.
fn skip_ahead(x: i128, modulus: i128, wanted: Interval) -> i128 {
    // Remainders rise by one with `x`, except where they wrap.
    let remainder = x % modulus;
    if remainder < wanted.low {
        x + (wanted.low - remainder)
    } else if remainder > wanted.high {
        x - remainder + if x < 0 { 1 } else { modulus }
    } else {
        x
    }
}
