//! The nodes and edges of an undirected graph.

use std::convert::Infallible;
use std::slice;

use crate::disjoint_sets::DisjointSets;
use crate::propagation::lists::Lists;

/// Its *parts* are its nodes and then its edges, numbered together.
#[derive(Debug)]
pub(crate) struct Topology {
    pub(crate) nodes: usize,
    pub(crate) ends: Vec<[usize; 2]>,
    /// For each node, each edge at it as a part, with the node at its other end.
    around: Lists<(usize, usize)>,
}

/// What else is asked of the chosen parts, beside being connected.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Limit<T> {
    None,
    NoCycle,
    MostNodes(T),
}

impl<T> Limit<T> {
    /// The term, if it has one.
    pub(crate) fn terms(&self) -> &[T] {
        match self {
            Self::MostNodes(most) => slice::from_ref(most),
            Self::None | Self::NoCycle => &[],
        }
    }

    pub(super) fn terms_mut(&mut self) -> &mut [T] {
        match self {
            Self::MostNodes(most) => slice::from_mut(most),
            Self::None | Self::NoCycle => &mut [],
        }
    }

    pub(super) fn try_map<U, E>(
        &self,
        convert: impl FnOnce(&T) -> Result<U, E>,
    ) -> Result<Limit<U>, E> {
        Ok(match self {
            Self::None => Limit::None,
            Self::NoCycle => Limit::NoCycle,
            Self::MostNodes(most) => Limit::MostNodes(convert(most)?),
        })
    }

    #[inline]
    pub(crate) fn map<U>(&self, convert: impl FnOnce(&T) -> U) -> Limit<U> {
        let Ok(mapped) = self.try_map::<U, Infallible>(|most| Ok(convert(most)));
        mapped
    }
}

impl Topology {
    pub(crate) fn new(nodes: usize, ends: Vec<[usize; 2]>) -> Self {
        let mut both_ways = Vec::with_capacity(2 * ends.len());
        for (&[one, other], edge) in ends.iter().zip(nodes..) {
            both_ways.push((one as u32, (edge, other)));
            both_ways.push((other as u32, (edge, one)));
        }
        Self { nodes, around: Lists::grouped(nodes, &both_ways), ends }
    }

    pub(crate) fn parts(&self) -> usize {
        self.nodes + self.ends.len()
    }

    #[inline]
    pub(crate) fn around(&self, node: usize) -> &[(usize, usize)] {
        self.around.get(node)
    }

    /// Each edge at a node by its own number, with the node at its other end.
    #[inline]
    pub(crate) fn edges_at(&self, node: usize) -> impl Iterator<Item = (usize, usize)> {
        self.around(node).iter().map(|&(part, next)| (part - self.nodes, next))
    }

    /// The *end* of an edge at one of its nodes: twice the edge, and one more for its second node.
    #[inline]
    pub(crate) fn end(&self, edge: usize, node: usize) -> usize {
        2 * edge + usize::from(self.ends[edge][0] != node)
    }

    #[inline]
    pub(crate) fn edge_and_node(&self, end: usize) -> (usize, usize) {
        (end / 2, self.ends[end / 2][end % 2])
    }

    /// The components beyond the first, and the nodes or the cycles beyond the limit. An edge counts only
    /// if its ends are chosen too.
    pub(super) fn disconnection(&self, nodes: &[i64], edges: &[i64], limit: Limit<i64>) -> i128 {
        let mut sets = DisjointSets::new(self.nodes);
        let mut components: i64 = nodes.iter().sum();
        let mut excess = match limit {
            Limit::MostNodes(most) => (i128::from(components) - i128::from(most)).max(0),
            _ => 0,
        };
        for (&[one, other], &edge) in self.ends.iter().zip(edges) {
            if edge != 1 || nodes[one] != 1 || nodes[other] != 1 {
                continue;
            }
            let were_apart = sets.join(one, other);
            if were_apart {
                components -= 1;
            } else if limit == Limit::NoCycle {
                excess += 1;
            }
        }
        i128::from(components - 1).max(0) + excess
    }

    /// How far each node's size is from that of its region, and the unchosen edges within a region.
    pub(super) fn misdivision(&self, edges: &[i64], sizes: &[i64]) -> i128 {
        let mut regions = DisjointSets::new(self.nodes);
        for (&[one, other], &edge) in self.ends.iter().zip(edges) {
            if edge == 1 {
                regions.join(one, other);
            }
        }
        let mut size_by_leader = vec![0; self.nodes];
        for node in 0..self.nodes {
            size_by_leader[regions.leader(node)] += 1;
        }

        let mut total = 0;
        for (node, &size) in sizes.iter().enumerate() {
            total += i128::from(size.abs_diff(size_by_leader[regions.leader(node)]));
        }
        for (&[one, other], &edge) in self.ends.iter().zip(edges) {
            if edge != 1 && regions.leader(one) == regions.leader(other) {
                total += 1;
            }
        }
        total
    }
}
