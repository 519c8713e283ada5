//! Squares, and how queens on them attack each other.

use std::fmt;

use rustc_hash::FxHashMap;

/// A square. Rows count from 0 at the top, and columns from 0 at the left. It prints as `ROW,COL`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Square {
    /// The row.
    pub row: usize,
    /// The column.
    pub column: usize,
}

impl Square {
    /// The four lines through the square, each with a number that only its own squares share.
    pub(crate) fn lines(self) -> [(Line, usize); 4] {
        [
            (Line::Row, self.row),
            (Line::Column, self.column),
            (Line::Diagonal, self.row.wrapping_add(self.column)),
            (Line::Diagonal, self.row.wrapping_sub(self.column)),
        ]
    }
}

impl fmt::Display for Square {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{},{}", self.row, self.column)
    }
}

/// A kind of line along which a queen attacks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Line {
    /// A row.
    Row,
    /// A column.
    Column,
    /// A diagonal, in either direction.
    Diagonal,
}

/// Two queens that attack each other.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Attack {
    /// Their squares.
    pub queens: [Square; 2],
    /// The line that they share.
    pub line: Line,
}

impl Attack {
    /// The first of the queens that attacks an earlier one, with that one. Takes linear time.
    pub fn first_among(queens: impl IntoIterator<Item = Square>) -> Option<Self> {
        let mut holders: [FxHashMap<usize, Square>; 4] = Default::default();
        for queen in queens {
            for ((line, number), holders) in queen.lines().into_iter().zip(&mut holders) {
                if let Some(earlier) = holders.insert(number, queen) {
                    return Some(Self { queens: [earlier, queen], line });
                }
            }
        }
        None
    }
}

impl fmt::Display for Attack {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [one, other] = self.queens;
        let line = match self.line {
            Line::Row => "row",
            Line::Column => "column",
            Line::Diagonal => "diagonal",
        };
        write!(f, "the queens at ({one}) and ({other}) attack each other along a {line}")
    }
}
