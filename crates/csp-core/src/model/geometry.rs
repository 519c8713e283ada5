//! Where a grid's cells lie to one another, so that a model needs no arithmetic on indices.

use std::borrow::Borrow;
use std::ops::{Bound, Range, RangeBounds};

use super::{Direction, Grid};

/// A row and a column.
pub(super) type Coordinates = (usize, usize);

/// A side of a cell of a [`Grid`]: a stretch of one of the lines between them, or of its rim.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub struct Edge {
    /// The corners that the edge joins, in reading order. A corner has the position of the cell
    /// below it and to its right, so the last is `(height, width)`.
    pub ends: [Coordinates; 2],
    /// The cell above the edge or to its left, and the other. `None` is outside the grid.
    pub cells: [Option<Coordinates>; 2],
}

impl<T> Grid<T> {
    /// A grid of the same shape, in which each cell is its own position. So `positions().lines()` are
    /// the positions in each line.
    pub fn positions(&self) -> Grid<Coordinates> {
        Grid::from_fn(self.height(), self.width(), |row, column| (row, column))
    }

    /// The position of the next cell in a direction, unless that is beyond the rim.
    ///
    /// ```
    /// use csp_core::{Direction, Grid};
    ///
    /// let grid = Grid::from_rows([['a', 'b'], ['c', 'd']])?;
    /// assert_eq!(grid.beside((0, 1), Direction::Down), Some((1, 1)));
    /// assert_eq!(grid.beside((0, 1), Direction::Right), None);
    /// # Ok::<(), csp_core::ModelError>(())
    /// ```
    pub fn beside(&self, at: Coordinates, direction: Direction) -> Option<Coordinates> {
        let (row, column) = direction.step_from(at)?;
        self.if_inside(row, column)
    }

    /// The positions of the cells that share a side with one, in reading order.
    ///
    /// ```
    /// let grid = csp_core::Grid::from_rows([['a', 'b', 'c'], ['d', 'e', 'f']])?;
    /// let top_middle = (0, 1);
    ///
    /// let neighbours = grid.neighbours(top_middle).map(|position| grid[position]);
    /// assert_eq!(String::from_iter(neighbours), "ace");
    ///
    /// let surroundings = grid.surroundings(top_middle).map(|position| grid[position]);
    /// assert_eq!(String::from_iter(surroundings), "acdef");
    /// # Ok::<(), csp_core::ModelError>(())
    /// ```
    pub fn neighbours(&self, at: Coordinates) -> impl Iterator<Item = Coordinates> + use<T> {
        let (own_row, own_column) = at;
        self.surroundings(at).filter(move |&(row, column)| row == own_row || column == own_column)
    }

    /// The positions of the cells that share a side or a corner with one, in reading order.
    pub fn surroundings(&self, at: Coordinates) -> impl Iterator<Item = Coordinates> + use<T> {
        let (own_row, own_column) = at;
        let rows = within_one(own_row, self.height());
        let columns = within_one(own_column, self.width());

        let block = rows.flat_map(move |row| columns.clone().map(move |column| (row, column)));
        block.filter(move |&position| position != at)
    }

    /// The positions of each two cells that share a side, once.
    pub fn adjacent_pairs(&self) -> impl Iterator<Item = (Coordinates, Coordinates)> {
        self.edges().filter_map(|Edge { cells: [before, after], .. }| before.zip(after))
    }

    /// Every side of every cell, once.
    pub fn edges(&self) -> impl Iterator<Item = Edge> {
        self.indexed().flat_map(|(position, _)| {
            // An edge between two cells is listed with the one above it or to its left.
            let is_listed_here =
                move |edge: &Edge| edge.cells[0].is_none_or(|first| first == position);
            self.edges_of(position).into_iter().filter(is_listed_here)
        })
    }

    /// The sides of a cell: the top, the left, the right and the bottom.
    pub fn edges_of(&self, (row, column): Coordinates) -> [Edge; 4] {
        [
            self.edge_above(row, column),
            self.edge_left_of(row, column),
            self.edge_left_of(row, column + 1),
            self.edge_above(row + 1, column),
        ]
    }

    pub(super) fn edge_above(&self, row: usize, column: usize) -> Edge {
        let above = row.checked_sub(1).and_then(|row_above| self.if_inside(row_above, column));
        let below = self.if_inside(row, column);
        Edge { ends: [(row, column), (row, column + 1)], cells: [above, below] }
    }

    pub(super) fn edge_left_of(&self, row: usize, column: usize) -> Edge {
        let left = column.checked_sub(1).and_then(|left_column| self.if_inside(row, left_column));
        let right = self.if_inside(row, column);
        Edge { ends: [(row, column), (row + 1, column)], cells: [left, right] }
    }

    fn if_inside(&self, row: usize, column: usize) -> Option<Coordinates> {
        (row < self.height() && column < self.width()).then_some((row, column))
    }
}

/// The indices below `length` that are at most 1 away from `centre`.
fn within_one(centre: usize, length: usize) -> Range<usize> {
    centre.saturating_sub(1)..centre.saturating_add(2).min(length)
}

