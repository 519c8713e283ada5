//! Turns a small linear equation into a table, so that it prunes inside its domains too.

use csp_core::{Constraint, IntVar, table};

use super::Translator;
use crate::int_set::IntSet;
use crate::natives::Operands;
use crate::value::Value;

/// An equation stays a sum if listing its solutions takes more trials than this.
const MOST_TRIALS: u64 = 10_000;

/// A trial costs more the longer the equation is, so it counts once for each so many terms.
const TERMS_PER_TRIAL: usize = 4;

/// One term of the equation.
#[derive(Debug)]
struct TableColumn {
    weight: i128,
    var: IntVar,
    domain: IntSet,
}

/// Values for the first columns.
#[derive(Debug)]
struct PartialRow {
    values: Vec<i64>,
    /// What the other terms must add up to.
    rest: i128,
}

impl Translator {
    /// The table of an equation's solutions. `None` if that is too much work, or the total varies.
    pub(super) fn tabulated(
        &self,
        weights: &Value,
        terms: &Value,
        total: &Value,
    ) -> Option<Constraint> {
        let total = self.handles.constant(*total)?;
        let mut columns = Vec::new();
        for (weight, term) in self.numbers(weights).zip(self.items(terms)) {
            if weight != 0 {
                let domain = self.handles.domain(*term, &self.program);
                columns.push(TableColumn { weight: weight.into(), var: self.int(term), domain });
            }
        }

        // The largest domain comes last, since its value follows from the others.
        columns.sort_by_key(|column| column.domain.size());
        let (last, others) = columns.split_last()?;
        if trials(others) > MOST_TRIALS {
            return None;
        }

        let mut partial_rows = vec![PartialRow { values: Vec::new(), rest: total.into() }];
        for column in others {
            partial_rows = column.extended(&partial_rows)?;
        }
        let mut rows = Vec::new();
        for PartialRow { mut values, rest } in partial_rows {
            if let Some(value) = last.value_for(rest) {
                values.push(value);
                rows.push(values);
            }
        }
        Some(table(columns.iter().map(|column| column.var), rows))
    }
}

/// The work of trying every combination of the columns' values.
fn trials(columns: &[TableColumn]) -> u64 {
    let mut trials = columns.len().div_ceil(TERMS_PER_TRIAL) as u64;
    for column in columns {
        trials = trials.saturating_mul(column.domain.size());
    }
    trials
}

impl TableColumn {
    /// Each row with each of this column's values. `None` if the arithmetic overflows.
    fn extended(&self, rows: &[PartialRow]) -> Option<Vec<PartialRow>> {
        let mut extended = Vec::new();
        for row in rows {
            for value in self.domain.values() {
                extended.push(PartialRow {
                    values: [&row.values[..], &[value]].concat(),
                    rest: row.rest.checked_sub(self.weight * i128::from(value))?,
                });
            }
        }
        Some(extended)
    }

    /// The value of the domain that makes the term equal to `product`.
    fn value_for(&self, product: i128) -> Option<i64> {
        let value = i64::try_from(product.checked_div(self.weight)?).ok()?;
        (product % self.weight == 0 && self.domain.contains(value)).then_some(value)
    }
}
