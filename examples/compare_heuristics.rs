//! Which way of searching suits a model? Try them all, and one of your own, on a magic square.

mod support;

use std::error::Error;
use std::io::Write;
use std::process::ExitCode;
use std::time::Duration;

use csp_core::compare::{Comparison, Table};
use csp_core::heuristics::{FirstFail, MiddleOut};
use csp_core::{Grid, Model, all_different, sum};

/// A magic square, and the work that each way takes to find one.
fn compare(side: usize, limit: Duration) -> Result<(Grid<i64>, Table), Box<dyn Error>> {
    let mut model = Model::new();

    // The square has each number once.
    let cell = model.int_grid("cell", side, side, 1..=side * side);
    model.require(all_different(&cell));

    // Every row and column, and both diagonals, have the same total.
    let total = side * (side * side + 1) / 2;
    let falling = Vec::from_iter((0..side).map(|row| cell[(row, row)]));
    let rising = Vec::from_iter((0..side).map(|row| cell[(row, side - 1 - row)]));
    for line in cell.rows().chain(cell.columns()) {
        model.require(sum(line).equals(total));
    }
    model.require(sum(&falling).equals(total));
    model.require(sum(&rising).equals(total));

    // Our own way starts with the diagonals, whose cells are in the most sums.
    let solver = model.solver()?;
    let diagonals_first = solver.clone().phase([falling, rising].concat(), FirstFail, MiddleOut);
    let square = diagonals_first.solve().into_result()?.value(&cell);

    let comparison = Comparison::standard(&solver.time_limit(limit))
        .with_solver("diagonals first", diagonals_first.time_limit(limit));
    Ok((square, comparison.first_solution().run()))
}

fn main() -> ExitCode {
    support::run(|out| {
        let (square, table) = compare(5, Duration::from_millis(200))?;
        writeln!(out, "{square}\n\n{table}")?;
        Ok(())
    })
}

#[test]
fn every_way_finds_a_square_and_pruning_saves_decisions() {
    let (square, table) = compare(3, Duration::MAX).unwrap();
    assert!(square.rows().chain(square.columns()).all(|line| line.iter().sum::<i64>() == 15));
    assert!(table.rows().iter().all(|row| row.statistics().solutions == 1));

    let backtracking = &table.rows()[0];
    let own = table.rows().last().unwrap();
    assert_eq!(own.name(), "diagonals first");
    assert!(own.statistics().decisions < backtracking.statistics().decisions);
}
