//! Cutting a run off, and starting the next from the root with what this one has ruled out.

use super::DepthFirst;
use crate::heuristics::Cause;
use crate::heuristics::state::Position;
use crate::propagation::engine::Halt;
use crate::search::Restarts;
use crate::search::nogoods::{Atom, Nogoods};
use crate::search::restarts::Cutoffs;

const NEVER: u64 = u64::MAX;

#[derive(Clone, Debug)]
pub(super) struct Runs {
    cutoffs: Cutoffs,
    /// The search's count of failures at which this run is over.
    ends_at: u64,
    has_improved: bool,
    /// The decisions refuted on the current branch, each with the number of choices above it.
    refuted: Vec<(usize, Atom)>,
    pub(super) nogoods: Nogoods,
    /// The first decision of this run, until it is made.
    pub(super) leap: Option<Atom>,
}

impl Runs {
    pub(super) fn new(restarts: Restarts) -> Self {
        let cutoffs = restarts.cutoffs();
        let (ends_at, nogoods) = (cutoffs.current(), Nogoods::default());
        Self { cutoffs, ends_at, has_improved: false, refuted: Vec::new(), nogoods, leap: None }
    }

    #[inline]
    pub(super) fn is_over(&self, failures: u64) -> bool {
        failures >= self.ends_at
    }

    #[inline]
    pub(super) fn note_refuted(&mut self, depth: usize, atom: Atom) {
        if self.ends_at != NEVER {
            // Whatever was refuted below it is implied now.
            while self.refuted.pop_if(|(deeper, _)| *deeper > depth).is_some() {}
            self.refuted.push((depth, atom));
        }
    }

    pub(super) fn note_solution(&mut self, is_optimizing: bool) {
        self.has_improved = true;
        self.ends_at = if is_optimizing && self.ends_at != NEVER { 0 } else { NEVER };
    }

    /// For a search whose count of failures starts again from 0.
    #[cfg(feature = "parallel")]
    pub(super) fn forget_failures(&mut self, failures: u64) {
        if self.ends_at != NEVER {
            self.ends_at = self.ends_at.saturating_sub(failures);
        }
    }
}

impl DepthFirst {
    /// The latest choice has been undone, and noted as refuted.
    #[cold]
    pub(super) fn restart(&mut self) -> Result<(), Halt> {
        let taken: Vec<Atom> =
            self.choices[self.floor..].iter().map(|it| (it.var, it.decision)).collect();
        while let Some(choice) = self.pop_choice() {
            self.share += choice.alternative_share;
        }
        self.decided = None;
        self.statistics.restarts += 1;
        self.at.history.note_restart(&mut self.at.engine);
        for orders in &mut self.plan.orders {
            orders.variable.on_restart();
            orders.value.on_restart();
        }
        if let Some(tracer) = &mut self.tracer {
            tracer.restart();
        }

        let has_improved = std::mem::take(&mut self.runs.has_improved);
        if !has_improved {
            self.runs.cutoffs.advance();
        }
        if self.runs.nogoods.is_full() {
            // Longer runs make sure that the search still ends.
            self.runs.nogoods = Nogoods::default();
            self.runs.cutoffs.double();
        }
        self.runs.ends_at = self.statistics.failures.saturating_add(self.runs.cutoffs.current());
        let followed = self.follow_restart(&taken);
        self.report_prunings();

        let may_leap = self.plan.may_leap() && followed.is_ok();
        if let Some(objective) = self.plan.objective.as_mut().filter(|_| may_leap) {
            objective.note_run(has_improved);
            self.runs.leap = objective.leap(&self.at.engine.domains);
        }
        followed
    }

    fn follow_restart(&mut self, taken: &[Atom]) -> Result<(), Halt> {
        let Runs { refuted, nogoods, .. } = &mut self.runs;
        // Those above the floor hold at the root already.
        let below_floor = (refuted.drain(..))
            .filter_map(|(depth, atom)| Some((depth.checked_sub(self.floor)?, atom)));
        let recorded = nogoods.record(taken, below_floor, &mut self.at.engine.domains);
        recorded.inspect_err(|_| self.unmet = Cause::Nogood)?;
        self.demand_better()?;
        self.at.engine.follow_changes(self.plan.strength, &mut self.at.clock)?;
        self.follow_nogoods()
    }

    /// Runs the nogoods and the constraints in turn, until neither prunes.
    pub(super) fn follow_nogoods(&mut self) -> Result<(), Halt> {
        let Position { engine, agenda, clock, .. } = &mut self.at;
        while let Some(index) = agenda.next_touched(engine) {
            let has_pruned = self.runs.nogoods.revisit(index, &mut engine.domains);
            if has_pruned.inspect_err(|_| self.unmet = Cause::Nogood)? {
                engine.follow_changes(self.plan.strength, clock)?;
            }
        }
        Ok(())
    }
}
