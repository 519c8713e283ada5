//! What the search tells other workers and hears from them, and how threads divide its tree.

use super::{DepthFirst, NextMove};
use crate::search::Statistics;
use crate::store::Domains;

impl DepthFirst {
    /// From now on, only a lower cost than that of another search's solution will do.
    pub(crate) fn beat(&mut self, cost: i64) {
        #[cfg(test)]
        self.unwatch_if_beaten_by(cost);
        if let Some(objective) = &mut self.plan.objective {
            objective.beat(cost);
        }
    }

    /// The least cost that propagation leaves at the root. Only the first call after that has it.
    pub(crate) fn take_least_cost(&mut self) -> Option<i64> {
        self.least_cost.take()
    }

    /// The domains above all open choices. They hold every solution that the search has still to
    /// find.
    pub(crate) fn root(&self) -> Domains {
        let mut domains = self.at.domains.clone();
        for _ in &self.choices {
            domains.undo_level();
        }
        domains
    }

    /// Gives away the alternative of the oldest choice, the largest piece of work that this search
    /// has, as a search of its own. That is a clone, since a list of decisions to replay can be as
    /// long as a domain is wide.
    pub(crate) fn split(&mut self) -> Option<Self> {
        let cover = match &mut self.cover {
            Some(cover) => cover.split(),
            None => None,
        };
        let has_alternative =
            self.choices.get(self.floor).is_some_and(|choice| !choice.is_completing);
        if cover.is_none() && !has_alternative {
            return None;
        }
        self.progress.report();
        let mut other = Self { cover, ..self.clone() };
        if other.cover.is_none() {
            self.floor += 1;
            while other.choices.len() > self.floor {
                other.pop_choice();
            }
            other.next_move = NextMove::Backtrack;
            // The other search takes the branch that stays here for refuted.
            #[cfg(test)]
            if other.has_watched() {
                other.watched = None;
            }
        }
        other.restarter.forget_failures(self.statistics.failures);
        other.statistics = Statistics::default();
        other.inference.engine.propagations = 0;
        other.inference.engine.budget.forget_work();
        Some(other)
    }
}
