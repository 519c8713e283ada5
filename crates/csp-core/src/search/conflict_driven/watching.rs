//! Sets the [watch](crate::watch) on a learner, and takes it off once the solution may be excluded.

use std::sync::Arc;

use super::{Learner, Nogood, Steering};
use crate::compile::Problem;
use crate::compile::learning::Encoded;
use crate::learning::{Fact, Lit, Representation, Witness};
use crate::propagation::budget::Budget;
use crate::search::Verdict;
use crate::search::plan::Plan;
use crate::search::watched::Watched;
use crate::watch::{PlantedFault, Sight};

impl Learner {
    /// A twin finds the auxiliaries' values, so that this learner's own search stays as it would
    /// be.
    pub(super) fn watched(problem: &Arc<Problem>, plan: &Plan, encoded: Encoded) -> Self {
        let watched = if encoded.selectors.is_empty() {
            Watched::of(problem, plan)
        } else {
            Watched::whatever_the_constraints(problem, plan)
        };
        // Depth-first search answers to the watch for the root that it hands over.
        let is_in_root =
            |watched: &Watched| encoded.root.as_ref().is_none_or(|root| watched.is_in(root));
        let Some(watched) = watched.filter(is_in_root) else {
            return Self::unwatched(problem, plan, encoded);
        };

        let plain = Plan { objective: plan.objective, ..Plan::new() };
        let mut twin = Self::unwatched(problem, &plain, encoded.clone());
        twin.engine.budget = Budget::unlimited();
        let facts = twin.facts_of(&watched);
        let with_switch = [&facts[..], &[encoded.switch.unwrap_or(Lit::TRUE).into()]].concat();
        let is_representative =
            twin.search(Steering::assuming(&with_switch)) == Ok(Verdict::Solution);
        let without_switch =
            [&facts[..], &[encoded.switch.map_or(Lit::TRUE, |switch| !switch).into()]].concat();
        let is_solved = is_representative
            || twin.search(Steering::assuming(&without_switch)) == Ok(Verdict::Solution);
        watched.watch.check(Sight::Compilation, is_solved, || "the learner's engine".into());

        let mut learner = Self::unwatched(problem, plan, encoded);
        learner.engine.witness = Some(Witness::new(Arc::clone(&watched.watch), &twin.engine.trail));
        learner.watched = Some(watched);
        learner
    }

    /// The solution's values, and a selector on for each constraint that it satisfies.
    fn facts_of(&self, watched: &Watched) -> Vec<Fact> {
        let mut facts = Vec::new();
        for (variable, &value) in self.variables.iter().zip(&watched.solution.values) {
            facts.extend([variable.at_least(value.into()), variable.at_most(value.into())]);
        }
        for (&selector, constraint) in self.selectors.iter().zip(self.problem.constraints.iter()) {
            let holds = watched.solution.value(&*constraint);
            facts.push(Fact::True(if holds { selector } else { !selector }));
        }
        facts
    }

    /// Under the watch, the switch is on just if the watched solution is a representative. But the rest of a
    /// list needs it off, so there a representative is no longer watched.
    pub(super) fn watched_switch(&mut self, switch: Lit, is_wanted: bool) -> Option<bool> {
        let switch = Representation::Boolean { lit: switch, low: 0 };
        let is_representative =
            self.engine.witness.as_ref()?.value(switch, &self.engine.trail) == 1;
        if is_representative && !is_wanted && self.objective.is_none() {
            self.engine.witness = None;
            return None;
        }
        Some(is_representative)
    }

    pub(super) fn unwatch_if_beaten_by(&mut self, cost: i64) {
        if self.watched.as_ref().is_some_and(|watched| watched.is_beaten_by(cost)) {
            self.engine.witness = None;
        }
    }

    pub(super) fn unwatch_if_listed_as(&mut self, values: &[i64], projection: Option<&[bool]>) {
        if self.watched.as_ref().is_some_and(|watched| watched.is_listed_as(values, projection)) {
            self.engine.witness = None;
        }
    }

    /// After the analysis of a conflict, which is counted even if the solution is watched no more.
    pub(super) fn watch_conflict(&self, has_clause: bool) {
        if let Some(watch) = &self.problem.model.watch {
            watch.count(Sight::Conflict);
        }
        let sight = if has_clause { Sight::LearntClause } else { Sight::Core };
        self.engine.watch_analysis(sight, &self.analysis.nogood);
    }

    pub(super) fn watch_turn_of(&mut self, worker: &'static str) {
        if let Some(witness) = &mut self.engine.witness {
            witness.worker = worker;
            witness.watch.count(Sight::Turn(worker));
        }
    }

    /// Spoils the nogoods that the learner tells other threads, if the test has asked for that.
    pub(super) fn with_planted_fault(&self, mut nogoods: Vec<Nogood>) -> Vec<Nogood> {
        let fault = self.problem.model.watch.as_ref().and_then(|watch| watch.fault);
        if fault == Some(PlantedFault::SharedClauseTooShort) {
            for nogood in nogoods.iter_mut().filter(|nogood| nogood.len() > 2) {
                *nogood = nogood[1..].into();
            }
        }
        nogoods
    }
}
