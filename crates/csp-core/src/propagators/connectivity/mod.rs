//! The chosen nodes of a graph are connected by the chosen edges between them. Both engines run
//! these rules. Let one chosen node be the *root*.
//!
//! 1. A node that cannot reach the root is not chosen.
//! 2. A node or an edge that is on every way from the root to another chosen node is chosen.
//! 3. If there may be no cycle, an edge between nodes that are joined already is not chosen.
//! 4. If only so many nodes may be chosen, a node that it would take more to reach is not chosen.
//!
//! Rule 2 is the depth-first search for cut nodes and bridges of Hopcroft and Tarjan (1973): a node
//! cuts off its child's subtree if no edge leads from there to a node entered before it.
//!
//! Rules 1 and 2 hold because of two chosen nodes and a cut between them, and rule 3 because of a
//! path. Rule 4 holds because of the chosen nodes that are off the way, and the unchosen parts that
//! are on it.

mod distances;
mod premises;

use std::sync::Arc;

pub(crate) use premises::{CutFinder, KnownParts};

use crate::disjoint_sets::DisjointSets;
use crate::flat::topology::{Limit, Topology};
use crate::propagation::{Conflict, Context, Cost, Event, Propagator, Setup, Status};
use crate::store::IntVar;

/// A node or an edge that the rules have settled.
#[derive(Clone, Copy, Debug)]
pub(crate) struct SettledPart {
    pub(crate) part: usize,
    pub(crate) is_chosen: bool,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct ConnectivityFinding {
    pub(crate) settled: SettledPart,
    /// For rules 1, 2 and 4: a chosen node on the far side of the part, or else the part itself.
    pub(crate) beyond: usize,
}

impl ConnectivityFinding {
    fn chosen(part: usize, beyond: usize) -> Self {
        Self { settled: SettledPart { part, is_chosen: true }, beyond }
    }

    fn unchosen(part: usize) -> Self {
        Self { settled: SettledPart { part, is_chosen: false }, beyond: part }
    }
}

/// A node on the path of a depth-first search.
#[derive(Clone, Copy, Debug)]
struct CutVisit {
    node: usize,
    /// The edge that led here.
    edge: usize,
    /// How many of the node's own edges have been followed.
    followed: usize,
    /// The earliest entry that the node, or one below it, has an edge to.
    low: u32,
    /// The node or one below it that is chosen, if any is.
    chosen: Option<usize>,
}

#[derive(Clone, Debug)]
pub(crate) struct Connectivity {
    pub(crate) topology: Arc<Topology>,
    /// Each open part that the last run settled. A node that is chosen but out of reach, or an edge
    /// that has closed a cycle, is there as not chosen.
    pub(crate) findings: Vec<ConnectivityFinding>,
    /// The root of the last run that had one.
    pub(crate) root: usize,
    /// Whether each part is chosen, as far as the last run knew. The rules look at each several times.
    is_chosen: Vec<Option<bool>>,
    /// When each node was entered, or 0.
    entered: Vec<u32>,
    /// The visits above the current one.
    path: Vec<CutVisit>,
}

impl Connectivity {
    pub(crate) fn new(topology: Arc<Topology>) -> Self {
        Self {
            findings: Vec::new(),
            root: 0,
            is_chosen: Vec::new(),
            entered: vec![0; topology.nodes],
            path: Vec::new(),
            topology,
        }
    }

    /// A limit that is not negative, as a number that is safe to add to.
    pub(crate) fn most_nodes(&self, limit: i64) -> usize {
        limit.min(self.topology.nodes as i64) as usize
    }

    /// Applies all the rules, and leaves what follows in `findings`. It is given whether each part
    /// is chosen.
    pub(crate) fn run(
        &mut self,
        is_chosen: impl Iterator<Item = Option<bool>>,
        limit: Limit<usize>,
    ) {
        self.is_chosen.clear();
        self.is_chosen.extend(is_chosen);
        self.findings.clear();
        if let Some(root) =
            (0..self.topology.nodes).find(|&node| self.is_chosen[node] == Some(true))
        {
            self.apply_rules(root, limit);
        }
    }

