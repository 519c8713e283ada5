//! Counts the ways to pack the twelve pentominoes in a box of 6 × 10, and draws one.
//!
//! The model is the obvious one: a Boolean for each way to place a piece, and just one of those for
//! each piece and for each cell. The solver sees that this is an exact cover.

#[path = "support/pentominoes.rs"]
mod pieces;
mod support;

use std::error::Error;
use std::io::Write;
use std::process::ExitCode;

use csp_core::{BoolVar, Grid, Model, sum};

/// One way to place a piece, and whether it is chosen.
struct Placement {
    piece: char,
    is_chosen: BoolVar,
}

/// How many packings there are, and the first.
fn pack(height: usize, width: usize) -> Result<(u64, Grid<char>), Box<dyn Error>> {
    let mut model = Model::new();
    let mut placements_over = Grid::from_fn(height, width, |_, _| Vec::new());

    for piece in pieces::all(height, width) {
        // Each piece is placed once.
        let is_chosen = model.bools(piece.name, piece.placements.len());
        model.require(sum(&is_chosen).equals(1));

        for (cells, is_chosen) in piece.placements.into_iter().zip(is_chosen) {
            for at in cells {
                placements_over[at].push(Placement { piece: piece.name, is_chosen });
            }
        }
    }

    // Each cell is covered once.
    for placements in &placements_over {
        model.require(sum(placements.iter().map(|placement| placement.is_chosen)).equals(1));
    }

    let mut packings = model.solver()?.solutions();
    let first = packings.next_outcome().into_result()?;
    let picture = placements_over.map(|placements| {
        let chosen = placements.iter().find(|placement| first.value(placement.is_chosen));
        chosen.map_or(' ', |placement| placement.piece)
    });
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
    for piece in "FILNPTUVWXYZ".chars() {
        assert_eq!(picture.iter().filter(|&&cell| cell == piece).count(), 5, "{piece}");
    }
}
