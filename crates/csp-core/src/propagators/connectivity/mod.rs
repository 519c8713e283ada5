//! The chosen nodes of a graph are connected by the chosen edges between them. Both engines run
//! these rules. Let one chosen node be the *root*.
//!
//! 1. A node that cannot reach the root is not chosen.
//! 2. A node or an edge that is on every way from the root to another chosen node is chosen.
//! 3. If there may be no cycle, an edge between nodes that are joined already is not chosen.
//! 4. If only so many nodes may be chosen, one that it would take more to reach is not.
//!
//! The first two hold because of two chosen nodes and a cut between them, and the third because of a path.
//! The last holds because of the chosen nodes that are off the way, and the unchosen parts that are on it.

mod distances;
mod premises;

use std::sync::Arc;

use crate::flat::topology::{Choices, DisjointSets, Limit, Topology};
use crate::propagation::{Conflict, Context, Cost, Event, Propagator, Setup, Status};
use crate::store::IntVar;

/// A node on the path of a depth-first search.
#[derive(Clone, Copy, Debug)]
struct Visit {
    node: usize,
    /// The edge that led here, and how many of its own have been followed.
    edge: usize,
    followed: usize,
    /// The earliest entry that it or a node below it has an edge to.
    low: u32,
    has_chosen: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct Connectivity {
    pub(crate) topology: Arc<Topology>,
    /// Each open part that the last run settled, with whether it is chosen. A node that is chosen but
    /// out of reach, or an edge that has closed a cycle, is there as not chosen.
    pub(crate) findings: Vec<(usize, bool)>,
    /// When each node was entered, or 0.
    entered: Vec<u32>,
    path: Vec<Visit>,
}

impl Connectivity {
    pub(crate) fn new(topology: Arc<Topology>) -> Self {
        Self { entered: vec![0; topology.nodes], topology, findings: Vec::new(), path: Vec::new() }
    }

    pub(crate) fn run(&mut self, is_chosen: impl Choices) {
        self.findings.clear();
        let nodes = 0..self.topology.nodes;
        let Some(root) = nodes.clone().find(|&it| is_chosen(it) == Some(true)) else { return };
        self.find_cuts(root, &is_chosen);
        let stranded = nodes.filter(|&it| self.entered[it] == 0 && is_chosen(it) != Some(false));
        self.findings.extend(stranded.map(|it| (it, false)));
        match self.topology.limit {
            Limit::None => {}
            Limit::NoCycle => self.find_cycles(&is_chosen),
            Limit::MostNodes(most) => self.findings.extend(
                distances::too_far(&self.topology, root, most, &is_chosen).map(|it| (it, false)),
            ),
        }
        // A failure makes the rest pointless.
        if let Some(&clash) = self.findings.iter().find(|it| is_chosen(it.0).is_some()) {
            self.findings = vec![clash];
        }
    }

    /// Rule 2, by Hopcroft and Tarjan's search for cut nodes and bridges.
    fn find_cuts(&mut self, root: usize, is_chosen: &impl Choices) {
        let Self { topology, findings, entered, path } = self;
        entered.fill(0);
        entered[root] = 1;
        let mut time = 1;
        path.push(Visit { node: root, edge: root, followed: 0, low: 1, has_chosen: true });
        while let Some(visit) = path.last_mut() {
            if let Some(&(edge, next)) = topology.around(visit.node).get(visit.followed) {
                visit.followed += 1;
                if edge == visit.edge || is_chosen(edge) == Some(false) {
                    continue;
                } else if entered[next] > 0 {
                    visit.low = visit.low.min(entered[next]);
                } else if is_chosen(next) != Some(false) {
                    time += 1;
                    entered[next] = time;
                    let has_chosen = is_chosen(next).is_some();
                    path.push(Visit { node: next, edge, followed: 0, low: time, has_chosen });
                }
            } else if let (Some(left), Some(parent)) = (path.pop(), path.last_mut()) {
                parent.low = parent.low.min(left.low);
                parent.has_chosen |= left.has_chosen;
                let cuts =
                    [(parent.node, 0), (left.edge, 1)].into_iter().filter(|&(part, margin)| {
                        left.has_chosen
                            && left.low >= entered[parent.node] + margin
                            && is_chosen(part).is_none()
                    });
                findings.extend(cuts.map(|(part, _)| (part, true)));
            }
        }
    }

    /// Rule 3.
    fn find_cycles(&mut self, is_chosen: &impl Choices) {
        let (topology, mut sets) = (&self.topology, DisjointSets::new(self.topology.nodes));
        for truth in [Some(true), None] {
            for (&[a, b], edge) in topology.ends.iter().zip(topology.nodes..) {
                if is_chosen(edge) != truth || [a, b].iter().any(|&it| is_chosen(it) != Some(true))
                {
                    continue;
                } else if sets.leader(a) == sets.leader(b) {
                    self.findings.push((edge, false));
                } else if truth.is_some() {
                    sets.join(a, b);
                }
            }
        }
    }
}

#[derive(Clone, Debug)]
pub(super) struct Connected {
    /// One for each part.
    pub(super) literals: Vec<IntVar>,
    pub(super) rules: Connectivity,
}

impl Propagator for Connected {
    fn setup(&mut self, setup: &mut Setup<'_>) {
        setup.watch_all(&self.literals, Event::Fixed);
        setup.cost(Cost::High);
    }

    fn propagate(&mut self, context: &mut Context<'_>) -> Result<Status, Conflict> {
        context.spend(8 * self.literals.len())?;
        self.rules.run(|part| context.value(self.literals[part]).map(|it| it == 1));
        for &(part, is_chosen) in &self.rules.findings {
            context.fix(self.literals[part], is_chosen.into())?;
        }
        Ok(Status::Active)
    }
}
