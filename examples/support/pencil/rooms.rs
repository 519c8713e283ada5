//! Reads a puzzle whose grid is divided into rooms, each with at most one clue.

use csp_core::{Borders, Grid};

use super::clues::{self, Clue};
use super::codes::Data;
use super::lines::{Line, Size};
use super::rows::{self, Row};

type Position = (usize, usize);

#[derive(Debug, PartialEq)]
pub(crate) struct Rooms {
    /// A room's clue is in its first cell, wherever in the room it was written.
    pub(crate) clues: Grid<Option<Clue>>,
    /// Each cell's room. The rooms are numbered from 0, in the order of their first cells.
    pub(crate) labels: Grid<usize>,
}

/// A grid of clues, and then a grid of labels. Separate areas with one label are separate rooms, so
/// a few letters are enough for any puzzle.
pub(super) fn from_lines(lines: &[Line<'_>]) -> Result<Rooms, String> {
    let [upper, lower] = rows::of_two_grids(lines)?;
    let written = clues::numbers_in(&upper, 0..=rows::count_of_cells(&upper))?;
    let names = names_in(&lower)?;
    let rooms = names.rooms();
    let labels = labels_of(&rooms, &names);

    let mut clues = written.map(|_| None);
    for (at, &clue) in written.indexed() {
        let Some(clue) = clue else { continue };
        let first_cell = rooms[labels[at]][0];
        let earlier = *clues[first_cell].get_or_insert(clue);
        if earlier != clue {
            let (row, _) = at;
            let cause = format!("room {} has two clues, {earlier} and {clue}", names[at]);
            return Err(upper[row].line.error(&cause));
        }
    }
    Ok(Rooms { clues, labels })
}

fn names_in<'a>(rows: &[Row<'a>]) -> Result<Grid<&'a str>, String> {
    let is_a_name = |cell: &str| !cell.is_empty() && cell.chars().all(char::is_alphanumeric);
    for row in rows {
        if let Some(cell) = row.cells.iter().find(|cell| !is_a_name(cell)) {
            let cause = format!("expected a room's number or letters, not {cell:?}");
            return Err(row.line.error(&cause));
        }
    }
    Grid::from_rows(rows.iter().map(|row| row.cells.clone())).map_err(|error| error.to_string())
}

/// The borders within the rows, then those within the columns, and then each room's clue.
pub(super) fn from_data(data: &mut Data<'_>) -> Result<Rooms, String> {
    let Size { height, width } = data.size;
    let on_the_right = Size { height, width: width - 1 };
    let on_the_right = on_the_right.grid(&data.bits(on_the_right.cells())?);
    let below = Size { height: height - 1, width };
    let below = below.grid(&data.bits(below.cells())?);
    let borders = Borders::from_fn(height, width, |edge| match edge.cells {
        [Some(first @ (row, _)), Some((next_row, _))] if row == next_row => {
            on_the_right[first] == 1
        }
        [Some(first), Some(_)] => below[first] == 1,
        _ => true,
    });

    let mut clues = Grid::from_fn(height, width, |_, _| None);
    let rooms = borders.rooms();
    let labels = labels_of(&rooms, &clues);
    for (room, clue) in rooms.iter().zip(data.numbers(rooms.len())?) {
        clues[room[0]] = clue;
    }

    // Such a border counts in the rules, and labels cannot show it.
    for (one, other, &is_border) in borders.inner() {
        if is_border && labels[one] == labels[other] {
            let place = clues::place(one);
            return Err(format!(
                "the address has a border inside a room, at {place}, and that is not supported"
            ));
        }
    }
    clues::check_range(&clues, 0..=data.size.cells())?;
    Ok(Rooms { clues, labels })
}

/// The number of each cell's room.
fn labels_of<T>(rooms: &[Vec<Position>], grid: &Grid<T>) -> Grid<usize> {
    let mut labels = grid.map(|_| 0);
    for (number, room) in rooms.iter().enumerate() {
        for &at in room {
            labels[at] = number;
        }
    }
    labels
}
