//! The faces of a graph that is a mesh of squares and triangles, such as a grid.
//!
//! No drawing is needed. Take every triangle, and every square without a diagonal. They serve as faces if each
//! edge is in at most two, and they are a basis of the graph's cycles (Mac Lane, 1937). Every set of edges that
//! has an even number at each node is then the outline of some faces.

use smallvec::SmallVec;

use crate::disjoint_sets::DisjointSets;
use crate::flat::topology::Topology;

/// A node of a mesh has no more edges than this. The search for cycles takes time by the cube of it.
const MOST_EDGES_AT_A_NODE: usize = 8;

/// The face around the graph.
pub(crate) const OUTSIDE: usize = 0;

#[derive(Debug)]
pub(crate) struct Faces {
    /// The edges around each face.
    pub(crate) outlines: Vec<Vec<usize>>,
    /// The two faces of each edge. An edge that is in no cycle has the outside on both sides.
    pub(crate) sides: Vec<[usize; 2]>,
}

impl Faces {
    pub(crate) fn of(topology: &Topology) -> Option<Self> {
        if (0..topology.nodes).any(|node| topology.around(node).len() > MOST_EDGES_AT_A_NODE) {
            return None;
        }

        let mut outlines = vec![Vec::new()];
        let mut sides = vec![[OUTSIDE; 2]; topology.ends.len()];
        for node in 0..topology.nodes {
            for cycle in short_cycles_from(node, topology) {
                for &edge in &cycle {
                    let free_side = sides[edge].iter_mut().find(|side| **side == OUTSIDE)?;
                    *free_side = outlines.len();
                }
                outlines.push(cycle.to_vec());
            }
        }
        outlines[OUTSIDE] =
            (0..sides.len()).filter(|&edge| sides[edge].contains(&OUTSIDE)).collect();

        let faces = Self { outlines, sides };
        faces.are_a_basis(topology).then_some(faces)
    }

    /// They are independent just if each can be reached from the outside. A basis has one for each edge
    /// that a spanning forest leaves out.
    fn are_a_basis(&self, topology: &Topology) -> bool {
        let inner_faces = self.outlines.len() - 1;
        let cycle_rank = topology.ends.len() - forest_size(topology.nodes, &topology.ends);
        inner_faces == cycle_rank && forest_size(self.outlines.len(), &self.sides) == inner_faces
    }
}

/// The number of edges of a spanning forest.
fn forest_size(nodes: usize, edges: &[[usize; 2]]) -> usize {
    let mut trees = DisjointSets::new(nodes);
    let mut size = 0;
    for &[one, other] in edges {
        let were_apart = trees.join(one, other);
        size += usize::from(were_apart);
    }
    size
}

/// The edges of each triangle, and of each square without a diagonal, whose first node this is.
fn short_cycles_from(first: usize, topology: &Topology) -> Vec<SmallVec<[usize; 4]>> {
    let edge_between = |one: usize, other: usize| {
        topology.edges_at(one).find(|&(_, next)| next == other).map(|(edge, _)| edge)
    };
    let to_later =
        |node: usize, than: usize| topology.edges_at(node).filter(move |&(_, next)| next > than);

    let mut cycles = Vec::new();
    for (out, second) in to_later(first, first) {
        for (back, last) in to_later(first, second) {
            if let Some(across) = edge_between(second, last) {
                cycles.push([out, across, back][..].into());
                continue;
            }
            for (onward, opposite) in to_later(second, first) {
                if let (Some(further), None) =
                    (edge_between(opposite, last), edge_between(first, opposite))
                {
                    cycles.push([out, onward, further, back].into());
                }
            }
        }
    }
    cycles
}

#[test]
fn only_a_whole_mesh_has_faces() {
    let inner_faces = |nodes, ends: &[[usize; 2]]| {
        Faces::of(&Topology::new(nodes, ends.to_vec())).map(|faces| faces.outlines.len() - 1)
    };
    // Two squares, a triangle on one of them, and a tail.
    let house = [[0, 1], [1, 2], [3, 4], [4, 5], [0, 3], [1, 4], [2, 5], [0, 6], [1, 6], [5, 7]];
    assert_eq!(inner_faces(8, &house), Some(3));
    assert_eq!(inner_faces(5, &[[0, 1], [1, 2], [2, 3], [3, 4], [4, 0]]), None);
    assert_eq!(inner_faces(2, &[[0, 1], [0, 1]]), None);

    // A tetrahedron has one face too many, and a pentagon beside it one too few.
    let tetrahedron = [[0, 1], [0, 2], [0, 3], [1, 2], [1, 3], [2, 3]];
    let pentagon = [[4, 5], [5, 6], [6, 7], [7, 8], [8, 4]];
    assert_eq!(inner_faces(9, &[&tetrahedron[..], &pentagon].concat()), None);
}
