//! Reads a nonogram's clues, as a plain list, in Steve Simpson's `.non` format, or from a puzz.link
//! address.
//!
//! A plain list has a line `ROWS COLUMNS`, then a line with the blocks of each row, then one for
//! each column. A `.non` file has the keys `width` and `height`, and those lines below the keys
//! `rows` and `columns`.

use crate::pencil::clues::Clue;
use crate::pencil::codes::Data;
use crate::pencil::lines::{self, LONGEST_SIDE, Line, Size};
use crate::pencil::read::either;

/// The keys that leave the puzzle as it is. `goal` is its author's answer.
const NOTES: [&str; 12] = [
    "catalogue",
    "title",
    "by",
    "copyright",
    "license",
    "description",
    "comment",
    "note",
    "id",
    "maxrule",
    "color",
    "goal",
];
/// The keys that state the puzzle.
const PARTS: [&str; 5] = ["width", "height", "rows", "columns", "saved"];

/// The lengths of a line's blocks.
pub(crate) type Blocks = Vec<usize>;

#[derive(Debug, PartialEq)]
pub(crate) struct Nonogram {
    pub(crate) rows: Vec<Blocks>,
    pub(crate) columns: Vec<Blocks>,
    /// Whether each cell is known to have ink, row by row. Empty if the file gives no cells.
    pub(crate) givens: Vec<Option<bool>>,
}

pub(crate) fn nonogram(text: &str) -> Result<Nonogram, String> {
    let nonogram = either(text, "nonogram", from_data, plain_or_keyed)?;
    let across: usize = nonogram.rows.iter().flatten().sum();
    let down: usize = nonogram.columns.iter().flatten().sum();
    if across != down {
        return Err(format!(
            "there is no solution: the rows have {across} cells of ink, and the columns {down}"
        ));
    }
    Ok(nonogram)
}

/// An address has the columns and then the rows.
fn from_data(data: &mut Data<'_>) -> Result<Nonogram, String> {
    let Size { height, width } = data.size;
    // Each line has a place for as many blocks as could fit.
    let places_in_a_column = height.div_ceil(2);
    let places_in_a_row = width.div_ceil(2);
    let places = data.numbers(width * places_in_a_column + height * places_in_a_row)?;
    let (above, beside) = places.split_at(width * places_in_a_column);

    let mut nonogram = Nonogram { rows: Vec::new(), columns: Vec::new(), givens: Vec::new() };
    for (number, column) in (1..).zip(above.chunks(places_in_a_column)) {
        nonogram.columns.push(blocks_in_places(column, height, &format!("column {number}"))?);
    }
    for (number, row) in (1..).zip(beside.chunks(places_in_a_row)) {
        nonogram.rows.push(blocks_in_places(row, width, &format!("row {number}"))?);
    }
    Ok(nonogram)
}

/// The first place is the one next to the grid, and so has the last block.
fn blocks_in_places(places: &[Option<Clue>], room: usize, line: &str) -> Result<Blocks, String> {
    let mut lengths = Blocks::new();
    for &clue in places.iter().rev().flatten() {
        match clue {
            Clue::Number(0) => {}
            Clue::Number(length) => lengths.push(length),
            Clue::Unknown => {
                return Err(format!(
                    "the address has `?` for {line}, but a block needs its length"
                ));
            }
        }
    }
    if !fit(&lengths, room) {
        return Err(format!("the address has blocks for {line} that do not fit {room} cells"));
    }
    Ok(lengths)
}

fn plain_or_keyed(lines: &[Line<'_>]) -> Result<Nonogram, String> {
    let has_keys =
        lines.iter().any(|&line| matches!(key_of(line).as_deref(), Some("width" | "columns")));
    if has_keys { keyed(lines) } else { plain(lines) }
}

fn plain(lines: &[Line<'_>]) -> Result<Nonogram, String> {
    let position = lines::size_line(lines).ok_or("there is no line `ROWS COLUMNS` at the start")?;
    let Size { height, width } = lines::checked_size(lines[position])?;
    let below = without_blanks(&lines[position + 1..]);
    if below.len() != height + width {
        return Err(lines[position].error(&format!(
            "it announces {height} + {width} lines, but {} follow; one with no ink is `0`",
            below.len()
        )));
    }
    from_lines(&below[..height], &below[height..])
}

/// A key's line, with the lines up to the next key.
struct Entry<'a> {
    key: String,
    line: Line<'a>,
    below: &'a [Line<'a>],
}

fn key_of(line: Line<'_>) -> Option<String> {
    let first = line.words().first()?.trim_end_matches(':').to_lowercase();
    first.starts_with(char::is_alphabetic).then_some(first)
}

