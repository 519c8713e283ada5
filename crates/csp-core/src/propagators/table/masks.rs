//! For each value of a column, the rows that have it.

use crate::domain::bitmap::{self, WORD_BITS};
use crate::propagation::lists::Lists;

/// One word of a mask that is mostly zeros.
#[derive(Clone, Copy, Debug)]
pub(super) struct MaskWord {
    pub(super) number: u32,
    pub(super) rows: u64,
}

/// A column's values, each with the nonzero words of its mask. That is linear in the rows, however
/// many values there are.
#[derive(Debug)]
pub(super) struct SparseColumn {
    /// Ascending. A position among them is an *entry*.
    pub(super) values: Vec<i64>,
    pub(super) masks: Lists<MaskWord>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct ColumnCell {
    value: i64,
    row: usize,
}

impl SparseColumn {
    pub(super) fn new(rows: &[Vec<i64>], position: usize) -> Self {
        let mut cells = Vec::with_capacity(rows.len());
        for (row, values) in rows.iter().enumerate() {
            cells.push(ColumnCell { value: values[position], row });
        }
        cells.sort_unstable();

        let mut column = Self { values: Vec::new(), masks: Lists::new() };
        let mut mask = Vec::new();
        for same_value in cells.chunk_by(|cell, next| cell.value == next.value) {
            mask.clear();
            for same_word in
                same_value.chunk_by(|cell, next| cell.row / WORD_BITS == next.row / WORD_BITS)
            {
                mask.push(MaskWord {
                    number: (same_word[0].row / WORD_BITS) as u32,
                    rows: same_word.iter().map(|cell| bitmap::bit(cell.row)).sum(),
                });
            }
            column.masks.push(&mask);
            column.values.push(same_value[0].value);
        }
        column
    }
}
