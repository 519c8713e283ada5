//! Reads puzzles as people keep them: one a line, or as grids of nine lines.

use csp_core::Grid;

use super::model::Digits;
use super::spreadsheet::plain_lines;

/// A longer stretch of cells with nothing between them can only be meant as a whole puzzle.
const LONGEST_GROUP: usize = 27;
/// A title may start with a number of up to this many digits.
const LONGEST_NUMBER: usize = 4;

enum Line {
    /// Blank, a comment, or a rule between blocks.
    Spacer,
    Title,
    Cells(Vec<i64>),
}

/// Nothing is returned unless the whole text is sound, so a missing cell never shifts a grid.
pub(crate) fn puzzles(text: &str) -> Result<Vec<Digits>, String> {
    let mut puzzles = Vec::new();
    let mut grid = PartialGrid::default();
    for (number, line) in (1..).zip(plain_lines(text)?) {
        let cells = match classify(&line).map_err(|it| format!("line {number}: {it}"))? {
            Line::Spacer => {
                grid.note_spacer();
                continue;
            }
            Line::Title => {
                grid.expect_none()?;
                continue;
            }
            Line::Cells(row) if row.len() == 9 => grid.add(number, row),
            Line::Cells(puzzle) => grid.expect_none().map(|()| Some(puzzle))?,
        };
        puzzles
            .extend(cells.map(|cells| Grid::from_fn(9, 9, |row, column| cells[9 * row + column])));
    }
    grid.expect_none()?;
    if puzzles.is_empty() { Err("there is no puzzle in the input".into()) } else { Ok(puzzles) }
}

#[derive(Default)]
struct PartialGrid {
    first_line: usize,
    cells: Vec<i64>,
    /// The first grid with a gap in an odd place, and its rows before that. If rows are left over
    /// in the end, that is most likely the one that lacks some.
    suspect: Option<(usize, usize)>,
}

impl PartialGrid {
    /// Returns the cells when the grid is whole.
    fn add(&mut self, line: usize, row: Vec<i64>) -> Option<Vec<i64>> {
        if self.cells.is_empty() {
            self.first_line = line;
        }
        self.cells.extend(row);
        (self.cells.len() == 81).then(|| std::mem::take(&mut self.cells))
    }

    fn note_spacer(&mut self) {
        let rows = self.cells.len() / 9;
        if rows > 6 {
            self.suspect.get_or_insert((self.first_line, rows));
        }
    }

    fn expect_none(&mut self) -> Result<(), String> {
        let (line, rows) = self.suspect.take().unwrap_or((self.first_line, self.cells.len() / 9));
        if self.cells.is_empty() {
            return Ok(());
        }
        Err(format!("line {line}: the grid that starts here has only {rows} of its 9 rows"))
    }
}

fn is_cell(symbol: char) -> bool {
    symbol.is_ascii_digit() || symbol == '.'
}

fn is_separator(symbol: char) -> bool {
    symbol.is_whitespace() || ",;|:!+\"'[]".contains(symbol) || ('─'..='╿').contains(&symbol)
}

fn digits(text: &str) -> impl Iterator<Item = i64> {
    text.chars().map(|symbol| symbol.to_digit(10).unwrap_or(0).into())
}

fn classify(line: &str) -> Result<Line, String> {
    if let Some(puzzle) = line.split(|it| !is_cell(it)).find(|it| it.len() > LONGEST_GROUP) {
        return match puzzle.len() {
            81 => Ok(Line::Cells(digits(puzzle).collect())),
            cells => Err(format!("a puzzle has 81 cells, but this has {cells}")),
        };
    }
    let is_rule =
        (line.contains("--") || line.contains("==")) && !line.contains(char::is_alphanumeric);
    let (start, rest) =
        line.split_at(line.find(|it| !is_cell(it) && !is_separator(it)).unwrap_or(line.len()));
    let groups: Vec<&str> = start.split(is_separator).filter(|it| !it.is_empty()).collect();
    let cells: Vec<i64> = groups.iter().flat_map(|it| digits(it)).collect();
    // Groups of one size leave no room for a trailing field to make up for a missing cell.
    let is_even = groups.iter().all(|it| it.len() == groups[0].len());
    let is_text =
        rest.contains(char::is_alphabetic) || line.chars().filter(|&it| is_cell(it)).count() < 8;
    match (cells.len(), rest.chars().next()) {
        (0, None) => Ok(Line::Spacer),
        _ if is_rule => Ok(Line::Spacer),
        (_, Some(symbol)) if symbol.is_numeric() && !rest.contains(char::is_alphabetic) => {
            Err(format!("{symbol:?} is not a plain digit"))
        }
        (9, _) => Ok(Line::Cells(cells)),
        (81, _) if is_even => Ok(Line::Cells(cells)),
        (..=LONGEST_NUMBER, _) if is_text && groups.len() <= 1 && !hides_a_puzzle(line) => {
            Ok(Line::Title)
        }
        (..81, Some(symbol)) => {
            Err(format!("{symbol:?} is not a cell (1 to 9, or 0 or . for an empty one)"))
        }
        (count, _) => Err(format!("a row has 9 cells and a puzzle 81, but this line has {count}")),
    }
}

/// Whether a line that starts like a title is mostly cells.
fn hides_a_puzzle(line: &str) -> bool {
    let cells = line.chars().filter(|&it| is_cell(it)).count();
    cells >= 8 && cells > 3 * line.chars().filter(|it| it.is_alphabetic()).count()
}
