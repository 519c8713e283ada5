//! The four ways to go from a cell.

/// A way to go on a [`Grid`](crate::Grid), whose first row is at the top.
///
/// ```
/// use csp_core::{Direction, Grid};
///
/// let grid = Grid::from_rows([['a', 'b', 'c'], ['d', 'e', 'f']])?;
/// let in_line = Direction::ALL.map(|direction| grid.ray((0, 0), direction));
/// assert_eq!(String::from_iter(in_line.concat()), "bcd");
/// # Ok::<(), csp_core::ModelError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Direction {
    /// To the row before.
    Up,
    /// To the column before.
    Left,
    /// To the column after.
    Right,
    /// To the row after.
    Down,
}

impl Direction {
    /// All four, in the reading order of the cells that they lead to.
    pub const ALL: [Self; 4] = [Self::Up, Self::Left, Self::Right, Self::Down];

    /// The way back.
    pub fn opposite(self) -> Self {
        match self {
            Self::Up => Self::Down,
            Self::Left => Self::Right,
            Self::Right => Self::Left,
            Self::Down => Self::Up,
        }
    }

    /// The direction after a quarter of a turn, with the hands of a clock.
    pub fn clockwise(self) -> Self {
        match self {
            Self::Up => Self::Right,
            Self::Left => Self::Up,
            Self::Right => Self::Down,
            Self::Down => Self::Left,
        }
    }

    /// `None` above the first row, or before the first column.
    pub(super) fn step_from(self, (row, column): (usize, usize)) -> Option<(usize, usize)> {
        Some(match self {
            Self::Up => (row.checked_sub(1)?, column),
            Self::Left => (row, column.checked_sub(1)?),
            Self::Right => (row, column.checked_add(1)?),
            Self::Down => (row.checked_add(1)?, column),
        })
    }
}
