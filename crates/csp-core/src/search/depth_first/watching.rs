//! What depth-first search shows the [watch](crate::watch).

use super::DepthFirst;
use super::inference::DeadEnd;
use crate::heuristics::failure::Blame;
use crate::propagation::engine::{Halt, Propagated};
use crate::watch::Sight;

impl DepthFirst {
    /// Whether the current domains have the watched solution, with its cost.
    pub(super) fn has_watched(&self) -> bool {
        let Some(watched) = &self.watched else { return false };
        let has_cost = match self.plan.objective.zip(watched.cost) {
            Some((objective, cost)) => {
                self.domains().contains(objective.var, objective.turned(cost))
            }
            None => true,
        };
        has_cost && watched.is_in(self.domains())
    }

    /// After a propagation that began with the watched solution in the domains, if it
    /// `had_watched`.
    pub(super) fn watch_propagation(&self, sight: Sight, had_watched: bool, followed: Propagated) {
        let Some(watched) = self.watched.as_ref().filter(|_| had_watched) else { return };
        match followed {
            Ok(()) => watched.watch.check(sight, self.has_watched(), || {
                format!("a pruning at depth {}", self.choices.len())
            }),
            Err(Halt::Failed) => watched.watch.check(sight, false, || {
                let engine = &self.inference.engine;
                let domains = self.domains();
                let blame = DeadEnd { problem: &self.problem, engine, domains, unmet: &self.unmet };
                format!("a failure by {:?}, {:?}", blame.cause(), blame.constraint())
            }),
            Err(Halt::Stopped(_)) => {}
        }
    }

    pub(super) fn unwatch_if_beaten_by(&mut self, cost: i64) {
        self.watched.take_if(|watched| watched.is_beaten_by(cost));
    }

    /// At a solution: the watched one may be excluded from now on, if this is it or is as good.
    pub(super) fn unwatch_if_found(&mut self) {
        if let Some(cost) = self.cost() {
            return self.unwatch_if_beaten_by(cost);
        }
        let values = Vec::from_iter(self.domains().minima());
        self.watched
            .take_if(|watched| watched.is_listed_as(&values, self.plan.projection.as_deref()));
    }
}
