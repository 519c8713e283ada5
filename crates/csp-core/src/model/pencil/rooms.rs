//! Rooms that a puzzle gives, by labels or by walls.

use super::Borders;
use crate::disjoint_sets::DisjointSets;
use crate::model::Grid;
use crate::model::geometry::Coordinates;

// Labels need no order. But variables have none, so this keeps their handles from being compared.
impl<T: Ord> Grid<T> {
    /// The positions in each *room*: an area of cells with the same label that hang together. Both the
    /// rooms and their cells are in reading order.
    ///
    /// ```
    /// let labels = csp_core::Grid::from_rows([['a', 'b', 'a'], ['a', 'b', 'b']])?;
    /// let rooms = labels.rooms();
    ///
    /// assert_eq!(rooms.len(), 3);
    /// assert_eq!(rooms[0], [(0, 0), (1, 0)]);
    /// # Ok::<(), csp_core::ModelError>(())
    /// ```
    pub fn rooms(&self) -> Vec<Vec<Coordinates>> {
        self.borders().rooms()
    }

    /// Whether each edge is a border of a [room](Self::rooms). Those of the rim are.
    ///
    /// ```
    /// let labels = csp_core::Grid::from_rows([['a', 'a', 'b']])?;
    /// assert_eq!(labels.borders().around((0, 1)), [true, false, true, true]);
    /// # Ok::<(), csp_core::ModelError>(())
    /// ```
    pub fn borders(&self) -> Borders<bool> {
        Borders::from_fn(self.height(), self.width(), |edge| match edge.cells {
            [Some(one), Some(other)] => self[one] != self[other],
            _ => true,
        })
    }
}

impl Borders<bool> {
    /// The positions in each area that the walls enclose. Both the rooms and their cells are in
    /// reading order.
    pub fn rooms(&self) -> Vec<Vec<Coordinates>> {
        let width = self.cells.width();
        let number = |(row, column): Coordinates| row * width + column;
        let cell_count = self.cells.iter().len();

        let mut areas = DisjointSets::new(cell_count);
        for (one, other, &is_wall) in self.inner() {
            if !is_wall {
                areas.join(number(one), number(other));
            }
        }

        let mut rooms = Vec::new();
        let mut room_of_leader = vec![None; cell_count];
        for at in self.cells.positions() {
            let room = *room_of_leader[areas.leader(number(at))].get_or_insert(rooms.len());
            if room == rooms.len() {
                rooms.push(Vec::new());
            }
            rooms[room].push(at);
        }
        rooms
    }
}
