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
/// A longer field is more than a band of three rows, and so is meant as a whole puzzle.
const CELLS_IN_A_BAND: usize = 27;
/// A field of this length lacks at most a row of a puzzle, and so is no word.
const NEARLY_A_PUZZLE: usize = 72;
/// A lone field up to this length is a label, such as a puzzle's number.
const LONGEST_LABEL: usize = 4;
/// A line is text if at least one of so many fields is a word.
const MOST_FIELDS_FOR_A_WORD: usize = 7;
const TOO_MANY_DIGITS: &str = "the text up to here has the digits of a puzzle, but not in lines of \
    just 9 or 81 cells: put # before each line that is a note";

struct Line {
    number: usize,
    content: Content,
}

enum Content {
    Cells(Vec<char>),
    /// Blank, a comment, or a rule between blocks.
    Gap,
    /// Text, with its number of digits that could be clues.
    Title {
        digits: usize,
    },
    /// `9 9`, which announces one grid.
    Size,
}

impl Line {
    fn cells(&self) -> &[char] {
        match &self.content {
            Content::Cells(cells) => cells,
            _ => &[],
        }
    }

    fn is_row(&self) -> bool {
        self.cells().len() == 9
    }

    fn is_size(&self) -> bool {
        matches!(self.content, Content::Size)
    }
}

#[derive(PartialEq)]
struct Size {
    rows: usize,
    columns: usize,
}

/// Nothing is returned unless the whole text is sound, so a missing cell never shifts a grid.
pub(crate) fn puzzles(text: &str) -> Result<Vec<Digits>, String> {
    let lines = classify_all(text)?;
    check_announced_grids(&lines)?;
    check_heights(&lines)?;

    let cells: Vec<char> = lines.iter().flat_map(Line::cells).copied().collect();
    if cells.is_empty() {
        return Err("there is no puzzle in the input".into());
    }
    Ok(cells.chunks(81).map(digits).collect())
}

fn digits(cells: &[char]) -> Digits {
    Grid::from_fn(9, 9, |row, column| cells[9 * row + column].to_digit(10).unwrap_or(0).into())
}

/// Each grid has nine rows, with nothing but gaps between them.
fn check_heights(lines: &[Line]) -> Result<(), String> {
    // The line that the last grid starts on, and its rows so far.
    let mut start = 0;
    let mut rows = 0;
    for run in lines.chunk_by(|one, next| one.is_row() && next.is_row()) {
        let first = &run[0];
        if first.is_row() {
            if rows == 0 {
                start = first.number;
            }
            // Rows may run on into the next grid only in whole bands.
            let total = rows + run.len();
            if total > 9 && rows > 6 {
                return Err(bad_height(start, rows));
            }
            if total > 9 && total % 3 != 0 {
                return Err(bad_height(start, total));
            }
            rows = total % 9;
        } else if rows > 0 && !matches!(first.content, Content::Gap) {
            return Err(bad_height(start, rows));
        }
    }
    if rows > 0 { Err(bad_height(start, rows)) } else { Ok(()) }
}

fn bad_height(start: usize, rows: usize) -> String {
    format!("line {start}: a grid has 9 rows, but the one that starts here has {rows}")
}

/// Variants such as Jigsaw Sudoku follow their clues with a second grid, which is no puzzle.
fn check_announced_grids(lines: &[Line]) -> Result<(), String> {
    for part in lines.chunk_by(|_, next| !next.is_size()) {
        let first = &part[0];
        let rows = part.iter().flat_map(Line::cells).count() / 9;
        if first.is_size() && rows != 9 {
            return Err(format!("line {}: it announces 9 rows, but {rows} follow", first.number));
        }
    }
    Ok(())
}

/// The two numbers of a line `ROWS COLUMNS`, which a spreadsheet may pad with empty fields.
fn size_in(line: &str) -> Option<Size> {
    let is_separator = |sign: char| sign.is_whitespace() || ",;\"".contains(sign);
    let (rows, columns) = line.trim().trim_end_matches(is_separator).split_once(is_separator)?;
    Some(Size { rows: rows.parse().ok()?, columns: columns.trim_start_matches(' ').parse().ok()? })
}

