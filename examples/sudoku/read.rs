//! Reads puzzles as people keep them: one a line, or as grids of nine lines, each perhaps
//! below a line `9 9`.
//!
//! A line is cells if it has 9 or 81 of them between its words. Other text is skipped only while it
//! has too few digits to be a puzzle.

use csp_core::Grid;

use super::model::Digits;
use super::spreadsheet::{cell, plain_lines};

/// The marks of an empty cell, besides 0.
const BLANKS: &str = ".xX?·_-–*";
/// The blanks that also draw the rules between blocks.
const STROKES: &str = "_-–*";
/// No Sudoku with one solution has fewer.
const FEWEST_CLUES: usize = 17;
const TOO_MANY_DIGITS: &str = "the text up to here has the digits of a puzzle, but not in lines of \
    just 9 or 81 cells: put # before each line that is a note";

enum Line {
    Cells(Vec<char>),
    /// Blank, a comment, or a rule between blocks.
    Gap,
    /// Text, with its number of digits that could be clues.
    Title(usize),
    /// `9 9`, which announces one grid.
    Size,
}

/// Nothing is returned unless the whole text is sound, so a missing cell never shifts a grid.
pub(crate) fn puzzles(text: &str) -> Result<Vec<Digits>, String> {
    let lines = classify_all(text)?;
    check_announced_grids(&lines)?;
    let is_row = |(_, line): &(_, Line)| matches!(line, Line::Cells(cells) if cells.len() == 9);
    // The line that the last grid starts on, and its rows so far.
    let (mut start, mut rows) = (0, 0_usize);
    let mut cells: Vec<char> = Vec::new();
    for run in lines.chunk_by(|one, next| is_row(one) && is_row(next)) {
        if is_row(&run[0]) {
            start = if rows == 0 { run[0].0 } else { start };
            // Rows may run on into the next grid only in whole bands.
            match (rows, rows + run.len()) {
                (7.., 10..) => return Err(bad_height(start, rows)),
                (_, all @ 10..) if all % 3 != 0 => return Err(bad_height(start, all)),
                (_, all) => rows = all % 9,
            }
        } else if rows > 0 && !matches!(run[0].1, Line::Gap) {
            return Err(bad_height(start, rows));
        }
        for (_, line) in run {
            if let Line::Cells(more) = line {
                cells.extend(more);
            }
        }
    }
    let digit = |symbol: char| symbol.to_digit(10).unwrap_or(0).into();
    let grid = |cells: &[char]| Grid::from_fn(9, 9, |row, column| digit(cells[9 * row + column]));
    match (rows, cells.len()) {
        (1.., _) => Err(bad_height(start, rows)),
        (_, 0) => Err("there is no puzzle in the input".into()),
        _ => Ok(cells.chunks(81).map(grid).collect()),
    }
}

fn bad_height(start: usize, rows: usize) -> String {
    format!("line {start}: a grid has 9 rows, but the one that starts here has {rows}")
}

/// Variants such as Jigsaw Sudoku follow their clues with a second grid, which is no puzzle.
fn check_announced_grids(lines: &[(usize, Line)]) -> Result<(), String> {
    for part in lines.chunk_by(|_, (_, next)| !matches!(next, Line::Size)) {
        let [(number, Line::Size), below @ ..] = part else { continue };
        let count =
            |(_, line): &(usize, Line)| if let Line::Cells(cells) = line { cells.len() } else { 0 };
        let rows = below.iter().map(count).sum::<usize>() / 9;
        if rows != 9 {
            return Err(format!("line {number}: it announces 9 rows, but {rows} follow"));
        }
    }
    Ok(())
}

/// The two numbers of a line `ROWS COLUMNS`, which a spreadsheet may pad with empty fields.
fn size_in(line: &str) -> Option<[usize; 2]> {
    let is_separator = |sign: char| sign.is_whitespace() || ",;\"".contains(sign);
    let (rows, columns) = line.trim().trim_end_matches(is_separator).split_once(is_separator)?;
    Some([rows.parse().ok()?, columns.trim_start_matches(' ').parse().ok()?])
}

/// Each line, with its number.
fn classify_all(text: &str) -> Result<Vec<(usize, Line)>, String> {
    let (mut lines, mut skipped_clues, mut unused) = (Vec::new(), 0, STROKES.to_string());
    let is_a_size = |line: &str| size_in(line) == Some([9, 9]);
    let without_sizes =
        text.lines().map(|line| if is_a_size(line) { "\n".into() } else { format!("{line}\n") });
    let plain_lines = plain_lines(&String::from_iter(without_sizes))?;
    for (number, (written, plain)) in (1..).zip(text.lines().zip(plain_lines)) {
        let line = match (classify(&plain), size_in(written)) {
            (_, Some([9, 9])) => Line::Size,
            (Ok(line), _) => line,
            (Err(_), Some([rows, columns])) if lines.is_empty() => {
                return Err(format!(
                    "line 1: only a Sudoku of 9 by 9 is supported, not {rows} by {columns}"
                ));
            }
            (Err(cause), _) => return Err(format!("line {number}: {cause}")),
        };
        match &line {
            Line::Title(clues) => skipped_clues += clues,
            Line::Cells(cells) if cells.iter().any(char::is_ascii_digit) => {
                skipped_clues = 0;
                unused.retain(|it| !cells.contains(&it));
            }
            _ => {}
        }
        if skipped_clues >= FEWEST_CLUES {
            return Err(format!("line {number}: {TOO_MANY_DIGITS}"));
        }
        lines.push((number, line));
    }
    // `---------` is an empty row only in a text that has that blank beside its clues.
    for (_, line) in &mut lines {
        if matches!(line, Line::Cells(cells) if cells.iter().all(|&it| unused.contains(it))) {
            *line = Line::Gap;
        }
    }
    Ok(lines)
}

