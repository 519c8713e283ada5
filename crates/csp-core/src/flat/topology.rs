//! The nodes and edges of an undirected graph.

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
        let both_ways = (ends.iter().zip(nodes..))
            .flat_map(|(&[a, b], edge)| [(a as u32, (edge, b)), (b as u32, (edge, a))]);
        Self { nodes, around: Lists::grouped(nodes, &Vec::from_iter(both_ways)), ends, limit }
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
    pub(super) fn violation(&self, is_chosen: &[i64]) -> i128 {
        let mut sets = DisjointSets::new(self.nodes);
        let mut components: i64 = is_chosen[..self.nodes].iter().sum();
        let mut excess = match self.limit {
            Limit::MostNodes(most) => (components as usize).saturating_sub(most) as i64,
            _ => 0,
        };
        for (&[a, b], edge) in self.ends.iter().zip(self.nodes..) {
            match [a, b, edge].iter().all(|&it| is_chosen[it] == 1) {
                true if sets.join(a, b) => components -= 1,
                true => excess += i64::from(self.limit == Limit::NoCycle),
                false => {}
            }
        }
        ((components - 1).max(0) + excess).into()
    }
}

/// Whether each part is chosen, as far as that is known.
pub(crate) trait Choices: Fn(usize) -> Option<bool> {}
impl<F: Fn(usize) -> Option<bool>> Choices for F {}

/// Union-find, with path halving.
#[derive(Debug)]
pub(crate) struct DisjointSets(Vec<usize>);

impl DisjointSets {
    pub(crate) fn new(items: usize) -> Self {
        Self((0..items).collect())
    }

    pub(crate) fn leader(&mut self, mut item: usize) -> usize {
        while self.0[item] != item {
            self.0[item] = self.0[self.0[item]];
            item = self.0[item];
        }
        item
    }

    /// Returns whether they were apart.
    pub(crate) fn join(&mut self, one: usize, other: usize) -> bool {
        let (one, other) = (self.leader(one), self.leader(other));
        self.0[one] = other;
        one != other
    }
}
