//! Reads a nonogram's clues, as a plain list or in Steve Simpson's `.non` format.
//!
//! A plain list has a line `ROWS COLUMNS`, then a line with the blocks of each row, then one for
//! each column. A `.non` file has the keys `width` and `height`, and those lines below the keys
//! `rows` and `columns`.

use crate::clues::{self, LONGEST_SIDE, Line};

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
const PARTS: [&str; 5] = ["width", "height", "rows", "columns", "saved"];

/// The lengths of a line's blocks.
pub(crate) type Blocks = Vec<usize>;

#[derive(Debug, PartialEq)]
pub(crate) struct Nonogram {
    pub(crate) rows: Vec<Blocks>,
    pub(crate) columns: Vec<Blocks>,
    /// Whether each cell is known to have ink, row by row. It is empty if the file gives none.
    pub(crate) givens: Vec<Option<bool>>,
}

pub(crate) fn nonogram(text: &str) -> Result<Nonogram, String> {
    let lines = clues::lines(text)?;
    let has_keys = lines
        .iter()
        .any(|&line| key_of(line).is_some_and(|key| key == "width" || key == "columns"));
    let nonogram = if has_keys { keyed(&lines)? } else { plain(&lines)? };
    let [across, down] =
        [&nonogram.rows, &nonogram.columns].map(|lines| lines.concat().iter().sum::<usize>());
    if across != down {
        return Err(format!(
            "there is no solution: the rows have {across} cells of ink, and the columns {down}"
        ));
    }
    Ok(nonogram)
}

fn plain(lines: &[Line<'_>]) -> Result<Nonogram, String> {
    let position = clues::size_line(lines).ok_or("there is no line `ROWS COLUMNS` at the start")?;
    let [height, width] = clues::checked_size(lines[position])?;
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
    Some(first).filter(|word| word.starts_with(char::is_alphabetic))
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
        if PARTS.contains(&&*key) && entries.iter().any(|entry| entry.key == key) {
            return Err(line.error(&format!("`{key}` is given twice")));
        }
        if !key.is_empty() && !PARTS.contains(&&*key) && !NOTES.contains(&&*key) {
            return Err(line.error(&format!("{key:?} is an unknown key")));
        }
        let has_lines = ["rows", "columns", "goal"].contains(&&*key);
        if let Some(stray) = without_blanks(below).first().filter(|_| !has_lines) {
            return Err(stray.error("expected a key, such as `rows`"));
        }
        entries.push(Entry { key, line, below });
    }
    Ok(entries)
}

fn keyed(lines: &[Line<'_>]) -> Result<Nonogram, String> {
    let entries = entries(lines)?;
    let find = |key: &str| entries.iter().find(|entry| entry.key == key);
    let lines_of = |key: &str, count_key: &str| {
        let entry = find(key).ok_or(format!("there is no `{key}`"))?;
        // The count may also follow the key, as in `rows 10`.
        let counter = find(count_key).or(Some(entry).filter(|entry| entry.line.words().len() > 1));
        entry.lines(counter.ok_or(format!("there is no `{count_key}`"))?.count()?)
    };
    let mut nonogram = from_lines(&lines_of("rows", "height")?, &lines_of("columns", "width")?)?;
    if let Some(saved) = find("saved") {
        nonogram.givens = saved.givens(nonogram.rows.len() * nonogram.columns.len())?;
    }
    Ok(nonogram)
}

impl<'a> Entry<'a> {
    fn value(&self) -> String {
        self.line.words()[1..].join(" ")
    }

    fn count(&self) -> Result<usize, String> {
        let count = self.value().parse().ok().filter(|count| (1..=LONGEST_SIDE).contains(count));
        count.ok_or(
            self.line.error(&format!("`{}` takes a number from 1 to {LONGEST_SIDE}", self.key)),
        )
    }

    /// A blank line has no ink, unless there are enough lines without the blank ones.
    fn lines(&self, count: usize) -> Result<Vec<Line<'a>>, String> {
        let written = without_blanks(self.below);
        match self.below.split_at_checked(count) {
            _ if written.len() == count => Ok(written),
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
            return Err(self
                .line
                .error(&format!("`saved` takes 0, 1 or ? for each of {cells} cells")));
        }
        Ok(signs.chars().map(|sign| (sign != '?').then_some(sign == '1')).collect())
    }
}

fn without_blanks<'a>(lines: &[Line<'a>]) -> Vec<Line<'a>> {
    lines.iter().copied().filter(|line| !line.words().is_empty()).collect()
}

fn from_lines(rows: &[Line<'_>], columns: &[Line<'_>]) -> Result<Nonogram, String> {
    check_one_colour(&[rows, columns].concat())?;
    Ok(Nonogram {
        rows: rows.iter().map(|&row| blocks(row, columns.len())).collect::<Result<_, _>>()?,
        columns: columns
            .iter()
            .map(|&column| blocks(column, rows.len()))
            .collect::<Result<_, _>>()?,
        givens: Vec::new(),
    })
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
            if matches!(length.parse(), Ok(1_usize..))
                && *first_colour.get_or_insert(colour) != colour
            {
                return Err(line.error(&format!(
                    "{word:?} has a second colour, and colours are not supported"
                )));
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
                return Err(
                    line.error(&format!("expected whole numbers up to {room}, not {word:?}"))
                );
            }
        }
    }
    if lengths.iter().sum::<usize>() + lengths.len() > room + 1 {
        return Err(line.error(&format!("these blocks do not fit {room} cells")));
    }
    Ok(lengths)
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
    ] {
        assert_eq!(nonogram(text).as_ref(), Ok(&plain), "{text}");
    }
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
        (&keyed.repeat(2), "line 8: `width` is given twice"),
        (&format!("{keyed}diagonals"), "line 8: \"diagonals\" is an unknown key"),
        (&format!("{keyed}saved \"1\""), "line 8: `saved` takes"),
    ] {
        let message = nonogram(text).unwrap_err();
        assert!(message.starts_with(error), "{message}");
    }
}
