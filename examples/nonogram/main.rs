//! A nonogram: each row and column has blocks of ink of the given lengths, with gaps between.
//!
//! `cargo run --release --example nonogram [FILE] [--unique]`. The file is a `.non` file, or
//! has a line `ROWS COLUMNS`, then a line with the blocks of each row, then one for each column. A
//! line with no ink is `0`.

#[path = "../support/pencil/mod.rs"]
mod pencil;
mod read;
#[path = "../support/mod.rs"]
mod support;

use std::process::ExitCode;

use csp_core::{Automaton, BoolVar, Grid, Model, Solution, regular};
use pencil::puzzle;
use read::Nonogram;

const CROWN: &str = "9 11
1\n1 1 1\n1 3 1\n2 3 2\n11\n9\n2 3 2\n7\n9
4\n4 1\n5\n2 2\n7\n9\n7\n2 2\n5\n4 1\n4";

const BLANK: i64 = 0;
const INK: i64 = 1;

/// The automaton that accepts a line with just these blocks.
///
/// The tightest such line has one blank between blocks, and none at its ends. A state is how many
/// cells of that line have been read.
fn blocks(lengths: &[usize]) -> Automaton {
    let blocks = Vec::from_iter(lengths.iter().map(|&length| vec![INK; length]));
    let tightest = blocks.join(&BLANK);
    let end = tightest.len();

    // Each cell of the tightest line leads to the next state.
    let mut steps = Vec::new();
    for (state, &cell) in tightest.iter().enumerate() {
        steps.push((state, cell, state + 1));
    }

    // More blanks may come at either end, and in each gap.
    for state in 0..=end {
        if state == 0 || state == end || tightest[state - 1] == BLANK {
            steps.push((state, BLANK, state));
        }
    }
    Automaton::new(0, steps, [end])
}

fn model(nonogram: &Nonogram) -> (Model, Grid<BoolVar>) {
    let mut model = Model::new();
    let ink = model.bool_grid("ink", nonogram.rows.len(), nonogram.columns.len());

    // Each row and each column has the blocks of its clue.
    for (row, clue) in ink.rows().zip(&nonogram.rows) {
        model.require(regular(row, &blocks(clue)));
    }
    for (column, clue) in ink.columns().zip(&nonogram.columns) {
        model.require(regular(column, &blocks(clue)));
    }

    // A cell that the file gives stays as it is.
    for (&has_ink, given) in ink.iter().zip(&nonogram.givens) {
        match given {
            Some(true) => model.require(has_ink),
            Some(false) => model.require(!has_ink),
            None => continue,
        };
    }
    (model, ink)
}

fn draw(ink: &Grid<BoolVar>, solution: &Solution) -> String {
    solution.value(ink).map(|&has_ink| if has_ink { '#' } else { '.' }).to_string()
}

fn main() -> ExitCode {
    support::conclude(|out| {
        let arguments = puzzle::Arguments::read()?;
        let text = arguments.text_or(CROWN)?;
        let (model, ink) = model(&read::nonogram(&text)?);
        arguments.answer(&model, out, |solution| draw(&ink, solution))
    })
}

#[test]
fn the_picture_has_its_clues() {
    for text in [CROWN, "2 2\n1\n0\n0\n1"] {
        let nonogram = read::nonogram(text).unwrap();
        let (model, ink) = model(&nonogram);
        let clues = [nonogram.rows, nonogram.columns].concat();
        for (line, clue) in puzzle::only_solution(&model).value(&ink).lines().zip(clues) {
            let runs = line.split(|&has_ink| !has_ink).filter(|run| !run.is_empty());
            assert_eq!(Vec::from_iter(runs.map(<[bool]>::len)), clue);
        }
    }
}

#[test]
fn a_non_file_is_solved_with_its_saved_cells() {
    let own = "title \"Own\"\nwidth 6\nheight 4\n\nrows\n2,1\n2,3\n1,1\n3,2\n\n\
               columns\n3\n2,1\n1,1\n1\n1,1\n4\n";
    let diagonal = "width 2\nheight 2\nrows\n1\n1\ncolumns\n1\n1\n";
    for (text, picture) in [
        (own, ".##..#\n##.###\n#....#\n###.##"),
        (&format!("{diagonal}saved \"?1??\""), ".#\n#."),
        (&format!("{diagonal}saved \"??0?\""), "#.\n.#"),
    ] {
        let (model, ink) = model(&read::nonogram(text).unwrap());
        assert_eq!(draw(&ink, &puzzle::only_solution(&model)).replace(' ', ""), picture);
    }
}
