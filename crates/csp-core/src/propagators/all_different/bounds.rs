//! The bounds level. A *Hall interval* holds as many variables as it has values, so any other
//! variable's bounds must leave it.

use crate::domain::interval::Interval;
use crate::propagation::{Conflict, Context};
use crate::store::IntVar;

#[derive(Clone, Debug, Default)]
pub(super) struct HallIntervals {
    by_high: Vec<(Interval, IntVar)>,
    /// Both ascend, with gaps between their intervals.
    taken: Vec<Interval>,
    full: Vec<Interval>,
}

impl HallIntervals {
    pub(super) fn prune(
        &mut self,
        context: &mut Context<'_>,
        vars: &[IntVar],
    ) -> Result<(), Conflict> {
        for sign in [1, -1] {
            self.by_high.clear();
            self.by_high
                .extend(vars.iter().map(|&var| (Interval::of(context, var).times(sign), var)));
            self.by_high.sort_unstable_by_key(|(bounds, _)| bounds.high);
            self.raise_lows(context, sign)?;
        }
        Ok(())
    }

    /// Gives each variable the least free value, earliest deadline first. A block of taken values
    /// that reaches the current deadline is a Hall interval.
    fn raise_lows(&mut self, context: &mut Context<'_>, sign: i128) -> Result<(), Conflict> {
        self.taken.clear();
        self.full.clear();
        for &(Interval { low, high }, var) in &self.by_high {
            if let Some(full) = self.full.get(self.full.partition_point(|it| it.high < low))
                && full.contains(low)
            {
                Interval::new(full.high + 1, high).times(sign).confine(context, var)?;
            }
            context.spend(16 + self.taken.len() / 4)?;
            let block = take_least_from(&mut self.taken, low);
            if block.high > high {
                return Err(context.conflict());
            }
            if block.high == high {
                self.full.truncate(self.full.partition_point(|it| it.low < block.low));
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
