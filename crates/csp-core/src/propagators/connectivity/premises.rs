//! Why a part of a graph was settled.
//!
//! Most reasons are a cut, which is found with work in proportion to its smaller side:
//!
//! 1. Flood both sides in turns, until one runs dry. That is the *inside*, and the unchosen parts around
//!    it are its *rim*.
//! 2. Take the chosen node that has been known longest on each side, since those make the best nogood.
//! 3. Keep the parts of the rim that face the other node. The rest face only holes.

use std::sync::Arc;

use super::{SettledPart, distances};
use crate::flat::topology::Topology;
use crate::propagators::flood::Flood;

/// A turn of step 1 adds so many nodes: enough to make turns cheap, and few to waste on the larger side.
const NODES_IN_A_TURN: usize = 16;

/// What was known of a graph's parts when one was settled.
pub(crate) trait KnownParts {
    /// `None` if it was open.
    fn is_chosen(&self, part: usize) -> Option<bool>;
    /// When a part that was not open became known: 0 if it always was.
    fn time(&self, part: usize) -> u32;
}

/// What was known, with the opposite of what was settled.
struct Supposing<'a, K> {
    known: &'a K,
    opposite: SettledPart,
}

impl<K: KnownParts> KnownParts for Supposing<'_, K> {
    #[inline]
    fn is_chosen(&self, part: usize) -> Option<bool> {
        if part == self.opposite.part {
            Some(self.opposite.is_chosen)
        } else {
            self.known.is_chosen(part)
        }
    }

    fn time(&self, part: usize) -> u32 {
        if part == self.opposite.part { 0 } else { self.known.time(part) }
    }
}

/// Where a node outside the inside lies.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Whereabouts {
    Unknown,
    Rim,
    Hole,
    Outside,
}

#[derive(Clone, Debug)]
pub(crate) struct CutFinder {
    topology: Arc<Topology>,
    inside: Flood,
    other: Flood,
    whereabouts: Vec<Whereabouts>,
    /// The nodes whose whereabouts are known.
    placed: Vec<usize>,
    /// The unchosen parts around the inside, each with the node that it keeps the flood from.
    rim: Vec<(usize, usize)>,
    /// The parts of the latest reason. Each is a premise as it was known.
    pub(crate) premises: Vec<usize>,
}

impl CutFinder {
    pub(crate) fn new(topology: Arc<Topology>) -> Self {
        Self {
            inside: Flood::new(topology.nodes),
            other: Flood::new(topology.nodes),
            whereabouts: vec![Whereabouts::Unknown; topology.nodes],
            placed: Vec::new(),
            rim: Vec::new(),
            premises: Vec::new(),
            topology,
        }
    }

    /// Finds the premises of a part that was settled, given two nodes that its opposite may part. If it
    /// was settled already the other way, they are those of the conflict.
    ///
    /// Returns whether they rest on `most_nodes` too.
    pub(crate) fn explain(
        &mut self,
        settled: SettledPart,
        sides: [usize; 2],
        most_nodes: Option<usize>,
        known: &impl KnownParts,
    ) -> bool {
        let SettledPart { part, is_chosen } = settled;
        let is_conflict = known.is_chosen(part).is_some();
        let supposed = Supposing { known, opposite: SettledPart { part, is_chosen: !is_chosen } };
        let mut is_too_far = false;

        self.premises.clear();
        if let (false, Some(edge)) = (is_chosen, part.checked_sub(self.topology.nodes)) {
            self.find_cycle(edge, known);
        } else {
            let has_cut = if is_conflict {
                self.find_cut(sides, known)
            } else {
                self.find_cut(sides, &supposed)
            };
            if !has_cut {
                let most = most_nodes.expect("no other rule settles a node that has a way");
                let parts =
                    Vec::from_iter((0..self.topology.parts()).map(|part| supposed.is_chosen(part)));
                self.premises = distances::why_too_far(&self.topology, part, most, &parts);
                is_too_far = true;
            }
        }
        if !is_conflict {
            self.premises.retain(|&premise| premise != part);
        }
        is_too_far
    }

    /// An edge, and a shortest other way between its ends.
    fn find_cycle(&mut self, closing: usize, known: &impl KnownParts) {
        let nodes = self.topology.nodes;
        let [start, mut end] = self.topology.ends[closing];
        let is_chosen = |edge, next| {
            edge != closing
                && known.is_chosen(nodes + edge) == Some(true)
                && known.is_chosen(next) == Some(true)
        };
        self.inside.run(&self.topology, start, usize::MAX, is_chosen);

        self.premises.extend([nodes + closing, start]);
        while end != start {
            let (edge, before) = self.inside.way_in(end);
            self.premises.extend([end, nodes + edge]);
            end = before;
        }
    }

