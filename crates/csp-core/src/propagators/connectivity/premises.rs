//! Why a part of a graph was settled.

use super::{Connectivity, distances};
use crate::flat::topology::Choices;

impl Connectivity {
    /// The other parts whose being chosen or not settled this one.
    pub(crate) fn premises(&self, (part, truth): (usize, bool), known: impl Choices) -> Vec<usize> {
        let is_chosen = |it| if it == part { Some(!truth) } else { known(it) };
        let mut premises = match part.checked_sub(self.topology.nodes) {
            Some(edge) if !truth => {
                self.path_beside(edge, |it| it != part && known(it) == Some(true))
            }
            None if !truth => self
                .cut_around(part, is_chosen)
                .unwrap_or_else(|| distances::why_too_far(&self.topology, part, is_chosen)),
            _ => {
                let root = (0..self.topology.nodes).find(|&it| is_chosen(it) == Some(true));
                root.and_then(|it| self.cut_around(it, is_chosen)).expect("the rule found a cut")
            }
        };
        premises.retain(|&it| it != part);
        premises
    }

    /// A shortest way between the ends of an edge.
    fn path_beside(&self, edge: usize, is_open: impl Fn(usize) -> bool) -> Vec<usize> {
        let [start, mut end] = self.topology.ends[edge];
        let (flood, mut parts) = (self.flood(start, is_open), vec![start]);
        while end != start {
            let (edge, before) = flood.way_in[end].expect("the rule found them joined");
            parts.extend([end, edge]);
            end = before;
        }
        parts
    }

    /// A chosen node, another that it cannot reach, and a minimal cut of unchosen parts between them.
    /// The cut hugs whichever has less room.
    fn cut_around(&self, one: usize, is_chosen: impl Choices) -> Option<Vec<usize>> {
        let is_open = |it| is_chosen(it) != Some(false);
        let near = self.flood(one, is_open);
        let mut beyond = (0..self.topology.nodes).filter(|&it| near.way_in[it].is_none());
        let other = beyond.find(|&it| is_chosen(it) == Some(true))?;
        let far = self.flood(other, is_open);
        let (tight, outside) = if near.size <= far.size { (near, other) } else { (far, one) };
        // Only the border that faces the other node matters.
        let mut is_border = vec![false; self.topology.parts()];
        tight.border.iter().for_each(|&it| is_border[it] = true);
        Some([self.flood(outside, |it| !is_border[it]).border, vec![one, other]].concat())
    }

    fn flood(&self, start: usize, is_open: impl Fn(usize) -> bool) -> Flood {
        let (mut way_in, mut border) = (vec![None; self.topology.nodes], Vec::new());
        way_in[start] = Some((start, start));
        let (mut reached, mut size) = (vec![start], 0);
        while let Some(&node) = reached.get(size) {
            size += 1;
            for &(edge, next) in self.topology.around(node) {
                match [next, edge].into_iter().find(|&it| !is_open(it)) {
                    _ if way_in[next].is_some() => {}
                    Some(closed) => border.push((closed, next)),
                    None => {
                        way_in[next] = Some((edge, node));
                        reached.push(next);
                    }
                }
            }
        }
        let border =
            border.into_iter().filter(|it| way_in[it.1].is_none()).map(|it| it.0).collect();
        Flood { way_in, border, size }
    }
}

/// What a breadth-first search has reached.
struct Flood {
    /// For each node that it has, the edge and the node that led there.
    way_in: Vec<Option<(usize, usize)>>,
    /// The closed parts that kept it from the others.
    border: Vec<usize>,
    size: usize,
}
