//! Makes a Sudoku that has one solution, and would have more without any one of its clues.
//!
//! `cargo run --release --example sudoku_generator [SEED]`. The `sudoku` example reads its output.

#[path = "sudoku/draw.rs"]
mod draw;
mod support;

use std::error::Error;
use std::io::Write;
use std::process::ExitCode;

use csp_core::heuristics::Random;
use csp_core::{Consistency, Grid, MinimalClues, Model, all_different_with};

/// 0 is an empty cell.
fn generate(seed: u64) -> Result<Grid<i64>, Box<dyn Error>> {
    let mut model = Model::new();

    // Each row, column and block has each digit once.
    let cell = model.int_grid("cell", 9, 9, 1..=9);
    for group in cell.lines().chain(cell.blocks(3, 3)) {
        model.require(all_different_with(group, Consistency::Domain));
    }

    // Fill the grid at random.
    let solver = model.solver()?;
    let full = solver.clone().value_order(Random).seed(seed).solve().into_result()?.value(&cell);

    // Offer every cell as a clue, in a random order, and keep only the clues that are needed.
    let mut rng = fastrand::Rng::with_seed(seed);
    let mut positions = Vec::from_iter(cell.positions());
    positions.sort_by_cached_key(|_| rng.u64(..));
    let clues = positions.iter().map(|&at| cell[at].equals(full[at]));
    let MinimalClues::Kept(kept) = solver.minimal_clues(clues)? else {
        unreachable!("a full grid has one solution")
    };

    let mut puzzle = Grid::from_fn(9, 9, |_, _| 0);
    for index in kept {
        let at = positions[index];
        puzzle[at] = full[at];
    }
    Ok(puzzle)
}

fn main() -> ExitCode {
    support::run_with_argument(|argument, out| {
        let seed = match argument {
            Some(text) => {
                text.to_string_lossy().parse().map_err(|error| format!("bad SEED: {error}"))?
            }
            None => 0,
        };
        write!(out, "{}", draw::draw(&generate(seed)?))?;
        Ok(())
    })
}

#[cfg(test)]
#[path = "sudoku/model.rs"]
mod sudoku;

#[test]
fn a_seed_gives_one_puzzle_with_no_clue_to_spare() {
    let puzzle = generate(1).unwrap();
    assert_eq!(puzzle, generate(1).unwrap());
    assert_ne!(puzzle, generate(2).unwrap());
    assert!(matches!(sudoku::solve(&puzzle), Ok(sudoku::Verdict::Unique(_))));

    for at in puzzle.positions().into_iter().filter(|&at| puzzle[at] != 0) {
        let mut fewer = puzzle.clone();
        fewer[at] = 0;
        assert_eq!(sudoku::solve(&fewer), Ok(sudoku::Verdict::Multiple));
    }
}