fn is_nine_by_nine(line: &str) -> bool {
    size_in(line) == Some(Size { rows: 9, columns: 9 })
}

/// The text with each line `9 9` left blank, since a padded one would pass for a spreadsheet's row.
fn without_sizes(text: &str) -> String {
    let mut rest = String::new();
    for line in text.lines() {
        if !is_nine_by_nine(line) {
            rest += line;
        }
        rest.push('\n');
    }
    rest
}

fn classify_all(text: &str) -> Result<Vec<Line>, String> {
    let plain_lines = plain_lines(&without_sizes(text))?;
    let mut lines = Vec::new();
    let mut skipped_digits = 0;
    let mut unused_strokes = STROKES.to_string();

    for (number, (written, plain)) in (1..).zip(text.lines().zip(plain_lines)) {
        let content = if is_nine_by_nine(written) {
            Content::Size
        } else {
            classify(&plain).map_err(|cause| bad_line(number, written, &cause))?
        };

        match &content {
            Content::Title { digits } => skipped_digits += digits,
            Content::Cells(cells) if cells.iter().any(char::is_ascii_digit) => {
                skipped_digits = 0;
                unused_strokes.retain(|stroke| !cells.contains(&stroke));
            }
            _ => {}
        }
        if skipped_digits >= FEWEST_CLUES {
            return Err(format!("line {number}: {TOO_MANY_DIGITS}"));
        }
        lines.push(Line { number, content });
    }

    // `---------` is an empty row only in a text that has that blank beside its clues.
    for line in &mut lines {
        if let Content::Cells(cells) = &line.content
            && cells.iter().all(|&cell| unused_strokes.contains(cell))
        {
            line.content = Content::Gap;
        }
    }
    Ok(lines)
}

/// A first line that is no row may be the size of another kind of Sudoku.
fn bad_line(number: usize, written: &str, cause: &str) -> String {
    match size_in(written) {
        Some(Size { rows, columns }) if number == 1 => {
            format!("line 1: only a Sudoku of 9 by 9 is supported, not {rows} by {columns}")
        }
        _ => format!("line {number}: {cause}"),
    }
}

fn classify(line: &str) -> Result<Content, String> {
    let fields = fields(line);
    if is_drawing(&fields.concat()) {
        // Nine strokes of one kind may yet be an empty row.
        return Ok(match cells(&fields) {
            Ok(row) if row.iter().all(|&cell| cell == row[0]) => Content::Cells(row),
            _ => Content::Gap,
        });
    }
    if let Some(puzzles) = whole_puzzles(&fields)? {
        return Ok(Content::Cells(puzzles));
    }

    // The cells are the longest stretch between words.
    let stretches = fields.split(|field| is_word(field));
    let groups = stretches.max_by_key(|stretch| length(&stretch.concat())).unwrap_or_default();
    if let Ok(cells) = cells(groups)
        && !is_drawing(&groups.concat())
    {
        return Ok(Content::Cells(cells));
    }
    if is_text(line, &fields) {
        return Ok(Content::Title { digits: line.matches(is_clue).count() });
    }

    // With a field for each cell, a word among them is the fault to name.
    let meant_as_cells = if fields.len().is_multiple_of(9) { &fields } else { groups };
    cells(meant_as_cells).map(Content::Cells)
}

/// What lies between the separators of a line. A field such as `6.0` becomes one symbol.
fn fields(line: &str) -> Vec<&str> {
    let is_separator = |sign: char| {
        let draws_a_box = ('─'..='╿').contains(&sign);
        sign.is_whitespace() || ",;:|!=\"'[](){}".contains(sign) || draws_a_box
    };
    let fields = line.split(is_separator).filter(|field| !field.is_empty());
    fields.map(|field| cell(field).unwrap_or(field)).collect()
}

