//! Splits the lines of a grid into cells.
//!
//! A file may start with titles and a line `ROWS COLUMNS`, and then has a line for each row. The
//! cells have spaces or a spreadsheet's separators between them, or else each is one character.

use super::lines::{LONGEST_SIDE, Line, Size, checked_size, size_line};

const NO_PUZZLE: &str = "there is no puzzle in the input";

pub(super) struct Row<'a> {
    pub(super) line: Line<'a>,
    pub(super) cells: Vec<&'a str>,
}

pub(super) fn of<'a>(lines: &[Line<'a>]) -> Result<Vec<Row<'a>>, String> {
    match size_line(lines) {
        Some(position) => rows_below(lines[position], &lines[position + 1..]),
        None => rows_of_no_stated_size(lines),
    }
}

/// Two grids of one size, one above the other. The lower has no empty cell.
pub(super) fn of_two_grids<'a>(lines: &[Line<'a>]) -> Result<[Vec<Row<'a>>; 2], String> {
    let [upper, lower] = match size_line(lines) {
        Some(position) => two_below(lines[position], &lines[position + 1..])?,
        None => two_of_no_stated_size(lines)?,
    };
    check_width(&lower, upper[0].cells.len())?;
    if lower.len() != upper.len() {
        return Err(lower[0].line.error("the rooms must have as many rows as the clues"));
    }
    Ok([upper, lower])
}

pub(super) fn count_of_cells(rows: &[Row<'_>]) -> usize {
    rows.iter().map(|row| row.cells.len()).sum()
}

fn two_below<'a>(header: Line<'a>, below: &[Line<'a>]) -> Result<[Vec<Row<'a>>; 2], String> {
    let Size { height, width } = checked_size(header)?;
    // A spreadsheet's row of empty cells has separators, and a gap between the grids has none.
    let mut below = below.to_vec();
    below.retain(|line| !line.fields_or_words().is_empty());
    let filled = positions_of_filled(&below);

    // Some programs give the columns first.
    let has_columns_first = filled.len() == 2 * width && below.len() != 2 * height;
    let count = if has_columns_first && widest(&below) == height { width } else { height };
    if below.len() < 2 * count || !(count..=2 * count).contains(&filled.len()) {
        return Err(header.error(&format!(
            "it announces {count} rows of clues and then {count} of rooms, but {} follow",
            filled.len()
        )));
    }

    let (mut upper, lower) = below.split_at(filled[filled.len() - count]);
    let lower = Vec::from_iter(lower.iter().copied().filter(|line| !line.words().is_empty()));
    // Empty rows after the clues are a gap, unless the gap may as well be before the clues.
    while let [first, .., last] = upper
        && upper.len() > count
        && last.words().is_empty()
        && !first.words().is_empty()
    {
        upper = &upper[..upper.len() - 1];
    }
    Ok([rows_below(header, upper)?, rows_below(header, &lower)?])
}

fn two_of_no_stated_size<'a>(lines: &[Line<'a>]) -> Result<[Vec<Row<'a>>; 2], String> {
    let filled = positions_of_filled(lines);
    let Some(&first) = filled.first() else { return Err(NO_PUZZLE.into()) };
    // A lone number is the side of a square, and stays with the upper grid.
    let states_a_side = lines[first].text.trim().parse() == Ok(filled.len() / 2);
    if filled.len() < 2 || (filled.len() % 2 == 1 && !states_a_side) {
        return Err(format!(
            "expected the rows of the clues and then as many of rooms, but there are {} in all",
            filled.len()
        ));
    }
    let (upper, lower) = lines.split_at(filled[filled.len().div_ceil(2)]);
    Ok([rows_of_no_stated_size(upper)?, rows_of_no_stated_size(lower)?])
}

