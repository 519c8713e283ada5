//! How an optimisation stands: its best solution's cost, and the bound that has been proved.

use std::fmt;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use super::objective::{Minimand, Objective};

/// A better solution or a better bound, for a [log](crate::Solver::on_improvement). It prints as a line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Improvement {
    /// Wall-clock time since the optimisation was asked for.
    pub elapsed: Duration,
    /// The objective's best value so far.
    pub best: Option<i64>,
    /// What no solution can beat.
    pub bound: Option<i64>,
    /// Whether it is the solution that is new, rather than the bound.
    pub is_solution: bool,
    /// The search that found it, such as `depth-first`, `cores` or `neighbourhoods`.
    pub finder: &'static str,
}

impl Improvement {
    /// How far the bound is from the best value, as a part of that value or of 1 if that is more.
    pub fn gap(&self) -> Option<f64> {
        let best = self.best?;
        Some(best.abs_diff(self.bound?) as f64 / best.unsigned_abs().max(1) as f64)
    }
}

impl fmt::Display for Improvement {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [best, bound] =
            [self.best, self.bound].map(|it| it.map_or("-".into(), |it| it.to_string()));
        let gap = self.gap().map_or("-".into(), |it| format!("{:.2}%", 100.0 * it));
        let (seconds, kind) =
            (self.elapsed.as_secs_f64(), if self.is_solution { "solution" } else { "bound" });
        write!(
            f,
            "{seconds:8.3} s  best {best:>9}  bound {bound:>9}  gap {gap:>8}  {kind} by {}",
            self.finder
        )
    }
}

#[derive(Clone)]
pub(crate) struct Log(pub(crate) Arc<dyn Fn(&Improvement) + Send + Sync>);

impl fmt::Debug for Log {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Log")
    }
}

/// All the searches of one optimisation share one.
#[derive(Debug)]
pub(crate) struct Scoreboard {
    objective: Objective,
    log: Option<Log>,
    gap_limit: f64,
    started: Instant,
    /// The best cost, and the least that is possible.
    costs: Mutex<[Option<Minimand>; 2]>,
    /// With the cost of its solution.
    #[cfg(test)]
    pub(super) watched: std::sync::OnceLock<(Arc<crate::watch::Watch>, Minimand)>,
}

impl Scoreboard {
    pub(crate) fn new(objective: Objective, log: Option<Log>, gap_limit: f64) -> Self {
        Self {
            objective,
            log,
            gap_limit,
            started: Instant::now(),
            costs: Mutex::default(),
            #[cfg(test)]
            watched: Default::default(),
        }
    }

    fn costs(&self) -> MutexGuard<'_, [Option<Minimand>; 2]> {
        self.costs.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn tell(
        &self,
        costs: [Option<Minimand>; 2],
        is_solution: bool,
        finder: &'static str,
    ) -> Improvement {
        let [best, bound] = costs.map(|it| Some(self.objective.turned(it?)));
        Improvement { elapsed: self.started.elapsed(), best, bound, is_solution, finder }
    }

    pub(crate) fn standing(&self) -> Improvement {
        self.tell(*self.costs(), false, "")
    }

    /// Whether the gap is small enough to stop at, and not yet closed.
    pub(crate) fn is_close(&self) -> bool {
        self.gap_limit > 0.0
            && self.standing().gap().is_some_and(|it| 0.0 < it && it <= self.gap_limit)
    }

    pub(crate) fn note_solution(&self, cost: Minimand, finder: &'static str) {
        let mut costs = self.costs();
        if costs[0].is_none_or(|best| cost < best) {
            costs[0] = Some(cost);
            self.log.iter().for_each(|it| it.0(&self.tell(*costs, true, finder)));
        }
    }

    /// No solution costs less than this, unless one that has been noted does.
    pub(crate) fn note_bound(&self, least: Minimand, finder: &'static str) {
        let mut costs = self.costs();
        let least = costs[0].map_or(least, |best| best.min(least));
        #[cfg(test)]
        self.watch_bound(least, finder);
        if Some(least) > costs[1] {
            costs[1] = Some(least);
            self.log.iter().for_each(|it| it.0(&self.tell(*costs, false, finder)));
        }
    }

    #[cfg(test)]
    fn watch_bound(&self, least: Minimand, finder: &'static str) {
        if let Some((watch, cost)) = self.watched.get() {
            let describe = || format!("a cost of at least {least}");
            watch.check(crate::watch::Sight::Bound(finder), least <= *cost, describe);
        }
    }

    /// No better solution is left.
    pub(crate) fn note_proof(&self, finder: &'static str) {
        let best = self.costs()[0];
        best.into_iter().for_each(|it| self.note_bound(it, finder));
    }
}
