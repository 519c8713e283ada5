//! Reads each kind of puzzle, from a grid or from a puzz.link address.

use std::ops::RangeInclusive;

use csp_core::Grid;

use super::clues::{self, Clue, Pearl};
use super::codes::Data;
use super::lines::{Line, lines};
use super::rooms::{self, Rooms};
use super::{address, rows};

type Clues = Grid<Option<Clue>>;

pub(crate) fn slitherlink(text: &str) -> Result<Clues, String> {
    let from_data = |data: &mut Data<'_>| {
        let size = data.size;
        Ok(size.grid(&data.small_numbers(size.cells())?))
    };
    either(text, "slitherlink", from_data, |lines| clues::numbers_in(&rows::of(lines)?, 0..=4))
}

pub(crate) fn nurikabe(text: &str) -> Result<Clues, String> {
    sizes(text, "nurikabe")
}

pub(crate) fn fillomino(text: &str) -> Result<Clues, String> {
    sizes(text, "fillomino")
}

pub(crate) fn hashiwokakero(text: &str) -> Result<Clues, String> {
    let from_data = |data: &mut Data<'_>| numbers(data, 1..=8);
    either(text, "hashiwokakero", from_data, |lines| clues::numbers_in(&rows::of(lines)?, 1..=8))
}

pub(crate) fn numberlink(text: &str) -> Result<Grid<Option<String>>, String> {
    let from_data = |data: &mut Data<'_>| {
        let ends = numbers(data, 0..=usize::MAX)?;
        if let Some((at, _)) = ends.indexed().find(|&(_, &end)| end == Some(Clue::Unknown)) {
            let place = clues::place(at);
            return Err(format!("the address has `?` at {place}, but an end needs its number"));
        }
        Ok(ends.map(|end| end.map(|number| number.to_string())))
    };
    either(text, "numberlink", from_data, |lines| clues::labels_in(&rows::of(lines)?))
}

pub(crate) fn masyu(text: &str) -> Result<Grid<Option<Pearl>>, String> {
    const PEARL_OF_TRIT: [Option<Pearl>; 3] = [None, Some(Pearl::White), Some(Pearl::Black)];
    let from_data = |data: &mut Data<'_>| {
        let size = data.size;
        Ok(size.grid(&data.trits(size.cells())?).map(|&trit| PEARL_OF_TRIT[trit]))
    };
    either(text, "masyu", from_data, |lines| clues::pearls_in(&rows::of(lines)?))
}

pub(crate) fn heyawake(text: &str) -> Result<Rooms, String> {
    either(text, "heyawake", rooms::from_data, rooms::from_lines)
}

pub(crate) fn is_an_address(text: &str) -> bool {
    lines(text).is_ok_and(|lines| matches!(address::only_one(&lines), Ok(Some(_))))
}

/// Each clue is the size of a region, and so at most the number of cells.
fn sizes(text: &str, kind: &str) -> Result<Clues, String> {
    let from_data = |data: &mut Data<'_>| numbers(data, 1..=data.size.cells());
    either(text, kind, from_data, |lines| {
        let rows = rows::of(lines)?;
        clues::numbers_in(&rows, 1..=rows::count_of_cells(&rows))
    })
}

/// An address's clue for each cell.
pub(crate) fn numbers(data: &mut Data<'_>, range: RangeInclusive<usize>) -> Result<Clues, String> {
    let size = data.size;
    let clues = size.grid(&data.numbers(size.cells())?);
    clues::check_range(&clues, range)?;
    Ok(clues)
}

/// Reads the data of the text's address if it has one, and otherwise its lines.
pub(crate) fn either<T>(
    text: &str,
    kind: &str,
    from_data: impl FnOnce(&mut Data<'_>) -> Result<T, String>,
    from_lines: impl FnOnce(&[Line<'_>]) -> Result<T, String>,
) -> Result<T, String> {
    let lines = lines(text)?;
    if let Some(address) = address::only_one(&lines)? {
        return address.decode(kind, from_data);
    }
    address::refuse_another_site(text)?;
    from_lines(&lines)
}
