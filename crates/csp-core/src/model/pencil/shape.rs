//! Polyominoes, and where they fit.

use std::borrow::Borrow;

use rustc_hash::FxHashSet;

use crate::model::geometry::Coordinates;

/// A piece made of cells, in each of the orientations that it may lie in.
///
/// ```
/// use csp_core::{Grid, Shape};
///
/// let board = Grid::from_fn(2, 3, |_, _| ());
/// let ell = Shape::drawn("###/#");
///
/// assert_eq!(ell.placements(board.positions()), [[(0, 0), (0, 1), (0, 2), (1, 0)]]);
/// assert_eq!(ell.turned().placements(board.positions()).len(), 2);
/// assert_eq!(ell.turned().mirrored().placements(board.positions()).len(), 4);
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Shape {
    /// Each is in reading order and touches the first row and column, so equal ones are alike. They are
    /// in order too.
    orientations: Vec<Vec<Coordinates>>,
}

impl Shape {
    /// The shape of some positions, such as those of a room. Without any, it has no placement.
    pub fn new(cells: impl IntoIterator<Item: Borrow<Coordinates>>) -> Self {
        Self::of_orientations(vec![listed(cells)])
    }

    /// The shape of a picture, with `/` or a line break between its rows. `.`, `-`, `_` and a space
    /// are gaps, and any other character is a cell.
    pub fn drawn(picture: &str) -> Self {
        let mut cells = Vec::new();
        for (row, line) in picture.split(['/', '\n']).enumerate() {
            for (column, sign) in line.chars().enumerate() {
                let is_gap = sign.is_whitespace() || ".-_".contains(sign);
                if !is_gap {
                    cells.push((row, column));
                }
            }
        }
        Self::new(cells)
    }

    /// Any rectangle of so many cells.
    ///
    /// ```
    /// use csp_core::Shape;
    ///
    /// let rectangles = ["####", "##/##", "#/#/#/#"].map(Shape::drawn);
    /// assert_eq!(Shape::rectangles(4), Shape::from_iter(rectangles));
    /// ```
    pub fn rectangles(area: usize) -> Self {
        let mut orientations = Vec::new();
        for width in 1..=area {
            if area.is_multiple_of(width) {
                orientations.push((0..area).map(|cell| (cell / width, cell % width)).collect());
            }
        }
        Self::of_orientations(orientations)
    }

    /// The same shape, which may also be turned by right angles.
    #[must_use]
    pub fn turned(&self) -> Self {
        let mut orientations = Vec::new();
        for cells in &self.orientations {
            let mut cells = cells.clone();
            for _ in 0..4 {
                cells =
                    upside_down(&cells).into_iter().map(|(row, column)| (column, row)).collect();
                orientations.push(cells.clone());
            }
        }
        Self::of_orientations(orientations)
    }

    /// The same shape, which may also be its mirror image from left to right.
    #[must_use]
    pub fn mirrored(&self) -> Self {
        let mut orientations = self.orientations.clone();
        for cells in &self.orientations {
            let last = cells.iter().map(|&(_, column)| column).max().unwrap_or(0);
            orientations.push(cells.iter().map(|&(row, column)| (row, last - column)).collect());
        }
        Self::of_orientations(orientations)
    }

    /// The positions that the shape covers, for each way to place it within an area. That may be a
    /// room, or all of a grid's [`positions`](crate::Grid::positions).
    pub fn placements(
        &self,
        area: impl IntoIterator<Item: Borrow<Coordinates>>,
    ) -> Vec<Vec<Coordinates>> {
        let mut area = listed(area);
        area.sort_unstable();
        area.dedup();
        let is_in_area = FxHashSet::from_iter(area.iter().copied());

        let mut placements = Vec::new();
        for cells in &self.orientations {
            for &target in &area {
                placements.extend(moved(cells, cells[0], target, &is_in_area));
            }
        }
        placements
    }

    /// Just the [`placements`](Self::placements) that cover one position.
    ///
    /// ```
    /// use csp_core::{Grid, Shape};
    ///
    /// let board = Grid::from_fn(5, 5, |_, _| ());
    /// assert_eq!(Shape::rectangles(2).placements_over((0, 1), board.positions()).len(), 3);
    /// ```
    pub fn placements_over(
        &self,
        at: Coordinates,
        area: impl IntoIterator<Item: Borrow<Coordinates>>,
    ) -> Vec<Vec<Coordinates>> {
        // The area may be a whole grid, of which the shape reaches only a little.
        let reach = self.orientations.iter().flatten().map(|&(row, column)| row.max(column)).max();
        let (own_row, own_column) = at;
        let is_near = |&(row, column): &Coordinates| {
            Some(row.abs_diff(own_row).max(column.abs_diff(own_column))) <= reach
        };
        let is_in_area = FxHashSet::from_iter(listed(area).into_iter().filter(is_near));

        let mut placements = Vec::new();
        for cells in &self.orientations {
            for &cell in cells {
                placements.extend(moved(cells, cell, at, &is_in_area));
            }
        }
        placements
    }

    fn of_orientations(mut orientations: Vec<Vec<Coordinates>>) -> Self {
        orientations.retain(|cells| !cells.is_empty());
        for cells in &mut orientations {
            let top = cells.iter().map(|&(row, _)| row).min().unwrap_or(0);
            let left = cells.iter().map(|&(_, column)| column).min().unwrap_or(0);
            for (row, column) in cells.iter_mut() {
                *row -= top;
                *column -= left;
            }
            cells.sort_unstable();
            cells.dedup();
        }
        orientations.sort_unstable();
        orientations.dedup();
        Self { orientations }
    }
}

/// The shape that may be any of these.
impl FromIterator<Self> for Shape {
    fn from_iter<I: IntoIterator<Item = Self>>(shapes: I) -> Self {
        Self::of_orientations(shapes.into_iter().flat_map(|shape| shape.orientations).collect())
    }
}

fn listed(cells: impl IntoIterator<Item: Borrow<Coordinates>>) -> Vec<Coordinates> {
    cells.into_iter().map(|cell| *cell.borrow()).collect()
}

fn upside_down(cells: &[Coordinates]) -> Vec<Coordinates> {
    let last = cells.iter().map(|&(row, _)| row).max().unwrap_or(0);
    cells.iter().map(|&(row, column)| (last - row, column)).collect()
}

/// The cells, moved so that one of them comes to a target. `None` unless all are then in the area.
fn moved(
    cells: &[Coordinates],
    (own_row, own_column): Coordinates,
    (target_row, target_column): Coordinates,
    area: &FxHashSet<Coordinates>,
) -> Option<Vec<Coordinates>> {
    let top = target_row.checked_sub(own_row)?;
    let left = target_column.checked_sub(own_column)?;
    let mut placed = Vec::new();
    for &(row, column) in cells {
        let at = (top.checked_add(row)?, left.checked_add(column)?);
        if !area.contains(&at) {
            return None;
        }
        placed.push(at);
    }
    Some(placed)
}
