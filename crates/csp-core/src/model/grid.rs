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
/// let cell = model.int_grid("cell", 4, 4, 1..=4);
/// for group in cell.rows().chain(cell.columns()).chain(cell.blocks(2, 2)) {
///     model.require(all_different(group));
/// }
/// let solution = model.solver()?.solve().into_result()?;
/// assert!(solution.value(&cell).to_string().starts_with("1 2 3 4\n3 4 1 2"));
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

    /// It is empty if the model had no room for the variables.
    pub(super) fn of_declared(height: usize, width: usize, cells: Vec<T>) -> Self {
        if height.checked_mul(width) == Some(cells.len()) {
            Self::from_cells(height, width, cells)
        } else {
            Self::from_cells(0, 0, cells)
        }
    }

    /// From a function of the row and the column.
    pub fn from_fn(height: usize, width: usize, mut cell: impl FnMut(usize, usize) -> T) -> Self {
        let positions = (0..height).flat_map(|row| (0..width).map(move |column| (row, column)));
        Self { height, width, cells: positions.map(|(row, column)| cell(row, column)).collect() }
    }

    /// From its rows.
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
        self.iter().enumerate().map(|(at, cell)| ((at / self.width, at % self.width), cell))
    }

    /// The cell, if it is in the grid.
    pub fn get(&self, at: (usize, usize)) -> Option<&T> {
        self.position(at).map(|position| &self.cells[position])
    }

    fn position(&self, (row, column): (usize, usize)) -> Option<usize> {
        (row < self.height && column < self.width).then(|| row * self.width + column)
    }

    #[track_caller]
    fn position_inside(&self, at: (usize, usize)) -> usize {
        let Self { height, width, .. } = self;
        let Some(position) = self.position(at) else {
            panic!("{at:?} is outside a grid of {height}x{width}");
        };
        position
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
        let block = move |down: usize, across: usize| {
            let cell = |row, column| self[(down * height + row, across * width + column)].clone();
            Grid::from_fn(height, width, cell).cells
        };
        Grid::from_fn(self.height / height, self.width / width, block).cells.into_iter()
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
    /// let (from, to) = (model.int("from", 0..2), model.int("to", 0..2));
    /// model.require(fare.at(from, to).at_most(7));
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
        &self.cells[self.position_inside(at)]
    }
}

impl<T> IndexMut<(usize, usize)> for Grid<T> {
    fn index_mut(&mut self, at: (usize, usize)) -> &mut T {
        let position = self.position_inside(at);
        &mut self.cells[position]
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
        let line = |row: Vec<String>| {
            row.iter().map(|it| format!("{it:>width$}")).collect::<Vec<_>>().join(" ")
        };
        f.write_str(&texts.rows().map(line).collect::<Vec<_>>().join("\n"))
    }
}
