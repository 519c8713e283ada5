//! Colour refinement (McKay, 1981). The nodes of a graph are in *cells*, in an order. A cell is split while its nodes differ in
//! their edges to some other cell. Neither the splits nor their order depend on how the nodes are numbered, so two partitions
//! that a symmetry maps onto one another stay so.

use std::collections::VecDeque;

use super::graph::ModelGraph;
use crate::sorting::sort_by_key;

/// The work of following an edge, and of sorting and moving a node that one has reached.
const WORK_FOR_AN_EDGE: usize = 2;
const WORK_FOR_A_NODE: usize = 12;

/// A cell is known by the place of its first node.
#[derive(Clone, Debug)]
pub(super) struct Partition {
    nodes: Vec<u32>,
    /// By node.
    places: Vec<u32>,
    cells: Vec<u32>,
    /// By cell, the place after its last node.
    ends: Vec<u32>,
}

/// The state of a refinement, kept between them.
#[derive(Debug)]
pub(super) struct Refiner<'a> {
    graph: &'a ModelGraph,
    /// The cells that others have still to be split by.
    queue: VecDeque<u32>,
    is_queued: Vec<bool>,
    /// By node, a hash of its edges to the current cell. It is 0 for no edge.
    keys: Vec<u64>,
    pub(super) work: usize,
}

impl Partition {
    pub(super) fn cell_of(&self, node: usize) -> usize {
        self.cells[node] as usize
    }

    pub(super) fn members(&self, cell: usize) -> &[u32] {
        &self.nodes[cell..self.ends[cell] as usize]
    }

    /// Whether some cell starts at this place.
    pub(super) fn is_cell(&self, place: usize) -> bool {
        self.cell_of(self.nodes[place] as usize) == place
    }

    fn put(&mut self, node: u32, place: u32) {
        let old_place = self.places[node as usize];
        let displaced = self.nodes[place as usize];
        self.nodes.swap(place as usize, old_place as usize);
        self.places[displaced as usize] = old_place;
        self.places[node as usize] = place;
    }
}

impl<'a> Refiner<'a> {
    pub(super) fn new(graph: &'a ModelGraph) -> Self {
        let count = graph.colours.len();
        Self {
            graph,
            queue: VecDeque::new(),
            is_queued: vec![false; count],
            keys: vec![0; count],
            work: 0,
        }
    }

    /// The refinement of the graph's colours.
    pub(super) fn first_partition(&mut self) -> Partition {
        let colours = &self.graph.colours;
        let mut nodes = Vec::from_iter(0..colours.len() as u32);
        sort_by_key(&mut nodes, |&node| colours[node as usize]);
        let count = nodes.len();
        let mut partition = Partition {
            nodes: Vec::new(),
            places: vec![0; count],
            cells: vec![0; count],
            ends: vec![0; count],
        };
        for members in
            nodes.chunk_by(|&one, &other| colours[one as usize] == colours[other as usize])
        {
            let cell = partition.nodes.len() as u32;
            for &node in members {
                partition.places[node as usize] = partition.nodes.len() as u32;
                partition.cells[node as usize] = cell;
                partition.nodes.push(node);
            }
            partition.ends[cell as usize] = partition.nodes.len() as u32;
            self.enqueue(cell);
        }
        self.refine(&mut partition);
        partition
    }

    /// Gives a node a cell of its own, and refines.
    pub(super) fn single_out(&mut self, node: usize, partition: &mut Partition) {
        self.split(&[node as u32], partition);
        self.refine(partition);
    }

    fn enqueue(&mut self, cell: u32) {
        if !std::mem::replace(&mut self.is_queued[cell as usize], true) {
            self.queue.push_back(cell);
        }
    }

    fn refine(&mut self, partition: &mut Partition) {
        let mut reached = Vec::new();
        while let Some(cell) = self.queue.pop_front() {
            self.is_queued[cell as usize] = false;
            for &node in partition.members(cell as usize) {
                let edges = self.graph.edges.get(node as usize);
                self.work += WORK_FOR_AN_EDGE * edges.len();
                for edge in edges
                    .iter()
                    .filter(|edge| partition.members(partition.cell_of(edge.to as usize)).len() > 1)
                {
                    let key = &mut self.keys[edge.to as usize];
                    if *key == 0 {
                        reached.push(edge.to);
                    }
                    *key += hash_of(edge.label);
                }
            }

            self.work += WORK_FOR_A_NODE * reached.len();
            let mut keyed = Vec::from_iter(
                reached
                    .drain(..)
                    .map(|node| (partition.cells[node as usize], self.keys[node as usize], node)),
            );
            keyed.sort_unstable();
            for of_one_cell in keyed.chunk_by(|(one, ..), (other, ..)| one == other) {
                self.split(&Vec::from_iter(of_one_cell.iter().map(|&(.., node)| node)), partition);
            }
            for (.., node) in keyed {
                self.keys[node as usize] = 0;
            }
        }
    }

    /// Moves some nodes of one cell, which ascend by key, to its end. Those with one key become a cell.
    fn split(&mut self, nodes: &[u32], partition: &mut Partition) {
        let old = partition.cells[nodes[0] as usize];
        let mut place = partition.ends[old as usize] - nodes.len() as u32;
        let mut parts = Vec::from_iter((place > old).then_some(old));
        partition.ends[old as usize] = place;
        for members in
            nodes.chunk_by(|&one, &other| self.keys[one as usize] == self.keys[other as usize])
        {
            let cell = place;
            for &node in members {
                partition.put(node, place);
                partition.cells[node as usize] = cell;
                place += 1;
            }
            partition.ends[cell as usize] = place;
            parts.push(cell);
        }

        // If the whole has split the others already, its largest part can tell nothing that the rest do not.
        let largest =
            parts.iter().copied().max_by_key(|&cell| partition.members(cell as usize).len());
        let skipped = largest.filter(|_| !self.is_queued[old as usize]);
        for cell in parts.into_iter().filter(|&cell| Some(cell) != skipped) {
            self.enqueue(cell);
        }
    }
}

/// It is never 0, and is small enough that no sum of them overflows.
fn hash_of(label: u32) -> u64 {
    let mixed = (u64::from(label) + 1).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    1 + ((mixed ^ (mixed >> 29)).wrapping_mul(0xBF58_476D_1CE4_E5B9) >> 32)
}
