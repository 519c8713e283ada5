//! All-different, on bounds.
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
        wakers.sides.extend(self.views.iter().flat_map(|it| [it.side, !it.side]));
        Cost::High
    }

    fn propagate(&mut self, context: &mut Deducer<'_>) -> Deduced {
        for is_mirrored in [false, true] {
            let views = self.views.iter().map(|&it| if is_mirrored { -it } else { it });
            self.intervals
                .load(views.clone().map(|it| Interval::new(context.min(it), context.max(it))));
            self.intervals.scan(|position, work, finding| {
                context.spend(work)?;
                let Some(finding @ (Finding::Leaves(hall) | Finding::Overfills(hall))) = finding
                else {
                    return Ok(());
                };
                let (low, high) = (hall.low as i64, hall.high as i64);
                let own = views.clone().nth(position).expect("it is one of them");
                context.spend(self.views.len())?;
                let (fact, premise) = match finding {
                    Finding::Leaves(_) => (own.at_least(high + 1), Fact::ALWAYS),
                    Finding::Overfills(_) => (Fact::NEVER, own.at_most(high)),
                };
                context.deduce(fact, |trail, premises| {
                    let others = views.clone().enumerate().filter(|&(at, _)| at != position);
                    let bounded = others.map(|(_, it)| [it.at_least(low), it.at_most(high)]);
                    let within = bounded.filter(|both| both.iter().all(|&it| trail.holds(it)));
                    premises.extend(within.take((high - low + 1) as usize).flatten());
                    premises.extend([own.at_least(low), premise]);
                })
            })?;
        }
        Ok(())
    }
}
