//! What the relaxation shows the tests' [watch](crate::watch), which checks that no row excludes a
//! known solution.

use super::Relaxation;
use super::rows::LinearRow;
use crate::learning::{LearningEngine, Witness};
use crate::watch::{PlantedFault, Sight};

impl Relaxation {
    /// At the root, where clauses are deleted, every row and column must still mean what it did.
    pub(super) fn watch_rows(&self, engine: &LearningEngine) {
        let trail = &engine.trail;
        let Some(witness) = engine.witness.as_ref().filter(|_| trail.level() == 0) else { return };
        let wrong = self.columns.iter().find(|&&column| {
            let (low, high) = column.bounds(trail);
            !(low..=high).contains(&witness.value(column, trail))
        });
        witness
            .check(Sight::Row, wrong.is_none(), || format!("the bounds of the column {wrong:?}"));
        for row in 0..self.rows.len() {
            self.watch_row(Sight::Row, row, witness, engine);
        }
    }

    /// Checks the rows from `first` on, which are new cuts.
    pub(super) fn watch_cuts(&mut self, first: usize, engine: &LearningEngine) {
        let Some(witness) = &engine.witness else { return };
        for row in first..self.rows.len() {
            if witness.watch.fault == Some(PlantedFault::CutTooDeep) {
                self.rows[row].limit -= 1;
            }
            self.watch_row(Sight::Cut, row, witness, engine);
        }
    }

    /// Checks the sum of the rows that have a multiplier. It is in `weights`, and has this limit.
    pub(super) fn watch_sum(&self, limit: i128, engine: &LearningEngine) {
        let Some(witness) = &engine.witness else { return };
        for (row, _) in self.program.multipliers() {
            self.watch_row(Sight::Row, row, witness, engine);
        }
        let mut total = 0;
        for (&weight, &column) in self.weights.iter().zip(&self.columns) {
            total += weight * i128::from(witness.value(column, &engine.trail));
        }
        witness.check(Sight::SumOfRows, total <= limit, || format!("{total} is above {limit}"));
    }

    fn watch_row(&self, sight: Sight, number: usize, witness: &Witness, engine: &LearningEngine) {
        let row = &self.rows[number];
        let mut total = 0;
        for &(weight, column) in &row.terms {
            let value = witness.value(self.columns[column], &engine.trail);
            total += i128::from(weight) * i128::from(value);
        }
        witness.check(sight, total <= row.limit.into(), || format!("row {number}, {row:?}"));
    }

    /// Spoils the rows, if the test has asked for that.
    pub(super) fn with_planted_fault(
        mut rows: Vec<LinearRow>,
        engine: &LearningEngine,
    ) -> Vec<LinearRow> {
        let fault = engine.witness.as_ref().and_then(|witness| witness.watch.fault);
        if fault == Some(PlantedFault::RowTooTight) {
            for row in &mut rows {
                row.limit -= 1;
            }
        }
        rows
    }
}
