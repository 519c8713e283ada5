//! Splits the lines of a grid into cells.
//!
//! A file may start with titles and a line `ROWS COLUMNS`, and then has a line for each row. The
//! cells have spaces or a spreadsheet's separators between them, or else each is one character.

use super::lines::{LONGEST_SIDE, Line, Size, checked_size, size_line};

pub(super) struct Row<'a> {
    pub(super) line: Line<'a>,
    pub(super) cells: Vec<&'a str>,
}

pub(super) fn rows<'a>(lines: &[Line<'a>]) -> Result<Vec<Row<'a>>, String> {
    let Some(position) = size_line(lines) else { return rows_of_no_stated_size(lines) };
    let header = lines[position];
    let Size { height, width } = checked_size(header)?;
    let below = &lines[position + 1..];

    // A spreadsheet leaves empty cells out, and so whole rows may have nothing but separators.
    let sheet = split(below, Line::fields_or_words);
    let has_spaces =
        |row: &Row<'_>| row.cells.iter().any(|cell| cell.contains(char::is_whitespace));
    if has_size(&sheet, height, width) && !sheet.iter().any(has_spaces) {
        return Ok(sheet);
    }

    let rows = spaced_or_packed(below, width > 1);
    // Some programs give the columns first.
    if has_size(&rows, width, height) {
        return Ok(rows);
    }
    check_width(&rows, width)?;
    match rows.len() {
        found if found == height => Ok(rows),
        found => Err(header.error(&format!("it announces {height} rows, but {found} follow"))),
    }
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
    let first = rows.first().ok_or("there is no puzzle in the input")?;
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
    let rows = lines.iter().map(|&line| Row { line, cells: cells(line) });
    rows.filter(|row| !row.cells.is_empty()).collect()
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
