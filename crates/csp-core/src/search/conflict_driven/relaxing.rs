//! Searching with the linear relaxation: it is solved at each node, and its solution is the guide.

use super::{ConflictDriven, Verdict};
use crate::learning::{Extent, Fact, Relaxation};
use crate::propagation::engine::Propagated;
use crate::propagation::limits::StopReason;

impl ConflictDriven {
    /// As [`advance`](Self::advance), with a relaxation that it builds if need be. It does nothing if there can be none.
    pub(super) fn advance_relaxing(
        &mut self,
        own: &mut Option<Box<Relaxation>>,
        extent: Extent,
        until: u64,
    ) -> Result<Verdict, StopReason> {
        if own.is_none() {
            if !self.settle_root()? {
                return Ok(Verdict::Refuted);
            }
            let cost = self.cost_side();
            *own = Relaxation::of(&mut self.engine, cost, extent).map(Box::new);
        }
        self.relaxation = own.take();
        let verdict =
            if self.relaxation.is_some() { self.advance(until) } else { Ok(Verdict::OutOfWork) };
        *own = self.relaxation.take();
        verdict
    }

    pub(super) fn relax(&mut self, until: u64) -> Propagated {
        self.relaxation.as_mut().map_or(Ok(()), |it| it.propagate(&mut self.engine, until))
    }

    /// Rounds the fraction that has taken most part in recent conflicts, or else takes one of its values.
    /// The sums alone know too little to be followed.
    pub(super) fn follow_relaxation(&mut self) -> Option<Fact> {
        let relaxation = self.relaxation.as_ref().filter(|it| it.extent == Extent::Everything)?;
        let merit = |&(fact, distance): &(Fact, f64)| match fact {
            Fact::True(lit) => (self.activity.score(lit) + 1e-9) * distance,
            Fact::AtLeast(..) => 1e-10 * distance,
        };
        let best = relaxation
            .roundings(&self.engine)
            .max_by(|one, other| merit(one).total_cmp(&merit(other)));
        best.map(|it| it.0).or_else(|| relaxation.next_value(&self.engine))
    }
}
