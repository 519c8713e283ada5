//! The learner's answers to what orders and observers ask: what a value would cost, and who is to
//! blame for a conflict.

use std::sync::Arc;

use super::mirror::Mirror;
use crate::compile::{Compiled, Problem};
use crate::flatten::OBJECTIVE;
use crate::heuristics::failure::Blame;
use crate::heuristics::lookahead::Lookahead;
use crate::heuristics::{Cause, Decision};
use crate::learning::{Analysis, Fact, LearningEngine, Representation};
use crate::propagation::budget::Budget;
use crate::propagation::engine::{Halt, Propagated};
use crate::propagation::graph::{self, Scopes};
use crate::propagation::limits::StopReason;
use crate::store::{Domains, IntVar, Layouts};

/// Lets an order look at the constraint graph, and try a value on the learner's engine.
#[derive(Debug)]
pub(super) struct LearnerLookahead<'a> {
    pub(super) problem: &'a Problem,
    pub(super) engine: &'a mut LearningEngine,
    pub(super) variables: &'a [Representation],
    pub(super) mirror: &'a mut Mirror,
}

impl LearnerLookahead<'_> {
    /// Depth-first search's engine knows the constraints as the user wrote them, which clauses do
    /// not.
    fn network(&self) -> Arc<Compiled> {
        self.problem.compiled(None, &mut Budget::unlimited()).expect("there is no limit to meet")
    }
}

impl Lookahead for LearnerLookahead<'_> {
    fn degrees(&self, _: &Domains) -> Vec<u32> {
        let compiled = self.network();
        graph::degrees(&compiled.engine.network, &compiled.domains)
    }

    fn scopes(&self, _: &Domains) -> Scopes {
        let compiled = self.network();
        Scopes::of(&compiled.engine.network, &compiled.domains)
    }

    fn losses_after(
        &mut self,
        var: IntVar,
        value: i64,
        domains: &mut Domains,
    ) -> Result<Option<u64>, StopReason> {
        let engine = &mut *self.engine;
        let level = engine.trail.level();
        let decision = Decision::Equal(var.raw(value) as i64);
        let facts = self.variables[var.index()].facts(decision, &engine.values);
        engine.open_level();
        let followed = decide_and_propagate(facts.into_iter().flatten(), engine);

        // The losses are counted on a copy of the level, in the user's own variables.
        domains.open_level();
        self.mirror.copy_level(level + 1, engine, domains);
        engine.backjump(level, |_| {});
        let lost = domains.undo_counting_losses(&mut Vec::new(), Domains::undo_level);
        Ok(Halt::is_consistent(followed)?.then_some(lost))
    }
}

fn decide_and_propagate(
    facts: impl Iterator<Item = Fact>,
    engine: &mut LearningEngine,
) -> Propagated {
    for fact in facts {
        if !engine.decide(fact) {
            return Err(Halt::Failed);
        }
    }
    engine.propagate()
}

/// The conflict that has just been analysed.
#[derive(Debug)]
pub(super) struct AnalysedConflict<'a> {
    pub(super) problem: &'a Problem,
    pub(super) engine: &'a LearningEngine,
    pub(super) analysis: &'a Analysis,
    pub(super) mirror: &'a Mirror,
    pub(super) layouts: &'a Layouts,
    /// The cause, unless the engine blames a constraint.
    pub(super) unnamed_cause: Cause,
}

impl AnalysedConflict<'_> {
    /// The user's variables that took part, by index and ascending.
    pub(super) fn suspects(&self) -> impl Iterator<Item = usize> + use<> {
        let mut indices = Vec::new();
        for &fact in &self.analysis.met {
            indices.extend(self.mirror.variables_of(self.engine.trail.meaning_of(fact)));
        }
        indices.sort_unstable();
        indices.dedup();
        indices.into_iter()
    }
}

impl Blame for AnalysedConflict<'_> {
    fn cause(&self) -> Cause {
        match self.engine.failed_constraint() {
            Some(position) if position < self.problem.constraints.len() => Cause::Constraint,
            Some(_) => Cause::Objective,
            None => self.unnamed_cause,
        }
    }

    fn constraint(&self) -> Option<String> {
        let position = self.engine.failed_constraint()?;
        Some(match self.problem.constraints.at(position) {
            Some(constraint) => self.problem.model.name_of(&constraint),
            None => OBJECTIVE.into(),
        })
    }

    fn emptied(&self) -> Option<IntVar> {
        let fact = self.engine.trail.meaning_of(self.engine.failed_fact()?);
        self.mirror.variables_of(fact).next().map(|index| self.layouts.handle(index))
    }

    fn variables(&self) -> Vec<IntVar> {
        self.suspects().map(|index| self.layouts.handle(index)).collect()
    }
}
