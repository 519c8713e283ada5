//! A decision diagram: a layer for each step of a line, in which the paths are the line's *patterns*.

use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::outline::{Mark, Test, Word};

/// The mark of a value, and those of the tests that hold with it.
pub(super) type Label = SmallVec<[Mark; 2]>;

/// No layer has more nodes or labels.
pub(super) const WIDEST: usize = u16::MAX as usize;

#[derive(Clone, Copy, Debug)]
pub(super) struct Edge {
    pub(super) from: u16,
    pub(super) to: u16,
    pub(super) label: u16,
}

#[derive(Clone, Debug)]
pub(super) struct Layer {
    /// By the node that they leave, and then by value.
    pub(super) edges: Vec<Edge>,
    pub(super) labels: Vec<Label>,
}

impl Layer {
    /// How many nodes it starts from.
    fn width(&self) -> usize {
        self.edges.last().map_or(0, |it| usize::from(it.from) + 1)
    }

    fn leaving(&self, node: u16) -> impl Iterator<Item = &Edge> {
        let first = self.edges.partition_point(|it| it.from < node);
        self.edges[first..].iter().take_while(move |it| it.from == node)
    }
}

/// It starts and ends at one node, and every edge is on a path.
#[derive(Debug)]
pub(crate) struct Diagram {
    layers: Vec<Layer>,
    pub(crate) size: usize,
}

impl Diagram {
    /// Drops the dead ends, and merges the nodes from which the same paths lead on. `None` if there is no path.
    pub(super) fn reduced(mut layers: Vec<Layer>) -> Option<Self> {
        let ends = layers.last()?.edges.iter().map(|it| usize::from(it.to)).max()? + 1;
        let mut merged = vec![Some(0); ends];
        for layer in layers.iter_mut().rev() {
            let after = std::mem::replace(&mut merged, vec![None; layer.width()]);
            let onward =
                |it: &Edge| Some((it.from, [it.label, (*after.get(usize::from(it.to))?)?]));
            let (froms, ways): (Vec<_>, Vec<_>) = layer.edges.iter().filter_map(onward).unzip();
            let (mut nodes, mut rest) = (FxHashMap::default(), &ways[..]);
            layer.edges.clear();
            for group in froms.chunk_by(u16::eq) {
                let (own, from) = (rest.split_off(..group.len())?, nodes.len() as u16);
                merged[usize::from(group[0])] = Some(*nodes.entry(own).or_insert_with(|| {
                    layer.edges.extend(own.iter().map(|&[label, to]| Edge { from, to, label }));
                    from
                }));
            }
            layer.edges.shrink_to_fit();
        }
        let size = layers.iter().map(|it| it.edges.len()).sum();
        (size > 0).then_some(Self { layers, size })
    }

    /// Keeps the paths along which a state that starts at 0 can `advance`, over a step and an edge. `None` if there are
    /// none, or if it would take more edges than there is room for.
    fn refined(
        &self,
        mut room: usize,
        advance: impl Fn(i64, usize, &Edge) -> Option<i64>,
    ) -> Option<Self> {
        let (mut layers, mut nodes, mut numbers) = (Vec::new(), vec![(0, 0)], FxHashMap::default());
        for (step, layer) in self.layers.iter().enumerate() {
            let mut edges = Vec::new();
            for (from, (node, state)) in (0..).zip(std::mem::take(&mut nodes)) {
                for edge in layer.leaving(node) {
                    let Some(state) = advance(state, step, edge) else { continue };
                    let to = match numbers.entry((edge.to, state)) {
                        Entry::Occupied(known) => *known.get(),
                        Entry::Vacant(new) => {
                            (nodes.len() < WIDEST).then(|| nodes.push(*new.key()))?;
                            *new.insert(nodes.len() as u16 - 1)
                        }
                    };
                    edges.push(Edge { from, to, label: edge.label });
                }
            }
            numbers.clear();
            room = room.checked_sub(edges.len())?;
            layers.push(Layer { edges, labels: layer.labels.clone() });
        }
        Self::reduced(layers)
    }

    /// The patterns that also pass a test.
    pub(super) fn passing(&self, test: &Test, room: usize) -> Option<Self> {
        /// The state once the rest can no longer matter.
        const PASSED: i64 = i64::MIN;
        let terms = FxHashMap::from_iter(test.terms.iter().map(|it| (it.0, i64::from(it.1))));
        let weigh = |label: &Label| label.iter().filter_map(|it| terms.get(it)).sum::<i64>();
        let weights = Vec::from_iter(
            self.layers.iter().map(|it| Vec::from_iter(it.labels.iter().map(weigh))),
        );
        let [least, most] =
            [1, -1].map(|sign| self.distances(|step, label| sign * weights[step][label]));
        self.refined(room, |sum, step, edge| {
            if sum == PASSED {
                return Some(PASSED);
            }
            let (sum, to) = (sum + weights[step][usize::from(edge.label)], usize::from(edge.to));
            let (least, most) = (sum + least[step + 1][to], sum - most[step + 1][to]);
            let is_certain = test.low <= least && most <= test.high;
            (test.low <= most && least <= test.high).then_some(if is_certain {
                PASSED
            } else {
                sum
            })
        })
    }

    /// The patterns that also spell a word.
    pub(super) fn spelling(&self, word: &Word, room: usize) -> Option<Self> {
        self.refined(room, |state, step, edge| {
            if word.steps.binary_search(&(step as u32)).is_err() {
                return Some(state);
            }
            let key = (self.layers[step].labels[usize::from(edge.label)][0], state as usize);
            let next = word.moves[word.moves.binary_search_by_key(&key, |it| (it.0, it.1)).ok()?].2;
            (word.steps.last() != Some(&(step as u32)) || word.accepting[next])
                .then_some(next as i64)
        })
    }

    /// From each node of each layer to the end, given the length of a step's label.
    fn distances(&self, length: impl Fn(usize, usize) -> i64) -> Vec<Vec<i64>> {
        let (mut all, mut lengths) = (vec![vec![0]], Vec::new());
        for (step, layer) in self.layers.iter().enumerate().rev() {
            lengths.clear();
            lengths.extend((0..layer.labels.len()).map(|label| length(step, label)));
            let (mut own, after) = (vec![i64::MAX; layer.width()], &all[all.len() - 1]);
            for &Edge { from, to, label } in &layer.edges {
                let least = &mut own[usize::from(from)];
                *least = (*least).min(lengths[usize::from(label)] + after[usize::from(to)]);
            }
            all.push(own);
        }
        all.reverse();
        all
    }

    /// The marks of the pattern whose labels have the least total price, and that. A label's first mark is a value's.
    pub(crate) fn cheapest(
        &self,
        mut price: impl FnMut(usize, &[Mark]) -> i64,
    ) -> (Vec<Mark>, i64) {
        let of_layer = |(step, it): (usize, &Layer)| {
            Vec::from_iter(it.labels.iter().map(|it| price(step, it)))
        };
        let prices = Vec::from_iter(self.layers.iter().enumerate().map(of_layer));
        let distances = self.distances(|step, label| prices[step][label]);
        let (mut marks, mut node) = (Vec::new(), 0);
        for (step, layer) in self.layers.iter().enumerate() {
            let total = |it: &&Edge| {
                prices[step][usize::from(it.label)] + distances[step + 1][usize::from(it.to)]
            };
            let edge = layer.leaving(node).min_by_key(total).expect("every node is on a path");
            marks.extend(&layer.labels[usize::from(edge.label)]);
            node = edge.to;
        }
        (marks, distances[0][0])
    }
}
