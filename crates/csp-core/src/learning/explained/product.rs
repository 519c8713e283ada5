//! `x * y == z`, where none is ever negative.
//!
//! 1. `z` lies between the products of the factors' bounds, because of those.
//! 2. `x >= k`, because `y <= b` and `z > (k - 1) * b`.
//! 3. `x <= k`, because `y >= b` and `z < (k + 1) * b`.
//!
//! For a square, the last two take roots.

use super::{Deduced, Deducer, Explained, Wakers};
use crate::learning::fact::View;
use crate::propagation::Cost;

/// Holds `[x, y, z]`. Twice the greatest product fits 64 bits.
#[derive(Clone, Debug)]
pub(crate) struct Product(pub(crate) [View; 3]);

impl Product {
    /// Rule 1.
    #[inline]
    fn bound_product(&self, context: &mut Deducer<'_>) -> Deduced {
        let [x, y, z] = self.0;
        let x_low = context.min(x);
        let y_low = context.min(y);
        context.deduce(z.at_least(x_low * y_low), |_, premises| {
            premises.extend([x.at_least(x_low), y.at_least(y_low)]);
        })?;

        let x_high = context.max(x);
        let y_high = context.max(y);
        context.deduce(z.at_most(x_high * y_high), |_, premises| {
            // A factor that is 0 is reason enough.
            if x_high == 0 {
                premises.push(x.at_most(0));
            } else if y_high == 0 {
                premises.push(y.at_most(0));
            } else {
                premises.extend([x.at_most(x_high), y.at_most(y_high)]);
            }
        })
    }

    /// Rules 2 and 3, for `x * x == z`.
    fn bound_root(&self, context: &mut Deducer<'_>) -> Deduced {
        let [x, _, z] = self.0;
        let too_small = (context.min(z) - 1).checked_isqrt().unwrap_or(-1);
        let most = context.max(z).isqrt();
        context.deduce(x.at_least(too_small + 1), |_, premises| {
            premises.push(z.at_least(too_small * too_small + 1));
        })?;
        // This is one less than the square of `most + 1`.
        context.deduce(x.at_most(most), |_, premises| premises.push(z.at_most(most * (most + 2))))
    }

    /// Rules 2 and 3, for each factor. Divisions are slow, so a product first shows that each is
    /// needed.
    #[inline]
    fn bound_factors(&self, context: &mut Deducer<'_>) -> Deduced {
        let [x, y, z] = self.0;
        let z_low = context.min(z);
        let z_high = context.max(z);
        for (x, y) in [(x, y), (y, x)] {
            let y_low = context.min(y);
            let y_high = context.max(y);
            if y_high > 0 && context.min(x) * y_high < z_low {
                let too_small = (z_low - 1) / y_high;
                context.deduce(x.at_least(too_small + 1), |_, premises| {
                    // That `x` is not 0 follows whatever `y` is.
                    if too_small != 0 {
                        premises.push(y.at_most(y_high));
                    }
                    premises.push(z.at_least(too_small * y_high + 1));
                })?;
            }
            if context.max(x) * y_low > z_high {
                let most = z_high / y_low;
                context.deduce(x.at_most(most), |_, premises| {
                    premises.extend([y.at_least(y_low), z.at_most((most + 1) * y_low - 1)]);
                })?;
            }
        }
        context.spend(16)
    }
}

impl Explained for Product {
    fn subscribe(&self, wakers: &mut Wakers) -> Cost {
        for view in self.0 {
            wakers.sides.extend([view.side, !view.side]);
        }
        Cost::Constant
    }

    fn propagate(&mut self, context: &mut Deducer<'_>) -> Deduced {
        let [x, y, _] = self.0;
        self.bound_product(context)?;
        if x == y { self.bound_root(context) } else { self.bound_factors(context) }
    }
}
