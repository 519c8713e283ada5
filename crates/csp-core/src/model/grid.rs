//! Rectangles of anything: variables, clues or answers.

use std::fmt;
use std::ops::Index;

use super::expr::Function;
use super::{Expr, ModelError};

/// A rectangle of cells, indexed by `(row, column)` from 0. It prints in aligned columns.
///
/// ```
/// use csp_core::{Model, all_different};
///
/// let mut model = Model::new();
/// let cell = model.int_grid("cell", 4, 4, 1..=4);
/// for group in cell.rows().chain(cell.columns()).chain(cell.blocks(2, 2)) {
///     model.require(all_different(group));
/// }
/// let solution = model.solver()?.solutions().next().unwrap();
/// assert!(solution.value(&cell).to_string().starts_with("1 2 3 4\n3 4 1 2"));
/// # Ok::<(), csp_core::ModelError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Grid<T> {
    height: usize,
    width: usize,
    cells: Vec<T>,
}

impl<T> Grid<T> {
    pub(super) fn from_cells(height: usize, width: usize, cells: Vec<T>) -> Self {
        Self { height, width, cells }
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
            (grid.height, grid.width) = (row + 1, length);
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
    pub fn cells(&self) -> &[T] {
        &self.cells
    }

    /// The cell, if it is in the grid.
    pub fn get(&self, row: usize, column: usize) -> Option<&T> {
        (row < self.height && column < self.width).then(|| &self.cells[row * self.width + column])
    }

    /// A grid of the same shape, with a function applied to each cell.
    pub fn map<U>(&self, function: impl FnMut(&T) -> U) -> Grid<U> {
        Grid::from_cells(self.height, self.width, self.cells.iter().map(function).collect())
    }
}

impl<T: Clone> Grid<T> {
    /// The rows, from the top.
    pub fn rows(&self) -> impl Iterator<Item = Vec<T>> {
        (0..self.height).map(|row| self.cells[row * self.width..][..self.width].to_vec())
    }

    /// The columns, from the left.
    pub fn columns(&self) -> impl Iterator<Item = Vec<T>> {
        (0..self.width)
            .map(|column| (0..self.height).map(|row| self[(row, column)].clone()).collect())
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
    pub fn at(&self, row: impl Into<Expr>, column: impl Into<Expr>) -> Expr {
        let cells = self.cells.iter().cloned().map(Into::into);
        let operands = [row.into(), column.into()].into_iter().chain(cells);
        Expr::apply(Function::Cell { width: self.width }, operands)
    }
}

/// Panics if the cell is outside the grid.
impl<T> Index<(usize, usize)> for Grid<T> {
    type Output = T;

    fn index(&self, (row, column): (usize, usize)) -> &T {
        let Self { height, width, .. } = self;
        (self.get(row, column))
            .unwrap_or_else(|| panic!("({row}, {column}) is outside a grid of {height}x{width}"))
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
