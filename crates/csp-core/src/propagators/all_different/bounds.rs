//! The bounds level. A *Hall interval* holds as many variables as it has values, so any other
//! variable's bounds must leave it.
//!
//! 1. Take the variables by their greatest value, and give each the least free value in its bounds.
//! 2. A block of taken values that ends at the current variable's greatest is a Hall interval. One
//!    that goes further is a conflict.
//! 3. A later variable whose least value is in a Hall interval moves above it.
//! 4. Do the same on the mirrored values, for the upper bounds.

use crate::domain::interval::Interval;
use crate::propagation::{Conflict, Context};
use crate::store::IntVar;

/// What a Hall interval means for one variable, whose least value is in it.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Finding {
    /// The variable must be above the interval.
    Leaves(Interval),
    /// With the variable, the interval holds more variables than values.
    Overfills(Interval),
}

/// A variable's bounds, with its position in the list.
#[derive(Clone, Copy, Debug)]
struct PlacedBounds {
    bounds: Interval,
    position: usize,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct HallIntervals {
    /// The variables, ascending by their greatest value.
    by_high: Vec<PlacedBounds>,
    /// The blocks of values that have been given out, ascending, with gaps between them.
    taken: Vec<Interval>,
    /// The Hall intervals so far, in the same form.
    full: Vec<Interval>,
}

impl HallIntervals {
    pub(super) fn prune(
        &mut self,
        context: &mut Context<'_>,
        vars: &[IntVar],
    ) -> Result<(), Conflict> {
        for sign in [1, -1] {
            self.load(vars.iter().map(|&var| Interval::of(context, var).times(sign)));
            self.scan(|position, work, finding| match finding {
                None => context.spend(work),
                Some(Finding::Leaves(hall)) => {
                    let above = Interval::new(hall.high + 1, i128::MAX);
                    above.times(sign).confine(context, vars[position])
                }
                Some(Finding::Overfills(_)) => Err(context.conflict()),
            })?;
        }
        Ok(())
    }

    pub(crate) fn load(&mut self, bounds: impl Iterator<Item = Interval>) {
        self.by_high.clear();
        self.by_high
            .extend(bounds.enumerate().map(|(position, bounds)| PlacedBounds { bounds, position }));
        self.by_high.sort_unstable_by_key(|placed| placed.bounds.high);
    }

    /// Steps 1 to 3, on the bounds that have been loaded.
    ///
    /// `visit` is told each variable's position, the work that it took, and any finding.
    pub(crate) fn scan<E>(
        &mut self,
        mut visit: impl FnMut(usize, usize, Option<Finding>) -> Result<(), E>,
    ) -> Result<(), E> {
        self.taken.clear();
        self.full.clear();
        for &PlacedBounds { bounds: Interval { low, high }, position } in &self.by_high {
            let first_not_below = self.full.partition_point(|hall| hall.high < low);
            if let Some(&full) = self.full.get(first_not_below)
                && full.contains(low)
            {
                visit(position, 0, Some(Finding::Leaves(full)))?;
            }

            let block = take_least_from(&mut self.taken, low);
            let overfilled = (block.high > high).then_some(Interval { high, ..block });
            visit(position, 16 + self.taken.len() / 4, overfilled.map(Finding::Overfills))?;
            if block.high == high {
                // The new Hall interval takes the place of those within it.
                self.full.truncate(self.full.partition_point(|hall| hall.low < block.low));
                self.full.push(block);
            }
        }
        Ok(())
    }
}

/// Takes the least free value at or above `low`, and returns the block that it is now in.
fn take_least_from(taken: &mut Vec<Interval>, low: i128) -> Interval {
    let at = taken.partition_point(|block| block.high + 1 < low);
    match taken.get_mut(at) {
        Some(block) if block.low <= low => block.high += 1,
        _ => taken.insert(at, Interval::new(low, low)),
    }
    if taken.get(at + 1).is_some_and(|next| next.low == taken[at].high + 1) {
        taken[at].high = taken.remove(at + 1).high;
    }
    taken[at]
}