    /// Two chosen nodes, and the unchosen parts between them. Returns false if there is a way between
    /// the sides. Otherwise each must have a chosen node.
    fn find_cut(&mut self, sides: [usize; 2], known: &impl KnownParts) -> bool {
        self.flood_smaller_side(sides, known);
        if sides.iter().all(|&side| self.inside.has(side)) {
            return false;
        }

        let beyond = (0..self.topology.nodes).filter(|&node| !self.inside.has(node));
        let one = oldest_chosen(self.inside.nodes.iter().copied(), known);
        let other = oldest_chosen(beyond, known);
        self.premises.extend([one, other]);

        self.find_rim(known);
        for position in 0..self.rim.len() {
            let (part, behind) = self.rim[position];
            if self.faces(part, behind, other) {
                self.premises.push(part);
            }
        }
        for node in self.placed.drain(..) {
            self.whereabouts[node] = Whereabouts::Unknown;
        }
        true
    }

    /// Step 1.
    fn flood_smaller_side(&mut self, [one, other]: [usize; 2], known: &impl KnownParts) {
        let nodes = self.topology.nodes;
        let is_open = |edge, next| {
            known.is_chosen(next) != Some(false) && known.is_chosen(nodes + edge) != Some(false)
        };
        self.inside.start(one);
        self.other.start(other);
        loop {
            let enough = self.inside.nodes.len() + NODES_IN_A_TURN;
            let is_dry = self.inside.spread(&self.topology, enough, is_open);
            if is_dry {
                return;
            }
            std::mem::swap(&mut self.inside, &mut self.other);
        }
    }

    fn find_rim(&mut self, known: &impl KnownParts) {
        self.rim.clear();
        for &node in &self.inside.nodes {
            for (edge, next) in self.topology.edges_at(node) {
                if self.inside.has(next) || self.whereabouts[next] == Whereabouts::Rim {
                    continue;
                }
                if known.is_chosen(next) == Some(false) {
                    self.whereabouts[next] = Whereabouts::Rim;
                    self.placed.push(next);
                    self.rim.push((next, next));
                } else {
                    self.rim.push((self.topology.nodes + edge, next));
                }
            }
        }
    }

    /// Step 3, for one part of the rim.
    fn faces(&mut self, part: usize, behind: usize, target: usize) -> bool {
        if part != behind {
            return self.is_outside(behind, target);
        }
        for position in 0..self.topology.around(part).len() {
            let (_, next) = self.topology.around(part)[position];
            if !self.inside.has(next) && self.is_outside(next, target) {
                return true;
            }
        }
        false
    }

    /// Whether a node may lead to the target without crossing the rim. An area that is larger than the
    /// inside is taken to, unseen.
    fn is_outside(&mut self, node: usize, target: usize) -> bool {
        if self.whereabouts[node] == Whereabouts::Unknown {
            let Self { topology, inside, other, whereabouts, placed, .. } = self;
            let may_enter =
                |_, next: usize| whereabouts[next] == Whereabouts::Unknown && !inside.has(next);
            other.start(node);
            let is_dry = other.spread(topology, inside.nodes.len() + NODES_IN_A_TURN, may_enter);

            let meets_outside = |&reached: &usize| {
                topology
                    .edges_at(reached)
                    .any(|(_, next)| whereabouts[next] == Whereabouts::Outside)
            };
            let is_hole = is_dry && !other.has(target) && !other.nodes.iter().any(meets_outside);
            for &reached in &other.nodes {
                whereabouts[reached] =
                    if is_hole { Whereabouts::Hole } else { Whereabouts::Outside };
            }
            placed.extend(&other.nodes);
        }
        self.whereabouts[node] == Whereabouts::Outside
    }
}

/// Step 2.
fn oldest_chosen(nodes: impl Iterator<Item = usize>, known: &impl KnownParts) -> usize {
    let mut oldest = None;
    for node in nodes.filter(|&node| known.is_chosen(node) == Some(true)) {
        let time = known.time(node);
        if time == 0 {
            return node;
        }
        if oldest.is_none_or(|(earliest, _)| time < earliest) {
            oldest = Some((time, node));
        }
    }
    let (_, node) = oldest.expect("the rule found a chosen node on each side");
    node
}
