//! A breadth-first search whose work is in proportion to what it reaches, and not to the graph.

use crate::flat::topology::Topology;

/// How a flood came to a node.
#[derive(Clone, Copy, Debug, Default)]
struct FloodArrival {
    /// The number of that flood.
    flood: u32,
    edge: u32,
    from: u32,
}

#[derive(Clone, Debug)]
pub(crate) struct Flood {
    /// The nodes that the latest flood reached, in order.
    pub(crate) nodes: Vec<usize>,
    arrivals: Vec<FloodArrival>,
    number: u32,
    /// How many of the nodes have had all their edges followed.
    done: usize,
}

impl Flood {
    pub(crate) fn new(nodes: usize) -> Self {
        Self {
            nodes: Vec::new(),
            arrivals: vec![FloodArrival::default(); nodes],
            number: 0,
            done: 0,
        }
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
        self.start(start);
        self.spread(topology, enough, may_cross);
    }

    /// Forgets the last flood.
    #[inline]
    pub(crate) fn start(&mut self, node: usize) {
        if self.number == u32::MAX {
            *self = Self::new(self.arrivals.len());
        }
        self.number += 1;
        self.done = 0;
        self.nodes.clear();
        self.nodes.push(node);
        self.arrivals[node] = FloodArrival { flood: self.number, edge: 0, from: node as u32 };
    }

    /// Goes on with the flood. Returns whether it has run dry before it had `enough`.
    #[inline]
    pub(crate) fn spread(
        &mut self,
        topology: &Topology,
        enough: usize,
        may_cross: impl Fn(usize, usize) -> bool,
    ) -> bool {
        while let Some(&node) = self.nodes.get(self.done) {
            for (edge, next) in topology.edges_at(node) {
                if self.nodes.len() >= enough {
                    return false;
                }
                if !self.has(next) && may_cross(edge, next) {
                    self.arrivals[next] =
                        FloodArrival { flood: self.number, edge: edge as u32, from: node as u32 };
                    self.nodes.push(next);
                }
            }
            self.done += 1;
        }
        true
    }

    #[inline]
    pub(crate) fn has(&self, node: usize) -> bool {
        self.arrivals[node].flood == self.number
    }

    /// The edge that led to a node other than the start, and the node before it.
    #[inline]
    pub(crate) fn way_in(&self, node: usize) -> (usize, usize) {
        let FloodArrival { edge, from, .. } = self.arrivals[node];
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
