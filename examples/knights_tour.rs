//! A knight visits every square of a chessboard once, and ends a move away from its start.

mod support;

use std::error::Error;
use std::io::Write;
use std::process::ExitCode;

use csp_core::{Domain, Grid, Model, circuit};

const SIDE: usize = 8;

/// Squares are numbered row by row.
fn is_a_move(from: usize, to: usize) -> bool {
    (from / SIDE).abs_diff(to / SIDE) * (from % SIDE).abs_diff(to % SIDE) == 2
}

/// The squares, in the order visited.
fn tour() -> Result<Vec<usize>, Box<dyn Error>> {
    let mut model = Model::new();
    let squares = 0..SIDE * SIDE;
    let moves = |from| Domain::from_iter(squares.clone().filter(|&to| is_a_move(from, to)));
    let next =
        Vec::from_iter(squares.clone().map(|from| model.int(format!("after {from}"), moves(from))));
    model.require(circuit(&next));

    let solution = model.solver()?.solve().into_result()?;
    let step = |&from: &usize| Some(solution.value(next[from]) as usize);
    Ok(std::iter::successors(Some(0), step).take(squares.len()).collect())
}

fn main() -> ExitCode {
    support::run(|out| {
        let tour = tour()?;
        let visit =
            |row, column| 1 + tour.iter().take_while(|&&it| it != row * SIDE + column).count();
        writeln!(out, "{}", Grid::from_fn(SIDE, SIDE, visit))?;
        Ok(())
    })
}

#[test]
fn the_tour_is_whole_and_closed() {
    let tour = tour().unwrap();
    assert_eq!(std::collections::BTreeSet::from_iter(&tour).len(), 64);
    assert!((0..64).all(|step| is_a_move(tour[step], tour[(step + 1) % 64])));
}
