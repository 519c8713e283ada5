//! Something on each side of each cell: walls, or a fence along the lines of a grid.

use std::ops::Index;

use crate::model::geometry::Coordinates;
use crate::model::globals::Graph;
use crate::model::{BoolVar, Constraint, Direction, Edge, Expr, Grid, Model, Truth, any};

/// Something on each [`Edge`] of a grid, those of the rim too. Mostly that is whether a wall is there.
///
/// They come from [`Model::borders`], [`Grid::outline`] and [`Grid::borders`].
///
/// ```
/// use csp_core::{Direction, Grid, Model};
///
/// // Walls divide a grid into dominoes, of which the first lies flat.
/// let mut model = Model::new();
/// let wall = model.borders("wall", 2, 4);
/// model.require(wall.divide(&Grid::from_fn(2, 4, |_, _| 2)));
/// model.require(!wall.toward((0, 0), Direction::Right));
///
/// assert_eq!(model.solver()?.count().exact(), Some(2));
/// # Ok::<(), csp_core::ModelError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Borders<T> {
    /// The cells themselves, for their geometry.
    pub(super) cells: Grid<()>,
    /// What is above each cell, with one more row for the bottom of the rim.
    above: Grid<T>,
    /// What is to the left of each cell, with one more column for the right of the rim.
    left: Grid<T>,
}

impl Model {
    /// Adds a Boolean variable for a wall between each two neighbouring cells. The rim is all wall.
    /// They are named `name right[row, column]` and `name down[row, column]`, from the first of the two.
    pub fn borders(
        &mut self,
        name: impl Into<String>,
        height: usize,
        width: usize,
    ) -> Borders<BoolVar> {
        self.between_cells(&name.into(), height, width, BoolVar::constant(true))
    }

    pub(super) fn between_cells(
        &mut self,
        name: &str,
        height: usize,
        width: usize,
        rim: BoolVar,
    ) -> Borders<BoolVar> {
        let right = self.bool_grid(format!("{name} right"), height, width.saturating_sub(1));
        let down = self.bool_grid(format!("{name} down"), height.saturating_sub(1), width);
        // A grid that the model had no room for has come back empty.
        let is_whole = (right.height(), down.width()) == (height, width);
        let (height, width) = if is_whole { (height, width) } else { (0, 0) };

        Borders::from_fn(height, width, |edge| match edge.cells {
            [Some(first @ (row, _)), Some((next_row, _))] if row == next_row => right[first],
            [Some(first), Some(_)] => down[first],
            _ => rim,
        })
    }
}

impl<T> Borders<T> {
    /// Makes the borders of a grid of so many cells, from a function of each edge.
    ///
    /// ```
    /// use csp_core::{Borders, Model};
    ///
    /// // Here the rim has variables too.
    /// let mut model = Model::new();
    /// let fence = Borders::from_fn(2, 2, |edge| model.bool(format!("{:?}", edge.ends)));
    /// model.require(fence.is_loop());
    ///
    /// assert_eq!(model.solver()?.count().exact(), Some(13));
    /// # Ok::<(), csp_core::ModelError>(())
    /// ```
    pub fn from_fn(height: usize, width: usize, mut border: impl FnMut(Edge) -> T) -> Self {
        let cells = Grid::from_fn(height, width, |_, _| ());
        let above =
            Grid::from_fn(height + 1, width, |row, column| border(cells.edge_above(row, column)));
        let left =
            Grid::from_fn(height, width + 1, |row, column| border(cells.edge_left_of(row, column)));
        Self { cells, above, left }
    }

    /// The same borders, with a function applied to each.
    pub fn map<U>(&self, mut function: impl FnMut(&T) -> U) -> Borders<U> {
        Borders {
            cells: self.cells.clone(),
            above: self.above.map(&mut function),
            left: self.left.map(function),
        }
    }

    /// Every border once, in the order of [`Grid::edges`].
    pub fn iter(&self) -> impl Iterator<Item = &T> {
        self.indexed().map(|(_, border)| border)
    }

    /// Every border with its edge.
    pub fn indexed(&self) -> impl Iterator<Item = (Edge, &T)> {
        self.cells.edges().map(|edge| (edge, &self[edge]))
    }

