//! Cutting a run off, and starting the next from the root with what this one has ruled out.

use super::nogoods::{Nogoods, RefutedDecision};
use super::restarter::Restarter;
use super::{Arrival, ChoicePoint, DepthFirst, NextMove};
use crate::heuristics::Cause;
use crate::propagation::Atom;
use crate::propagation::engine::Propagated;

impl DepthFirst {
    /// The latest choice has been undone, and noted as refuted.
    #[cold]
    pub(super) fn restart(&mut self) -> Propagated<NextMove> {
        let open_choices = &self.choices[self.floor..];
        let taken = Vec::from_iter(open_choices.iter().map(ChoicePoint::atom));
        while let Some(choice) = self.pop_choice() {
            self.share += choice.alternative_share;
        }
        self.note_restart();

        let has_improved = std::mem::take(&mut self.restarter.has_improved);
        if !has_improved {
            self.restarter.cutoffs.advance();
        }
        if self.restarter.nogoods.is_full() {
            // Longer runs make sure that the search still ends.
            self.restarter.nogoods = Nogoods::default();
            self.restarter.cutoffs.double();
        }
        self.restarter.ends_at =
            self.statistics.failures.saturating_add(self.restarter.cutoffs.current());

        #[cfg(test)]
        let had_watched = self.has_watched();
        let propagated = self.follow_restart(&taken);
        #[cfg(test)]
        self.watch_propagation(crate::watch::Sight::Restart, had_watched, propagated.map(drop));
        self.arrive(Arrival::Restart { has_improved }, propagated)
    }

    pub(super) fn note_restart(&mut self) {
        self.decided = None;
        self.statistics.restarts += 1;
        self.at.history.note_restart(&mut self.at.agenda);
        for orders in &mut self.plan.orders {
            orders.variable.on_restart();
            orders.value.on_restart();
        }
        if let Some(tracer) = &mut self.tracer {
            tracer.restart();
        }
    }

    fn follow_restart(&mut self, taken: &[Atom]) -> Propagated<bool> {
        let Restarter { refuted, nogoods, .. } = &mut self.restarter;
        // The decisions that were refuted above the floor are false at the root already.
        let below_floor = refuted.drain(..).filter_map(|RefutedDecision { depth, atom }| {
            Some(RefutedDecision { depth: depth.checked_sub(self.floor)?, atom })
        });
        if let Err(wipeout) = nogoods.record(taken, below_floor, &mut self.at.domains) {
            self.unmet = Cause::Nogood;
            return Err(wipeout.into());
        }
        self.demand_better()?;
        self.propagate()
    }

    /// Chooses the first decision of a run on the objective, once its root is propagated.
    pub(super) fn plan_probe(&mut self, has_improved: bool) {
        if self.plan.may_probe()
            && let Some(objective) = &mut self.plan.objective
        {
            objective.note_run(has_improved);
            self.restarter.probe = objective.probe(objective.costs(&self.at.domains));
        }
    }
}