fn positions_of_filled(lines: &[Line<'_>]) -> Vec<usize> {
    (0..lines.len()).filter(|&position| !lines[position].words().is_empty()).collect()
}

fn widest(lines: &[Line<'_>]) -> usize {
    spaced_or_packed(lines, true).iter().map(|row| row.cells.len()).max().unwrap_or(0)
}

fn rows_below<'a>(header: Line<'a>, below: &[Line<'a>]) -> Result<Vec<Row<'a>>, String> {
    let Size { height, width } = checked_size(header)?;

    // A spreadsheet leaves empty cells out, and so whole rows may have nothing but separators.
    let sheet = as_a_sheet(header, below, Size { height, width });
    let has_spaces =
        |row: &Row<'_>| row.cells.iter().any(|cell| cell.contains(char::is_whitespace));
    let may_be_a_sheet = !sheet.iter().any(has_spaces);
    if may_be_a_sheet && has_size(&sheet, height, width) {
        return Ok(sheet);
    }

    let rows = spaced_or_packed(below, width > 1);
    // Some programs give the columns first.
    if has_size(&rows, height, width) || has_size(&rows, width, height) {
        return Ok(rows);
    }

    // The message counts the cells as the file's author would.
    let omits_cells = sheet.iter().any(|row| row.cells.contains(&""));
    let rows = if may_be_a_sheet && omits_cells { sheet } else { rows };
    check_width(&rows, width)?;
    Err(header.error(&format!("it announces {height} rows, but {} follow", rows.len())))
}

/// A spreadsheet's rows, without the empty fields and rows that cannot be part of the grid.
fn as_a_sheet<'a>(header: Line<'a>, below: &[Line<'a>], size: Size) -> Vec<Row<'a>> {
    let mut sheet = split(below, Line::fields_or_words);
    // In a table that starts further right, the spare fields may be the first ones.
    let starts_at_the_left = header.fields_or_words().first() != Some(&"");
    for row in &mut sheet {
        while starts_at_the_left && row.cells.len() > size.width && row.cells.last() == Some(&"") {
            row.cells.pop();
        }
    }
    if positions_of_filled(below).len() == size.height {
        sheet.retain(|row| !row.line.words().is_empty());
    }
    sheet
}

fn rows_of_no_stated_size<'a>(lines: &[Line<'a>]) -> Result<Vec<Row<'a>>, String> {
    let leading_blanks = lines.iter().take_while(|line| line.text.trim().is_empty()).count();
    let lines = &lines[leading_blanks..];

    // One number is enough for a square.
    if let [first, below @ ..] = lines
        && let Ok(side @ 2..=LONGEST_SIDE) = first.text.trim().parse()
        && has_size(&spaced_or_packed(below, true), side, side)
    {
        return Ok(spaced_or_packed(below, true));
    }

    let rows = spaced_or_packed(lines, true);
    let first = rows.first().ok_or(NO_PUZZLE)?;
    if let Some(line) = lines.iter().find(|line| line.has_an_empty_field()) {
        return Err(line.error("empty fields need a first line `ROWS COLUMNS`, or `-` in each"));
    }
    if rows.len().max(first.cells.len()) > LONGEST_SIDE {
        return Err(format!("a grid has at most {LONGEST_SIDE} rows and {LONGEST_SIDE} columns"));
    }
    for (above, below) in rows.iter().zip(&rows[1..]) {
        if below.line.number > above.line.number + 1 {
            let cause = "a gap may start another puzzle: give a first line `ROWS COLUMNS`";
            return Err(below.line.error(cause));
        }
    }
    check_width(&rows, first.cells.len())?;
    Ok(rows)
}

/// Leaves out the lines that have no cell.
fn split<'a>(lines: &[Line<'a>], cells: impl Fn(Line<'a>) -> Vec<&'a str>) -> Vec<Row<'a>> {
    let mut rows = Vec::new();
    for &line in lines {
        let cells = Vec::from_iter(cells(line).into_iter().map(without_a_point));
        if !cells.is_empty() {
            rows.push(Row { line, cells });
        }
    }
    rows
}

/// A data frame writes `3.0` for 3 in a column that has an empty cell.
fn without_a_point(cell: &str) -> &str {
    cell.strip_suffix(".0").filter(|whole| whole.parse::<usize>().is_ok()).unwrap_or(cell)
}

fn spaced_or_packed<'a>(lines: &[Line<'a>], may_be_packed: bool) -> Vec<Row<'a>> {
    if may_be_packed && lines.iter().all(|line| line.words().len() <= 1) {
        split(lines, Line::characters)
    } else {
        split(lines, Line::words)
    }
}

fn has_size(rows: &[Row<'_>], height: usize, width: usize) -> bool {
    rows.len() == height && check_width(rows, width).is_ok()
}

fn check_width(rows: &[Row<'_>], width: usize) -> Result<(), String> {
    for row in rows {
        let found = row.cells.len();
        if found != width {
            return Err(row.line.error(&format!("expected {width} cells, but there are {found}")));
        }
    }
    Ok(())
}