fn classify(line: &str) -> Result<Line, String> {
    let is_separator = |it: char| {
        it.is_whitespace() || ",;:|!=\"'[](){}".contains(it) || ('─'..='╿').contains(&it)
    };
    let fields = line.split(is_separator).filter(|it| !it.is_empty());
    let fields = Vec::from_iter(fields.map(|it| cell(it).unwrap_or(it)));
    if is_drawing(&fields.concat()) {
        let row = cells(&fields).ok().filter(|row| row.iter().all(|&it| it == row[0]));
        return Ok(row.map_or(Line::Gap, Line::Cells));
    }

    // Beside a whole puzzle, the other fields are notes, and a full grid is its solution.
    let whole = fields.iter().filter(|it| length(it) > 27 && !is_word(it) && !is_drawing(it));
    let mut whole = whole.map(|it| cells(&[it])).collect::<Result<Vec<_>, _>>()?;
    if whole.iter().skip(1).any(|cells| is_a_map_of_regions(cells)) {
        return Err("the puzzle has a map of regions, and Jigsaw Sudoku is not supported".into());
    }
    if let Some(first) = whole.first().cloned() {
        whole.retain(|cells| !cells.iter().copied().all(is_clue));
        return Ok(Line::Cells(if whole.is_empty() { first } else { whole.concat() }));
    }

    let groups = fields.split(|it| is_word(it)).max_by_key(|it| length(&it.concat()));
    let groups = groups.unwrap_or_default();
    let is_text = 7 * fields.iter().filter(|it| is_word(it)).count() >= fields.len()
        || matches!(fields[..], [label] if length(label) <= 4)
        || (is_word(&fields.concat()) && !line.contains(char::is_numeric));
    match cells(groups) {
        Ok(cells) if !is_drawing(&groups.concat()) => Ok(Line::Cells(cells)),
        _ if is_text => Ok(Line::Title(line.matches(is_clue).count())),
        _ => cells(if fields.len() % 9 == 0 { &fields } else { groups }).map(Line::Cells),
    }
}

/// Those of a row, or of whole puzzles.
fn cells(groups: &[&str]) -> Result<Vec<char>, String> {
    let is_cell = |it: char| it.is_ascii_digit() || BLANKS.contains(it);
    let cells = Vec::from_iter(groups.concat().chars());
    if let Some(odd) = groups.iter().find(|it| !it.chars().all(is_cell)) {
        let odd = if is_word(odd) { odd } else { odd.matches(|it| !is_cell(it)).next().unwrap() };
        Err(format!("{odd:?} is not a cell: 1 to 9, or one of 0{BLANKS} for an empty one"))
    } else if cells.len() != 9 && (cells.is_empty() || cells.len() % 81 != 0) {
        Err(format!("a row has 9 cells and a puzzle 81, but this has {}", cells.len()))
    } else if groups.iter().any(|it| length(it) != length(groups[0])) {
        // A number at the end could otherwise make up for a missing cell.
        Err("the cells are in groups of different sizes".into())
    } else {
        Ok(cells)
    }
}

/// Like a solution it has each digit nine times, but it repeats one in a row.
fn is_a_map_of_regions(cells: &[char]) -> bool {
    let has_nine = |digit: char| cells.iter().filter(|&&cell| cell == digit).count() == 9;
    let lacks_a_digit = |row: &[char]| ('1'..='9').any(|digit| !row.contains(&digit));
    cells.len() == 81 && ('1'..='9').all(has_nine) && cells.chunks(9).any(lacks_a_digit)
}

fn is_clue(symbol: char) -> bool {
    ('1'..='9').contains(&symbol)
}

/// Two different letters make a word, unless it is nearly as long as a puzzle, and no URL.
fn is_word(field: &str) -> bool {
    let mut letters = field.chars().filter(|&it| it.is_alphabetic() && !BLANKS.contains(it));
    let has_two = letters.next().is_some_and(|first| letters.any(|it| it != first));
    has_two && (length(field) < 72 || field.starts_with("//"))
}

/// Whether it has no clue or letter, and has a stroke or some other mark that is no blank.
fn is_drawing(text: &str) -> bool {
    let is_plain_blank = |it| BLANKS.contains(it) && !STROKES.contains(it);
    !text.contains(char::is_alphanumeric) && (text.is_empty() || !text.chars().all(is_plain_blank))
}

fn length(text: &str) -> usize {
    text.chars().count()
}
