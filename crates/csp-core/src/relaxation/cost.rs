//! What the simplex method minimises: the terms of the cost if that is a sum, and else the cost itself.

use super::columns::Amount;
use super::row::{LinearRow, RowTerm};
use super::rows::{RowBuilder, amounts_of};
use crate::learning::{Inequality, Side, Trail};

#[derive(Debug)]
pub(super) struct RelaxedCost {
    /// The side in which less is better, and its integer's column.
    side: Side,
    pub(super) column: usize,
    /// It says that the terms are at most the cost plus a constant. It is empty if the cost is its own term.
    pub(super) row: LinearRow,
}

impl RelaxedCost {
    /// `None` if the rows cannot bound the cost. `terms` has the cost's other side too.
    pub(super) fn of(
        side: Side,
        terms: Option<&Inequality>,
        builder: &mut RowBuilder<'_>,
    ) -> Option<Self> {
        let column = builder.columns.find(Amount::Side(side))?;
        let mut cost = Self { side, column, row: LinearRow::default() };
        if let Some(row) = terms.and_then(|terms| cost.row_for(terms, builder)) {
            cost.row = row;
            // If the cost is only in its definition, the terms say all that that does.
            let has_cost = |row: &LinearRow| row.terms.iter().any(|term| term.column == column);
            if builder.rows.iter().filter(|row| has_cost(row)).count() == 1 {
                builder.rows.retain(|row| !has_cost(row));
            }
        }
        Some(cost)
    }

    /// With an upper limit, and with the cost as a term that weighs -1.
    fn row_for(&self, terms: &Inequality, builder: &mut RowBuilder<'_>) -> Option<LinearRow> {
        let draft = builder.draft(&amounts_of(terms), terms.limit.into())?;
        let mut row = draft.finish(&builder.columns, builder.trail())?;
        if let Some(lower) = row.lower.take() {
            row.upper = Some(-lower);
            for term in &mut row.terms {
                term.weight = -term.weight;
            }
        }
        row.terms.contains(&RowTerm { weight: -self.sign(), column: self.column }).then_some(row)
    }

    /// The weight of the column in the cost.
    fn sign(&self) -> i64 {
        if self.side.is_mirrored() { -1 } else { 1 }
    }

    /// By column.
    pub(super) fn weights(&self, column_count: usize) -> Vec<f64> {
        let mut weights = vec![0.0; column_count];
        weights[self.column] = self.sign() as f64;
        for term in &self.row.terms {
            weights[term.column] += term.weight as f64;
        }
        weights
    }

    /// The most that the terms may come to at this node.
    pub(super) fn greatest(&self, trail: &Trail) -> f64 {
        // A mirrored side is `-1 - x`, and its term is `-x`.
        let offset = if self.side.is_mirrored() { 1.0 } else { 0.0 };
        trail.high(self.side) as f64 + offset + self.row.upper.unwrap_or(0) as f64
    }
}
