//! A multivalued decision diagram: a layer for each step of a block, in which the paths are the block's columns.

use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::marks::Mark;
use super::outline::{BlockTest, Word};

/// The mark of a value, and then the marks of the tests that hold with it.
pub(super) type EdgeLabel = SmallVec<[Mark; 2]>;

/// No layer has more nodes or labels, so that an edge takes six bytes.
pub(super) const WIDEST: usize = u16::MAX as usize;

#[derive(Clone, Copy, Debug)]
pub(super) struct DiagramEdge {
    pub(super) from: u16,
    pub(super) to: u16,
    pub(super) label: u16,
}

#[derive(Clone, Debug)]
pub(super) struct Layer {
    /// By the node that they leave, and then by value.
    pub(super) edges: Vec<DiagramEdge>,
    pub(super) labels: Vec<EdgeLabel>,
}

impl Layer {
    /// How many nodes the layer starts from.
    fn width(&self) -> usize {
        self.edges.last().map_or(0, |edge| usize::from(edge.from) + 1)
    }

    fn leaving(&self, node: u16) -> impl Iterator<Item = &DiagramEdge> {
        let first = self.edges.partition_point(|edge| edge.from < node);
        self.edges[first..].iter().take_while(move |edge| edge.from == node)
    }

    /// Takes the new numbers of the nodes that the layer leads to, and returns those of its own. A dead end has none.
    fn reduce(&mut self, numbers_after: &[Option<u16>]) -> Vec<Option<u16>> {
        let mut sources = Vec::new();
        let mut exits = Vec::new();
        for edge in &self.edges {
            if let Some(&Some(to)) = numbers_after.get(usize::from(edge.to)) {
                sources.push(edge.from);
                exits.push([edge.label, to]);
            }
        }

        let mut numbers = vec![None; self.width()];
        let mut node_with_exits = FxHashMap::default();
        let mut rest = &exits[..];
        self.edges.clear();
        for run in sources.chunk_by(u16::eq) {
            let (own, later) = rest.split_at(run.len());
            rest = later;
            let new = node_with_exits.len() as u16;
            let from = *node_with_exits.entry(own).or_insert(new);
            if from == new {
                self.edges.extend(own.iter().map(|&[label, to]| DiagramEdge { from, to, label }));
            }
            numbers[usize::from(run[0])] = Some(from);
        }
        self.edges.shrink_to_fit();
        numbers
    }
}

/// The cheapest path through a diagram.
#[derive(Debug)]
pub(crate) struct PricedColumn {
    pub(crate) marks: Vec<Mark>,
    pub(crate) price: i64,
}

/// A diagram starts and ends at one node, and every edge is on a path.
#[derive(Debug)]
pub(crate) struct Diagram {
    layers: Vec<Layer>,
    /// The number of edges.
    pub(crate) size: usize,
}

impl Diagram {
    /// Drops the dead ends, and merges the nodes from which the same paths lead on. `None` if there is no path.
    pub(super) fn reduced(mut layers: Vec<Layer>) -> Option<Self> {
        let last_end = layers.last()?.edges.iter().map(|edge| edge.to).max()?;
        let mut numbers = vec![Some(0); usize::from(last_end) + 1];
        for layer in layers.iter_mut().rev() {
            numbers = layer.reduce(&numbers);
        }
        let size = layers.iter().map(|layer| layer.edges.len()).sum();
        (size > 0).then_some(Self { layers, size })
    }

    /// Keeps the paths along which a state can `advance`, over a step and an edge. `None` if there are none, or if they
    /// would take more edges than there is room for.
    fn refined(
        &self,
        start: i64,
        mut room: usize,
        advance: impl Fn(i64, usize, &DiagramEdge) -> Option<i64>,
    ) -> Option<Self> {
        let mut layers = Vec::new();
        // A new node is an old one with a state.
        let mut nodes = vec![(0, start)];
        let mut numbers = FxHashMap::default();
        for (step, layer) in self.layers.iter().enumerate() {
            let mut edges = Vec::new();
            for (from, (node, state)) in (0..).zip(std::mem::take(&mut nodes)) {
                for edge in layer.leaving(node) {
                    let Some(state) = advance(state, step, edge) else { continue };
                    let to = match numbers.entry((edge.to, state)) {
                        Entry::Occupied(known) => *known.get(),
                        Entry::Vacant(_) if nodes.len() >= WIDEST => return None,
                        Entry::Vacant(new) => {
                            nodes.push(*new.key());
                            *new.insert(nodes.len() as u16 - 1)
                        }
                    };
                    edges.push(DiagramEdge { from, to, label: edge.label });
                }
            }
            numbers.clear();
            room = room.checked_sub(edges.len())?;
            layers.push(Layer { edges, labels: layer.labels.clone() });
        }
        Self::reduced(layers)
    }

