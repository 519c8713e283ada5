//! The logarithmic axis of decisions.

use crate::questions::compare::Row;
use crate::questions::compare::tree_size::grouped;

/// From one power of ten to a greater one.
#[derive(Clone, Copy, Debug)]
pub(super) struct Scale {
    least_power: u32,
    greatest_power: u32,
}

impl Scale {
    /// Takes in every run.
    pub(super) fn of<'a>(rows: impl Iterator<Item = &'a Row>) -> Self {
        let runs = rows.flat_map(Row::runs);
        let powers = Vec::from_iter(runs.map(|run| run.statistics.decisions.max(1).ilog10()));
        Self {
            least_power: powers.iter().copied().min().unwrap_or(0),
            greatest_power: powers.iter().copied().max().unwrap_or(0) + 1,
        }
    }

    /// From 0 to 1.
    pub(super) fn part(self, decisions: u64) -> f64 {
        let above_the_least = (decisions.max(1) as f64).log10() - f64::from(self.least_power);
        above_the_least / f64::from(self.greatest_power - self.least_power)
    }

    /// Each power of ten, with its label.
    pub(super) fn ticks(self) -> impl Iterator<Item = (u64, String)> {
        (self.least_power..=self.greatest_power).map(|power| {
            let decisions = 10_u64.saturating_pow(power);
            (decisions, if power <= 5 { grouped(decisions) } else { format!("1e{power}") })
        })
    }
}
