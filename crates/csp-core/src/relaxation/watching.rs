//! What the relaxation shows the tests' [watch](crate::watch), which checks that no row excludes a
//! known solution.

use super::Relaxation;
use super::row::LinearRow;
use crate::learning::{LearningEngine, Witness};
use crate::watch::{PlantedFault, Sight};

impl Relaxation {
    /// At the root, where clauses are deleted, every row and column must still mean what it did.
    pub(super) fn watch_rows(&self, engine: &LearningEngine) {
        let trail = &engine.trail;
        let Some(witness) = engine.witness.as_ref().filter(|_| trail.level() == 0) else { return };
        let wrong = self.columns.list.iter().find(|&&column| {
            let (low, high) = column.bounds(trail);
            !(low..=high).contains(&witness.value(column, trail))
        });
        witness
            .check(Sight::Row, wrong.is_none(), || format!("the bounds of the column {wrong:?}"));
        for row in self.rows.iter().chain(self.cost.as_ref().map(|cost| &cost.row)) {
            self.watch_row(Sight::Row, row, witness, engine);
        }
    }

    /// Checks a cut that has been found, whether or not it will be added.
    pub(super) fn watch_cut(
        &self,
        mut cut: LinearRow,
        family: &'static str,
        engine: &LearningEngine,
    ) -> LinearRow {
        let Some(witness) = &engine.witness else { return cut };
        if witness.watch.fault == Some(PlantedFault::CutTooDeep) {
            tighten(&mut cut);
        }
        self.watch_row(Sight::Cut(family), &cut, witness, engine);
        cut
    }

    /// Checks the rows that have a multiplier, and their sum.
    pub(super) fn watch_sum(&self, terms: &[(i128, usize)], limit: i128, engine: &LearningEngine) {
        let Some(witness) = &engine.witness else { return };
        for (row, _) in self.program.multipliers() {
            self.watch_row(Sight::Row, &self.rows[row], witness, engine);
        }
        let mut total = 0;
        for &(weight, column) in terms {
            total += weight * i128::from(witness.value(self.columns.list[column], &engine.trail));
        }
        witness.check(Sight::SumOfRows, total <= limit, || format!("{total} is above {limit}"));
    }

    fn watch_row(&self, sight: Sight, row: &LinearRow, witness: &Witness, engine: &LearningEngine) {
        let mut total = 0;
        for term in &row.terms {
            total += term.weight * witness.value(self.columns.list[term.column], &engine.trail);
        }
        let admits = row.lower.is_none_or(|lower| lower <= total)
            && row.upper.is_none_or(|upper| total <= upper);
        witness.check(sight, admits, || format!("{row:?}"));
    }

    /// Spoils the rows, if the test has asked for that.
    pub(super) fn with_planted_fault(
        mut rows: Vec<LinearRow>,
        engine: &LearningEngine,
    ) -> Vec<LinearRow> {
        let fault = engine.witness.as_ref().and_then(|witness| witness.watch.fault);
        if fault == Some(PlantedFault::RowTooTight) {
            for row in &mut rows {
                tighten(row);
            }
        }
        rows
    }
}

fn tighten(row: &mut LinearRow) {
    row.lower = row.lower.map(|lower| lower + 1);
    row.upper = row.upper.map(|upper| upper - 1);
}
