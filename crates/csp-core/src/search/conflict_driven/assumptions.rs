//! Searching under assumptions. They all share the first level, and what refutes them is a *core*.

use super::guide::Guide;
use super::{ConflictDriven, Verdict};
use crate::learning::Fact;
use crate::propagation::engine::Halt;
use crate::propagation::limits::StopReason;

impl ConflictDriven {
    /// Replaces the assumptions. All that has been learnt stays, since no clause rests on any.
    pub(crate) fn assume(&mut self, assumptions: Vec<Fact>) {
        self.backjump(0);
        self.assumptions = assumptions;
        self.guide.iter_mut().for_each(Guide::start_over);
    }

    /// Goes back to the root and propagates there. Returns false if no solution is left.
    pub(super) fn settle_root(&mut self) -> Result<bool, StopReason> {
        self.backjump(0);
        self.engine
            .propagate()
            .map(|()| true)
            .or_else(|halt| halt.stop_reason().map_or(Ok(false), Err))
    }

    /// Decides just one fact, and returns whether propagation lets that stand.
    pub(super) fn probe(&mut self, fact: Fact) -> Result<bool, StopReason> {
        self.backjump(0);
        let followed = self.engine.propagate().and_then(|()| {
            self.engine.open_level();
            if self.engine.decide(fact) { self.engine.propagate() } else { Err(Halt::Failed) }
        });
        followed.map(|()| true).or_else(|halt| halt.stop_reason().map_or(Ok(false), Err))
    }

    /// Searches for a few conflicts, with as many of the facts as can be assumed.
    pub(super) fn try_keeping(
        &mut self,
        facts: Vec<Fact>,
        conflicts: u64,
    ) -> Result<Verdict, StopReason> {
        self.are_assumptions_soft = true;
        let verdict = self.try_briefly(facts, conflicts);
        self.are_assumptions_soft = false;
        verdict
    }

    /// Searches for a few conflicts under assumptions, which are gone afterwards. After a solution it
    /// must be told to [`beat`](Self::beat) that.
    pub(super) fn try_briefly(
        &mut self,
        assumptions: Vec<Fact>,
        conflicts: u64,
    ) -> Result<Verdict, StopReason> {
        self.assume(assumptions);
        self.conflict_limit = self.statistics.conflicts + conflicts;
        let verdict = self.advance(u64::MAX);
        self.conflict_limit = u64::MAX;
        self.assumptions.clear();
        if verdict != Ok(Verdict::Solution) {
            self.backjump(0);
        }
        verdict
    }

    /// After a refutation, assumptions that are enough for it.
    pub(crate) fn core(&self) -> &[Fact] {
        if self.engine.is_refuted { &[] } else { &self.analysis.nogood }
    }

    /// The level that a restart goes back to.
    pub(super) fn floor(&self) -> usize {
        usize::from(!self.assumptions.is_empty())
    }

    pub(super) fn make_assumptions(&mut self) -> Result<(), Halt> {
        if self.engine.trail.level() >= self.floor() || self.analysis.forgetting.is_due() {
            return Ok(());
        }
        self.engine.open_level();
        self.assumptions.iter().try_for_each(|&fact| match self.engine.decide(fact) {
            true => self.engine.propagate(),
            false if self.are_assumptions_soft => Ok(()),
            false => Err(Halt::Failed),
        })
    }
}