    fn apply_rules(&mut self, root: usize, limit: Limit<usize>) {
        self.root = root;
        self.find_cuts(root);

        // Rule 1.
        for node in 0..self.topology.nodes {
            if self.entered[node] == 0 && self.is_chosen[node] != Some(false) {
                self.findings.push(ConnectivityFinding::unchosen(node));
            }
        }

        match limit {
            Limit::None => {}
            Limit::NoCycle => self.find_cycles(),
            Limit::MostNodes(most) => {
                let too_far = distances::too_far(&self.topology, root, most, &self.is_chosen);
                self.findings.extend(too_far.map(ConnectivityFinding::unchosen));
            }
        }

        // A failure makes the rest pointless.
        let is_clash =
            |finding: &&ConnectivityFinding| self.is_chosen[finding.settled.part].is_some();
        if let Some(&clash) = self.findings.iter().find(is_clash) {
            self.findings = vec![clash];
        }
    }

    /// Rule 2. It also fills `entered`.
    fn find_cuts(&mut self, root: usize) {
        let Self { topology, findings, is_chosen, entered, path, .. } = self;
        entered.fill(0);
        entered[root] = 1;
        let mut time = 1;
        let mut visit =
            CutVisit { node: root, edge: root, followed: 0, low: 1, chosen: Some(root) };
        'visits: loop {
            for &(edge, next) in &topology.around(visit.node)[visit.followed..] {
                visit.followed += 1;
                if edge == visit.edge || is_chosen[edge] == Some(false) {
                    continue;
                } else if entered[next] > 0 {
                    visit.low = visit.low.min(entered[next]);
                } else if is_chosen[next] != Some(false) {
                    time += 1;
                    entered[next] = time;
                    path.push(visit);
                    let chosen = is_chosen[next].map(|_| next);
                    visit = CutVisit { node: next, edge, followed: 0, low: time, chosen };
                    continue 'visits;
                }
            }

            // All its edges have been followed, so go back to its parent.
            let child = visit;
            let Some(parent) = path.pop() else { return };
            visit = parent;
            visit.low = parent.low.min(child.low);
            let Some(below) = child.chosen else { continue };
            visit.chosen = visit.chosen.or(Some(below));

            let is_cut_node = child.low >= entered[parent.node];
            if is_cut_node && is_chosen[parent.node].is_none() {
                findings.push(ConnectivityFinding::chosen(parent.node, below));
            }
            let is_bridge = child.low > entered[parent.node];
            if is_bridge && is_chosen[child.edge].is_none() {
                findings.push(ConnectivityFinding::chosen(child.edge, below));
            }
        }
    }

    /// Rule 3.
    fn find_cycles(&mut self) {
        let Self { topology, is_chosen, .. } = self;
        let mut sets = DisjointSets::new(topology.nodes);
        // The chosen edges join their ends first, and then the open ones are tested.
        for truth in [Some(true), None] {
            for (&[one, other], edge) in topology.ends.iter().zip(topology.nodes..) {
                let counts = is_chosen[edge] == truth
                    && is_chosen[one] == Some(true)
                    && is_chosen[other] == Some(true);
                if !counts {
                    continue;
                }
                if sets.leader(one) == sets.leader(other) {
                    self.findings.push(ConnectivityFinding::unchosen(edge));
                } else if truth.is_some() {
                    sets.join(one, other);
                }
            }
        }
    }
}

#[derive(Clone, Debug)]
pub(super) struct ConnectedPropagator {
    /// One for each part.
    pub(super) literals: Vec<IntVar>,
    pub(super) limit: Limit<IntVar>,
    pub(super) rules: Connectivity,
}

impl Propagator for ConnectedPropagator {
    fn setup(&mut self, setup: &mut Setup<'_>) {
        setup.watch_all(&self.literals, Event::Fixed);
        setup.watch_all(self.limit.terms(), Event::Max);
        setup.cost(Cost::High);
    }

    fn propagate(&mut self, context: &mut Context<'_>) -> Result<Status, Conflict> {
        context.spend(8 * self.literals.len())?;
        for &most in self.limit.terms() {
            context.set_min(most, 0)?;
        }
        let truth =
            |&literal: &IntVar| context.is_fixed(literal).then_some(context.min(literal) == 1);
        let limit = self.limit.map(|&most| self.rules.most_nodes(context.max(most)));
        self.rules.run(self.literals.iter().map(truth), limit);
        for finding in &self.rules.findings {
            let SettledPart { part, is_chosen } = finding.settled;
            context.fix(self.literals[part], is_chosen.into())?;
        }
        Ok(Status::Active)
    }
}
