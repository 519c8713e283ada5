//! A directed graph and its strongly connected components, in memory that is reused.
//!
//! The components are found by Tarjan's method (1972), without recursion:
//!
//! 1. Go depth first, and stamp each node with the time at which it is entered. It is then *open*.
//! 2. Note for each node the earliest open node that it reaches.
//! 3. A node that reaches none before itself closes a component: itself and the open nodes after
//!    it.
//!
//! Edges are given a range of targets at a time. A tree of the least stamps makes a wide range cost
//! about as much as one edge.

use std::ops::{Range, RangeInclusive};

use crate::propagation::{Conflict, Context};

/// When a node was entered, in the upper half, and the node in the lower.
type Stamp = u64;

/// The time of a node that has not been entered. Such nodes have the least stamps.
const UNVISITED: u32 = 0;
/// The stamp of a node whose component is known.
const CLOSED: Stamp = u64::MAX;

fn time_of(stamp: Stamp) -> u32 {
    (stamp >> 32) as u32
}

/// A range of a variable's values, as the nodes with those numbers.
#[inline]
pub(super) fn targets_of(values: RangeInclusive<i64>) -> Range<u32> {
    *values.start() as u32..*values.end() as u32 + 1
}

/// A node on the path of the depth-first search.
#[derive(Clone, Copy, Debug)]
struct ComponentVisit {
    node: u32,
    entered: u32,
    /// The time of the earliest open node that this one is known to reach.
    reaches: u32,
    next_range: usize,
}

#[derive(Clone, Debug, Default)]
pub(super) struct RangeGraph {
    /// Where each node's ranges end.
    ends: Vec<usize>,
    targets: Vec<Range<u32>>,
    component: Vec<u32>,
    /// The nodes' stamps are the leaves, and entry `i` is the lesser of `2i` and `2i + 1`.
    stamps: Vec<Stamp>,
    open: Vec<u32>,
    path: Vec<ComponentVisit>,
    time: u32,
}

impl RangeGraph {
    pub(super) fn clear(&mut self) {
        self.ends.clear();
        self.targets.clear();
    }

    /// Adds the next node, with the nodes that it points to.
    pub(super) fn push(&mut self, targets: impl IntoIterator<Item = Range<u32>>) {
        self.targets.extend(targets);
        self.ends.push(self.targets.len());
    }

    /// Gives the last node more targets.
    pub(super) fn extend_last(&mut self, targets: Range<u32>) {
        self.ends.pop();
        self.push([targets]);
    }

    fn first_range(&self, node: usize) -> usize {
        node.checked_sub(1).map_or(0, |before| self.ends[before])
    }

    pub(super) fn targets(&self, node: usize) -> &[Range<u32>] {
        &self.targets[self.first_range(node)..self.ends[node]]
    }

    /// A number for each node, which two share exactly when each reaches the other.
    pub(super) fn components(&self) -> &[u32] {
        &self.component
    }

    /// Numbers the components. The least stamp in a range is an unvisited target if there is one,
    /// and otherwise the earliest open one.
    pub(super) fn find_components(&mut self, context: &mut Context<'_>) -> Result<(), Conflict> {
        self.reset();
        while let Some(&root) = self.stamps.get(1)
            && root != CLOSED
        {
            self.enter(root as u32);
            while let Some(&visit) = self.path.last() {
                context.spend(8)?;
                let has_nothing_to_learn = visit.reaches == time_of(self.stamps[1]);
                if has_nothing_to_learn || visit.next_range == self.ends[visit.node as usize] {
                    self.leave(visit);
                    continue;
                }
                let least = self.least_stamp(&self.targets[visit.next_range]);
                if time_of(least) == UNVISITED {
                    // The range is looked at again when this target has been left.
                    self.enter(least as u32);
                } else if let Some(visit) = self.path.last_mut() {
                    visit.reaches = visit.reaches.min(time_of(least));
                    visit.next_range += 1;
                }
            }
        }
        Ok(())
    }

    fn reset(&mut self) {
        let nodes = self.ends.len();
        self.component.resize(nodes, 0);
        self.stamps.clear();
        self.stamps.resize(nodes, CLOSED);
        self.stamps.extend(0..nodes as Stamp);
        for at in (1..nodes).rev() {
            self.stamps[at] = self.stamps[2 * at].min(self.stamps[2 * at + 1]);
        }
        self.open.clear();
        self.path.clear();
        self.time = UNVISITED;
    }

    fn enter(&mut self, node: u32) {
        self.time += 1;
        self.set_stamp(node, u64::from(self.time) << 32 | u64::from(node));
        self.open.push(node);
        let next_range = self.first_range(node as usize);
        self.path.push(ComponentVisit { node, entered: self.time, reaches: self.time, next_range });
    }

    fn leave(&mut self, visit: ComponentVisit) {
        self.path.pop();
        if let Some(parent) = self.path.last_mut() {
            parent.reaches = parent.reaches.min(visit.reaches);
        }
        if visit.reaches != visit.entered {
            return;
        }
        while let Some(member) = self.open.pop() {
            self.component[member as usize] = visit.node;
            self.set_stamp(member, CLOSED);
            if member == visit.node {
                return;
            }
        }
    }

    fn set_stamp(&mut self, node: u32, mut least: Stamp) {
        let mut at = self.ends.len() + node as usize;
        while at > 0 && self.stamps[at] != least {
            self.stamps[at] = least;
            least = least.min(self.stamps[at ^ 1]);
            at /= 2;
        }
    }

    fn least_stamp(&self, nodes: &Range<u32>) -> Stamp {
        if nodes.contains(&(self.stamps[1] as u32)) {
            return self.stamps[1];
        }
        let leaf = |node: u32| self.ends.len() + node as usize;
        let mut from = leaf(nodes.start);
        let mut until = leaf(nodes.end);
        let mut least = CLOSED;
        while from < until {
            least = least.min(self.stamps[from]).min(self.stamps[until - 1]);
            from = from.div_ceil(2);
            until /= 2;
        }
        least
    }
}
