//! Finds the [quantities](super::quantity) of some tours.
//!
//! 1. A variable belongs to the one node that all its [links](super::links) have in common.
//! 2. Variables that links join are one quantity. One that falls along the path is read as its negation.
//! 3. The anchors are the nodes at which no quantity runs through.

use rustc_hash::FxHashMap;

use super::links::{Link, TourLinks};
use super::matrix::{BARRED, LARGEST, Matrix};
use super::{NO_STEP, TourQuantity, Tours};
use crate::disjoint_sets::DisjointSets;
use crate::propagation::budget::Budget;
use crate::propagation::limits::StopReason;
use crate::structure::dataflow::Dataflow;

/// Variables at fewer than one in so many nodes are a side rule, and no quantity.
const MOST_NODES_PER_VARIABLE: usize = 4;

/// What is known of the variables that links name.
struct LinkedVariables {
    /// By variable, the nodes that it may belong to. They are equal once that is settled.
    nodes: Vec<Option<[Option<usize>; 2]>>,
    quantities: DisjointSets,
}

impl LinkedVariables {
    fn new(variables: usize) -> Self {
        Self { nodes: vec![None; variables], quantities: DisjointSets::new(variables) }
    }

    fn note(&mut self, link: Link) {
        let ends = [Some(link.from), Some(link.to)];
        for variable in link.added.into_iter().chain(link.subtracted) {
            let nodes = self.nodes[variable].get_or_insert(ends);
            let [one, other] = nodes.map(|node| node.filter(|_| ends.contains(&node)));
            *nodes = [one.or(other), other.or(one)];
        }
        if let Some((one, other)) = link.added.zip(link.subtracted) {
            self.quantities.join(one, other);
        }
    }

    fn node(&self, variable: usize) -> Option<usize> {
        let [one, other] = self.nodes[variable]?;
        one.filter(|_| one == other)
    }
}

/// A quantity that is being read.
struct QuantityDraft {
    /// By node.
    variables: Vec<Option<usize>>,
    /// Whether the variables fall along the path. The first inequality says.
    is_falling: Option<bool>,
    steps: Matrix,
    is_exact: Option<Matrix>,
    /// By node.
    has_step_in: Vec<bool>,
    has_step_out: Vec<bool>,
    requirements: Vec<usize>,
}

impl QuantityDraft {
    fn new(variables: Vec<Option<usize>>) -> Self {
        let nodes = variables.len();
        Self {
            variables,
            is_falling: None,
            steps: Matrix::new(nodes, NO_STEP),
            is_exact: None,
            has_step_in: vec![false; nodes],
            has_step_out: vec![false; nodes],
            requirements: Vec::new(),
        }
    }

    /// `None` if the link is no step of this quantity.
    fn add(&mut self, link: Link, has_depot: bool) -> Option<()> {
        let Link { from, to, is_exact, .. } = link;
        let ends = [self.variables[from], self.variables[to]];
        // All paths share the depot, so its variable cannot be exact for each.
        let is_shared = |node: usize| {
            has_depot
                && (node == 0 || node == self.variables.len() - 1)
                && self.variables[node].is_some()
        };
        if from == to || (is_exact && (is_shared(from) || is_shared(to))) {
            return None;
        }
        let says_falling = if [link.added, link.subtracted] == ends {
            false
        } else if [link.subtracted, link.added] == ends {
            true
        } else {
            return None;
        };
        let is_falling = *self.is_falling.get_or_insert(says_falling && !is_exact);
        let step =
            if is_falling == says_falling { link.constant } else { link.constant.checked_neg()? };
        let is_known = self.steps.at(from, to) != NO_STEP;
        let was_exact = self.is_exact.as_ref().is_some_and(|exact| exact.at(from, to) == 1);
        if (is_falling != says_falling && !is_exact)
            || (is_known && (is_exact || was_exact))
            || step.unsigned_abs() > 2 * LARGEST as u64
        {
            return None;
        }

        self.steps.set(from, to, step.max(self.steps.at(from, to)));
        if is_exact {
            self.is_exact
                .get_or_insert_with(|| Matrix::new(self.variables.len(), 0))
                .set(from, to, 1);
        }
        self.has_step_out[from] = true;
        self.has_step_in[to] = true;
        if self.requirements.last() != Some(&link.requirement) {
            self.requirements.push(link.requirement);
        }
        Some(())
    }

    fn runs_through(&self, node: usize) -> bool {
        self.has_step_in[node] && self.has_step_out[node]
    }