fn entries<'a>(lines: &'a [Line<'a>]) -> Result<Vec<Entry<'a>>, String> {
    if let Some(divider) = lines.iter().find(|line| line.text.trim() == "====") {
        return Err(divider.error("`====` starts another puzzle, but a file must have just one"));
    }

    let mut entries = Vec::<Entry<'_>>::new();
    for group in lines.chunk_by(|_, &next| key_of(next).is_none()) {
        let line = group[0];
        let key = key_of(line).unwrap_or_default();
        let below = if key.is_empty() { group } else { &group[1..] };

        let is_a_part = PARTS.contains(&key.as_str());
        if is_a_part && entries.iter().any(|entry| entry.key == key) {
            return Err(line.error(&format!("`{key}` is given twice")));
        }
        if !key.is_empty() && !is_a_part && !NOTES.contains(&key.as_str()) {
            return Err(line.error(&format!("{key:?} is an unknown key")));
        }
        let takes_lines = matches!(key.as_str(), "rows" | "columns" | "goal");
        if !takes_lines && let Some(stray) = without_blanks(below).first() {
            return Err(stray.error("expected a key, such as `rows`"));
        }
        entries.push(Entry { key, line, below });
    }
    Ok(entries)
}

fn keyed(lines: &[Line<'_>]) -> Result<Nonogram, String> {
    let entries = entries(lines)?;
    let rows = lines_below(&entries, "rows", "height")?;
    let columns = lines_below(&entries, "columns", "width")?;
    let mut nonogram = from_lines(&rows, &columns)?;
    if let Some(saved) = find(&entries, "saved") {
        nonogram.givens = saved.givens(rows.len() * columns.len())?;
    }
    Ok(nonogram)
}

fn find<'a, 'b>(entries: &'b [Entry<'a>], key: &str) -> Option<&'b Entry<'a>> {
    entries.iter().find(|entry| entry.key == key)
}

/// The lines below a key, which are as many as the key `count_key` says.
fn lines_below<'a>(
    entries: &[Entry<'a>],
    key: &str,
    count_key: &str,
) -> Result<Vec<Line<'a>>, String> {
    let entry = find(entries, key).ok_or(format!("there is no `{key}`"))?;
    let count = match find(entries, count_key) {
        Some(counter) => counter.count()?,
        // The count may also follow the key, as in `rows 10`.
        None if !entry.value().is_empty() => entry.count()?,
        None => return Err(format!("there is no `{count_key}`")),
    };
    entry.lines(count)
}

impl<'a> Entry<'a> {
    fn value(&self) -> String {
        self.line.words()[1..].join(" ")
    }

    fn count(&self) -> Result<usize, String> {
        match self.value().parse() {
            Ok(count @ 1..=LONGEST_SIDE) => Ok(count),
            _ => {
                let cause = format!("`{}` takes a number from 1 to {LONGEST_SIDE}", self.key);
                Err(self.line.error(&cause))
            }
        }
    }

    /// A blank line has no ink, unless there are enough lines without the blank ones.
    fn lines(&self, count: usize) -> Result<Vec<Line<'a>>, String> {
        let written = without_blanks(self.below);
        if written.len() == count {
            return Ok(written);
        }
        match self.below.split_at_checked(count) {
            Some((lines, rest)) if without_blanks(rest).is_empty() => Ok(lines.to_vec()),
            _ => Err(self.line.error(&format!(
                "`{}` should have {count} lines, but has {}; one with no ink is `0`",
                self.key,
                written.len()
            ))),
        }
    }

    fn givens(&self, cells: usize) -> Result<Vec<Option<bool>>, String> {
        let signs = self.value();
        if signs.len() != cells || signs.contains(|sign| !"01?".contains(sign)) {
            let cause = format!("`saved` takes 0, 1 or ? for each of {cells} cells");
            return Err(self.line.error(&cause));
        }
        let given = |sign| match sign {
            '1' => Some(true),
            '0' => Some(false),
            _ => None,
        };
        Ok(signs.chars().map(given).collect())
    }
}

fn without_blanks<'a>(lines: &[Line<'a>]) -> Vec<Line<'a>> {
    lines.iter().copied().filter(|line| !line.words().is_empty()).collect()
}

fn from_lines(rows: &[Line<'_>], columns: &[Line<'_>]) -> Result<Nonogram, String> {
    check_one_colour(&[rows, columns].concat())?;
    let mut nonogram = Nonogram { rows: Vec::new(), columns: Vec::new(), givens: Vec::new() };
    for &row in rows {
        nonogram.rows.push(blocks(row, columns.len())?);
    }
    for &column in columns {
        nonogram.columns.push(blocks(column, rows.len())?);
    }
    Ok(nonogram)
}

