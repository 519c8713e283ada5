//! Something between each two neighbouring cells: a line that runs through their centres.

use super::Borders;
use crate::model::geometry::Coordinates;
use crate::model::globals::Graph;
use crate::model::{BoolVar, Constraint, Direction, Model, Truth, any};

/// For each two neighbouring cells of a grid, whether a line goes from one to the other. No line
/// crosses the rim.
///
/// ```
/// use csp_core::{Direction, Model};
///
/// // A loop turns in the middle cell, and leaves it to the right.
/// let mut model = Model::new();
/// let line = model.links("line", 3, 3);
/// model.require(line.is_loop());
/// model.require(line.turns((1, 1)) & line.toward((1, 1), Direction::Right));
///
/// let solver = model.solver()?;
/// assert_eq!(solver.count().exact(), Some(4));
///
/// let drawn = solver.solve().into_result()?.value(&line);
/// assert!(drawn.toward((1, 2), Direction::Left));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Links<T> {
    /// Each link is kept with the border that it crosses.
    crossings: Borders<T>,
}

impl Model {
    /// Adds a Boolean variable for a link between each two neighbouring cells. They are named
    /// `name right[row, column]` and `name down[row, column]`, from the first of the two.
    pub fn links(
        &mut self,
        name: impl Into<String>,
        height: usize,
        width: usize,
    ) -> Links<BoolVar> {
        Links {
            crossings: self.between_cells(&name.into(), height, width, BoolVar::constant(false)),
        }
    }
}

impl<T> Links<T> {
    /// The same links, with a function applied to each, and to what stands for none at the rim.
    pub fn map<U>(&self, function: impl FnMut(&T) -> U) -> Links<U> {
        Links { crossings: self.crossings.map(function) }
    }

    /// Every link once, in the order of [`Grid::adjacent_pairs`](crate::Grid::adjacent_pairs).
    pub fn iter(&self) -> impl Iterator<Item = &T> {
        self.indexed().map(|(_, _, link)| link)
    }

    /// Each two neighbouring cells, with the link between them.
    pub fn indexed(&self) -> impl Iterator<Item = (Coordinates, Coordinates, &T)> {
        self.crossings.inner()
    }
}

/// Each of these panics if a cell is outside the grid.
impl<T: Clone> Links<T> {
    /// The link that leaves a cell in a direction. At the rim it is false.
    #[track_caller]
    pub fn toward(&self, at: Coordinates, direction: Direction) -> T {
        self.crossings.toward(at, direction)
    }

    /// The link between two cells, which must be neighbours.
    #[track_caller]
    pub fn between(&self, one: Coordinates, other: Coordinates) -> T {
        self.crossings.between(one, other)
    }

    /// The four links of a cell, in the order of [`Direction::ALL`].
    #[track_caller]
    pub fn around(&self, at: Coordinates) -> [T; 4] {
        self.crossings.around(at)
    }

    /// The links straight on from a cell, the nearest first. Their [`sight`](crate::sight) is how
    /// far the line runs that way.
    #[track_caller]
    pub fn ray(&self, from: Coordinates, direction: Direction) -> Vec<T> {
        let mut links = self.crossings.ray(from, direction);
        // The last is on the rim.
        links.pop();
        links
    }
}

/// Those that name a cell panic if it is outside the grid.
impl<T: Clone + Truth> Links<T> {
    /// The graph of the cells, whose chosen edges are the links that are true.
    pub fn graph(&self) -> Graph<Coordinates> {
        let edges = self.indexed().map(|(one, other, link)| (one, other, link.clone()));
        Graph::of_edges_among(self.crossings.cells.positions(), edges)
    }

    /// The line is one loop, which never touches itself. It need not visit every cell.
    pub fn is_loop(&self) -> Constraint {
        self.graph().is_loop()
    }

    /// The line is one path between two cells, which never touches itself.
    pub fn is_path(&self, from: Coordinates, to: Coordinates) -> Constraint {
        self.graph().is_path(from, to)
    }

    /// The line has a link at this cell.
    #[track_caller]
    pub fn visits(&self, at: Coordinates) -> Constraint {
        any(self.around(at))
    }

    /// The line has two opposite links at this cell.
    #[track_caller]
    pub fn goes_straight(&self, at: Coordinates) -> Constraint {
        let [up, left, right, down] = self.around(at).map(Truth::into_constraint);
        (up & down) | (left & right)
    }

    /// The line has two links at a right angle at this cell.
    #[track_caller]
    pub fn turns(&self, at: Coordinates) -> Constraint {
        let [up, left, right, down] = self.around(at).map(Truth::into_constraint);
        (up | down) & (left | right)
    }
}
