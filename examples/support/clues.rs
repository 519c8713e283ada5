//! Reads the clues of a pencil puzzle on a grid.
//!
//! A file may start with titles and a line `ROWS COLUMNS`, and then has a line for each row. The
//! cells have spaces or a spreadsheet's separators between them, or else each is one character.

#![allow(dead_code, reason = "no one puzzle needs all of it")]

use std::ops::RangeInclusive;

use csp_core::Grid;

pub(crate) const LONGEST_SIDE: usize = 200;
const BLANKS: [&str; 5] = ["", "-", ".", "_", "·"];
const SEPARATORS: [char; 3] = [',', ';', '\t'];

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

#[derive(Clone, Copy, Debug)]
pub(crate) struct Size {
    pub(crate) height: usize,
    pub(crate) width: usize,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Line<'a> {
    pub(crate) number: usize,
    pub(crate) text: &'a str,
}

impl<'a> Line<'a> {
    pub(crate) fn words(self) -> Vec<&'a str> {
        let words = self.text.split(|sign: char| sign.is_whitespace() || ",;\"".contains(sign));
        words.filter(|word| !word.is_empty()).collect()
    }

    /// Two numbers, as in `5 7` or `5x7`.
    pub(crate) fn size(self) -> Option<Size> {
        let words = self.words().join(" ").replacen(['x', '×'], " ", 1);
        match Vec::from_iter(words.split_whitespace())[..] {
            [rows, columns] => {
                Some(Size { height: rows.parse().ok()?, width: columns.parse().ok()? })
            }
            _ => None,
        }
    }

    pub(crate) fn error(self, cause: &str) -> String {
        format!("line {}: {cause}", self.number)
    }

    /// A spreadsheet's fields, of which an empty one is an empty cell.
    fn fields(self) -> Vec<&'a str> {
        self.text.split(SEPARATORS).map(|field| field.trim().trim_matches('"')).collect()
    }

    /// The cells of a row that has nothing between them.
    fn characters(self) -> Vec<&'a str> {
        self.words().iter().flat_map(|word| word.matches(|_: char| true)).collect()
    }

    fn fields_or_words(self) -> Vec<&'a str> {
        if self.text.contains(SEPARATORS) { self.fields() } else { self.words() }
    }

    fn has_an_empty_field(self) -> bool {
        let fields = self.fields();
        fields.len() > 1 && fields.contains(&"")
    }

    /// A row whose first cell is `#` has no word, and so is no comment.
    fn is_comment(self) -> bool {
        let is_a_word = |word: &&str| word.matches(char::is_alphabetic).count() > 1;
        self.text.trim_start().starts_with('#') && self.words().iter().skip(1).any(is_a_word)
    }
}

/// Every line but the comments. Refuses the formats of other programs that would be misread.
pub(crate) fn lines(text: &str) -> Result<Vec<Line<'_>>, String> {
    let start = text.trim_start();
    if start.starts_with("pzprv3") {
        return Err("the format `pzprv3` is not supported: give a line for each row".into());
    }
    if start.starts_with("http") && start.contains('?') && start.lines().count() == 1 {
        return Err("a puzzle's web address is not supported: give a line for each row".into());
    }
    let lines = (1..).zip(text.lines()).map(|(number, text)| Line { number, text });
    Ok(lines.filter(|line| !line.is_comment()).collect())
}

/// The position of the line `ROWS COLUMNS`, if only titles come before it.
pub(crate) fn size_line(lines: &[Line<'_>]) -> Option<usize> {
    let is_a_title =
        |line: &Line<'_>| line.words().is_empty() || line.text.contains(char::is_alphabetic);
    let first = lines.iter().position(|line| line.size().is_some() || !is_a_title(line))?;
    lines[first].size().is_some().then_some(first)
}

pub(crate) fn checked_size(line: Line<'_>) -> Result<Size, String> {
    let is_allowed = |side: usize| (1..=LONGEST_SIDE).contains(&side);
    match line.size() {
        Some(size) if is_allowed(size.height) && is_allowed(size.width) => Ok(size),
        _ => Err(line.error(&format!("expected `ROWS COLUMNS`, each from 1 to {LONGEST_SIDE}"))),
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

struct Row<'a> {
    line: Line<'a>,
    cells: Vec<&'a str>,
}

fn rows<'a>(lines: &[Line<'a>]) -> Result<Vec<Row<'a>>, String> {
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
