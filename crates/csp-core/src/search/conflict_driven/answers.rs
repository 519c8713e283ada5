//! The learner's answers to what orders and observers ask: what a value would cost, and who is to
//! blame for a conflict.

use std::sync::Arc;

use super::mirror::Mirror;
use crate::compile::{Compiled, Problem};
use crate::flatten::OBJECTIVE;
use crate::heuristics::failure::Blame;
use crate::heuristics::lookahead::Lookahead;
use crate::heuristics::{Cause, Decision};
use crate::learning::{Analysis, LearningEngine, Representation};
use crate::propagation::budget::Budget;
use crate::propagation::engine::Halt;
use crate::propagation::graph::{self, Scopes};
use crate::propagation::limits::StopReason;
use crate::store::{Domains, IntVar, Layouts};

#[derive(Debug)]
pub(super) struct Trial<'a> {
    pub(super) problem: &'a Problem,
    pub(super) engine: &'a mut LearningEngine,
    pub(super) variables: &'a [Representation],
    pub(super) mirror: &'a mut Mirror,
}

impl Trial<'_> {
    /// The other engine knows the constraints as the user wrote them, which clauses do not.
    fn network(&self) -> Arc<Compiled> {
        self.problem.compiled(None, &mut Budget::unlimited()).expect("there is no limit to meet")
    }
}

impl Lookahead for Trial<'_> {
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
        let (level, engine) = (self.engine.trail.level(), &mut *self.engine);
        let facts = self.variables[var.index()]
            .facts(Decision::Equal(var.raw(value) as i64), &engine.values);
        engine.open_level();
        let is_possible = facts.into_iter().flatten().all(|fact| engine.decide(fact));
        let followed = if is_possible { engine.propagate() } else { Err(Halt::Failed) };
        domains.open_level();
        self.mirror.copy_level(level + 1, engine, domains);
        engine.backjump(level, |_| {});
        let sizes_left = &mut Vec::new();
        let lost = domains.undo_counting_losses(sizes_left, Domains::undo_level);
        followed.map(|()| Some(lost)).or_else(|halt| halt.stop_reason().map_or(Ok(None), Err))
    }
}

/// The conflict that has just been analysed.
#[derive(Debug)]
pub(super) struct Conflicted<'a> {
    pub(super) problem: &'a Problem,
    pub(super) engine: &'a LearningEngine,
    pub(super) analysis: &'a Analysis,
    pub(super) mirror: &'a Mirror,
    pub(super) layouts: &'a Layouts,
    /// The cause, unless the engine blames a constraint.
    pub(super) unnamed_cause: Cause,
}

impl Conflicted<'_> {
    /// The user's variables that took part, by index and ascending.
    pub(super) fn suspects(&self) -> impl Iterator<Item = usize> + use<> {
        let facts = self.analysis.met.iter().map(|&it| self.engine.trail.meaning_of(it));
        let mut indices = Vec::from_iter(facts.flat_map(|it| self.mirror.variables_of(it)));
        indices.sort_unstable();
        indices.dedup();
        indices.into_iter()
    }
}

impl Blame for Conflicted<'_> {
    fn cause(&self) -> Cause {
        match self.engine.failed_constraint() {
            Some(position) if position < self.problem.constraints.len() => Cause::Constraint,
            Some(_) => Cause::Objective,
            None => self.unnamed_cause,
        }
    }

    fn constraint(&self) -> Option<String> {
        let constraint = self.problem.constraints.at(self.engine.failed_constraint()?);
        Some(constraint.map_or_else(|| OBJECTIVE.into(), |it| self.problem.model.name_of(&it)))
    }

    fn emptied(&self) -> Option<IntVar> {
        let fact = self.engine.trail.meaning_of(self.engine.failed_fact()?);
        self.mirror.variables_of(fact).next().map(|index| self.layouts.handle(index))
    }

    fn variables(&self) -> Vec<IntVar> {
        self.suspects().map(|index| self.layouts.handle(index)).collect()
    }
}