    /// Each two neighbouring cells, with the border between them. The rim is left out.
    pub fn inner(&self) -> impl Iterator<Item = (Coordinates, Coordinates, &T)> {
        self.indexed().filter_map(|(edge, border)| {
            let [one, other] = edge.cells;
            Some((one?, other?, border))
        })
    }
}

impl<T: Clone> Borders<T> {
    /// The border on one side of a cell.
    ///
    /// # Panics
    ///
    /// If the cell is outside the grid.
    #[track_caller]
    pub fn toward(&self, at: Coordinates, direction: Direction) -> T {
        self.cells.assert_has(at);
        self[self.cells.edges_of(at)[direction as usize]].clone()
    }

    /// The border between two cells.
    ///
    /// # Panics
    ///
    /// If they are not neighbours in the grid.
    #[track_caller]
    pub fn between(&self, one: Coordinates, other: Coordinates) -> T {
        let leads_there = |&direction: &Direction| self.cells.beside(one, direction) == Some(other);
        let Some(direction) = Direction::ALL.into_iter().find(leads_there) else {
            panic!("{one:?} and {other:?} are not neighbours in the grid");
        };
        self.toward(one, direction)
    }

    /// The four borders of a cell, in the order of [`Direction::ALL`].
    ///
    /// # Panics
    ///
    /// If the cell is outside the grid.
    #[track_caller]
    pub fn around(&self, at: Coordinates) -> [T; 4] {
        self.cells.assert_has(at);
        self.cells.edges_of(at).map(|edge| self[edge].clone())
    }

    /// The borders that one crosses from a cell onwards, the nearest first and the rim last.
    ///
    /// # Panics
    ///
    /// If the cell is outside the grid.
    #[track_caller]
    pub fn ray(&self, from: Coordinates, direction: Direction) -> Vec<T> {
        self.cells.assert_has(from);
        let cells = std::iter::successors(Some(from), |&at| self.cells.beside(at, direction));
        cells.map(|at| self.toward(at, direction)).collect()
    }
}

impl<T: Clone + Truth> Borders<T> {
    /// The graph of the cells' corners, whose chosen edges are the borders that are true. A corner
    /// has the position of the cell below it and to its right.
    pub fn graph(&self) -> Graph<Coordinates> {
        let ends = |(edge, border): (Edge, &T)| (edge.ends[0], edge.ends[1], border.clone());
        Graph::of_edges(self.indexed().map(ends))
    }

    /// The borders that are true make one loop, which never touches itself.
    pub fn is_loop(&self) -> Constraint {
        self.graph().is_loop()
    }

    /// The borders that are true divide the grid into regions, and each cell's size is that of its
    /// region. No wall has the same region on both sides. The rim plays no part.
    ///
    /// A grid of another height or width is an error in the model.
    pub fn divide(&self, size: &Grid<impl Clone + Into<Expr>>) -> Constraint {
        if (size.height(), size.width()) != (self.cells.height(), self.cells.width()) {
            return Constraint::faulty("has sizes for a grid of another height or width");
        }
        let joins =
            self.inner().map(|(one, other, wall)| (one, other, !wall.clone().into_constraint()));
        Graph::of_edges_among(self.cells.positions(), joins).is_divided(|&at| size[at].clone())
    }
}

impl<T: Clone + Truth> Grid<T> {
    /// The borders that part a true cell from a false one, or from the outside.
    ///
    /// ```
    /// use csp_core::{Model, sum};
    ///
    /// let mut model = Model::new();
    /// let inside = model.bool_grid("inside", 1, 3);
    /// let fence = inside.outline();
    /// model.require(fence.is_loop());
    /// model.require(sum(fence.around((0, 1))).equals(3));
    ///
    /// assert_eq!(model.solver()?.count().exact(), Some(2));
    /// # Ok::<(), csp_core::ModelError>(())
    /// ```
    pub fn outline(&self) -> Borders<Constraint> {
        Borders::from_fn(self.height(), self.width(), |edge| {
            // An edge on the rim has no cell on one side, and `any` of nothing is false.
            let [one, other] = edge.cells.map(|cell| any(self.cells_at(cell)));
            one ^ other
        })
    }
}

/// Panics if the edge is outside the grid.
impl<T> Index<Edge> for Borders<T> {
    type Output = T;

    fn index(&self, edge: Edge) -> &T {
        let [first @ (row, _), (last_row, _)] = edge.ends;
        if row == last_row { &self.above[first] } else { &self.left[first] }
    }
}
