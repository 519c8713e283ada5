//! Why a part of a graph was settled.

use super::{Connectivity, SettledPart, distances};
use crate::flat::topology::Limit;

/// How a search came to a node.
#[derive(Clone, Copy)]
struct WayIn {
    edge: usize,
    from: usize,
}

/// What a breadth-first search has reached.
struct Flood {
    /// The way into each node that was reached.
    way_in: Vec<Option<WayIn>>,
    /// The closed parts that kept the search from the other nodes.
    border: Vec<usize>,
    /// How many nodes were reached.
    size: usize,
}

impl Connectivity {
    /// The other parts whose being chosen or not settled this one. `None` if it is too far.
    pub(crate) fn premises(
        &self,
        settled: SettledPart,
        known: &[Option<bool>],
        limit: Limit<usize>,
    ) -> (Vec<usize>, bool) {
        let mut is_far = false;
        // Suppose the opposite, and find what that would break.
        let mut supposed = known.to_vec();
        supposed[settled.part] = Some(!settled.is_chosen);
        let mut premises = if settled.is_chosen {
            let root = (0..self.topology.nodes).find(|&node| supposed[node] == Some(true));
            root.and_then(|root| self.cut_around(root, &supposed)).expect("the rule found a cut")
        } else if let Some(edge) = settled.part.checked_sub(self.topology.nodes) {
            self.path_beside(edge, |part| part != settled.part && known[part] == Some(true))
        } else {
            let cut = self.cut_around(settled.part, &supposed);
            is_far = cut.is_none();
            cut.unwrap_or_else(|| {
                distances::why_too_far(&self.topology, settled.part, limit.terms()[0], &supposed)
            })
        };
        premises.retain(|&part| part != settled.part);
        (premises, is_far)
    }

    /// A shortest way between the ends of an edge.
    fn path_beside(&self, edge: usize, is_open: impl Fn(usize) -> bool) -> Vec<usize> {
        let [start, mut end] = self.topology.ends[edge];
        let flood = self.flood(start, is_open);
        let mut parts = vec![start];
        while end != start {
            let way_in = flood.way_in[end].expect("the rule found them joined");
            parts.extend([end, way_in.edge]);
            end = way_in.from;
        }
        parts
    }

    /// A chosen node, another that it cannot reach, and a minimal cut of unchosen parts between
    /// them. The cut hugs whichever has less room.
    fn cut_around(&self, one: usize, is_chosen: &[Option<bool>]) -> Option<Vec<usize>> {
        let is_open = |part: usize| is_chosen[part] != Some(false);
        let near = self.flood(one, is_open);
        let mut beyond = (0..self.topology.nodes).filter(|&node| near.way_in[node].is_none());
        let other = beyond.find(|&node| is_chosen[node] == Some(true))?;
        let far = self.flood(other, is_open);
        let (tight, outside) = if near.size <= far.size { (near, other) } else { (far, one) };

        // Only the border that faces the other node matters.
        let mut is_border = vec![false; self.topology.parts()];
        for &part in &tight.border {
            is_border[part] = true;
        }
        let mut parts = self.flood(outside, |part| !is_border[part]).border;
        parts.extend([one, other]);
        Some(parts)
    }

    fn flood(&self, start: usize, is_open: impl Fn(usize) -> bool) -> Flood {
        let mut way_in = vec![None; self.topology.nodes];
        way_in[start] = Some(WayIn { edge: start, from: start });
        let mut reached = vec![start];
        let mut blocked_steps = Vec::new();
        let mut size = 0;
        while let Some(&node) = reached.get(size) {
            size += 1;
            for &(edge, next) in self.topology.around(node) {
                if way_in[next].is_some() {
                    continue;
                }
                if let Some(closed) = [next, edge].into_iter().find(|&part| !is_open(part)) {
                    blocked_steps.push((closed, next));
                } else {
                    way_in[next] = Some(WayIn { edge, from: node });
                    reached.push(next);
                }
            }
        }

        // A closed part is no border if the node behind it was reached another way.
        let to_unreached = blocked_steps.into_iter().filter(|&(_, next)| way_in[next].is_none());
        let border = to_unreached.map(|(closed, _)| closed).collect();
        Flood { way_in, border, size }
    }
}
