//! Sets the [watch](crate::watch) on a learner, and takes it off once the solution may be excluded.

use std::sync::Arc;

use super::{ConflictDriven, Verdict};
use crate::compile::learning::Request;
use crate::learning::{Fact, Witness};
use crate::propagation::limits::Clock;
use crate::search::objective::Minimand;
use crate::search::plan::Plan;
use crate::search::watched::Watched;
use crate::watch::{Fault, Sight};

impl ConflictDriven {
    /// A twin finds the auxiliaries' values, so that this learner's own search stays as it would be.
    pub(super) fn watching(mut self, plan: &Plan, request: Request<'_>) -> Self {
        let watched = if request.has_selectors {
            Watched::whatever_the_constraints(&self.problem, plan)
        } else {
            Watched::of(&self.problem, plan)
        };
        // Depth-first search answers to the watch for the root that it hands over.
        let is_in_root = |watched: &Watched| request.root.is_none_or(|root| watched.is_in(root));
        let Some(watched) = watched.filter(is_in_root) else { return self };

        let restrictions = Arc::clone(&plan.restrictions);
        let plain = Plan { objective: plan.objective, restrictions, ..Plan::new() };
        let mut twin = Self::compile(&self.problem, &plain, request, Clock::unlimited()).unwrap();
        twin.assume(self.facts_of(&watched));
        let is_solved = twin.advance(u64::MAX) == Ok(Verdict::Solution);
        watched.watch.check(Sight::Compilation, is_solved, || "the learner's engine".into());

        self.engine.trail.hides_transients = watched.watch.fault == Some(Fault::TransientColumns);
        self.engine.witness = Some(Witness::new(Arc::clone(&watched.watch), &twin.engine.trail));
        self.watched = Some(watched);
        self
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

    pub(super) fn unwatch_if_beaten_by(&mut self, cost: Minimand) {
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

    /// Spoils the nogoods that it tells other threads, if the test has asked for that.
    pub(super) fn with_planted_fault(&self, mut nogoods: Vec<Box<[Fact]>>) -> Vec<Box<[Fact]>> {
        let fault = self.problem.model.watch.as_ref().and_then(|watch| watch.fault);
        if fault == Some(Fault::SharedClauseTooShort) {
            for nogood in nogoods.iter_mut().filter(|nogood| nogood.len() > 2) {
                *nogood = nogood[1..].into();
            }
        }
        nogoods
    }
}
