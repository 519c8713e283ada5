//! What each family of cuts works on.

use crate::learning::LearningEngine;
use crate::propagation::engine::Propagated;
use crate::relaxation::columns::{Columns, INTEGER_TOLERANCE};
use crate::relaxation::row::{Draft, LinearRow};
use crate::relaxation::row_sum::RowSum;
use crate::sorting::sort_by;

/// The search for the cuts of one solution.
pub(super) struct Separation<'a> {
    pub(super) columns: &'a Columns,
    pub(super) rows: &'a [LinearRow],
    /// By column.
    pub(super) values: &'a [f64],
    pub(super) engine: &'a mut LearningEngine,
    pub(super) sum: &'a mut RowSum,
    /// The family that is being tried, and the engine's work at which it is to stop.
    pub(super) family: &'static str,
    pub(super) until: u64,
    pub(super) found: Vec<(&'static str, LinearRow)>,
}

impl Separation<'_> {
    pub(super) fn begin(&mut self, family: &'static str, work: u64) {
        self.family = family;
        self.until = self.engine.budget.work() + work;
    }

    /// Counts some work, and returns whether the family may do more.
    pub(super) fn affords(&mut self, work: usize) -> Propagated<bool> {
        self.engine.budget.spend(work)?;
        Ok(self.engine.budget.work() < self.until)
    }

    pub(super) fn offer(&mut self, cut: Draft) {
        self.engine.budget.charge(40 * cut.terms.len());
        if let Some(row) = cut.finish(self.columns, &self.engine.trail) {
            self.found.push((self.family, row));
        }
    }

    /// The columns whose values are fractions, those nearest to a half first.
    pub(super) fn fractional_columns(&self) -> Vec<usize> {
        let distance = |column: usize| (self.values[column] - self.values[column].round()).abs();
        let mut columns = Vec::from_iter(
            (0..self.values.len()).filter(|&column| distance(column) > INTEGER_TOLERANCE),
        );
        sort_by(&mut columns, |&one, &other| distance(other).total_cmp(&distance(one)));
        columns
    }
}
