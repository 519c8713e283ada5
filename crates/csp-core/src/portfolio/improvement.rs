//! A line of an optimisation's log.

use std::fmt;
use std::sync::Arc;
use std::time::Duration;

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
        let in_words = |value: Option<i64>| value.map_or("-".into(), |value| value.to_string());
        let best = in_words(self.best);
        let bound = in_words(self.bound);
        let gap = self.gap().map_or("-".into(), |gap| format!("{:.2}%", 100.0 * gap));
        let seconds = self.elapsed.as_secs_f64();
        let kind = if self.is_solution { "solution" } else { "bound" };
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
