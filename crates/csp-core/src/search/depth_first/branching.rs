//! Making a choice, taking it back, and trying its alternative.

use super::detour::Detour;
use super::{Arrival, ChoicePoint, DepthFirst, NextMove, WORK_TO_DECIDE};
use crate::heuristics::{Cause, Decision, SearchState};
use crate::propagation::engine::Propagated;
use crate::search::progress::{Share, TOO_SMALL_TO_DIVIDE};
use crate::store::{IntVar, Wipeout};

impl DepthFirst {
    /// The textbook has a branch for each value. Full propagation has a decision and its opposite.
    #[inline(always)]
    fn tries_each_value(&self) -> bool {
        self.inference.textbook.is_some()
    }

    #[inline(always)]
    pub(super) fn descend(&mut self) -> Propagated<NextMove> {
        self.inference.engine.budget.take_decision()?;
        if self.restarter.probe.is_some() {
            return self.probe();
        }
        let orders = &mut self.plan.orders[self.at.agenda.phase()];
        let state = &mut SearchState { at: &mut self.at, lookahead: &mut self.inference };
        let var = orders.variable.select(state).unwrap_or_else(|| self.at.agenda.first());
        if let Some(Detour::Backjumping(jumper)) = self.detour.as_deref_mut() {
            jumper.depths[var.index()] = self.choices.len();
        }
        self.branch_on(var)
    }

    #[cold]
    fn probe(&mut self) -> Propagated<NextMove> {
        let (objective, probe) = self.restarter.probe.take().expect("the run has a probe");
        self.choose(objective, probe)
    }

    #[inline(always)]
    fn branch_on(&mut self, var: IntVar) -> Propagated<NextMove> {
        if self.tries_each_value() && !self.pass_doomed(var) {
            self.progress.finish(self.share);
            return Ok(NextMove::Backtrack);
        }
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
    fn choose(&mut self, var: IntVar, decision: Decision) -> Propagated<NextMove> {
        let first_share = match decision {
            _ if self.share < TOO_SMALL_TO_DIVIDE => 0,
            Decision::Equal(_) => {
                Share::try_from(self.domains().size(var)).map_or(0, |size| self.share / size)
            }
            _ => self.share / 2,
        };
        let alternative_share = self.share - first_share;
        let is_completing = self.at.agenda.is_completing() && self.plan.objective.is_none();
        self.choices.push(ChoicePoint { var, decision, alternative_share, is_completing });
        self.share = first_share;
        self.statistics.peak_depth = self.statistics.peak_depth.max(self.choices.len());
        if let Some(tracer) = &mut self.tracer {
            tracer.open_choice();
        }
        self.at.domains.open_level();
        self.enter(var, decision, Arrival::FirstBranch)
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
                self.restarter.note_refuted(self.choices.len(), choice.atom());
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
        let enforced = objective.enforce(&mut self.at.domains);
        if enforced.is_err() {
            self.unmet = Cause::Bound;
        }
        enforced
    }

    #[inline(always)]
    pub(super) fn try_alternative(&mut self, choice: ChoicePoint) -> Propagated<NextMove> {
        self.inference.engine.budget.take_decision()?;
        if !self.tries_each_value() {
            return self.enter(choice.var, choice.decision.negated(), Arrival::Alternative);
        }
        self.try_next_value(choice.var)
    }

    #[inline(never)]
    fn try_next_value(&mut self, var: IntVar) -> Propagated<NextMove> {
        self.at.agenda.seek(&mut self.at.domains);
        self.branch_on(var)
    }

    #[inline(always)]
    fn enter(&mut self, var: IntVar, decision: Decision, arrival: Arrival) -> Propagated<NextMove> {
        self.inference.engine.budget.charge(WORK_TO_DECIDE);
        self.inference.engine.budget.tick()?;
        self.statistics.decisions += 1;
        self.decided = Some(var);
        if let Some(tracer) = &mut self.tracer {
            tracer.enter(var, decision);
            if tracer.is_done() {
                self.tracer = None;
            }
        }
        if let Err(wipeout) = decision.apply(var, &mut self.at.domains) {
            return self.arrive(arrival, Err(wipeout.into()));
        }
        #[cfg(test)]
        let had_watched = self.has_watched();
        let propagated = self.follow(var);
        #[cfg(test)]
        self.watch_propagation(crate::watch::Sight::Node, had_watched, propagated.map(drop));
        self.arrive(arrival, propagated)
    }

    /// The decision has been applied to the variable. Returns whether all that follows has been
    /// propagated.
    #[inline(always)]
    fn follow(&mut self, var: IntVar) -> Propagated<bool> {
        self.demand_better()?;
        if let Some(textbook) = self.inference.textbook {
            textbook.follow_decision(
                var.index(),
                &mut self.inference.engine,
                &mut self.at.domains,
            )?;
        }
        self.propagate()
    }
}
