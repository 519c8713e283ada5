//! The nodes and edges of an undirected graph.

use crate::disjoint_sets::DisjointSets;
use crate::propagation::lists::Lists;

/// Its *parts* are its nodes and then its edges, numbered together.
#[derive(Debug)]
pub(crate) struct Topology {
    pub(crate) nodes: usize,
    pub(crate) ends: Vec<[usize; 2]>,
    /// For each node, each edge at it as a part, with the node at its other end.
    around: Lists<(usize, usize)>,
    pub(crate) limit: Limit,
}

/// What else is asked of the chosen parts, beside being connected.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Limit {
    None,
    NoCycle,
    MostNodes(usize),
}

impl Topology {
    pub(crate) fn new(nodes: usize, ends: Vec<[usize; 2]>, limit: Limit) -> Self {
        let mut both_ways = Vec::with_capacity(2 * ends.len());
        for (&[one, other], edge) in ends.iter().zip(nodes..) {
            both_ways.push((one as u32, (edge, other)));
            both_ways.push((other as u32, (edge, one)));
        }
        Self { nodes, around: Lists::grouped(nodes, &both_ways), ends, limit }
    }

    pub(crate) fn parts(&self) -> usize {
        self.nodes + self.ends.len()
    }

    #[inline]
    pub(crate) fn around(&self, node: usize) -> &[(usize, usize)] {
        self.around.get(node)
    }

    /// The components beyond the first, and the nodes or the cycles beyond the limit. An edge counts only
    /// if its ends are chosen too.
    pub(super) fn violation(&self, nodes: &[i64], edges: &[i64]) -> i128 {
        let mut sets = DisjointSets::new(self.nodes);
        let mut components: i64 = nodes.iter().sum();
        let mut excess = match self.limit {
            Limit::MostNodes(most) => (components as usize).saturating_sub(most) as i64,
            _ => 0,
        };
        for (&[one, other], &edge) in self.ends.iter().zip(edges) {
            if edge != 1 || nodes[one] != 1 || nodes[other] != 1 {
                continue;
            }
            let were_apart = sets.join(one, other);
            if were_apart {
                components -= 1;
            } else if self.limit == Limit::NoCycle {
                excess += 1;
            }
        }
        ((components - 1).max(0) + excess).into()
    }
}
