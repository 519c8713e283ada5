//! `x / y`, truncated toward zero. The divisor is never 0.
//!
//! 1. The magnitude of `y` lies between what the magnitudes of `x` and the result allow.
//! 2. `x` is `result * y`, or further from 0 by less than `y`.

use super::{BinaryOperation, remove_up_to};
use crate::domain::interval::Interval;
use crate::flat::Function;
use crate::propagation::{Conflict, Context};
use crate::store::IntVar;

#[derive(Clone, Debug)]
pub(crate) struct Quotient;

impl BinaryOperation for Quotient {
    const FUNCTION: Function = Function::Quotient;

    fn range(x: Interval, y: Interval) -> Interval {
        x.quotient(y)
    }

    fn narrow(
        context: &mut Context<'_>,
        x: IntVar,
        y: IntVar,
        result: Interval,
    ) -> Result<(), Conflict> {
        let dividend = Interval::of(context, x).magnitudes();
        let quotient = result.magnitudes();
        remove_up_to(context, y, dividend.low / (quotient.high + 1))?;
        if let Some(largest) = dividend.high.checked_div(quotient.low) {
            Interval::new(-largest, largest).confine(context, y)?;
        }

        // The remainder takes `x` further from zero than `result * y`.
        let divisor = Interval::of(context, y);
        let Interval { low, high } = result.product(divisor);
        let remainder = divisor.magnitudes().high - 1;
        let low = if low > 0 { low } else { low - remainder };
        let high = if high < 0 { high } else { high + remainder };
        Interval::new(low, high).confine(context, x)
    }
}
