//! All-different on bounds, by Hall intervals, with reasons after Downing, Feydy and Stuckey
//! (2012).
//!
//! A *Hall interval* holds the whole ranges of as many variables as it has values, so they use it
//! up. [`HallIntervals`] finds them, as it does for the other engine. The rules run once for the
//! lower bounds, and once mirrored for the upper:
//!
//! 1. A variable that starts in a Hall interval lies above it, because as many others as the
//!    interval has values lie within it.
//! 2. It fails, because more variables than that do.

use super::{Deduced, Deducer, Explained, Wakers};
use crate::domain::interval::Interval;
use crate::learning::fact::{Fact, View};
use crate::propagation::Cost;
use crate::propagators::{Finding, HallIntervals};

#[derive(Clone, Debug)]
pub(crate) struct Hall {
    views: Vec<View>,
    intervals: HallIntervals,
}

impl Hall {
    pub(crate) fn new(views: Vec<View>) -> Self {
        Self { views, intervals: HallIntervals::default() }
    }
}

impl Explained for Hall {
    fn subscribe(&self, wakers: &mut Wakers) -> Cost {
        for view in &self.views {
            wakers.sides.extend([view.side, !view.side]);
        }
        Cost::High
    }

    fn propagate(&mut self, context: &mut Deducer<'_>) -> Deduced {
        for is_mirrored in [false, true] {
            let orient = |view: View| if is_mirrored { -view } else { view };
            let views = self.views.iter().copied().map(orient);
            let range_of = |view: View| Interval::new(context.min(view), context.max(view));
            self.intervals.load(views.clone().map(range_of));

            self.intervals.scan(|position, work, finding| {
                context.spend(work)?;
                let Some(finding) = finding else { return Ok(()) };
                context.spend(self.views.len())?;

                let own = orient(self.views[position]);
                let others = views.clone().enumerate().filter(|&(other, _)| other != position);
                apply(context, finding, own, others.map(|(_, view)| view))
            })?;
        }
        Ok(())
    }
}

/// Rule 1 or 2, for what has been found of the variable `own`.
fn apply(
    context: &mut Deducer<'_>,
    finding: Finding,
    own: View,
    others: impl Iterator<Item = View>,
) -> Deduced {
    let (Finding::Leaves(hall) | Finding::Overfills(hall)) = finding;
    let low = hall.low as i64;
    let high = hall.high as i64;
    let (conclusion, own_upper_bound) = match finding {
        Finding::Leaves(_) => (own.at_least(high + 1), Fact::ALWAYS),
        Finding::Overfills(_) => (Fact::NEVER, own.at_most(high)),
    };

    context.deduce(conclusion, |trail, premises| {
        let within = others.filter(|&view| low <= trail.min(view) && trail.max(view) <= high);
        for view in within.take((high - low + 1) as usize) {
            premises.extend([view.at_least(low), view.at_most(high)]);
        }
        premises.extend([own.at_least(low), own_upper_bound]);
    })
}
