//! A nonogram: each row and column has blocks of ink of the given lengths, with gaps between.

mod support;

use std::error::Error;
use std::io::Write;
use std::process::ExitCode;

use csp_core::{Automaton, Grid, Model, Uniqueness, regular};

const ROWS: [&[usize]; 9] =
    [&[1], &[1, 1, 1], &[1, 3, 1], &[2, 3, 2], &[11], &[9], &[2, 3, 2], &[7], &[9]];
const COLUMNS: [&[usize]; 11] =
    [&[4], &[4, 1], &[5], &[2, 2], &[7], &[9], &[7], &[2, 2], &[5], &[4, 1], &[4]];

/// Reads a line with just these blocks. A state is how much of their tightest form has been read.
fn blocks(lengths: &[usize]) -> Automaton {
    let tightest = Vec::from_iter(lengths.iter().map(|&length| vec![1; length])).join(&0);
    let end = tightest.len();
    let onward = tightest.iter().enumerate().map(|(read, &ink)| (read, ink, read + 1));
    let in_a_gap = (0..=end).filter(|&read| read == 0 || read == end || tightest[read - 1] == 0);
    Automaton::new(0, onward.chain(in_a_gap.map(|read| (read, 0, read))), [end])
}

fn picture() -> Result<Grid<char>, Box<dyn Error>> {
    let mut model = Model::new();
    let ink = model.bool_grid("ink", ROWS.len(), COLUMNS.len());
    for (line, clue) in ink.rows().zip(ROWS).chain(ink.columns().zip(COLUMNS)) {
        model.require(regular(line, &blocks(clue)));
    }

    match model.solver()?.uniqueness() {
        Uniqueness::Unique(solution) => {
            Ok(solution.value(&ink).map(|&it| if it { '#' } else { '.' }))
        }
        _ => Err("the clues do not have just one solution".into()),
    }
}

fn main() -> ExitCode {
    support::run(|out| Ok(writeln!(out, "{}", picture()?)?))
}

#[test]
fn the_picture_has_its_clues() {
    let picture = picture().unwrap();
    for (line, clue) in picture.rows().zip(ROWS).chain(picture.columns().zip(COLUMNS)) {
        let lengths = line.split(|&it| it == '.').map(<[char]>::len).filter(|&it| it > 0);
        assert_eq!(Vec::from_iter(lengths), clue);
    }
}
