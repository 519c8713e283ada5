//! For each value of a column, the rows that have it.

use crate::domain::bitmap::{self, WORD_BITS};
use crate::propagation::lists::Lists;

/// One word of a mask that is mostly zeros.
#[derive(Clone, Copy, Debug)]
pub(super) struct Word {
    pub(super) number: u32,
    pub(super) rows: u64,
}

/// A column's values, ascending, and the nonzero words of each one's mask. That is linear in the
/// rows, however many values there are.
pub(super) fn of_column(rows: &[Vec<i64>], position: usize) -> (Vec<i64>, Lists<Word>) {
    let mut cells: Vec<(i64, usize)> = rows.iter().map(|row| row[position]).zip(0..).collect();
    cells.sort_unstable();
    let (mut values, mut masks, mut mask) = (Vec::new(), Lists::new(), Vec::new());
    for cells in cells.chunk_by(|a, b| a.0 == b.0) {
        let word = |cells: &[(i64, usize)]| Word {
            number: (cells[0].1 / WORD_BITS) as u32,
            rows: cells.iter().map(|cell| bitmap::bit(cell.1)).sum(),
        };
        mask.clear();
        mask.extend(cells.chunk_by(|a, b| a.1 / WORD_BITS == b.1 / WORD_BITS).map(word));
        masks.push(&mask);
        values.push(cells[0].0);
    }
    (values, masks)
}

/// The words of a mask that has all of so many rows.
pub(super) fn all_of(rows: usize) -> impl Iterator<Item = u64> {
    rows.checked_sub(1).into_iter().flat_map(|last| bitmap::masks(0, last)).map(|(_, bits)| bits)
}
