//! How an optimisation stands: the cost of its best solution, and the bound that has been proved.

use std::sync::Arc;

use crate::portfolio::{Improvement, Job, Log};
use crate::search::objective::Objective;

#[derive(Debug)]
pub(super) struct Scoreboard {
    job: Arc<Job>,
    objective: Objective,
    best_cost: Option<i64>,
    least_cost: Option<i64>,
    /// A bound that no engine knows of. A solution that reaches it ends the search.
    pub(super) enough: Option<i64>,
    #[cfg(test)]
    watched: Option<crate::search::watched::Watched>,
}

impl Scoreboard {
    /// `None` unless the job is an optimisation.
    pub(super) fn of(job: &Arc<Job>) -> Option<Self> {
        Some(Self {
            objective: job.plan.objective?,
            job: Arc::clone(job),
            best_cost: None,
            least_cost: None,
            enough: None,
            #[cfg(test)]
            watched: crate::search::watched::Watched::of(&job.problem, &job.plan),
        })
    }

    pub(super) fn standing(&self) -> Improvement {
        Improvement {
            elapsed: self.job.budget.elapsed(),
            best: self.best_cost.map(|cost| self.objective.turned(cost)),
            bound: self.least_cost.map(|cost| self.objective.turned(cost)),
            is_solution: false,
            finder: "",
        }
    }

    /// Whether the gap is small enough to stop at, and not yet closed.
    pub(super) fn is_within_gap_limit(&self) -> bool {
        let limit = self.job.limits.gap;
        limit > 0.0 && self.standing().gap().is_some_and(|gap| 0.0 < gap && gap <= limit)
    }

    pub(super) fn has_enough(&self) -> bool {
        self.best_cost.zip(self.enough).is_some_and(|(best, enough)| best <= enough)
    }

    pub(super) fn is_improved_by(&self, cost: i64) -> bool {
        self.best_cost.is_none_or(|best| cost < best)
    }

    pub(super) fn note_solution(&mut self, cost: i64, finder: &'static str) {
        self.best_cost = Some(cost);
        #[cfg(test)]
        if let Some(watched) = &self.watched {
            watched.watch.count(crate::watch::Sight::Solution(finder));
        }
        self.log(Improvement { is_solution: true, finder, ..self.standing() });
    }

    /// No solution costs less than this, unless one that has been noted does.
    pub(super) fn note_bound(&mut self, least: i64, finder: &'static str) {
        let least = self.best_cost.map_or(least, |best| best.min(least));
        #[cfg(test)]
        self.watch_bound(least, finder);
        if Some(least) > self.least_cost {
            self.least_cost = Some(least);
            self.log(Improvement { finder, ..self.standing() });
        }
    }

    /// No better solution is left.
    pub(super) fn note_proof(&mut self) {
        if let Some(best) = self.best_cost {
            self.note_bound(best, "the end of the search");
        }
    }

    fn log(&self, improvement: Improvement) {
        if let Some(Log(log)) = &self.job.log {
            log(&improvement);
        }
    }

    #[cfg(test)]
    fn watch_bound(&self, least: i64, finder: &'static str) {
        if let Some(watched) = &self.watched {
            let admits = watched.cost.is_some_and(|cost| least <= cost);
            let describe = || format!("a cost of at least {least}");
            watched.watch.check(crate::watch::Sight::Bound(finder), admits, describe);
        }
    }
}
