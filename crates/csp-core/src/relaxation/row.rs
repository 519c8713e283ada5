//! One row, in integers.

use csp_simplex::Row;

use super::columns::{Amount, Columns, SignedAmount};
use crate::domain::interval::common_divisor;
use crate::learning::Trail;
use crate::sorting::merge_terms;

/// No row's terms and limits come to more than this in size, so that any sum of its terms fits 64 bits.
const LARGEST_MAGNITUDE: i128 = 1 << 62;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct RowTerm {
    pub(super) weight: i64,
    pub(super) column: usize,
}

/// `lower <= terms <= upper`. The terms ascend by column.
#[derive(Clone, Debug, Default)]
pub(super) struct LinearRow {
    pub(super) terms: Box<[RowTerm]>,
    pub(super) lower: Option<i64>,
    pub(super) upper: Option<i64>,
    /// No weight, limit or sum of terms is larger in size.
    pub(super) magnitude: f64,
}

/// `terms <= limit`, on its way to be a row. A term is a weight and a column, which may come twice.
#[derive(Clone, Debug, Default)]
pub(super) struct Draft {
    pub(super) terms: Vec<(i128, usize)>,
    pub(super) limit: i128,
}

impl Draft {
    pub(super) fn at_most(limit: i128) -> Self {
        Self { terms: Vec::new(), limit }
    }

    /// Adds a term whose amount has a column, or is fixed at the root. Returns false for any other.
    #[must_use]
    pub(super) fn add(
        &mut self,
        weight: i128,
        amount: Amount,
        columns: &Columns,
        trail: &Trail,
    ) -> bool {
        if let Some(column) = columns.find(amount) {
            let SignedAmount { sign, constant, .. } = amount.by_plain();
            self.limit -= weight * i128::from(constant);
            self.terms.push((weight * i128::from(sign), column));
            return true;
        }
        let (low, high) = amount.root_bounds(trail);
        if low == high {
            self.limit -= weight * i128::from(low);
        }
        low == high
    }

    /// The row, in its lowest terms, and with a positive first weight. `None` if its numbers are too large, or it says no
    /// more than the root's bounds.
    pub(super) fn finish(self, columns: &Columns, trail: &Trail) -> Option<LinearRow> {
        let Self { mut terms, mut limit } = self;
        let merged = merge_terms(&mut terms, |column| column);
        terms.truncate(merged);
        let divisor = common_divisor(terms.iter().map(|&(weight, _)| weight)).max(1);
        if divisor > 1 {
            limit = limit.div_euclid(divisor);
            for (weight, _) in &mut terms {
                *weight /= divisor;
            }
        }

        let mut magnitude = limit.checked_abs()?;
        let mut greatest = 0;
        for &(weight, column) in &terms {
            let (low, high) = columns.list[column].root_bounds(trail);
            let weight = i128::from(i64::try_from(weight).ok()?);
            let [at_low, at_high] = [low, high].map(|bound| weight * i128::from(bound));
            magnitude = magnitude.saturating_add(at_low.abs().max(at_high.abs()).max(weight.abs()));
            if magnitude > LARGEST_MAGNITUDE {
                return None;
            }
            greatest += at_low.max(at_high);
        }
        if greatest <= limit {
            return None;
        }

        let &(first, _) = terms.first()?;
        let sign = first.signum();
        let terms = terms
            .iter()
            .map(|&(weight, column)| RowTerm { weight: (sign * weight) as i64, column });
        let limit = (sign * limit) as i64;
        Some(LinearRow {
            terms: terms.collect(),
            lower: (sign < 0).then_some(limit),
            upper: (sign > 0).then_some(limit),
            magnitude: magnitude as f64,
        })
    }
}

impl LinearRow {
    pub(super) fn in_floats(&self) -> Row {
        Row {
            terms: self.terms.iter().map(|term| (term.column, term.weight as f64)).collect(),
            lower: self.lower.map_or(f64::NEG_INFINITY, |lower| lower as f64),
            upper: self.upper.map_or(f64::INFINITY, |upper| upper as f64),
        }
    }

    pub(super) fn is_equation(&self) -> bool {
        self.lower == self.upper
    }

    pub(super) fn limit(&self, is_upper: bool) -> Option<i64> {
        if is_upper { self.upper } else { self.lower }
    }

    pub(super) fn total(&self, values: &[f64]) -> f64 {
        self.terms.iter().map(|term| term.weight as f64 * values[term.column]).sum()
    }

    /// How far the sum is from its upper limit or its lower, with infinity for none. It is negative beyond that limit.
    pub(super) fn slack(&self, total: f64, is_upper: bool) -> f64 {
        match self.limit(is_upper) {
            None => f64::INFINITY,
            Some(upper) if is_upper => upper as f64 - total,
            Some(lower) => total - lower as f64,
        }
    }

    /// Takes the tighter of each limit from a row with the same terms.
    pub(super) fn merge(&mut self, other: &Self) {
        self.lower = self.lower.max(other.lower);
        self.upper = self.upper.into_iter().chain(other.upper).min();
        self.magnitude = self.magnitude.max(other.magnitude);
    }
}
