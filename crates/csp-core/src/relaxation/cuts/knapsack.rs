//! An inequality on *items* that are whole and never negative, which is the form that covers and rounding need.
//!
//! An item is a column's distance from one of its root bounds, or a row's *slack*: its sum's distance from a limit.

use super::Separation;
use crate::propagation::engine::Propagated;
use crate::relaxation::row::{Draft, LinearRow};

/// A sum of rows comes to at most this in size, as a row does. That leaves half of 128 bits for working out its cut.
pub(super) const ROOM: f64 = (1_u64 << 62) as f64;

#[derive(Clone, Copy, Debug)]
pub(super) enum Origin {
    /// The column less `low`, or `high` less the column.
    Column {
        column: usize,
        low: i64,
        high: i64,
        is_from_high: bool,
    },
    Slack {
        row: usize,
        is_upper: bool,
    },
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Item {
    pub(super) weight: i128,
    /// In the relaxation's solution.
    pub(super) value: f64,
    pub(super) origin: Origin,
}

impl Item {
    pub(super) fn is_boolean(&self) -> bool {
        matches!(self.origin, Origin::Column { low, high, .. } if low + 1 == high)
    }
}

/// `items <= limit`.
#[derive(Clone, Debug)]
pub(super) struct Knapsack {
    pub(super) items: Vec<Item>,
    pub(super) limit: i128,
}

impl Knapsack {
    /// Measures a column's item from its other bound. A slack has no other.
    pub(super) fn complement(&mut self, place: usize) {
        let item = &mut self.items[place];
        if let Origin::Column { low, high, is_from_high, .. } = &mut item.origin {
            let range = *high - *low;
            *is_from_high = !*is_from_high;
            self.limit -= item.weight * i128::from(range);
            item.weight = -item.weight;
            item.value = range as f64 - item.value;
        }
    }

    /// The same inequality, on columns.
    pub(super) fn on_columns(&self, rows: &[LinearRow]) -> Draft {
        let mut draft = Draft::at_most(self.limit);
        for &Item { weight, origin, .. } in self.items.iter().filter(|item| item.weight != 0) {
            match origin {
                Origin::Column { column, low, high, is_from_high } => {
                    let (weight, bound) =
                        if is_from_high { (-weight, high) } else { (weight, low) };
                    draft.terms.push((weight, column));
                    draft.limit += weight * i128::from(bound);
                }
                Origin::Slack { row, is_upper } => {
                    let times = if is_upper { -weight } else { weight };
                    let row = &rows[row];
                    draft.terms.extend(
                        row.terms.iter().map(|term| (times * i128::from(term.weight), term.column)),
                    );
                    draft.limit +=
                        times * i128::from(row.limit(is_upper).expect("a slack is from a limit"));
                }
            }
        }
        draft
    }
}

impl Separation<'_> {
    /// Each side of a row that is not all 1 and -1, as a knapsack.
    pub(super) fn separate_from_rows(
        &mut self,
        rows: &[usize],
        separate: fn(&mut Self, Knapsack),
    ) -> Propagated {
        for &number in rows {
            let row = &self.rows[number];
            if row.terms.iter().all(|term| term.weight.abs() == 1) {
                continue;
            }
            if !self.affords(40 * row.terms.len())? {
                break;
            }
            for (limit, sign) in [(row.upper, 1), (row.lower, -1)] {
                if let Some(limit) = limit {
                    let terms =
                        row.terms.iter().map(|term| (i128::from(sign * term.weight), term.column));
                    separate(self, self.knapsack_of(terms.collect(), (sign * limit).into()));
                }
            }
        }
        Ok(())
    }

    /// Each column is measured from its nearer bound.
    pub(super) fn knapsack_of(&self, terms: Vec<(i128, usize)>, limit: i128) -> Knapsack {
        let mut knapsack = Knapsack { items: Vec::with_capacity(terms.len()), limit };
        for (weight, column) in terms {
            let (low, high) = self.columns.list[column].root_bounds(&self.engine.trail);
            knapsack.limit -= weight * i128::from(low);
            if low == high {
                continue;
            }
            let value = self.values[column] - low as f64;
            let origin = Origin::Column { column, low, high, is_from_high: false };
            knapsack.items.push(Item { weight, value, origin });
            if 2.0 * value > (high - low) as f64 {
                knapsack.complement(knapsack.items.len() - 1);
            }
        }
        knapsack
    }

    /// The sum of some rows, each times a number of either sign. With the slack from its nearer limit, each is an equation.
    pub(super) fn knapsack_of_sum(&mut self, multipliers: &[(usize, i64)]) -> Knapsack {
        let mut limit = 0;
        let mut slacks = Vec::new();
        for &(number, times) in multipliers {
            let row = &self.rows[number];
            self.engine.budget.charge(8 + 2 * row.terms.len());
            let total = row.total(self.values);
            let is_upper = row.slack(total, true) <= row.slack(total, false);
            let Some(own_limit) = row.limit(is_upper).filter(|_| times != 0) else { continue };
            self.sum.add(times, row);
            limit += i128::from(times) * i128::from(own_limit);
            if !row.is_equation() {
                slacks.push(Item {
                    weight: if is_upper { times.into() } else { -i128::from(times) },
                    value: row.slack(total, is_upper),
                    origin: Origin::Slack { row: number, is_upper },
                });
            }
        }
        let terms = self.sum.take();
        self.engine.budget.charge(20 * terms.len());
        let mut knapsack = self.knapsack_of(terms, limit);
        knapsack.items.extend(slacks);
        knapsack
    }
}
