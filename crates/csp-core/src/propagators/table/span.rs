//! The values from a column's least to its greatest, if they fit a word.

use crate::domain::bitmap::WORD_BITS;
use crate::propagation::{Conflict, Context};
use crate::store::IntVar;

#[derive(Clone, Copy, Debug)]
pub(super) struct ColumnSpan {
    pub(super) first: i64,
    /// How many there are, from 1 to 64.
    pub(super) values: usize,
}

impl ColumnSpan {
    /// `None` if there are no rows, or the column's values do not fit a word.
    pub(super) fn of(rows: &[Vec<i64>], position: usize) -> Option<Self> {
        let values = || rows.iter().map(|row| row[position]);
        let first = values().min()?;
        let width = values().max()?.abs_diff(first);
        (width < WORD_BITS as u64).then(|| Self { first, values: width as usize + 1 })
    }

    /// Removes the variable's values outside the span.
    pub(super) fn confine(self, context: &mut Context<'_>, var: IntVar) -> Result<(), Conflict> {
        context.keep_ranges(var, [self.first..=self.first + (self.values as i64 - 1)])
    }
}
