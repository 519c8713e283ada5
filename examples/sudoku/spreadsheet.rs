//! Rewrites the rows that spreadsheets and numerical programs save as plain rows of cells.

/// The fields of a line. A line that is no row of a table has none.
type Row<'a> = Vec<&'a str>;

const SEPARATORS: [char; 3] = [',', ';', '\t'];
/// The most blank rows that are looked for between two grids.
const WIDEST_GAP: usize = 3;
/// A heading such as `V1` or `col1` is no longer, in bytes.
const LONGEST_HEADING: usize = 4;

/// One line for each line of the text, without its comment.
pub(crate) fn plain_lines(text: &str) -> Result<Vec<String>, String> {
    let lines = Vec::from_iter(text.lines().map(without_comment));
    let mut rows = Vec::from_iter(lines.iter().map(|line| row(line)));
    let is_in_a_table = Vec::from_iter(rows.iter().map(|row| !row.is_empty()));

    drop_trailing_separators(&mut rows);
    drop_headings(&mut rows);
    let mut first_line = 1;
    for run in rows.split_mut(|row| row.len() != 9) {
        drop_gaps(run, first_line)?;
        first_line += run.len() + 1;
    }

    let mut plain_lines = Vec::new();
    for (index, line) in lines.into_iter().enumerate() {
        let plain = if is_in_a_table[index] {
            spaced(&rows[index])
        } else if line.contains('[') {
            // A program's empty string is an empty cell.
            line.replace("''", ".").replace("\"\"", ".")
        } else {
            line.to_string()
        };
        plain_lines.push(plain);
    }
    Ok(plain_lines)
}

/// The fields with a space after each, and a dot for an empty one.
fn spaced(row: &[&str]) -> String {
    let mut line = String::new();
    for &field in row {
        line += if field.is_empty() { "." } else { field };
        line.push(' ');
    }
    line
}

