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

/// Twice the greatest product fits 64 bits.
#[derive(Clone, Debug)]
pub(crate) struct Product(pub(crate) [View; 3]);

impl Explained for Product {
    fn subscribe(&self, wakers: &mut Wakers) -> Cost {
        wakers.sides.extend(self.0.iter().flat_map(|it| [it.side, !it.side]));
        Cost::Constant
    }

    fn propagate(&mut self, context: &mut Deducer<'_>) -> Deduced {
        let [x, y, z] = self.0;
        let (low, other_low) = (context.min(x), context.min(y));
        context.deduce(z.at_least(low * other_low), |_, it| {
            it.extend([x.at_least(low), y.at_least(other_low)])
        })?;
        let highs = [x, y].map(|it| (it, context.max(it)));
        context.deduce(z.at_most(highs[0].1 * highs[1].1), |_, it| {
            match highs.iter().find(|it| it.1 == 0) {
                Some((zero, _)) => it.push(zero.at_most(0)),
                None => it.extend(highs.map(|(factor, high)| factor.at_most(high))),
            }
        })?;

        let (least, greatest) = (context.min(z), context.max(z));
        if x == y {
            let (below, root) = ((least - 1).checked_isqrt().unwrap_or(-1), greatest.isqrt());
            context
                .deduce(x.at_least(below + 1), |_, it| it.push(z.at_least(below * below + 1)))?;
            return context.deduce(x.at_most(root), |_, it| it.push(z.at_most(root * (root + 2))));
        }
        // Divisions are slow, so a product first shows that each is needed.
        for (x, y) in [(x, y), (y, x)] {
            let (low, high) = (context.min(y), context.max(y));
            if high > 0 && context.min(x) * high < least {
                let below = (least - 1) / high;
                context.deduce(x.at_least(below + 1), |_, it| match below {
                    0 => it.push(z.at_least(1)),
                    _ => it.extend([y.at_most(high), z.at_least(below * high + 1)]),
                })?;
            }
            if context.max(x) * low > greatest {
                let most = greatest / low;
                context.deduce(x.at_most(most), |_, it| {
                    it.extend([y.at_least(low), z.at_most((most + 1) * low - 1)])
                })?;
            }
        }
        context.spend(16)
    }
}
