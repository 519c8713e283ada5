//! Where a grid's cells lie to one another, so that a model needs no arithmetic on indices.

use super::Grid;

/// A row and a column.
type Position = (usize, usize);

/// A side of a cell of a [`Grid`]: a stretch of one of the lines between them, or of its rim.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub struct Edge {
    /// The corners that it joins, in reading order. A corner has the position of the cell below it and
    /// to its right, so the last is `(height, width)`.
    pub ends: [Position; 2],
    /// The cell above it or to its left, and the other. `None` is outside the grid.
    pub cells: [Option<Position>; 2],
}

impl<T> Grid<T> {
    /// A grid of the same shape, in which each cell is its own position. So `positions().lines()` are
    /// the positions in each line.
    pub fn positions(&self) -> Grid<Position> {
        Grid::from_fn(self.height(), self.width(), |row, column| (row, column))
    }

    /// The positions of the cells that share a side with one, in reading order.
    ///
    /// ```
    /// let grid = csp_core::Grid::from_rows([['a', 'b', 'c'], ['d', 'e', 'f']])?;
    /// assert_eq!(String::from_iter(grid.neighbours((0, 1)).map(|at| grid[at])), "ace");
    /// assert_eq!(String::from_iter(grid.surroundings((0, 1)).map(|at| grid[at])), "acdef");
    /// # Ok::<(), csp_core::ModelError>(())
    /// ```
    pub fn neighbours(&self, at: Position) -> impl Iterator<Item = Position> + use<T> {
        self.surroundings(at).filter(move |it| it.0 == at.0 || it.1 == at.1)
    }

    /// The positions of the cells that share a side or a corner with one, in reading order.
    pub fn surroundings(&self, at: Position) -> impl Iterator<Item = Position> + use<T> {
        let near = |own: usize, all: usize| own.saturating_sub(1)..own.saturating_add(2).min(all);
        let (rows, columns) = (near(at.0, self.height()), near(at.1, self.width()));
        let block = rows.flat_map(move |row| columns.clone().map(move |column| (row, column)));
        block.filter(move |&it| it != at)
    }

    /// The positions of each two cells that share a side, once.
    pub fn adjacent_pairs(&self) -> impl Iterator<Item = (Position, Position)> {
        self.edges().filter_map(|it| it.cells[0].zip(it.cells[1]))
    }

    /// Every side of every cell, once.
    pub fn edges(&self) -> impl Iterator<Item = Edge> {
        self.indexed().flat_map(|(at, _)| {
            self.edges_of(at).into_iter().filter(move |it| it.cells[0].is_none_or(|it| it == at))
        })
    }

    /// The sides of a cell: the top, the left, the right and the bottom.
    pub fn edges_of(&self, (row, column): Position) -> [Edge; 4] {
        let cell =
            |row: Option<usize>, column| row.zip(column).filter(|&it| self.get(it).is_some());
        let above = |row: usize| Edge {
            ends: [(row, column), (row, column + 1)],
            cells: [row.checked_sub(1), Some(row)].map(|it| cell(it, Some(column))),
        };
        let left_of = |column: usize| Edge {
            ends: [(row, column), (row + 1, column)],
            cells: [column.checked_sub(1), Some(column)].map(|it| cell(Some(row), it)),
        };
        [above(row), left_of(column), left_of(column + 1), above(row + 1)]
    }
}

impl<T: Clone> Grid<T> {
    /// The rows, and then the columns.
    pub fn lines(&self) -> impl Iterator<Item = Vec<T>> {
        self.rows().chain(self.columns())
    }

    /// The diagonals that run down to the right, and then those down to the left, each from its top.
    ///
    /// ```
    /// let grid = csp_core::Grid::from_rows([[1, 2], [3, 4]])?;
    /// assert!(grid.diagonals().eq([&[3][..], &[1, 4], &[2], &[1], &[2, 3], &[4]]));
    /// # Ok::<(), csp_core::ModelError>(())
    /// ```
    pub fn diagonals(&self) -> impl Iterator<Item = Vec<T>> {
        let each_way = if self.iter().len() == 0 { 0 } else { self.height() + self.width() - 1 };
        let mut lines = vec![Vec::new(); 2 * each_way];
        for ((row, column), cell) in self.indexed() {
            lines[self.height() - 1 - row + column].push(cell.clone());
            lines[each_way + row + column].push(cell.clone());
        }
        lines.into_iter()
    }

    /// Every block of this size, wherever it lies, in reading order and each row by row. Those that tile
    /// the grid are its [`blocks`](Self::blocks).
    pub fn windows(&self, height: usize, width: usize) -> impl Iterator<Item = Vec<T>> {
        let [down, across] = [(self.height(), height), (self.width(), width)]
            .map(|(all, own)| (all + 1).saturating_sub(own));
        let window = move |top: usize, left: usize| {
            Vec::from_iter(Grid::from_fn(height, width, |y, x| self[(top + y, left + x)].clone()))
        };
        Grid::from_fn(down, across, window).into_iter()
    }
}