    /// The columns that also pass a test.
    pub(super) fn passing(&self, test: &BlockTest, room: usize) -> Option<Self> {
        /// The state once the rest can no longer matter.
        const PASSED: i64 = i64::MIN;

        let weight_of =
            FxHashMap::from_iter(test.terms.iter().map(|term| (term.mark, i64::from(term.weight))));
        let weights = self
            .label_lengths(|_, label| label.iter().filter_map(|mark| weight_of.get(mark)).sum());
        let least_to_come = self.distances(|step, label| weights[step][label]);
        let negated_most_to_come = self.distances(|step, label| -weights[step][label]);

        self.refined(0, room, |sum, step, edge| {
            if sum == PASSED {
                return Some(PASSED);
            }
            let sum = sum + weights[step][usize::from(edge.label)];
            let least = sum + least_to_come[step + 1][usize::from(edge.to)];
            let most = sum - negated_most_to_come[step + 1][usize::from(edge.to)];
            if most < test.low || test.high < least {
                None
            } else if test.low <= least && most <= test.high {
                Some(PASSED)
            } else {
                Some(sum)
            }
        })
    }

    /// The columns that also spell a word.
    pub(super) fn spelling(&self, word: &Word, room: usize) -> Option<Self> {
        self.refined(word.start as i64, room, |state, step, edge| {
            if word.steps.binary_search(&(step as u32)).is_err() {
                return Some(state);
            }
            let mark = self.layers[step].labels[usize::from(edge.label)][0];
            let key = (mark, state as usize);
            let found = word.moves.binary_search_by_key(&key, |one| (one.mark, one.from)).ok()?;
            let next = word.moves[found].to;
            let is_last = word.steps.last() == Some(&(step as u32));
            (!is_last || word.accepting[next]).then_some(next as i64)
        })
    }

    /// By step and label.
    fn label_lengths(&self, mut length: impl FnMut(usize, &[Mark]) -> i64) -> Vec<Vec<i64>> {
        let mut lengths = Vec::with_capacity(self.layers.len());
        for (step, layer) in self.layers.iter().enumerate() {
            lengths.push(layer.labels.iter().map(|label| length(step, label)).collect());
        }
        lengths
    }

    /// From each node of each layer to the end, given the length of a step's label.
    fn distances(&self, length: impl Fn(usize, usize) -> i64) -> Vec<Vec<i64>> {
        let mut distances = vec![vec![0]];
        let mut lengths = Vec::new();
        for (step, layer) in self.layers.iter().enumerate().rev() {
            lengths.clear();
            lengths.extend((0..layer.labels.len()).map(|label| length(step, label)));

            let mut own = vec![i64::MAX; layer.width()];
            let after = &distances[distances.len() - 1];
            for &DiagramEdge { from, to, label } in &layer.edges {
                let least = &mut own[usize::from(from)];
                *least = (*least).min(lengths[usize::from(label)] + after[usize::from(to)]);
            }
            distances.push(own);
        }
        distances.reverse();
        distances
    }

    /// Whether it has no more columns than edges, as when just one of some Booleans is true.
    pub(crate) fn is_one_choice(&self) -> bool {
        let mut paths_on = vec![1_usize];
        for layer in self.layers.iter().rev() {
            let mut paths = vec![0_usize; layer.width()];
            for edge in &layer.edges {
                let from = usize::from(edge.from);
                paths[from] = paths[from].saturating_add(paths_on[usize::from(edge.to)]);
            }
            paths_on = paths;
        }
        paths_on[0] <= self.size
    }

    /// The work of finding the [cheapest](Self::cheapest) column. In a narrow diagram, most is for the layers' lists.
    pub(crate) fn work_to_price(&self) -> usize {
        self.size / 2 + 30 * self.layers.len()
    }

    /// The column whose labels have the least total price. `price` takes a step and a label, whose first mark is a value's.
    pub(crate) fn cheapest(&self, price: impl FnMut(usize, &[Mark]) -> i64) -> PricedColumn {
        let prices = self.label_lengths(price);
        let distances = self.distances(|step, label| prices[step][label]);

        let mut marks = Vec::new();
        let mut node = 0;
        for (step, layer) in self.layers.iter().enumerate() {
            let total = |edge: &&DiagramEdge| {
                prices[step][usize::from(edge.label)] + distances[step + 1][usize::from(edge.to)]
            };
            let edge = layer.leaving(node).min_by_key(total).expect("every node is on a path");
            marks.extend(&layer.labels[usize::from(edge.label)]);
            node = edge.to;
        }
        PricedColumn { marks, price: distances[0][0] }
    }
}
