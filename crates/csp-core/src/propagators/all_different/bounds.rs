//! The bounds level. A *Hall interval* holds as many variables as it has values, so any other
//! variable's bounds must leave it.

use crate::domain::interval::Interval;
use crate::propagation::{Conflict, Context};
use crate::store::IntVar;

/// What a Hall interval means for one variable, whose least value is in it.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Finding {
    Leaves(Interval),
    Overfills(Interval),
}

#[derive(Clone, Debug, Default)]
pub(crate) struct HallIntervals {
    /// The variables' bounds, with their positions.
    by_high: Vec<(Interval, usize)>,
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
            self.load(vars.iter().map(|&var| Interval::of(context, var).times(sign)));
            self.scan(|position, work, finding| match finding {
                None => context.spend(work),
                Some(Finding::Leaves(hall)) => Interval::new(hall.high + 1, i128::MAX)
                    .times(sign)
                    .confine(context, vars[position]),
                Some(Finding::Overfills(_)) => Err(context.conflict()),
            })?;
        }
        Ok(())
    }

    pub(crate) fn load(&mut self, bounds: impl Iterator<Item = Interval>) {
        self.by_high.clear();
        self.by_high.extend(bounds.zip(0..));
        self.by_high.sort_unstable_by_key(|(bounds, _)| bounds.high);
    }

    /// Gives each variable the least free value, earliest deadline first. A block of taken values
    /// that reaches the current deadline is a Hall interval.
    ///
    /// `visit` is told each variable's position, the work that it took, and any finding.
    pub(crate) fn scan<E>(
        &mut self,
        mut visit: impl FnMut(usize, usize, Option<Finding>) -> Result<(), E>,
    ) -> Result<(), E> {
        self.taken.clear();
        self.full.clear();
        for &(Interval { low, high }, position) in &self.by_high {
            if let Some(&full) = self.full.get(self.full.partition_point(|it| it.high < low))
                && full.contains(low)
            {
                visit(position, 0, Some(Finding::Leaves(full)))?;
            }
            let block = take_least_from(&mut self.taken, low);
            let overfilled = (block.high > high).then_some(Interval { high, ..block });
            visit(position, 16 + self.taken.len() / 4, overfilled.map(Finding::Overfills))?;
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