/// The cells of the fields that are whole puzzles, if any is. The other fields are then notes.
fn whole_puzzles(fields: &[&str]) -> Result<Option<Vec<char>>, String> {
    let mut grids = Vec::new();
    for &field in fields {
        if length(field) > CELLS_IN_A_BAND && !is_word(field) && !is_drawing(field) {
            grids.push(cells(&[field])?);
        }
    }
    let Some((first, later)) = grids.split_first() else { return Ok(None) };
    if later.iter().any(|grid| is_a_map_of_regions(grid)) {
        return Err("the puzzle has a map of regions, and Jigsaw Sudoku is not supported".into());
    }

    // Beside a puzzle, a full grid is its solution.
    let mut puzzles = Vec::new();
    for grid in &grids {
        let is_full = grid.iter().copied().all(is_clue);
        if !is_full {
            puzzles.extend(grid);
        }
    }
    Ok(Some(if puzzles.is_empty() { first.clone() } else { puzzles }))
}

/// Whether a line is a title or a note, and so no faulty row.
fn is_text(line: &str, fields: &[&str]) -> bool {
    let words = fields.iter().filter(|field| is_word(field)).count();
    let has_many_words = MOST_FIELDS_FOR_A_WORD * words >= fields.len();
    let is_a_label = matches!(fields, [label] if length(label) <= LONGEST_LABEL);
    let is_one_spaced_word = is_word(&fields.concat()) && !line.contains(char::is_numeric);
    has_many_words || is_a_label || is_one_spaced_word
}

/// The cells of a row, or of whole puzzles.
fn cells(groups: &[&str]) -> Result<Vec<char>, String> {
    for &group in groups {
        if let Some(sign) = group.matches(|sign| !is_cell(sign)).next() {
            let odd = if is_word(group) { group } else { sign };
            return Err(format!(
                "{odd:?} is not a cell: 1 to 9, or one of 0{BLANKS} for an empty one"
            ));
        }
    }

    let cells = Vec::from_iter(groups.concat().chars());
    if cells.len() != 9 && (cells.is_empty() || cells.len() % 81 != 0) {
        return Err(format!("a row has 9 cells and a puzzle 81, but this has {}", cells.len()));
    }
    // A number at the end could otherwise make up for a missing cell.
    if groups.iter().any(|group| length(group) != length(groups[0])) {
        return Err("the cells are in groups of different sizes".into());
    }
    Ok(cells)
}

/// A map of regions has each digit nine times, like a solution, but repeats one in a row.
fn is_a_map_of_regions(cells: &[char]) -> bool {
    let has_nine = |digit: char| cells.iter().filter(|&&cell| cell == digit).count() == 9;
    let lacks_a_digit = |row: &[char]| ('1'..='9').any(|digit| !row.contains(&digit));
    cells.len() == 81 && ('1'..='9').all(has_nine) && cells.chunks(9).any(lacks_a_digit)
}

fn is_cell(symbol: char) -> bool {
    symbol.is_ascii_digit() || BLANKS.contains(symbol)
}

fn is_clue(symbol: char) -> bool {
    ('1'..='9').contains(&symbol)
}

/// Two different letters make a word, unless it is nearly as long as a puzzle, and no URL.
fn is_word(field: &str) -> bool {
    let mut letters = field.chars().filter(|&sign| sign.is_alphabetic() && !BLANKS.contains(sign));
    let Some(first) = letters.next() else { return false };
    let has_another = letters.any(|letter| letter != first);
    has_another && (length(field) < NEARLY_A_PUZZLE || field.starts_with("//"))
}

/// Whether a text has no clue or letter, and has a stroke or some other mark that is no blank.
fn is_drawing(text: &str) -> bool {
    let is_plain_blank = |sign| BLANKS.contains(sign) && !STROKES.contains(sign);
    !text.contains(char::is_alphanumeric) && (text.is_empty() || !text.chars().all(is_plain_blank))
}

fn length(text: &str) -> usize {
    text.chars().count()
}