/// As much of a range as is below `length`.
fn clipped(range: impl RangeBounds<usize>, length: usize) -> Range<usize> {
    let start = match range.start_bound() {
        Bound::Included(&first) => first,
        Bound::Excluded(&before) => before.saturating_add(1),
        Bound::Unbounded => 0,
    };
    let end = match range.end_bound() {
        Bound::Included(&last) => last.saturating_add(1),
        Bound::Excluded(&after) => after,
        Bound::Unbounded => length,
    };
    start.min(length)..end.min(length)
}

impl<T: Clone> Grid<T> {
    /// The cells at some positions, such as those of a room.
    ///
    /// ```
    /// let grid = csp_core::Grid::from_rows([[1, 2], [3, 4]])?;
    /// assert_eq!(grid.cells_at(grid.neighbours((0, 0))), [2, 3]);
    /// # Ok::<(), csp_core::ModelError>(())
    /// ```
    ///
    /// # Panics
    ///
    /// If a position is outside the grid.
    pub fn cells_at(&self, positions: impl IntoIterator<Item: Borrow<Coordinates>>) -> Vec<T> {
        positions.into_iter().map(|at| self[*at.borrow()].clone()).collect()
    }

    /// The rectangle of these rows and columns, as far as it is in the grid.
    ///
    /// ```
    /// let grid = csp_core::Grid::from_rows([[1, 2, 3], [4, 5, 6], [7, 8, 9]])?;
    /// assert_eq!(grid.part(1.., ..2).to_string(), "4 5\n7 8");
    /// # Ok::<(), csp_core::ModelError>(())
    /// ```
    pub fn part(&self, rows: impl RangeBounds<usize>, columns: impl RangeBounds<usize>) -> Self {
        let rows = clipped(rows, self.height());
        let columns = clipped(columns, self.width());
        let cells = self.block_at(rows.start, columns.start, rows.len(), columns.len());
        Self::from_cells(rows.len(), columns.len(), cells)
    }

    /// The cells from one to the rim, the nearest first, without that one itself.
    ///
    /// ```
    /// use csp_core::{Direction, Grid};
    ///
    /// let grid = Grid::from_rows([[1, 2, 3, 4]])?;
    /// assert_eq!(grid.ray((0, 2), Direction::Left), [2, 1]);
    /// # Ok::<(), csp_core::ModelError>(())
    /// ```
    ///
    /// # Panics
    ///
    /// If the cell is outside the grid.
    #[track_caller]
    pub fn ray(&self, from: Coordinates, direction: Direction) -> Vec<T> {
        self.assert_has(from);
        let next = |&at: &Coordinates| self.beside(at, direction);
        self.cells_at(std::iter::successors(next(&from), next))
    }

    /// The rows from the top or the columns from the left, each read in a direction. So clues above
    /// the grid belong to the lines that go down.
    ///
    /// ```
    /// use csp_core::{Direction, Grid};
    ///
    /// let grid = Grid::from_rows([[1, 2], [3, 4]])?;
    /// assert!(grid.lines_going(Direction::Up).eq([[3, 1], [4, 2]]));
    /// # Ok::<(), csp_core::ModelError>(())
    /// ```
    pub fn lines_going(&self, direction: Direction) -> impl Iterator<Item = Vec<T>> {
        let mut lines = match direction {
            Direction::Left | Direction::Right => Vec::from_iter(self.rows()),
            Direction::Up | Direction::Down => Vec::from_iter(self.columns()),
        };
        if matches!(direction, Direction::Left | Direction::Up) {
            for line in &mut lines {
                line.reverse();
            }
        }
        lines.into_iter()
    }

    /// The rows, and then the columns.
    pub fn lines(&self) -> impl Iterator<Item = Vec<T>> {
        self.rows().chain(self.columns())
    }

    /// The diagonals that run down to the right, and then those down to the left, each from its top.
    ///
    /// ```
    /// let grid = csp_core::Grid::from_rows([[1, 2], [3, 4]])?;
    /// let diagonals = Vec::from_iter(grid.diagonals());
    ///
    /// let (down_right, down_left) = diagonals.split_at(3);
    /// assert_eq!(down_right, [vec![3], vec![1, 4], vec![2]]);
    /// assert_eq!(down_left, [vec![1], vec![2, 3], vec![4]]);
    /// # Ok::<(), csp_core::ModelError>(())
    /// ```
    pub fn diagonals(&self) -> impl Iterator<Item = Vec<T>> {
        let is_empty = self.height() == 0 || self.width() == 0;
        let each_way = if is_empty { 0 } else { self.height() + self.width() - 1 };

        let mut lines = vec![Vec::new(); 2 * each_way];
        for ((row, column), cell) in self.indexed() {
            let down_right = self.height() - 1 - row + column;
            let down_left = each_way + row + column;
            lines[down_right].push(cell.clone());
            lines[down_left].push(cell.clone());
        }
        lines.into_iter()
    }

    /// Every block of this size, wherever it lies, in reading order and each row by row. Those that
    /// tile the grid are its [`blocks`](Self::blocks).
    pub fn windows(&self, height: usize, width: usize) -> impl Iterator<Item = Vec<T>> {
        let windows_down = (self.height() + 1).saturating_sub(height);
        let windows_across = (self.width() + 1).saturating_sub(width);
        let window = |top, left| self.block_at(top, left, height, width);
        Grid::from_fn(windows_down, windows_across, window).into_iter()
    }
}
