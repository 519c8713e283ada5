//! `result == |x|`, domain consistent. `x` is never `i64::MIN`.

use std::ops::RangeInclusive;

use crate::domain::interval::Interval;
use crate::propagation::{Conflict, Context, Cost, Event, Propagator, Setup, Status};
use crate::propagators::bit_view::BitView;
use crate::store::IntVar;

#[derive(Clone, Debug)]
pub(crate) struct Absolute {
    x: IntVar,
    result: IntVar,
    /// If the values fit words: `x` up to 0, `x` from 0, and the result.
    bit_views: Option<Box<[BitView; 3]>>,
    scratch: Vec<RangeInclusive<i64>>,
}

impl Absolute {
    pub(crate) fn new(x: IntVar, result: IntVar) -> Self {
        Self { x, result, bit_views: None, scratch: Vec::new() }
    }

    fn keep_scratch(&mut self, context: &mut Context<'_>, var: IntVar) -> Result<(), Conflict> {
        self.scratch.sort_unstable_by_key(|range| *range.start());
        context.keep_ranges(var, self.scratch.drain(..))
    }
}

impl Propagator for Absolute {
    fn setup(&mut self, setup: &mut Setup<'_>) {
        setup.watch_all([self.x, self.result], Event::Any);
        let (x, result) = (Interval::of(setup, self.x), Interval::of(setup, self.result));
        if x.magnitudes().high < 64 && 0 <= result.low && result.high < 64 {
            let bit_views = [(self.x, -63), (self.x, 0), (self.result, 0)];
            self.bit_views =
                Some(Box::new(bit_views.map(|(var, first)| BitView::new(var, first, setup))));
        }
        setup.cost(Cost::Constant);
    }

    fn propagate(&mut self, context: &mut Context<'_>) -> Result<Status, Conflict> {
        if let Some([below, above, result]) = self.bit_views.as_deref() {
            let magnitudes = above.bits(context) | below.bits(context).reverse_bits();
            let kept = magnitudes & result.bits(context);
            result.remove(context, !kept)?;
            if kept != magnitudes {
                above.remove(context, !kept)?;
                below.remove(context, !kept.reverse_bits())?;
            }
            return Ok(Status::AtFixpoint);
        }
        self.scratch.clear();
        for range in context.ranges(self.x) {
            let Interval { low, high } = Interval::new(*range.start(), *range.end()).magnitudes();
            self.scratch.push(low as i64..=high as i64);
        }
        self.keep_scratch(context, self.result)?;

        for range in context.ranges(self.result) {
            self.scratch.extend([-range.end()..=-range.start(), range]);
        }
        self.keep_scratch(context, self.x)?;
        Ok(Status::AtFixpoint)
    }
}
