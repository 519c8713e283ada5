//! The lines of a puzzle's file: its comments, its titles and its size.

use csp_core::Grid;

pub(crate) const LONGEST_SIDE: usize = 200;
pub(super) const PZPRV3_IS_REFUSED: &str =
    "the format `pzprv3` is not supported: give the puzzle's plain address, or a line for each row";
const SEPARATORS: [char; 3] = [',', ';', '\t'];

#[derive(Clone, Copy, Debug)]
pub(crate) struct Size {
    pub(crate) height: usize,
    pub(crate) width: usize,
}

impl Size {
    pub(crate) fn cells(self) -> usize {
        self.height * self.width
    }

    /// The grid of this size that has these cells, row by row.
    pub(crate) fn grid<T: Copy>(self, cells: &[T]) -> Grid<T> {
        Grid::from_fn(self.height, self.width, |row, column| cells[row * self.width + column])
    }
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
    pub(super) fn characters(self) -> Vec<&'a str> {
        self.words().iter().flat_map(|word| word.matches(|_: char| true)).collect()
    }

    pub(super) fn fields_or_words(self) -> Vec<&'a str> {
        if self.text.contains(SEPARATORS) { self.fields() } else { self.words() }
    }

    pub(super) fn has_an_empty_field(self) -> bool {
        let fields = self.fields();
        fields.len() > 1 && fields.contains(&"")
    }

    /// A row whose first cell is `#` has no word, and so is no comment.
    fn is_comment(self) -> bool {
        let is_a_word = |word: &&str| word.matches(char::is_alphabetic).count() > 1;
        self.text.trim_start().starts_with('#') && self.words().iter().skip(1).any(is_a_word)
    }
}

/// Every line but the comments and Markdown's fences. Refuses `pzprv3`, which would be misread.
pub(crate) fn lines(text: &str) -> Result<Vec<Line<'_>>, String> {
    if text.trim_start().starts_with("pzprv3") {
        return Err(PZPRV3_IS_REFUSED.into());
    }
    let lines = (1..).zip(text.lines()).map(|(number, text)| Line { number, text });
    Ok(lines.filter(|line| !line.is_comment() && !line.text.starts_with("```")).collect())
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
