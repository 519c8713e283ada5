//! Making a choice, taking it back, and trying its alternative.

use super::{ChoicePoint, DepthFirst};
use crate::heuristics::{Cause, Decision, SearchState};
use crate::propagation::engine::Halt;
use crate::search::progress::{Share, TOO_SMALL_TO_DIVIDE};
use crate::store::{IntVar, Wipeout};

impl DepthFirst {
    /// The textbook has a branch for each value. Full propagation has a decision and its opposite.
    #[inline(always)]
    fn tries_each_value(&self) -> bool {
        self.inference.textbook.is_some()
    }

    #[inline(always)]
    pub(super) fn descend(&mut self) -> Result<(), Halt> {
        if self.restarter.probe.is_some() {
            return self.probe();
        }
        let orders = &mut self.plan.orders[self.at.agenda.phase()];
        let state = &mut SearchState { at: &mut self.at, lookahead: &mut self.inference };
        let var = orders.variable.select(state).unwrap_or_else(|| self.at.agenda.first());
        self.branch_on(var)
    }

    #[cold]
    fn probe(&mut self) -> Result<(), Halt> {
        self.restarter
            .probe
            .take()
            .map_or(Ok(()), |(objective, probe)| self.choose(objective, probe))
    }

    #[inline(always)]
    fn branch_on(&mut self, var: IntVar) -> Result<(), Halt> {
        let orders = &mut self.plan.orders[self.at.agenda.phase()];
        let state = &mut SearchState { at: &mut self.at, lookahead: &mut self.inference };
        let mut decision = orders.value.decide(var, state);
        if self.tries_each_value() {
            decision = Decision::Equal(decision.first_value(var, self.domains()));
        }
        self.choose(var, decision)
    }

    /// Enters the first branch, and remembers the other.
    #[inline(always)]
    fn choose(&mut self, var: IntVar, decision: Decision) -> Result<(), Halt> {
        let first_share = match decision {
            _ if self.share < TOO_SMALL_TO_DIVIDE => 0,
            Decision::Equal(_) => {
                Share::try_from(self.domains().size(var)).map_or(0, |size| self.share / size)
            }
            _ => self.share / 2,
        };
        let (alternative_share, is_completing) = (
            self.share - first_share,
            self.at.agenda.is_completing() && self.plan.objective.is_none(),
        );
        self.choices.push(ChoicePoint { var, decision, alternative_share, is_completing });
        self.share = first_share;
        self.statistics.peak_depth = self.statistics.peak_depth.max(self.choices.len());
        if let Some(tracer) = &mut self.tracer {
            tracer.open_choice();
        }
        self.at.domains.open_level();
        let entered = self.enter(var, decision);
        self.at.history.note_branch(&self.at.domains, &mut self.at.agenda);
        entered
    }

    /// Undoes the latest choice.
    #[inline(always)]
    pub(super) fn pop_choice(&mut self) -> Option<ChoicePoint> {
        if self.choices.len() == self.floor {
            return None;
        }
        self.inference.engine.undo_level(&mut self.at.domains);
        if let Some(tracer) = &mut self.tracer {
            tracer.close_choice();
        }
        self.choices.pop()
    }

    /// Passes over the other ways to complete the projection of a solution.
    pub(super) fn drop_completions(&mut self) {
        while self.choices.last().is_some_and(|choice| choice.is_completing)
            && let Some(choice) = self.pop_choice()
        {
            self.progress.finish(choice.alternative_share);
        }
    }

    /// Undoes choices up to the latest that has an alternative.
    #[inline(always)]
    pub(super) fn next_choice(&mut self) -> Option<ChoicePoint> {
        loop {
            let choice = self.pop_choice()?;
            self.share = choice.alternative_share;
            if !self.tries_each_value() || self.strike_out(choice).is_ok() {
                self.restarter.note_refuted(self.choices.len(), (choice.var, choice.decision));
                return Some(choice);
            }
            self.progress.finish(self.share);
        }
    }

    /// At the textbook strengths, removing the value just tried is no decision, and wakes nothing.
    pub(super) fn strike_out(&mut self, choice: ChoicePoint) -> Result<(), Wipeout> {
        choice.decision.negated().apply(choice.var, &mut self.at.domains)?;
        self.demand_better()
    }

    #[inline(always)]
    pub(super) fn demand_better(&mut self) -> Result<(), Wipeout> {
        let Some(objective) = &self.plan.objective else { return Ok(()) };
        objective.enforce(&mut self.at.domains).inspect_err(|_| self.unmet = Cause::Bound)
    }

    #[inline(always)]
    pub(super) fn try_alternative(&mut self, choice: ChoicePoint) -> Result<(), Halt> {
        if !self.tries_each_value() {
            return self.enter(choice.var, choice.decision.negated());
        }
        self.try_next_value(choice.var)
    }

    #[inline(never)]
    fn try_next_value(&mut self, var: IntVar) -> Result<(), Halt> {
        self.at.agenda.seek(&mut self.at.domains);
        self.branch_on(var)
    }

    #[inline(always)]
    fn enter(&mut self, var: IntVar, decision: Decision) -> Result<(), Halt> {
        self.inference.engine.clock.tick()?;
        self.statistics.decisions += 1;
        self.decided = Some(var);
        if let Some(tracer) = &mut self.tracer {
            tracer.enter(var, decision);
            if tracer.is_done() {
                self.tracer = None;
            }
        }
        let followed = decision.apply(var, &mut self.at.domains).map_err(Halt::from);
        #[cfg(test)]
        let had_watched = followed.is_ok() && self.has_watched();
        let followed = followed.and_then(|()| self.follow(var));
        #[cfg(test)]
        self.watch_propagation(crate::watch::Sight::Node, had_watched, followed);
        self.report_prunings();
        followed
    }

    /// The decision has been applied to the variable.
    #[inline(always)]
    fn follow(&mut self, var: IntVar) -> Result<(), Halt> {
        self.demand_better()?;
        self.inference.follow_decision(var, &mut self.at.domains)?;
        if self.restarter.nogoods.is_empty() { Ok(()) } else { self.follow_nogoods() }
    }
}
