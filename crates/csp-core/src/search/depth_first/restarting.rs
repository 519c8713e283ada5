//! Cutting a run off, and starting the next from the root with what this one has ruled out.

use super::DepthFirst;
use super::nogoods::{Atom, Nogoods};
use super::restarter::Restarter;
use crate::heuristics::Cause;
use crate::heuristics::state::SearchPosition;
use crate::propagation::engine::Halt;

impl DepthFirst {
    /// The latest choice has been undone, and noted as refuted.
    #[cold]
    pub(super) fn restart(&mut self) -> Result<(), Halt> {
        let taken: Vec<Atom> =
            self.choices[self.floor..].iter().map(|it| (it.var, it.decision)).collect();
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
        let followed = self.follow_restart(&taken);
        #[cfg(test)]
        self.watch_propagation(crate::watch::Sight::Restart, had_watched, followed);
        self.report_prunings();

        let may_probe = self.plan.may_probe() && followed.is_ok();
        if let Some(objective) = self.plan.objective.as_mut().filter(|_| may_probe) {
            objective.note_run(has_improved);
            self.restarter.probe = objective.probe(objective.costs(&self.at.domains));
        }
        followed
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

    fn follow_restart(&mut self, taken: &[Atom]) -> Result<(), Halt> {
        let Restarter { refuted, nogoods, .. } = &mut self.restarter;
        // Those above the floor hold at the root already.
        let below_floor = (refuted.drain(..))
            .filter_map(|(depth, atom)| Some((depth.checked_sub(self.floor)?, atom)));
        let recorded = nogoods.record(taken, below_floor, &mut self.at.domains);
        recorded.inspect_err(|_| self.unmet = Cause::Nogood)?;
        self.demand_better()?;
        self.inference.follow_changes(&mut self.at.domains)?;
        self.follow_nogoods()
    }

    /// Runs the nogoods and the constraints in turn, until neither prunes.
    pub(super) fn follow_nogoods(&mut self) -> Result<(), Halt> {
        let SearchPosition { domains, agenda, .. } = &mut self.at;
        while let Some(index) = domains.next_touched() {
            agenda.note_change(index);
            let has_pruned = self.restarter.nogoods.revisit(index, domains);
            if has_pruned.inspect_err(|_| self.unmet = Cause::Nogood)? {
                self.inference.follow_changes(domains)?;
            }
        }
        Ok(())
    }
}
