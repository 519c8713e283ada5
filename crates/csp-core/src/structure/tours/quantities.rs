//! What accumulates along a path, such as a time, a load or a vehicle's number. Each node has a value, which is
//! at least that of the node before plus the *step* of the arc between them.
//!
//! 1. A variable belongs to the one node that all its [links](super::links) have in common.
//! 2. Variables that links join are one quantity. One that falls along the path is read as its negation.
//! 3. The anchors are the nodes at which no quantity runs through.

use rustc_hash::FxHashMap;

use super::links::{Link, Links};
use super::{BARRED, LARGEST, Matrix, Tours};
use crate::domain::Domain;
use crate::flat::Fleet;
use crate::propagation::budget::Budget;
use crate::propagation::limits::StopReason;
use crate::store::IntVar;
use crate::structure::dataflow::Dataflow;

/// The step of an arc that asks nothing of the quantity.
pub(crate) const NO_STEP: i64 = -(1 << 56);
/// Variables at fewer than one in so many nodes are a side rule, and no quantity.
const MOST_NODES_PER_VARIABLE: usize = 4;

#[derive(Debug)]
pub(crate) struct Quantity {
    /// By node. One with no variable has the value 0.
    pub(crate) views: Vec<Option<IntVar>>,
    /// By node, the values that it may have.
    pub(crate) windows: Vec<Domain>,
    /// `None` if each step is just what its two nodes add.
    pub(crate) steps: Option<Matrix>,
    /// By node. No step is less than what its first node adds on leaving, and its second on arriving.
    pub(crate) on_leaving: Vec<i64>,
    pub(crate) on_arriving: Vec<i64>,
    /// By node, whether any arc into it has a step.
    pub(crate) is_arrived_at: Vec<bool>,
    /// 1 for each arc whose step allows no slack. `None` if all do.
    pub(crate) is_exact: Option<Matrix>,
}

impl Quantity {
    #[inline]
    pub(crate) fn step(&self, from: usize, to: usize) -> i64 {
        match &self.steps {
            Some(steps) => steps.at(from, to),
            None => self.on_leaving[from] + self.on_arriving[to],
        }
    }

    /// The load of `routes` has none.
    pub(crate) fn has_variables(&self) -> bool {
        self.steps.is_some()
    }

    pub(super) fn load_of(fleet: &Fleet) -> Self {
        let on_arriving = Vec::from_iter(fleet.demands.iter().copied().chain([0]));
        let nodes = on_arriving.len();
        Self {
            views: vec![None; nodes],
            windows: vec![(0..=fleet.capacity.min(LARGEST)).into(); nodes],
            steps: None,
            on_leaving: vec![0; nodes],
            on_arriving,
            is_arrived_at: vec![true; nodes],
            is_exact: None,
        }
    }

    /// An arc with no step counts as having the greatest that would ask nothing.
    fn find_least_steps(&mut self, prices: &Matrix) {
        let Some(steps) = &self.steps else { return };
        let nodes = self.views.len();
        let bounds = Vec::from_iter(self.windows.iter().map(Domain::bounds));
        let step = |from: usize, to: usize| {
            let ((_, latest), (earliest, _)) = (bounds[from], bounds[to]);
            steps.at(from, to).max(earliest - latest)
        };
        let targets =
            |from: usize| (0..nodes).filter(move |&to| to != from && prices.at(from, to) < BARRED);

        self.on_arriving = vec![4 * LARGEST; nodes];
        for from in 0..nodes {
            for to in targets(from) {
                self.on_arriving[to] = self.on_arriving[to].min(step(from, to));
            }
        }
        for from in 0..nodes {
            let rests = targets(from).map(|to| step(from, to) - self.on_arriving[to]);
            self.on_leaving[from] = rests.min().unwrap_or(0);
        }
    }
}

/// What is known of a variable that links name.
#[derive(Clone, Copy, Debug)]
struct LinkedVariable {
    /// The nodes that it may belong to. They are equal once that is settled.
    nodes: [Option<usize>; 2],
    /// Towards the root of its quantity, in a forest of disjoint sets.
    parent: usize,
}

/// By variable.
struct LinkedVariables(Vec<Option<LinkedVariable>>);

impl LinkedVariables {
    fn note(&mut self, link: Link) {
        let ends = [Some(link.from), Some(link.to)];
        for variable in link.added.into_iter().chain(link.subtracted) {
            let known =
                self.0[variable].get_or_insert(LinkedVariable { nodes: ends, parent: variable });
            let [one, other] = known.nodes.map(|node| node.filter(|_| ends.contains(&node)));
            known.nodes = [one.or(other), other.or(one)];
        }
        if let Some((one, other)) = link.added.zip(link.subtracted) {
            let [one, other] = [one, other].map(|variable| self.root(variable));
            if let Some(known) = &mut self.0[one.max(other)] {
                known.parent = one.min(other);
            }
        }
    }

    fn root(&mut self, variable: usize) -> usize {
        let mut root = variable;
        while let Some(known) = self.0[root].filter(|known| known.parent != root) {
            root = known.parent;
        }
        if let Some(known) = &mut self.0[variable] {
            known.parent = root;
        }
        root
    }

    fn node(&self, variable: usize) -> Option<usize> {
        let [one, other] = self.0[variable]?.nodes;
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

    fn finish(self, prices: &Matrix, dataflow: &Dataflow) -> Quantity {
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
        let mut quantity = Quantity {
            views,
            windows,
            steps: Some(self.steps),
            on_leaving: vec![0; nodes],
            on_arriving: vec![0; nodes],
            is_arrived_at: self.has_step_in,
            is_exact: self.is_exact,
        };
        quantity.find_least_steps(prices);
        quantity
    }
}

/// Adds the quantities to the tours, with their claims, and chooses the anchors.
pub(super) fn add_those_of(
    links: &Links<'_>,
    tours: &mut Tours,
    dataflow: &Dataflow,
    budget: &mut Budget,
) -> Result<(), StopReason> {
    let mut linked = LinkedVariables(vec![None; dataflow.variables.len()]);
    let mut uncovered = links.visit(tours, budget, &mut |link| linked.note(link))?;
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
            let root = linked.root(variable);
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
