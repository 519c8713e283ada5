//! Probing: each Boolean is decided both ways at the root. What fails is learnt from, and what follows
//! from both holds.

use super::{ConflictDriven, Verdict};
use crate::learning::{Fact, Lit};
use crate::propagation::limits::StopReason;

impl ConflictDriven {
    /// It goes on from the Boolean `next`, and has no more to do once that is past the last.
    pub(super) fn probe_booleans(
        &mut self,
        next: &mut usize,
        until: u64,
    ) -> Result<Verdict, StopReason> {
        while *next < self.engine.trail.compiled_booleans() && self.engine.work < until {
            let lit = Lit::new(*next, true);
            *next += 1;
            let mut common: Option<Vec<Fact>> = None;
            for branch in [lit, !lit] {
                self.backjump(0);
                if !self.engine.trail.is_open(lit) {
                    break;
                } else if !self.probe(branch.into())? {
                    self.backjump(0);
                    self.engine.add_fact((!branch).into());
                    break;
                }
                let trail = &self.engine.trail;
                let Some(mut facts) = common.take() else {
                    common =
                        Some(trail.entries[trail.start_of(1)..].iter().map(|it| it.fact).collect());
                    continue;
                };
                facts.retain(|&it| trail.holds(it));
                self.backjump(0);
                facts.into_iter().for_each(|it| self.engine.add_fact(it));
            }
            if !self.settle_root()? {
                return Ok(Verdict::Refuted);
            }
        }
        Ok(Verdict::OutOfWork)
    }
}