/// A separator at the end of a row looks like a blank cell too many. It is harmless if every row
/// has one, or if no other cell of its row is blank.
fn drop_trailing_separators(rows: &mut [Row<'_>]) {
    let has_a_spare = |row: &Row<'_>| row.len() % 9 == 1 && row.last() == Some(&"");
    let all_have_one = rows.iter().all(|row| row.is_empty() || has_a_spare(row));
    for row in rows {
        if has_a_spare(row) && (all_have_one || !row[..row.len() - 1].contains(&"")) {
            row.pop();
        }
    }
}

/// Empties a row that numbers or letters the columns of a grid, and takes out the rows' numbers.
fn drop_headings(rows: &mut [Row<'_>]) {
    for table in rows.split_mut(Vec::is_empty) {
        let [heading, below @ ..] = table else { continue };
        // Nine digits could be a grid's own first row, unless they are a row too many.
        let is_spare = below.len() % 9 == 0 || heading.iter().any(|field| cell(field).is_none());
        if !counts_up(heading) || !is_spare || below.is_empty() {
            continue;
        }

        let has_corner = heading.len() == 10 && heading[0].is_empty();
        heading.clear();
        if has_corner || below.iter().all(|row| row.len() == 10) {
            for row in below {
                row.remove(0);
            }
        }
    }
}

/// Whether the fields end in the numbers, or the letters, of nine columns.
fn counts_up(row: &[&str]) -> bool {
    let ends = String::from_iter(row.iter().filter_map(|field| field.chars().last()));
    ["012345678", "123456789", "ABCDEFGHI"].contains(&ends.to_uppercase().as_str())
}

/// Empties the blank rows that stand before, between and after the grids, and belong to none.
fn drop_gaps(rows: &mut [Row<'_>], first_line: usize) -> Result<(), String> {
    let is_blank = Vec::from_iter(rows.iter().map(|row| row.iter().all(|field| field.is_empty())));
    let mut layouts = Vec::new();
    for start in 0..9 {
        for gap in 0..=WIDEST_GAP {
            if let Some(layout) = layout(&is_blank, start, gap) {
                layouts.push(layout);
            }
        }
    }

    // The layout with the fewest grids is the one meant.
    let rows_in_grids =
        |layout: &Vec<bool>| layout.iter().filter(|&&is_in_a_grid| is_in_a_grid).count();
    let Some(fewest) = layouts.iter().map(rows_in_grids).min() else { return Ok(()) };
    layouts.retain(|layout| rows_in_grids(layout) == fewest);
    layouts.dedup();
    let [is_in_a_grid] = &layouts[..] else {
        let cause = "blank rows make it unclear where a grid starts";
        return Err(format!("line {first_line}: {cause}: write its empty cells as 0"));
    };

    for (row, &is_in_a_grid) in rows.iter_mut().zip(is_in_a_grid) {
        if !is_in_a_grid {
            row.clear();
        }
    }
    Ok(())
}

/// Whether each row is in a grid, if the first grid is at `start` and the rest follow at even gaps.
/// `None` if the rows cannot lie so.
fn layout(is_blank: &[bool], start: usize, gap: usize) -> Option<Vec<bool>> {
    let last_written = is_blank.iter().rposition(|&is_blank| !is_blank)?;
    let pitch = 9 + gap;
    let later_grids = last_written.checked_sub(start)? / pitch;
    let end = start + later_grids * pitch + 9;
    if end > is_blank.len() {
        return None;
    }

    let mut layout = Vec::new();
    for (row, &is_blank) in is_blank.iter().enumerate() {
        let is_in_a_grid = (start..end).contains(&row) && (row - start) % pitch < 9;
        if !is_in_a_grid && !is_blank {
            return None;
        }
        layout.push(is_in_a_grid);
    }
    Some(layout)
}

/// A comment starts at a word that begins with `#`, `%` or `//`, unless such marks stand for cells.
fn without_comment(line: &str) -> &str {
    let is_mark = |at: usize| ["#", "%", "//"].iter().any(|mark| line[at..].starts_with(mark));
    let starts_a_word = |at: usize| line[..at].chars().last().is_none_or(char::is_whitespace);
    let mut marks = line.match_indices(['#', '%', '/']).map(|(at, _)| at);
    let Some(start) = marks.find(|&at| is_mark(at) && starts_a_word(at)) else { return line };

    let (before, comment) = line.split_at(start);
    let is_an_error_code =
        ["#N/A", "#DIV/0!", "#VALUE!", "#REF!"].iter().any(|code| comment.starts_with(code));
    if is_an_error_code || is_shaped_like_cells(line) { line } else { before }
}

/// Whether a line has digits but no letter, in even groups that make up a row or a puzzle.
fn is_shaped_like_cells(line: &str) -> bool {
    let groups = line.split([' ', '\t', ',', ';', '|']).filter(|group| !group.is_empty());
    let lengths = Vec::from_iter(groups.map(str::len));
    matches!(lengths.iter().sum::<usize>(), 9 | 81)
        && lengths.iter().all(|&length| length == lengths[0])
        && line.contains(char::is_numeric)
        && !line.contains(char::is_alphabetic)
}

/// The line's fields, if there are as many as a row or a puzzle has cells, or one more.
fn row(line: &str) -> Row<'_> {
    let fields: Row<'_> = if line.contains(SEPARATORS) {
        line.split(SEPARATORS).map(|field| field.trim().trim_matches('"')).collect()
    } else {
        line.split_whitespace().collect()
    };
    let is_a_row = matches!(fields.len(), 9 | 10 | 81 | 82)
        && fields.iter().all(|field| cell(field).is_some() || may_be_a_heading(field));
    if is_a_row { fields } else { Vec::new() }
}

fn may_be_a_heading(field: &str) -> bool {
    field.len() <= LONGEST_HEADING && field.chars().all(char::is_alphanumeric)
}

/// A field that is one cell, as one symbol. Programs write 6 as `6.`, `6.0` or `6.00e+00`, and have
/// words for no value.
pub(crate) fn cell(field: &str) -> Option<&str> {
    match field.as_bytes() {
        b"" | b"." | b"NaN" | b"nan" | b"NA" | b"None" | b"null" => Some("."),
        [b'0'..=b'9'] | [b'0'..=b'9', b'.'] => Some(&field[..1]),
        [digit @ b'0'..=b'9', b'.' | b'e' | b'E', b'0' | b'+', ..] => {
            let is_that_digit = field.parse() == Ok(f64::from(digit - b'0'));
            if is_that_digit { Some(&field[..1]) } else { None }
        }
        _ => None,
    }
}
