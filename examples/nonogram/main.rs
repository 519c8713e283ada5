//! A nonogram: each row and column has blocks of ink of the given lengths, with gaps between.
//!
//! `cargo run --release --example nonogram [FILE] [--unique]`. The file has a line `ROWS COLUMNS`, then a line
//! with the blocks of each row, then one for each column. A line with no ink is `0`.

#[path = "support/input.rs"]
mod input;
#[path = "support/puzzle.rs"]
mod puzzle;
mod support;

use std::process::ExitCode;

use csp_core::{Automaton, BoolVar, Grid, Model, regular};

const CROWN: &str = "9 11
1\n1 1 1\n1 3 1\n2 3 2\n11\n9\n2 3 2\n7\n9
4\n4 1\n5\n2 2\n7\n9\n7\n2 2\n5\n4 1\n4";

struct Clues {
    size: [usize; 2],
    /// The rows' blocks, and then the columns'.
    lines: Vec<Vec<usize>>,
}

fn read(text: &str) -> Result<Clues, String> {
    let lines = puzzle::lines(text);
    let size @ [height, width] = puzzle::size(&lines)?;
    if lines.len() - 1 != height + width {
        let (number, found) = (lines[0].0, lines.len() - 1);
        return Err(format!(
            "line {number}: it announces {height} + {width} lines, but {found} follow; one with no ink is `0`"
        ));
    }
    let line = |(place, (number, words)): (usize, &(usize, Vec<&str>))| {
        let room = if place < height { width } else { height };
        let lengths: Option<Vec<usize>> =
            words.iter().map(|it| it.parse().ok().filter(|&it| it <= room)).collect();
        let mut lengths =
            lengths.ok_or(format!("line {number}: expected whole numbers up to {room}"))?;
        lengths.retain(|&it| it > 0);
        let fits = lengths.iter().sum::<usize>() + lengths.len() <= room + 1;
        if fits {
            Ok(lengths)
        } else {
            Err(format!("line {number}: these blocks do not fit {room} cells"))
        }
    };
    Ok(Clues { size, lines: lines[1..].iter().enumerate().map(line).collect::<Result<_, _>>()? })
}

/// Reads a line with just these blocks. A state is how much of their tightest form has been read.
fn blocks(lengths: &[usize]) -> Automaton {
    let tightest = Vec::from_iter(lengths.iter().map(|&length| vec![1; length])).join(&0);
    let end = tightest.len();
    let onward = tightest.iter().enumerate().map(|(read, &ink)| (read, ink, read + 1));
    let in_a_gap = (0..=end).filter(|&read| read == 0 || read == end || tightest[read - 1] == 0);
    Automaton::new(0, onward.chain(in_a_gap.map(|read| (read, 0, read))), [end])
}

fn model(clues: &Clues) -> (Model, Grid<BoolVar>) {
    let mut model = Model::new();
    let ink = model.bool_grid("ink", clues.size[0], clues.size[1]);
    for (line, clue) in ink.lines().zip(&clues.lines) {
        model.require(regular(line, &blocks(clue)));
    }
    (model, ink)
}

fn main() -> ExitCode {
    support::conclude(|out| {
        let arguments = puzzle::Arguments::read()?;
        let (model, ink) = model(&read(&input::text_or(arguments.file.clone(), CROWN)?)?);
        arguments.answer(&model, out, |it| {
            it.value(&ink).map(|&it| if it { '#' } else { '.' }).to_string()
        })
    })
}

#[test]
fn the_picture_has_its_clues() {
    for text in [CROWN, "2 2\n1\n0\n0\n1"] {
        let clues = read(text).unwrap();
        let (model, ink) = model(&clues);
        for (line, clue) in puzzle::only_solution(&model).value(&ink).lines().zip(clues.lines) {
            let lengths = line.split(|&it| !it).map(<[bool]>::len).filter(|&it| it > 0);
            assert_eq!(Vec::from_iter(lengths), clue);
        }
    }
}

#[test]
fn bad_lines_are_named() {
    for (text, error) in [
        ("1 2\n1\n1", "line 1: it announces 1 + 2 lines, but 2 follow"),
        ("1 2\n1 1\n1\n1", "line 2: these blocks do not fit"),
        ("1 2\n2\n1\nx", "line 4: expected whole numbers"),
    ] {
        assert!(read(text).err().unwrap().starts_with(error), "{text}");
    }
}
