//! A queen in every row.

use crate::{Attack, BoardError, Square};

/// One queen in each row of a square board. It is a solution if none attacks another.
///
/// ```
/// use queens::{Line, Placement};
///
/// assert_eq!(Placement::new(vec![1, 3, 0, 2])?.first_attack(), None);
/// let attack = Placement::new(vec![0, 2, 1, 3])?.first_attack();
/// assert_eq!(attack.map(|attack| attack.line), Some(Line::Diagonal));
/// # Ok::<(), queens::BoardError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Placement {
    pub(crate) columns: Vec<usize>,
}

impl Placement {
    /// From the column of each row's queen.
    ///
    /// # Errors
    ///
    /// If a column is not less than the number of rows.
    pub fn new(columns: Vec<usize>) -> Result<Self, BoardError> {
        let placement = Self { columns };
        let size = placement.size();
        let off_board = placement.queens().find(|queen| queen.column >= size);
        off_board.map_or(Ok(placement), |square| Err(BoardError::OffBoard { square, size }))
    }

    /// N: the number of rows, of columns, and of queens.
    pub fn size(&self) -> usize {
        self.columns.len()
    }

    /// The column of each row's queen.
    pub fn columns(&self) -> &[usize] {
        &self.columns
    }

    /// The queens, from the top.
    pub fn queens(&self) -> impl Iterator<Item = Square> {
        self.columns.iter().enumerate().map(|(row, &column)| Square { row, column })
    }

    /// Two queens that attack each other, or `None` for a solution. Takes linear time.
    pub fn first_attack(&self) -> Option<Attack> {
        let attacker = self.first_attacker()?;
        let shares_a_line = |queen: &Square| {
            queen.lines().iter().zip(attacker.lines()).any(|(&own, others)| own == others)
        };
        Attack::first_among(self.queens().take(attacker.row + 1).filter(shares_a_line))
    }

    /// The first queen that attacks a higher one.
    fn first_attacker(&self) -> Option<Square> {
        // A flag for each line is far smaller and quicker than a record of who holds it.
        let size = self.size();
        let mut is_held = [1, 2, 2].map(|lines| vec![false; lines * size]);
        for queen @ Square { row, column } in self.queens() {
            let lines = [column, row + column, size + row - column];
            for (is_held, line) in is_held.iter_mut().zip(lines) {
                if is_held[line] {
                    return Some(queen);
                }
                is_held[line] = true;
            }
        }
        None
    }
}
