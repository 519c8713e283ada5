//! Reads the clues in the cells of a grid.

use std::fmt::{self, Display, Formatter};
use std::ops::RangeInclusive;

use csp_core::Grid;

use super::rows::Row;

const BLANKS: [&str; 5] = ["", "-", ".", "_", "·"];

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Clue {
    Number(usize),
    /// `?`, which stands for any number.
    Unknown,
}

impl Clue {
    pub(crate) fn number(self) -> Option<usize> {
        match self {
            Self::Number(number) => Some(number),
            Self::Unknown => None,
        }
    }
}

impl Display for Clue {
    fn fmt(&self, formatter: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(number) => number.fmt(formatter),
            Self::Unknown => formatter.pad("?"),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Pearl {
    White,
    Black,
}

/// A clue as a file has it, or `blank` if there is none.
pub(crate) fn written_or(clue: Option<Clue>, blank: &str) -> String {
    clue.map_or(blank.into(), |clue| clue.to_string())
}

/// Each clue is `?`, or a number in a range. Where the range has no 0, that is an empty cell.
pub(super) fn numbers_in(
    rows: &[Row<'_>],
    range: RangeInclusive<usize>,
) -> Result<Grid<Option<Clue>>, String> {
    read(rows, |cell| match cell.parse() {
        Ok(number) if range.contains(&number) => Ok(Some(Clue::Number(number))),
        Ok(0) => Ok(None),
        _ if cell == "?" => Ok(Some(Clue::Unknown)),
        _ => Err(format!("a number from {} to {}", range.start(), range.end())),
    })
}

/// Each clue is a number or a letter. In a grid with no other empty cell, 0 is one.
pub(super) fn labels_in(rows: &[Row<'_>]) -> Result<Grid<Option<String>>, String> {
    let labels = read(rows, |cell| match cell.parse::<usize>() {
        Ok(number) => Ok(Some(number.to_string())),
        _ if cell.chars().count() == 1 && cell.starts_with(char::is_alphabetic) => {
            Ok(Some(cell.into()))
        }
        _ => Err("a number or a letter".into()),
    })?;
    let has_blanks = labels.iter().any(Option::is_none);
    if has_blanks {
        return Ok(labels);
    }
    Ok(labels.map(|label| label.clone().filter(|label| label != "0")))
}

pub(super) fn pearls_in(rows: &[Row<'_>]) -> Result<Grid<Option<Pearl>>, String> {
    read(rows, |cell| match cell {
        "w" | "W" | "○" | "◯" | "⚪" => Ok(Some(Pearl::White)),
        "b" | "B" | "●" | "⬤" | "⚫" => Ok(Some(Pearl::Black)),
        "0" => Ok(None),
        _ => Err("a pearl, `w` or `b`".into()),
    })
}

/// Checks the clues of an address, which has no lines to name.
pub(super) fn check_range(
    clues: &Grid<Option<Clue>>,
    range: RangeInclusive<usize>,
) -> Result<(), String> {
    for (at, &clue) in clues.indexed() {
        if let Some(Clue::Number(number)) = clue
            && !range.contains(&number)
        {
            return Err(format!(
                "the address has {number} at {}, but a clue is from {} to {}",
                place(at),
                range.start(),
                range.end()
            ));
        }
    }
    Ok(())
}

/// A position as people count, from 1.
pub(super) fn place((row, column): (usize, usize)) -> String {
    format!("row {}, column {}", row + 1, column + 1)
}

/// `clue` reads a cell that is not blank, or says what it expected.
fn read<T>(
    rows: &[Row<'_>],
    clue: impl Fn(&str) -> Result<Option<T>, String>,
) -> Result<Grid<Option<T>>, String> {
    let mut grid = Vec::new();
    for Row { line, cells } in rows {
        let mut clues = Vec::new();
        for &cell in cells {
            if BLANKS.contains(&cell) {
                clues.push(None);
            } else {
                let complaint = |kind| line.error(&format!("expected `-` or {kind}, not {cell:?}"));
                clues.push(clue(cell).map_err(complaint)?);
            }
        }
        grid.push(clues);
    }
    Grid::from_rows(grid).map_err(|error| error.to_string())
}
