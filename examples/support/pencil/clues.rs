//! Reads the clues in the cells of a grid.

use std::ops::RangeInclusive;

use csp_core::Grid;

use super::lines::lines;
use super::rows::{Row, rows};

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

/// A clue as a file has it, or `blank` if there is none.
pub(crate) fn written_or(clue: Option<Clue>, blank: &str) -> String {
    match clue {
        Some(Clue::Number(number)) => number.to_string(),
        Some(Clue::Unknown) => "?".into(),
        None => blank.into(),
    }
}

/// Each clue is `?`, or a number in a range. Where the range has no 0, that is an empty cell.
pub(crate) fn numbers(
    text: &str,
    range: RangeInclusive<usize>,
) -> Result<Grid<Option<Clue>>, String> {
    read(text, |cell| match cell.parse() {
        Ok(number) if range.contains(&number) => Ok(Some(Clue::Number(number))),
        Ok(0) => Ok(None),
        _ if cell == "?" => Ok(Some(Clue::Unknown)),
        _ => Err(format!("a number from {} to {}", range.start(), range.end())),
    })
}

/// Each clue is a number or a letter. In a grid with no other empty cell, 0 is one.
pub(crate) fn labels(text: &str) -> Result<Grid<Option<String>>, String> {
    let labels = read(text, |cell| match cell.parse::<usize>() {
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

/// `clue` reads a cell that is not blank, or says what it expected.
fn read<T>(
    text: &str,
    clue: impl Fn(&str) -> Result<Option<T>, String>,
) -> Result<Grid<Option<T>>, String> {
    let mut grid = Vec::new();
    for Row { line, cells } in rows(&lines(text)?)? {
        let mut clues = Vec::new();
        for cell in cells {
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

#[test]
fn ordinary_grids_read_like_a_clean_one() {
    let clean = [[Some(Clue::Number(3)), None, None], [None, Some(Clue::Unknown), None]];
    for text in [
        "2 3\n3 - -\n- ? -",
        "\n2,3\n\n\"3\"\t. _\n. ? . \n",
        "# An easy one\nNo. 7, by Ann\n2x3\n3 0 0\n# the last row\n0 ? 0",
        "2,3,\n3,,\n,?,",
        "3 2\n3..\n.?.",
        "3 - -\n- ? -\n\n",
        "3..\n.?.",
    ] {
        assert_eq!(numbers(text, 1..=4), Ok(Grid::from_rows(clean).unwrap()), "{text}");
    }
    assert_eq!(numbers("2\n1 -\n- 0", 0..=4), numbers("2 2\n1,\n,0", 0..=4));
    assert_eq!(numbers("2 1\n12\n-", 1..=99).unwrap()[(0, 0)], Some(Clue::Number(12)));
    assert_eq!(labels("1 0 1\nB 0 B"), labels("2 3\n1.1\nB.B"));
}

#[test]
fn bad_grids_are_named() {
    for (text, error) in [
        ("", "there is no puzzle"),
        ("1 999", "line 1: expected `ROWS COLUMNS`"),
        ("1 2\n3 5", "line 2: expected `-` or a number from 0 to 4"),
        ("1 2\n# 3", "line 2: expected `-` or a number from 0 to 4, not \"#\""),
        ("2 2\n3 3\n1", "line 3: expected 2 cells"),
        ("2 2\n3 3", "line 1: it announces 2 rows, but 1 follow"),
        ("1 2\n3 3\n1 2\n3 3", "line 1: it announces 1 rows, but 3 follow"),
        ("3 - -\n- -", "line 2: expected 3 cells"),
        ("3,,\n,,1", "line 1: empty fields need"),
        ("3 - -\n\n- - 1", "line 3: a gap may start another puzzle"),
        ("pzprv3\nslither\n1\n2\n3 3", "the format `pzprv3`"),
        ("https://puzz.link/p?slither/2/1/33\n", "a puzzle's web address"),
    ] {
        let message = numbers(text, 0..=4).unwrap_err();
        assert!(message.starts_with(error), "{message}");
    }
}
