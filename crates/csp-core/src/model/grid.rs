//! Rectangles of anything: variables, clues or answers.

use std::fmt;
use std::ops::{Index, IndexMut};

use super::{Expr, ModelError};
use crate::flat::Function;

/// A rectangle of cells, indexed by `(row, column)` from 0. It iterates row by row, and prints in
/// aligned columns.
///
/// ```
/// use csp_core::{Model, all_different};
///
/// let mut model = Model::new();
/// let sudoku = model.int_grid("sudoku", 4, 4, 1..=4);
/// for row in sudoku.rows() {
///     model.require(all_different(row));
/// }
/// for column in sudoku.columns() {
///     model.require(all_different(column));
/// }
/// for block in sudoku.blocks(2, 2) {
///     model.require(all_different(block));
/// }
///
/// let solution = model.solver()?.solve().into_result()?;
/// assert!(solution.value(&sudoku).to_string().starts_with("1 2 3 4\n3 4 1 2"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Grid<T> {
    height: usize,
    width: usize,
    cells: Vec<T>,
}

impl<T> Grid<T> {
    pub(super) fn from_cells(height: usize, width: usize, cells: Vec<T>) -> Self {
        Self { height, width, cells }
    }

    /// A grid of new variables. It is empty if the model had no room for the variables.
    pub(super) fn of_declared(height: usize, width: usize, cells: Vec<T>) -> Self {
        if height.checked_mul(width) == Some(cells.len()) {
            Self::from_cells(height, width, cells)
        } else {
            Self::from_cells(0, 0, cells)
        }
    }

    /// Makes a grid from a function of the row and the column.
    pub fn from_fn(height: usize, width: usize, mut cell: impl FnMut(usize, usize) -> T) -> Self {
        let mut cells = Vec::with_capacity(height.saturating_mul(width));
        for row in 0..height {
            for column in 0..width {
                cells.push(cell(row, column));
            }
        }
        Self { height, width, cells }
    }

    /// Makes a grid from its rows.
    ///
    /// # Errors
    ///
    /// If they are not all of one length.
    pub fn from_rows(
        rows: impl IntoIterator<Item = impl IntoIterator<Item = T>>,
    ) -> Result<Self, ModelError> {
        let mut grid = Self { height: 0, width: 0, cells: Vec::new() };
        for (row, cells) in rows.into_iter().enumerate() {
            grid.cells.extend(cells);
            let length = grid.cells.len() - row * grid.width;
            if row > 0 && length != grid.width {
                return Err(ModelError::RaggedGrid { row, length, width: grid.width });
            }
            grid.height = row + 1;
            grid.width = length;
        }
        Ok(grid)
    }

    /// The number of rows.
    pub fn height(&self) -> usize {
        self.height
    }

    /// The number of columns.
    pub fn width(&self) -> usize {
        self.width
    }

    /// Every cell, row by row.
    pub fn iter(&self) -> std::slice::Iter<'_, T> {
        self.cells.iter()
    }

    /// Every cell with its row and column, row by row.
    pub fn indexed(&self) -> impl Iterator<Item = ((usize, usize), &T)> {
        self.iter()
            .enumerate()
            .map(|(index, cell)| ((index / self.width, index % self.width), cell))
    }

    /// The cell, if it is in the grid.
    pub fn get(&self, at: (usize, usize)) -> Option<&T> {
        self.index_of(at).map(|index| &self.cells[index])
    }

    /// The cell's index in `cells`, if it is in the grid.
    fn index_of(&self, (row, column): (usize, usize)) -> Option<usize> {
        (row < self.height && column < self.width).then(|| row * self.width + column)
    }

    #[track_caller]
    fn index_or_panic(&self, at: (usize, usize)) -> usize {
        let Some(index) = self.index_of(at) else {
            panic!("{at:?} is outside a grid of {}x{}", self.height, self.width);
        };
        index
    }

    #[track_caller]
    pub(super) fn assert_has(&self, at: (usize, usize)) {
        self.index_or_panic(at);
    }

    /// A grid of the same shape, with a function applied to each cell.
    pub fn map<U>(&self, function: impl FnMut(&T) -> U) -> Grid<U> {
        Grid::from_cells(self.height, self.width, self.cells.iter().map(function).collect())
    }
}

