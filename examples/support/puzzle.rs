//! Pencil puzzles on a grid: their files, their arguments and their answers.
//!
//! A file has a line `ROWS COLUMNS`, and then a line for each row, with spaces between its cells. An empty
//! cell is `-` or `.`.

#![allow(dead_code, reason = "no one puzzle needs all of it")]

use std::error::Error;
use std::ffi::OsString;
use std::io::{IsTerminal, Write};

use csp_core::{Grid, Model, Solution, Uniqueness};

pub(crate) const LONGEST_SIDE: usize = 200;

/// The words of each line that has any, with its number.
pub(crate) fn lines(text: &str) -> Vec<(usize, Vec<&str>)> {
    let words = |line| str::split(line, |it: char| it.is_whitespace() || ",;\"".contains(it));
    let lines =
        (1..).zip(text.lines().map(|it| Vec::from_iter(words(it).filter(|it| !it.is_empty()))));
    lines.filter(|it| !it.1.is_empty()).collect()
}

/// The rows and the columns, from the first line.
pub(crate) fn size(lines: &[(usize, Vec<&str>)]) -> Result<[usize; 2], String> {
    let (number, words) = lines.first().ok_or("there is no line `ROWS COLUMNS`")?;
    match Vec::from_iter(words.iter().map(|it| it.parse()))[..] {
        [Ok(rows @ 1..=LONGEST_SIDE), Ok(columns @ 1..=LONGEST_SIDE)] => Ok([rows, columns]),
        _ => Err(format!("line {number}: expected `ROWS COLUMNS`, each from 1 to {LONGEST_SIDE}")),
    }
}

/// Each clue is a number in a range.
pub(crate) fn read(
    text: &str,
    range: std::ops::RangeInclusive<usize>,
) -> Result<Grid<Option<usize>>, String> {
    let lines = lines(text);
    let [height, width] = size(&lines)?;
    let row = |(number, words): &(usize, Vec<&str>)| {
        let cell = |word: &&str| match word.parse() {
            Ok(clue) if range.contains(&clue) => Ok(Some(clue)),
            _ if ["-", "."].contains(word) => Ok(None),
            _ => Err(format!(
                "line {number}: expected `-` or a number from {} to {}, not {word:?}",
                range.start(),
                range.end()
            )),
        };
        let cells: Vec<_> = words.iter().map(cell).collect::<Result<_, _>>()?;
        match cells.len() {
            length if length == width => Ok(cells),
            length => Err(format!(
                "line {number}: expected {width} cells with spaces between, but there are {length}"
            )),
        }
    };
    let rows: Vec<_> = lines[1..].iter().map(row).collect::<Result<_, _>>()?;
    if rows.len() != height {
        return Err(format!(
            "line {}: it announces {height} rows, but {} follow",
            lines[0].0,
            rows.len()
        ));
    }
    Grid::from_rows(rows).map_err(|it| it.to_string())
}

/// In the format that is read.
pub(crate) fn written(cells: &Grid<impl ToString>) -> String {
    let rows = Vec::from_iter(cells.map(ToString::to_string).rows().map(|it| it.join(" ")));
    format!("{} {}\n{}", cells.height(), cells.width(), rows.join("\n"))
}

pub(crate) fn clue_or(clue: Option<usize>, blank: &str) -> String {
    clue.map_or(blank.into(), |it| it.to_string())
}

/// The picture at a terminal, and otherwise `x` for each marked cell.
pub(crate) fn shown(marks: &Grid<bool>, picture: impl FnOnce() -> String) -> String {
    if std::io::stdout().is_terminal() {
        picture()
    } else {
        written(&marks.map(|&it| if it { 'x' } else { '-' }))
    }
}

/// `[FILE] [--unique]`
pub(crate) struct Arguments {
    pub(crate) file: Option<OsString>,
    asks_if_unique: bool,
}

impl Arguments {
    pub(crate) fn read() -> Result<Self, String> {
        let (flags, files): (Vec<_>, Vec<_>) =
            std::env::args_os().skip(1).partition(|it| it == "--unique");
        let is_flag = |it: &&OsString| it.as_encoded_bytes().starts_with(b"--");
        match files.iter().find(is_flag).or(files.get(1)) {
            Some(extra) => {
                Err(format!("unexpected argument {extra:?}: this takes [FILE] [--unique]"))
            }
            None => Ok(Self { file: files.into_iter().next(), asks_if_unique: !flags.is_empty() }),
        }
    }

    /// Prints a solution, and on request a last line that says whether it is the only one.
    pub(crate) fn answer(
        &self,
        model: &Model,
        out: &mut impl Write,
        show: impl Fn(&Solution) -> String,
    ) -> Result<(), Box<dyn Error>> {
        let solver = model.solver()?;
        if !self.asks_if_unique {
            return Ok(writeln!(out, "{}", show(&solver.solve().into_result()?))?);
        }
        match solver.uniqueness() {
            Uniqueness::Unique(only) => writeln!(out, "{}\nunique", show(&only))?,
            Uniqueness::Several([first, _]) => writeln!(out, "{}\nnot unique", show(&first))?,
            _ => return Err("there is no solution".into()),
        }
        Ok(())
    }
}

/// The one solution of a model.
#[cfg(test)]
pub(crate) fn only_solution(model: &Model) -> Solution {
    match model.solver().unwrap().uniqueness() {
        Uniqueness::Unique(only) => only,
        other => panic!("{other:?}"),
    }
}
