//! Pencil puzzles on a grid: their arguments and their answers.

use std::error::Error;
use std::ffi::{OsStr, OsString};
use std::io::{IsTerminal, Write};
use std::path::Path;

use csp_core::{Grid, Model, Solution, Uniqueness};

use super::{address, input};

/// A grid in the format that the puzzles read.
pub(crate) fn written(cells: &Grid<impl ToString>) -> String {
    let rows = Vec::from_iter(cells.map(ToString::to_string).rows().map(|row| row.join(" ")));
    format!("{} {}\n{}", cells.height(), cells.width(), rows.join("\n"))
}

/// The picture at a terminal, and otherwise the cells in that format.
pub(crate) fn shown(cells: &Grid<impl ToString>, picture: impl FnOnce() -> String) -> String {
    if std::io::stdout().is_terminal() { picture() } else { written(cells) }
}

/// `x` for each marked cell.
pub(crate) fn crosses(is_marked: &Grid<bool>) -> Grid<char> {
    is_marked.map(|&is_marked| if is_marked { 'x' } else { '-' })
}

/// The text of a file or of an address in its place, or else `built_in`.
pub(crate) fn text_or(file: Option<OsString>, built_in: &str) -> Result<String, String> {
    if let Some(argument) = file.as_deref().and_then(OsStr::to_str)
        && !Path::new(argument).exists()
    {
        address::refuse_another_site(argument)?;
        if !address::in_line(argument, "").is_empty() {
            return Ok(argument.into());
        }
    }
    input::text_or(file, built_in)
}

/// `[FILE] [--unique]`, where the file may be a puzz.link address.
pub(crate) struct Arguments {
    file: Option<OsString>,
    asks_if_unique: bool,
}

impl Arguments {
    pub(crate) fn read() -> Result<Self, String> {
        let mut files = Vec::new();
        let mut asks_if_unique = false;
        for argument in std::env::args_os().skip(1) {
            if argument == "--unique" {
                asks_if_unique = true;
            } else if argument.as_encoded_bytes().starts_with(b"--") {
                return Err(Self::unexpected(&argument));
            } else {
                files.push(argument);
            }
        }
        if let Some(second) = files.get(1) {
            return Err(Self::unexpected(second));
        }
        Ok(Self { file: files.pop(), asks_if_unique })
    }

    fn unexpected(argument: &OsStr) -> String {
        format!("unexpected argument {argument:?}: this takes [FILE] [--unique]")
    }

    /// The puzzle as it is written, or else `built_in`.
    pub(crate) fn text_or(&self, built_in: &str) -> Result<String, String> {
        text_or(self.file.clone(), built_in)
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
            let solution = solver.solve().into_result()?;
            writeln!(out, "{}", show(&solution))?;
            return Ok(());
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