/// A block's length may have a letter after it, for its colour.
fn length_in(word: &str) -> &str {
    word.strip_suffix(char::is_alphabetic).unwrap_or(word)
}

fn check_one_colour(lines: &[Line<'_>]) -> Result<(), String> {
    let mut first_colour = None;
    for line in lines {
        for word in line.words() {
            let length = length_in(word);
            let colour = &word[length.len()..];
            let is_a_block = length.parse::<usize>().is_ok_and(|length| length > 0);
            if !is_a_block {
                continue;
            }
            let first_colour = *first_colour.get_or_insert(colour);
            if colour != first_colour {
                let cause = format!("{word:?} has a second colour, and colours are not supported");
                return Err(line.error(&cause));
            }
        }
    }
    Ok(())
}

fn blocks(line: Line<'_>, room: usize) -> Result<Blocks, String> {
    let mut lengths = Blocks::new();
    for word in line.words() {
        match length_in(word).parse() {
            Ok(0) => {}
            Ok(length) if length <= room => lengths.push(length),
            _ => {
                let cause = format!("expected whole numbers up to {room}, not {word:?}");
                return Err(line.error(&cause));
            }
        }
    }

    if !fit(&lengths, room) {
        return Err(line.error(&format!("these blocks do not fit {room} cells")));
    }
    Ok(lengths)
}

fn fit(lengths: &[usize], room: usize) -> bool {
    let ink: usize = lengths.iter().sum();
    let gaps = lengths.len().saturating_sub(1);
    ink + gaps <= room
}

#[test]
fn each_form_reads_like_the_plain_list() {
    let plain = nonogram("3 2\n2\n0\n1\n1 1\n1").unwrap();
    for text in [
        "title \"A # b\"\nwidth 2\nheight 3\n\nrows\n2\n\n1\n\ncolumns\n1,1\n1\n\ngoal \"110010\"",
        "height 3\nwidth 2\ncolumns\n\n1 1\n\n1\n\nrows\n\n2\n\n0\n\n1",
        "rows 3\n2\n0\n1\ncolumns 2\n1,1\n1",
        "color a #ff0000\nwidth 2\nheight 3\nrows\n2a\n0\n1a\ncolumns\n1a,1a\n1a",
        "# A small one\n3x2\n2\n0\n1\n\n1,1\n1",
        "https://puzz.link/p?nonogram/2/3/111g2g1",
        "catalogue \"puzz.link/p?nonogram/1/1/11\"\nrows 3\n2\n0\n1\ncolumns 2\n1,1\n1",
    ] {
        assert_eq!(nonogram(text).as_ref(), Ok(&plain), "{text}");
    }
}

#[test]
fn an_address_gives_the_last_block_of_a_line_first() {
    let plain = nonogram("1 4\n2 1\n1\n1\n0\n1").unwrap();
    assert_eq!(nonogram("puzz.link/p?nonogram/4/1/11g112"), Ok(plain));
}

#[test]
fn bad_lines_and_other_puzzles_are_named() {
    let keyed = "width 2\nheight 1\nrows\n2\ncolumns\n1\n1\n";
    for (text, error) in [
        ("1 2\n1\n1", "line 1: it announces 1 + 2 lines, but 2 follow"),
        ("1 2\n1 1\n1\n1", "line 2: these blocks do not fit"),
        ("1 2\n2\n1\n?", "line 4: expected whole numbers up to 1, not \"?\""),
        ("1 2\n1\n1\n1", "there is no solution: the rows have 1 cells of ink, and the columns 2"),
        (&keyed.replace("rows\n2", "rows\n1a,1b"), "line 4: \"1b\" has a second colour"),
        (&keyed.replace("height 1\n", ""), "there is no `height`"),
        (&keyed.replace("height 1", "height 1\n2"), "line 3: expected a key"),
        (&format!("{keyed}1"), "line 5: `columns` should have 2 lines, but has 3"),
        (&format!("{keyed}====\n{keyed}"), "line 8: `====` starts another puzzle"),
        ("puzz.link/p?nonogram/2/1/1.2", "the address has `?` for column 2"),
        ("puzz.link/p?nonogram/2/1/113", "the address has blocks for row 1 that do not fit 2"),
        (&keyed.repeat(2), "line 8: `width` is given twice"),
        (&format!("{keyed}diagonals"), "line 8: \"diagonals\" is an unknown key"),
        (&format!("{keyed}saved \"1\""), "line 8: `saved` takes"),
    ] {
        let message = nonogram(text).unwrap_err();
        assert!(message.starts_with(error), "{message}");
    }
}