impl<T: Clone> Grid<T> {
    /// One row, from the left.
    ///
    /// # Panics
    ///
    /// If there is no such row.
    pub fn row(&self, row: usize) -> Vec<T> {
        assert!(row < self.height, "row {row} is outside a grid of height {}", self.height);
        self.cells[row * self.width..][..self.width].to_vec()
    }

    /// One column, from the top.
    ///
    /// # Panics
    ///
    /// If there is no such column.
    pub fn column(&self, column: usize) -> Vec<T> {
        assert!(column < self.width, "column {column} is outside a grid of width {}", self.width);
        self.iter().skip(column).step_by(self.width).cloned().collect()
    }

    /// The rows, from the top.
    pub fn rows(&self) -> impl Iterator<Item = Vec<T>> {
        (0..self.height).map(|row| self.row(row))
    }

    /// The columns, from the left.
    pub fn columns(&self) -> impl Iterator<Item = Vec<T>> {
        (0..self.width).map(|column| self.column(column))
    }

    /// The blocks that tile the grid, in reading order, each row by row.
    ///
    /// # Panics
    ///
    /// If blocks of this size do not tile the grid.
    pub fn blocks(&self, height: usize, width: usize) -> impl Iterator<Item = Vec<T>> {
        assert!(
            self.height.checked_rem(height) == Some(0) && self.width.checked_rem(width) == Some(0),
            "blocks of {height}x{width} do not tile a grid of {}x{}",
            self.height,
            self.width
        );

        let block = |down, across| self.block_at(down * height, across * width, height, width);
        Grid::from_fn(self.height / height, self.width / width, block).into_iter()
    }

    /// The cells of the block with this top left corner and size, row by row.
    pub(super) fn block_at(&self, top: usize, left: usize, height: usize, width: usize) -> Vec<T> {
        Grid::from_fn(height, width, |row, column| self[(top + row, left + column)].clone()).cells
    }
}

impl<T: Clone + Into<Expr>> Grid<T> {
    /// The cell at a row and a column that are themselves variables or expressions. It is
    /// [undefined](Expr#undefined-values) if either is outside the grid.
    ///
    /// ```
    /// use csp_core::{Grid, Model};
    ///
    /// let mut model = Model::new();
    /// let fare = Grid::from_rows([[0, 7], [9, 0]])?;
    /// let from = model.int("from", 0..2);
    /// let to = model.int("to", 0..2);
    /// model.require(fare.at(from, to).at_most(7));
    ///
    /// assert_eq!(model.solver()?.count().exact(), Some(3));
    /// # Ok::<(), csp_core::ModelError>(())
    /// ```
    pub fn at(&self, row: impl Into<Expr>, column: impl Into<Expr>) -> Expr {
        let cells = self.cells.iter().cloned().map(Into::into);
        let operands = [row.into(), column.into()].into_iter().chain(cells);
        Expr::apply(Function::Cell { width: self.width }, operands)
    }
}

/// Panics if the cell is outside the grid.
impl<T> Index<(usize, usize)> for Grid<T> {
    type Output = T;

    fn index(&self, at: (usize, usize)) -> &T {
        &self.cells[self.index_or_panic(at)]
    }
}

impl<T> IndexMut<(usize, usize)> for Grid<T> {
    fn index_mut(&mut self, at: (usize, usize)) -> &mut T {
        let index = self.index_or_panic(at);
        &mut self.cells[index]
    }
}

impl<T> IntoIterator for Grid<T> {
    type Item = T;
    type IntoIter = std::vec::IntoIter<T>;

    fn into_iter(self) -> Self::IntoIter {
        self.cells.into_iter()
    }
}

impl<'a, T> IntoIterator for &'a Grid<T> {
    type Item = &'a T;
    type IntoIter = std::slice::Iter<'a, T>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

impl<T: fmt::Display> fmt::Display for Grid<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let texts = self.map(T::to_string);
        let width = texts.cells.iter().map(|text| text.chars().count()).max().unwrap_or(0);

        let mut lines = Vec::new();
        for row in texts.rows() {
            let padded = Vec::from_iter(row.iter().map(|text| format!("{text:>width$}")));
            lines.push(padded.join(" "));
        }
        f.write_str(&lines.join("\n"))
    }
}
