//! A breadth-first search whose work is in proportion to what it reaches, and not to the graph.

use crate::flat::topology::Topology;

/// How a flood came to a node.
#[derive(Clone, Copy, Debug, Default)]
struct Arrival {
    /// The number of that flood.
    flood: u32,
    edge: u32,
    from: u32,
}

#[derive(Clone, Debug)]
pub(crate) struct LocalFlood {
    /// The nodes that the latest flood reached, in order.
    pub(crate) nodes: Vec<usize>,
    arrivals: Vec<Arrival>,
    number: u32,
}

impl LocalFlood {
    pub(crate) fn new(nodes: usize) -> Self {
        Self { nodes: Vec::new(), arrivals: vec![Arrival::default(); nodes], number: 0 }
    }

    /// Floods from a node until it has `enough`. `may_cross` is given an edge and the node behind it.
    #[inline]
    pub(crate) fn run(
        &mut self,
        topology: &Topology,
        start: usize,
        enough: usize,
        may_cross: impl Fn(usize, usize) -> bool,
    ) {
        if self.number == u32::MAX {
            *self = Self::new(self.arrivals.len());
        }
        self.number += 1;
        self.nodes.clear();
        self.nodes.push(start);
        self.arrivals[start] = Arrival { flood: self.number, edge: 0, from: start as u32 };

        let mut done = 0;
        while let Some(&node) = self.nodes.get(done) {
            done += 1;
            for (edge, next) in topology.edges_at(node) {
                if self.nodes.len() >= enough {
                    return;
                }
                if !self.has(next) && may_cross(edge, next) {
                    self.arrivals[next] =
                        Arrival { flood: self.number, edge: edge as u32, from: node as u32 };
                    self.nodes.push(next);
                }
            }
        }
    }

    #[inline]
    pub(crate) fn has(&self, node: usize) -> bool {
        self.arrivals[node].flood == self.number
    }

    /// The edge that led to a node other than the start, and the node before it.
    #[inline]
    pub(crate) fn way_in(&self, node: usize) -> (usize, usize) {
        let Arrival { edge, from, .. } = self.arrivals[node];
        (edge as usize, from as usize)
    }

    /// The edges from a node that was reached back to the start.
    pub(crate) fn way_back(&self, mut node: usize) -> impl Iterator<Item = usize> {
        std::iter::from_fn(move || {
            if node == self.nodes[0] {
                return None;
            }
            let (edge, from) = self.way_in(node);
            node = from;
            Some(edge)
        })
    }
}
