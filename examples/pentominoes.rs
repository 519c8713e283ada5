//! Counts the ways to pack the twelve pentominoes in a box of 6 × 10, and draws one.
//!
//! The model is the obvious one: a Boolean for each way to place a piece, and just one of those for each
//! piece and for each cell. The solver sees that this is an exact cover.

#[path = "support/pentominoes.rs"]
mod pieces;
mod support;

use std::error::Error;
use std::io::Write;
use std::process::ExitCode;

use csp_core::{Grid, Model, sum};

/// How many packings there are, and the first.
fn pack(height: usize, width: usize) -> Result<(u64, Grid<char>), Box<dyn Error>> {
    let (mut model, mut covering) = (Model::new(), Grid::from_fn(height, width, |_, _| Vec::new()));
    for (name, placements) in pieces::placements(height, width) {
        let is_placed = model.bools(name, placements.len());
        model.require(sum(&is_placed).equals(1));
        for (cells, is_placed) in placements.into_iter().zip(is_placed) {
            cells.into_iter().for_each(|at| covering[at].push((name, is_placed)));
        }
    }
    for options in &covering {
        model.require(sum(options.iter().map(|it| it.1)).equals(1));
    }

    let mut packings = model.solver()?.solutions();
    let first = packings.next_outcome().into_result()?;
    let picture =
        covering.map(|options| options.iter().find(|it| first.value(it.1)).map_or(' ', |it| it.0));
    Ok((1 + packings.count() as u64, picture))
}

fn main() -> ExitCode {
    support::run(|out| {
        let (count, picture) = pack(6, 10)?;
        Ok(writeln!(out, "{count} packings, such as\n{picture}")?)
    })
}

#[test]
fn there_are_2339_packings() {
    let (count, picture) = pack(6, 10).unwrap();
    assert_eq!(count, 2339);
    assert!(
        "FILNPTUVWXYZ".chars().all(|name| picture.iter().filter(|&&it| it == name).count() == 5)
    );
}
