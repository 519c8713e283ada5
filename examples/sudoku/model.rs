//! The rules of Sudoku.

use csp_core::{Consistency, Grid, IntVar, Model, ModelError, Uniqueness, all_different_with};

/// 0 is an empty cell.
pub(crate) type Digits = Grid<i64>;

#[derive(Debug, PartialEq)]
pub(crate) enum Verdict {
    Unique(Digits),
    NoSolution,
    Multiple,
}

pub(crate) fn solve(clues: &Digits) -> Result<Verdict, ModelError> {
    let mut model = Model::new();
    let cell: Grid<IntVar> = model.int_grid("cell", 9, 9, 1..=9);

    // Each row, column and block has each digit once.
    for group in cell.rows().chain(cell.columns()).chain(cell.blocks(3, 3)) {
        model.require(all_different_with(group, Consistency::Domain));
    }

    // A cell with a clue has that digit.
    for (cell, &clue) in cell.iter().zip(clues) {
        if clue != 0 {
            model.require(cell.equals(clue));
        }
    }

    Ok(match model.solver()?.uniqueness() {
        Uniqueness::Unique(solution) => Verdict::Unique(solution.value(&cell)),
        Uniqueness::NoSolution => Verdict::NoSolution,
        Uniqueness::Several(_) => Verdict::Multiple,
        Uniqueness::Stopped(_) => unreachable!("no limit was set"),
    })
}
