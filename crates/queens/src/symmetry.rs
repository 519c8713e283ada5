//! The board's eight symmetries: four turns, each with or without a reflection.

use crate::{Placement, Square};

/// The number of solutions up to symmetry on an empty board, from the number of all of them.
///
/// By Burnside's lemma it is the mean number of solutions that a symmetry leaves unchanged. No
/// reflection leaves any on a board larger than 1×1, and those that survive a turn are few enough
/// to search for in a tiny part of the time that `total` took.
///
/// ```
/// assert_eq!(queens::count_up_to_symmetry(8, 92), 12);
/// ```
///
/// # Panics
///
/// If `size` is above 32, which is far beyond any total that is known.
pub fn count_up_to_symmetry(size: usize, total: u64) -> u64 {
    assert!(size <= 32, "solutions up to symmetry can be counted to N=32, not {size}");
    if size <= 1 {
        return total;
    }
    let unchanged_by = |quarters| count_unchanged(size, quarters, Taken::default());
    (total + unchanged_by(2) + 2 * unchanged_by(1)) / 8
}

impl Placement {
    /// The eight turns and reflections of a solution, itself among them. Some may be equal.
    ///
    /// # Panics
    ///
    /// If two queens share a column, since a quarter turn would then leave a row empty.
    pub fn images(&self) -> impl Iterator<Item = Placement> {
        let size = self.size();
        (0..4).flat_map(move |quarters| {
            let mut columns = vec![size; size];
            for queen in self.queens().map(|queen| turned(queen, quarters, size)) {
                columns[queen.row] = queen.column;
            }
            assert!(!columns.contains(&size), "two queens share a column");
            let mirrored = columns.iter().map(|column| size - 1 - column).collect();
            [columns, mirrored].map(|columns| Placement { columns })
        })
    }
}

fn turned(square: Square, quarters: usize, size: usize) -> Square {
    (0..quarters).fold(square, |from, _| Square { row: from.column, column: size - 1 - from.row })
}

/// The lines that hold a queen, a bit for each.
#[derive(Clone, Copy, Default)]
struct Taken {
    rows: u64,
    columns: u64,
    rising: u64,
    falling: u64,
}

impl Taken {
    fn open_in(self, row: usize, size: usize) -> u64 {
        let attacked = self.columns | (self.rising >> row) | (self.falling >> (size - 1 - row));
        if self.rows >> row & 1 == 1 { 0 } else { !attacked & ((1 << size) - 1) }
    }

    fn with(self, Square { row, column }: Square, size: usize) -> Option<Self> {
        (self.open_in(row, size) >> column & 1 == 1).then_some(Self {
            rows: self.rows | 1 << row,
            columns: self.columns | 1 << column,
            rising: self.rising | 1 << (column + row),
            falling: self.falling | 1 << (column + size - 1 - row),
        })
    }
}

/// Counts the completions that a turn leaves unchanged, by placing each queen with all its images.
fn count_unchanged(size: usize, quarters: usize, taken: Taken) -> u64 {
    let row = taken.rows.trailing_ones() as usize;
    if row == size {
        return 1;
    }
    crate::bits::members(taken.open_in(row, size) as u32)
        .filter_map(|column| {
            let queen = Square { row, column };
            let next_image =
                |&image: &Square| Some(turned(image, quarters, size)).filter(|&next| next != queen);
            let mut images = std::iter::successors(Some(queen), next_image);
            images.try_fold(taken, |taken, image| taken.with(image, size))
        })
        .map(|taken| count_unchanged(size, quarters, taken))
        .sum()
}
