//! The search for one symmetry of a graph, after saucy (Darga, Sakallah and Markov, 2008), with no backtracking.
//!
//! 1. Single out one node in a partition, and its wanted image in a copy.
//! 2. While the two differ in a cell of several nodes, single out one that only each has there.
//! 3. Map each node that differs to the copy's node in its place, and all others to themselves.
//! 4. Check every edge of the nodes that have moved. So a wrong guess can only miss a symmetry.

use super::Allowance;
use super::graph::{Edge, ModelGraph};
use super::partition::{Partition, Refiner};
use crate::propagation::limits::StopReason;

/// Each node that a symmetry moves, with its image, ascending.
pub(super) type Moves = Vec<(usize, usize)>;

pub(super) struct SymmetrySearch<'a> {
    graph: &'a ModelGraph,
    refiner: Refiner<'a>,
    /// Every symmetry that is found keeps its cells.
    pub(super) partition: Partition,
}

impl<'a> SymmetrySearch<'a> {
    pub(super) fn new(graph: &'a ModelGraph) -> Self {
        let mut refiner = Refiner::new(graph);
        Self { graph, partition: refiner.first_partition(), refiner }
    }

    /// The nodes that a symmetry might take this one to, itself included.
    pub(super) fn peers_of(&self, node: usize) -> &[u32] {
        self.partition.members(self.partition.cell_of(node))
    }

    /// From now on, symmetries keep this node where it is.
    pub(super) fn pin(&mut self, node: usize) {
        self.refiner.single_out(node, &mut self.partition);
    }

    pub(super) fn affords_more(
        &mut self,
        allowance: &mut Allowance<'_>,
    ) -> Result<bool, StopReason> {
        allowance.affords(std::mem::take(&mut self.refiner.work))
    }

    /// A symmetry that takes one node to another, if it finds one.
    pub(super) fn find(
        &mut self,
        from: usize,
        to: usize,
        allowance: &mut Allowance<'_>,
    ) -> Result<Option<Moves>, StopReason> {
        if self.partition.cell_of(from) != self.partition.cell_of(to)
            || !self.affords_more(allowance)?
        {
            return Ok(None);
        }
        let count = self.graph.colours.len();
        let mut left = self.partition.clone();
        let mut right = self.partition.clone();
        let mut next = [from, to];
        while self.affords_more(allowance)? {
            self.refiner.single_out(next[0], &mut left);
            self.refiner.single_out(next[1], &mut right);
            self.refiner.work += count;

            let differing = Vec::from_iter(
                (0..count).filter(|&node| left.cell_of(node) != right.cell_of(node)),
            );
            let is_matched = |&node: &usize| {
                let cell = left.cell_of(node);
                right.is_cell(cell) && left.members(cell).len() == right.members(cell).len()
            };
            if !differing.iter().all(is_matched) {
                break;
            }
            let Some(&node) =
                differing.iter().find(|&&node| left.members(left.cell_of(node)).len() > 1)
            else {
                let moves = Vec::from_iter(
                    differing
                        .iter()
                        .map(|&node| (node, right.members(left.cell_of(node))[0] as usize)),
                );
                return Ok(self.keeps_the_edges(&moves).then_some(moves));
            };
            let cell = left.cell_of(node);
            let Some(&image) =
                right.members(cell).iter().find(|&&other| left.cell_of(other as usize) != cell)
            else {
                break;
            };
            next = [node, image as usize];
        }
        Ok(None)
    }

    /// Step 4.
    fn keeps_the_edges(&mut self, moves: &Moves) -> bool {
        let mut images = Vec::from_iter(0..self.graph.colours.len() as u32);
        for &(node, image) in moves {
            images[node] = image as u32;
        }
        for &(node, image) in moves {
            let mapped = self
                .graph
                .edges
                .get(node)
                .iter()
                .map(|edge| Edge { to: images[edge.to as usize], ..*edge });
            let mut mapped = Vec::from_iter(mapped);
            let mut wanted = self.graph.edges.get(image).to_vec();
            self.refiner.work += 10 * (1 + wanted.len());
            mapped.sort_unstable();
            wanted.sort_unstable();
            if mapped != wanted || self.graph.colours[node] != self.graph.colours[image] {
                return false;
            }
        }
        true
    }
}
