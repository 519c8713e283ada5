//! Pencil puzzles on a grid: their arguments and their answers.

#![allow(dead_code, reason = "no one puzzle needs all of it")]

use std::error::Error;
use std::ffi::OsString;
use std::io::{IsTerminal, Write};

use csp_core::{Grid, Model, Solution, Uniqueness};

/// In the format that is read.
pub(crate) fn written(cells: &Grid<impl ToString>) -> String {
    let rows = Vec::from_iter(cells.map(ToString::to_string).rows().map(|it| it.join(" ")));
    format!("{} {}\n{}", cells.height(), cells.width(), rows.join("\n"))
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
