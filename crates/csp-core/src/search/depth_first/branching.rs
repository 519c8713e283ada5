//! Making a choice, taking it back, and trying its alternative.

use super::{Choice, DepthFirst};
use crate::heuristics::state::Position;
use crate::heuristics::{Cause, Decision};
use crate::propagation::engine::Halt;
use crate::propagation::strength::Propagation;
use crate::search::progress::{Share, TOO_SMALL_TO_DIVIDE};
use crate::store::{IntVar, Wipeout};

impl DepthFirst {
    #[inline(always)]
    pub(super) fn descend(&mut self) -> Result<(), Halt> {
        if self.runs.leap.is_some() {
            return self.leap();
        }
        let orders = &mut self.plan.orders[self.at.agenda.phase()];
        let var = orders.variable.select(&mut self.at).unwrap_or_else(|| self.at.agenda.first());
        self.branch_on(var)
    }

    #[cold]
    fn leap(&mut self) -> Result<(), Halt> {
        self.runs.leap.take().map_or(Ok(()), |(objective, leap)| self.choose(objective, leap))
    }

    #[inline(always)]
    fn branch_on(&mut self, var: IntVar) -> Result<(), Halt> {
        let mut decision = self.plan.orders[self.at.agenda.phase()].value.decide(var, &mut self.at);
        if self.plan.strength != Propagation::Full {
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
        self.choices.push(Choice { var, decision, alternative_share, is_completing });
        self.share = first_share;
        self.statistics.peak_depth = self.statistics.peak_depth.max(self.choices.len());
        if let Some(tracer) = &mut self.tracer {
            tracer.open_choice();
        }
        self.at.engine.domains.open_level();
        let entered = self.enter(var, decision);
        self.at.history.note_branch(&mut self.at.engine);
        entered
    }

    /// Undoes the latest choice.
    #[inline(always)]
    pub(super) fn pop_choice(&mut self) -> Option<Choice> {
        if self.choices.len() == self.floor {
            return None;
        }
        self.at.engine.undo_level();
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
    pub(super) fn next_choice(&mut self) -> Option<Choice> {
        loop {
            let choice = self.pop_choice()?;
            self.share = choice.alternative_share;
            if self.plan.strength == Propagation::Full || self.strike_out(choice).is_ok() {
                self.runs.note_refuted(self.choices.len(), (choice.var, choice.decision));
                return Some(choice);
            }
            self.progress.finish(self.share);
        }
    }

    /// At the textbook strengths, removing the value just tried is no decision, and wakes nothing.
    fn strike_out(&mut self, choice: Choice) -> Result<(), Wipeout> {
        choice.decision.negated().apply(choice.var, &mut self.at.engine.domains)?;
        self.demand_better()
    }

    #[inline(always)]
    pub(super) fn demand_better(&mut self) -> Result<(), Wipeout> {
        let Some(objective) = &self.plan.objective else { return Ok(()) };
        objective.enforce(&mut self.at.engine.domains).inspect_err(|_| self.unmet = Cause::Bound)
    }

    #[inline(always)]
    pub(super) fn try_alternative(&mut self, choice: Choice) -> Result<(), Halt> {
        if self.plan.strength == Propagation::Full {
            return self.enter(choice.var, choice.decision.negated());
        }
        self.try_next_value(choice.var)
    }

    #[inline(never)]
    fn try_next_value(&mut self, var: IntVar) -> Result<(), Halt> {
        self.at.agenda.seek(&mut self.at.engine);
        self.branch_on(var)
    }

    #[inline(always)]
    fn enter(&mut self, var: IntVar, decision: Decision) -> Result<(), Halt> {
        self.at.clock.tick()?;
        self.statistics.decisions += 1;
        self.decided = Some(var);
        if let Some(tracer) = &mut self.tracer
            && !tracer.enter(var, decision)
        {
            self.tracer = None;
        }
        let followed = self.follow(var, decision);
        self.report_prunings();
        followed
    }

    #[inline(always)]
    fn follow(&mut self, var: IntVar, decision: Decision) -> Result<(), Halt> {
        decision.apply(var, &mut self.at.engine.domains)?;
        self.demand_better()?;
        let Position { engine, clock, .. } = &mut self.at;
        engine.follow_decision(var.index(), self.plan.strength, clock)?;
        if self.runs.nogoods.is_empty() { Ok(()) } else { self.follow_nogoods() }
    }
}
