//! A knight visits every square of a chessboard once, and ends a move away from its start.

mod support;

use std::error::Error;
use std::io::Write;
use std::process::ExitCode;

use csp_core::{Domain, Grid, Model, circuit};

const SIDE: usize = 8;
/// Squares are numbered row by row.
const SQUARES: usize = SIDE * SIDE;

/// A knight moves two squares one way, and one square the other.
fn is_a_move(from: usize, to: usize) -> bool {
    let rows = (from / SIDE).abs_diff(to / SIDE);
    let columns = (from % SIDE).abs_diff(to % SIDE);
    matches!((rows, columns), (1, 2) | (2, 1))
}

/// The squares, in the order visited.
fn tour() -> Result<Vec<usize>, Box<dyn Error>> {
    let mut model = Model::new();

    // After each square comes one that is a knight's move away.
    let mut next = Vec::new();
    for from in 0..SQUARES {
        let moves = Domain::from_iter((0..SQUARES).filter(|&to| is_a_move(from, to)));
        next.push(model.int(format!("after {from}"), moves));
    }

    // The moves make one round of all the squares.
    model.require(circuit(&next));

    let solution = model.solver()?.solve().into_result()?;
    let mut tour = Vec::new();
    let mut square = 0;
    for _ in 0..SQUARES {
        tour.push(square);
        square = solution.value(next[square]) as usize;
    }
    Ok(tour)
}

fn main() -> ExitCode {
    support::run(|out| {
        let mut board = Grid::from_fn(SIDE, SIDE, |_, _| 0);
        for (step, square) in (1..).zip(tour()?) {
            board[(square / SIDE, square % SIDE)] = step;
        }
        writeln!(out, "{board}")?;
        Ok(())
    })
}

#[test]
fn the_tour_is_whole_and_closed() {
    let tour = tour().unwrap();
    assert_eq!(std::collections::BTreeSet::from_iter(&tour).len(), 64);
    assert!((0..64).all(|step| is_a_move(tour[step], tour[(step + 1) % 64])));
}
