//! Fillomino: divide the grid into regions, so that no two of the same size touch. A clue is the size
//! of its region. A region may have several clues, or none.
//!
//! `cargo run --release --example fillomino [FILE] [--unique]`. Piped, it prints the size of each
//! cell's region.

#[path = "support/pencil/mod.rs"]
mod pencil;
mod support;

use std::process::ExitCode;

use csp_core::{Grid, IntVar, Model};
use pencil::clues::Clue;
use pencil::{draw, puzzle, read};

const SMALL: &str = "6 6
6 - - - 4 1
- - - - - 3
- 1 3 6 - -
1 5 - - 5 3
- - 2 2 - -
- - - - - 2";

fn model(clues: &Grid<Option<Clue>>) -> (Model, Grid<IntVar>) {
    let mut model = Model::new();
    let wall = model.borders("wall", clues.height(), clues.width());
    let size = model.int_grid("size", clues.height(), clues.width(), 1..=clues.iter().len());

    // Walls divide the grid into regions.
    model.require(wall.divide(&size)).named("regions");

    // Regions that touch differ in size.
    for (one, other, is_wall) in wall.inner() {
        model.require(is_wall.iff(size[one].not_equals(size[other])));
    }

    // A clue is the size of its region.
    for (at, clue) in clues.indexed() {
        if let Some(Clue::Number(number)) = *clue {
            model.require(size[at].equals(number));
        }
    }
    (model, size)
}

fn picture(size: &Grid<i64>) -> String {
    draw::walls(&size.borders(), &size.map(i64::to_string))
}

fn main() -> ExitCode {
    support::conclude(|out| {
        let arguments = puzzle::Arguments::read()?;
        let (model, size) = model(&read::fillomino(&arguments.text_or(SMALL)?)?);
        arguments.answer(&model, out, |solution| {
            let size = solution.value(&size);
            puzzle::shown(&size, || picture(&size))
        })
    })
}

#[test]
fn a_blank_grid_has_every_division_that_keeps_the_rules() {
    for (height, width) in [(1, 1), (1, 6), (2, 4), (3, 3)] {
        let blank = Grid::from_fn(height, width, |_, _| None);

        // Each set of walls encloses some rooms, and those may be an answer.
        let pairs = Vec::from_iter(blank.adjacent_pairs());
        let mut answers = std::collections::BTreeSet::new();
        for walls in 0..1_u32 << pairs.len() {
            let is_wall = csp_core::Borders::from_fn(height, width, |edge| {
                let is_here = |&(one, other): &_| edge.cells == [Some(one), Some(other)];
                pairs.iter().position(is_here).is_none_or(|bit| walls >> bit & 1 == 1)
            });
            let mut size = blank.map(|_| 0);
            for room in is_wall.rooms() {
                for &at in &room {
                    size[at] = room.len() as i64;
                }
            }
            if size.rooms().iter().all(|room| size[room[0]] == room.len() as i64) {
                answers.insert(size);
            }
        }

        let (model, size) = model(&blank);
        let solutions = model.solver().unwrap().solutions();
        let mut found = Vec::from_iter(solutions.map(|solution| solution.value(&size)));
        found.sort();
        assert_eq!(found, Vec::from_iter(answers));
    }
}

#[test]
fn a_region_may_have_no_clue_and_be_larger_than_any() {
    let (model, size) = model(&read::fillomino("2 3\n1 - 1\n- - -").unwrap());
    let solutions = model.solver().unwrap().solutions();
    let pictures = Vec::from_iter(solutions.map(|solution| picture(&solution.value(&size))));
    let expected = "\
┌───┬───┬───┐
│ 1 │ 4 │ 1 │
├───┘   └───┤
│ 4   4   4 │
└───────────┘";
    assert!(pictures.contains(&expected.into()), "{pictures:?}");
}

#[test]
fn the_small_puzzle_has_one_solution() {
    let (model, _) = model(&read::fillomino(SMALL).unwrap());
    puzzle::only_solution(&model);
}
