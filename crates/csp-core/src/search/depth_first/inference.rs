//! What depth-first search deduces at a node: an engine, run at one of the strengths.

use crate::compile::Problem;
use crate::flatten::OBJECTIVE;
use crate::heuristics::Cause;
use crate::heuristics::failure::Blame;
use crate::heuristics::lookahead::Lookahead;
use crate::propagation::blame::Suspects;
use crate::propagation::engine::{Engine, Halt, Propagated};
use crate::propagation::first_fixpoint::FirstFixpoint;
use crate::propagation::graph::{self, Scopes};
use crate::propagation::limits::StopReason;
use crate::propagation::textbook::Textbook;
use crate::store::{Domains, IntVar};

#[derive(Clone, Debug)]
pub(crate) struct Inference {
    pub(crate) engine: Engine,
    /// `None` for full propagation.
    pub(crate) textbook: Option<Textbook>,
    /// Scratch for trying a value: variables by index, with their sizes.
    sizes_left: Vec<(usize, u64)>,
}

impl Inference {
    pub(crate) fn new(engine: Engine, textbook: Option<Textbook>) -> Self {
        Self { engine, textbook, sizes_left: Vec::new() }
    }

    /// What is deduced before any decision.
    pub(crate) fn start(&mut self, domains: &mut Domains) -> Propagated {
        if self.textbook.is_some() {
            return Textbook::start(&mut self.engine, domains);
        }
        let mut first_fixpoint = FirstFixpoint::begin(&mut self.engine, domains);
        first_fixpoint.propagate_until(&mut self.engine, domains, u64::MAX)?;
        Ok(())
    }

    /// The decision has been applied to the variable's domain.
    pub(crate) fn follow_decision(&mut self, var: IntVar, domains: &mut Domains) -> Propagated {
        match self.textbook {
            None => self.engine.reach_fixpoint(domains),
            Some(textbook) => textbook.follow_decision(var.index(), &mut self.engine, domains),
        }
    }

    /// As the engine's own [`propagate_until`](Engine::propagate_until). The textbook strengths
    /// follow only decisions.
    #[inline(always)]
    pub(super) fn propagate_until(
        &mut self,
        domains: &mut Domains,
        until: u64,
    ) -> Propagated<bool> {
        if self.textbook.is_none() { self.engine.propagate_until(domains, until) } else { Ok(true) }
    }

    /// What is deduced from changes that were no decision.
    pub(crate) fn follow_changes(&mut self, domains: &mut Domains) -> Propagated {
        if self.textbook.is_none() { self.engine.reach_fixpoint(domains) } else { Ok(()) }
    }
}

impl Lookahead for Inference {
    fn degrees(&self, domains: &Domains) -> Vec<u32> {
        graph::degrees(&self.engine.network, domains)
    }

    fn scopes(&self, domains: &Domains) -> Scopes {
        Scopes::of(&self.engine.network, domains)
    }

    fn losses_after(
        &mut self,
        var: IntVar,
        value: i64,
        domains: &mut Domains,
    ) -> Result<Option<u64>, StopReason> {
        let Self { engine, textbook, sizes_left } = self;
        engine.budget.tick()?;
        domains.open_level();
        let followed = match (domains.fix(var, value), textbook) {
            (Err(wipeout), _) => Err(wipeout.into()),
            (Ok(()), None) => engine.reach_fixpoint(domains),
            // Backtracking would remove nothing.
            (Ok(()), Some(_)) => {
                Textbook::ForwardChecking.follow_decision(var.index(), engine, domains)
            }
        };
        let lost = domains.undo_counting_losses(sizes_left, |domains| engine.undo_level(domains));
        Ok(Halt::is_consistent(followed)?.then_some(lost))
    }
}

/// The node that has just failed.
#[derive(Debug)]
pub(super) struct DeadEnd<'a> {
    pub(super) problem: &'a Problem,
    pub(super) engine: &'a Engine,
    pub(super) domains: &'a Domains,
    /// The cause, unless the engine blames a constraint.
    pub(super) unmet: &'a Cause,
}

impl Blame for DeadEnd<'_> {
    fn cause(&self) -> Cause {
        match self.engine.failed_constraint(self.domains) {
            Some(position) if position < self.problem.constraints.len() => Cause::Constraint,
            Some(_) => Cause::Objective,
            None => *self.unmet,
        }
    }

    fn constraint(&self) -> Option<String> {
        let position = self.engine.failed_constraint(self.domains)?;
        Some(match self.problem.constraints.at(position) {
            Some(constraint) => self.problem.model.name_of(&constraint),
            None => OBJECTIVE.into(),
        })
    }

    fn emptied(&self) -> Option<IntVar> {
        let users = IntVar::ZERO_INDEX + 1..self.domains.first_auxiliary;
        let index = self.engine.emptied(self.domains).filter(|index| users.contains(index))?;
        Some(self.domains.layouts.handle(index))
    }

    fn variables(&self) -> Vec<IntVar> {
        let handle = |index| self.domains.layouts.handle(index);
        self.engine.suspects(self.domains, &mut Suspects::default()).map(handle).collect()
    }
}
