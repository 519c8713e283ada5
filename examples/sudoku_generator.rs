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
    let cell = model.int_grid("cell", 9, 9, 1..=9);
    for group in cell.lines().chain(cell.blocks(3, 3)) {
        model.require(all_different_with(group, Consistency::Domain));
    }
    let solver = model.solver()?;
    let full = solver.clone().value_order(Random).seed(seed).solve().into_result()?;

    let (mut cells, mut rng) = (Vec::from_iter(&cell), fastrand::Rng::with_seed(seed));
    cells.sort_by_cached_key(|_| rng.u64(..));
    let clues = cells.iter().map(|&it| it.equals(full.value(it)));
    let MinimalClues::Kept(kept) = solver.minimal_clues(clues)? else {
        unreachable!("a full grid has one solution")
    };
    Ok(cell.map(|it| if kept.iter().any(|&at| cells[at] == it) { full.value(it) } else { 0 }))
}

fn main() -> ExitCode {
    support::run_with_argument(|seed, out| {
        let seed = seed.map_or(Ok(0), |it| it.to_string_lossy().parse());
        let seed = seed.map_err(|error| format!("bad SEED: {error}"))?;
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
    assert!(puzzle == generate(1).unwrap() && puzzle != generate(2).unwrap());
    assert!(matches!(sudoku::solve(&puzzle), Ok(sudoku::Verdict::Unique(_))));
    for at in (0..81).map(|it| (it / 9, it % 9)).filter(|&at| puzzle[at] != 0) {
        let less = Grid::from_fn(9, 9, |y, x| if (y, x) == at { 0 } else { puzzle[(y, x)] });
        assert_eq!(sudoku::solve(&less), Ok(sudoku::Verdict::Multiple));
    }
}
