//! Propagating the node that the search has just entered. A long propagation can pause, and go on
//! later.

use super::{Arrival, DepthFirst, NextMove};
use crate::heuristics::Cause;
use crate::heuristics::agenda::Agenda;
use crate::heuristics::state::SearchPosition;
use crate::propagation::engine::Propagated;
use crate::propagation::first_fixpoint::FirstFixpoint;
use crate::propagation::textbook::Textbook;
use crate::store::Domains;

impl DepthFirst {
    /// Propagates at the root, and does not search.
    pub(crate) fn into_root(mut self) -> Propagated<Domains> {
        self.plan.traversal = crate::search::Traversal::DepthFirst;
        self.items = None;
        self.start()?;
        Ok(self.at.domains)
    }

    /// Whether the search has paused within the root's first propagation.
    pub(crate) fn is_starting(&self) -> bool {
        self.next_move == NextMove::PropagateRoot
    }

    #[inline(never)]
    pub(super) fn start(&mut self) -> Propagated<NextMove> {
        self.inference.engine.budget.tick()?;
        self.plan.settle_orders();
        if let Err(halt) = self.apply_restrictions() {
            return self.leave_root(Err(halt));
        }
        self.track_doomed();
        let engine = &mut self.inference.engine;
        if self.plan.textbook.is_some() {
            let followed = Textbook::start(engine, &mut self.at.domains);
            return self.leave_root(followed);
        }
        self.first_fixpoint = Some(FirstFixpoint::begin(engine, &mut self.at.domains));
        self.propagate_root()
    }

    fn apply_restrictions(&mut self) -> Propagated {
        for (var, values) in self.plan.restrictions.iter() {
            if let Err(wipeout) = self.at.domains.keep_ranges(*var, values.ranges()) {
                self.unmet = Cause::Assumption(var.underlying());
                return Err(wipeout.into());
            }
        }
        Ok(())
    }

    #[inline(never)]
    pub(super) fn propagate_root(&mut self) -> Propagated<NextMove> {
        let first_fixpoint = self.first_fixpoint.as_mut().expect("the search has started");
        let engine = &mut self.inference.engine;
        match first_fixpoint.propagate_until(engine, &mut self.at.domains, self.pause_at) {
            Ok(false) => Ok(NextMove::PropagateRoot),
            Ok(true) => self.leave_root(Ok(())),
            Err(halt) => self.leave_root(Err(halt)),
        }
    }

    fn leave_root(&mut self, followed: Propagated) -> Propagated<NextMove> {
        let plan = &self.plan;
        let projection = plan.projection.as_deref();
        self.at.agenda =
            Agenda::new(&mut self.at.domains, plan.textbook.is_some(), &plan.phases, projection);
        #[cfg(test)]
        self.watch_propagation(crate::watch::Sight::Node, true, followed);
        self.report_prunings();
        followed?;
        self.least_cost = self.cost();
        self.choose_traversal()
    }

    /// Runs all that follows from the changes so far. At the textbook strengths only a decision
    /// wakes the constraints, and that has been followed.
    #[inline(always)]
    pub(super) fn propagate(&mut self) -> Propagated<bool> {
        loop {
            if !self.inference.propagate_until(&mut self.at.domains, self.pause_at)? {
                return Ok(false);
            }
            if self.restarter.nogoods.is_empty() || !self.prune_by_nogoods()? {
                return Ok(true);
            }
        }
    }

    /// Returns true as soon as a nogood has pruned, and false if none does.
    fn prune_by_nogoods(&mut self) -> Propagated<bool> {
        let SearchPosition { domains, agenda, .. } = &mut self.at;
        while let Some(index) = domains.next_touched() {
            agenda.note_change(index);
            match self.restarter.nogoods.revisit(index, domains) {
                Ok(false) => {}
                Ok(true) => return Ok(true),
                Err(wipeout) => {
                    self.unmet = Cause::Nogood;
                    return Err(wipeout.into());
                }
            }
        }
        Ok(false)
    }

    #[inline(never)]
    pub(super) fn resume_propagation(&mut self, arrival: Arrival) -> Propagated<NextMove> {
        #[cfg(test)]
        let had_watched = self.has_watched();
        let propagated = self.propagate();
        #[cfg(test)]
        self.watch_propagation(crate::watch::Sight::Node, had_watched, propagated.map(drop));
        self.arrive(arrival, propagated)
    }

    /// `propagated` says whether the node's propagation is over, unless that has failed.
    #[inline(always)]
    pub(super) fn arrive(
        &mut self,
        arrival: Arrival,
        propagated: Propagated<bool>,
    ) -> Propagated<NextMove> {
        if propagated == Ok(false) {
            return Ok(NextMove::Propagate(arrival));
        }
        self.report_prunings();
        match arrival {
            Arrival::FirstBranch => {
                self.at.history.note_branch(&self.at.domains, &mut self.at.agenda)
            }
            Arrival::Restart { has_improved } if propagated.is_ok() => {
                self.plan_probe(has_improved)
            }
            _ => {}
        }
        propagated?;
        Ok(NextMove::Descend)
    }

    #[inline(always)]
    fn report_prunings(&mut self) {
        if let Some(tracer) = &mut self.tracer {
            tracer.report_prunings(&self.at.domains);
        }
    }
}