    fn finish(self, prices: &Matrix, dataflow: &Dataflow) -> TourQuantity {
        let nodes = self.variables.len();
        let mut views = Vec::with_capacity(nodes);
        let mut windows = Vec::with_capacity(nodes);
        for variable in self.variables {
            let var = variable.map(|variable| dataflow.variables.handle(variable));
            let view = var.map(|var| if self.is_falling == Some(true) { -var } else { var });
            let window = view.map(|view| dataflow.variables.values_of(view));
            views.push(view);
            windows.push(window.unwrap_or([0].into()));
        }
        let mut quantity = TourQuantity {
            views,
            windows,
            steps: Some(self.steps),
            on_leaving: vec![0; nodes],
            on_arriving: vec![0; nodes],
            is_arrived_at: self.has_step_in,
            spans: vec![None; nodes],
            is_exact: self.is_exact,
        };
        quantity.find_least_steps(prices);
        quantity
    }
}

/// Adds the quantities to the tours, with their claims, and chooses the anchors.
pub(super) fn add_those_of(
    links: &mut TourLinks<'_>,
    tours: &mut Tours,
    dataflow: &Dataflow,
    budget: &mut Budget,
) -> Result<(), StopReason> {
    let mut linked = LinkedVariables::new(dataflow.variables.len());
    let mut uncovered = links.visit(tours, budget, &mut |link| linked.note(link))?;
    uncovered.extend(links.place_on_fixed_arcs(tours, &|variable| linked.node(variable)));
    let (mut drafts, draft_of) = drafts_for(&mut linked, tours.nodes(), dataflow);

    let mut barred = Vec::new();
    links.visit(tours, budget, &mut |link| {
        let Some(variable) = link.added.or(link.subtracted) else {
            if link.constant > 0 || (link.is_exact && link.constant != 0) {
                barred.push([link.from, link.to]);
            }
            return;
        };
        let added =
            draft_of[variable].and_then(|draft| drafts[draft].add(link, tours.depot.is_some()));
        if added.is_none() && uncovered.last() != Some(&link.requirement) {
            uncovered.push(link.requirement);
        }
    })?;
    for [from, to] in barred {
        tours.prices.set(from, to, BARRED);
    }

    if tours.depot.is_none() {
        let anchors = anchors_among(&drafts, tours.nodes());
        if anchors.is_empty() {
            uncovered.extend(drafts.drain(..).flat_map(|draft| draft.requirements));
            let dearest_to_skip =
                (0..tours.nodes()).rev().max_by_key(|&node| tours.prices.at(node, node));
            tours.is_anchor[dearest_to_skip.unwrap_or(0)] = true;
        }
        for anchor in anchors {
            tours.is_anchor[anchor] = true;
        }
    }
    for draft in drafts {
        budget.spend(4 * tours.nodes().pow(2))?;
        tours.claim.variables.extend(draft.variables.iter().flatten());
        tours.quantities.push(draft.finish(&tours.prices, dataflow));
    }
    uncovered.sort_unstable();
    let covered =
        links.requirements.iter().filter(|number| uncovered.binary_search(number).is_err());
    tours.claim.requirements.extend(covered);
    Ok(())
}

/// The drafts, and by variable the position of the one that has it.
fn drafts_for(
    linked: &mut LinkedVariables,
    nodes: usize,
    dataflow: &Dataflow,
) -> (Vec<QuantityDraft>, Vec<Option<usize>>) {
    let mut families = FxHashMap::<usize, Vec<usize>>::default();
    let mut roots = Vec::new();
    for variable in 0..dataflow.variables.len() {
        let (least, greatest) = dataflow.variables.declared(variable).bounds();
        if linked.node(variable).is_some() && least >= -LARGEST && greatest <= LARGEST {
            let root = linked.quantities.leader(variable);
            let family = families.entry(root).or_default();
            if family.is_empty() {
                roots.push(root);
            }
            family.push(variable);
        }
    }

    let mut drafts = Vec::new();
    let mut draft_of = vec![None; dataflow.variables.len()];
    for family in roots.iter().map(|root| &families[root]) {
        if family.len() < 2 || family.len() * MOST_NODES_PER_VARIABLE < nodes {
            continue;
        }
        let mut variables = vec![None; nodes];
        for &variable in family {
            let node = linked.node(variable).expect("a family has only variables with a node");
            if variables[node].is_none() {
                variables[node] = Some(variable);
                draft_of[variable] = Some(drafts.len());
            }
        }
        drafts.push(QuantityDraft::new(variables));
    }
    (drafts, draft_of)
}

/// The nodes at which each quantity only starts or ends, or is fixed. If any is of the first kind for all, as a
/// depot is, those that are merely fixed are stops.
fn anchors_among(drafts: &[QuantityDraft], nodes: usize) -> Vec<usize> {
    if drafts.is_empty() {
        return Vec::new();
    }
    let breaks = |node: usize, draft: &QuantityDraft| {
        !draft.runs_through(node) || draft.variables[node].is_none()
    };
    let mut anchors =
        Vec::from_iter((0..nodes).filter(|&node| drafts.iter().all(|draft| breaks(node, draft))));
    let is_depot = |&node: &usize| drafts.iter().any(|draft| !draft.runs_through(node));
    if anchors.iter().any(is_depot) {
        anchors.retain(is_depot);
    }
    if anchors.len() == nodes { Vec::new() } else { anchors }
}
