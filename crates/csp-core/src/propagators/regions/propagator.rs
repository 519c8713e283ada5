//! The rules of a division, in the engine that does not learn.

use std::sync::Arc;

use super::{KnownDivision, RegionFact, RegionPruner, RegionRule, RegionRules};
use crate::flat::topology::Topology;
use crate::propagation::{Conflict, Context, Cost, Event, Propagator, Setup, Status, Trailed};
use crate::store::IntVar;

#[derive(Clone, Debug)]
pub(crate) struct RegionsPropagator {
    /// For each part of the graph: a node's size, or whether an edge is a join.
    vars: Arc<[IntVar]>,
    /// For each, the distance between its bounds when the rules last heard of it.
    known_spans: Trailed,
    changed: Vec<usize>,
    rules: RegionRules,
}

/// No variable has this span, so the first run looks at all.
const NEVER_HEARD_OF: i64 = -1;

impl RegionsPropagator {
    pub(crate) fn new(edges: Vec<IntVar>, sizes: Vec<IntVar>, topology: Arc<Topology>) -> Self {
        Self {
            vars: [sizes, edges].concat().into(),
            known_spans: Trailed::default(),
            changed: Vec::new(),
            rules: RegionRules::new(topology),
        }
    }
}

impl Propagator for RegionsPropagator {
    fn setup(&mut self, setup: &mut Setup<'_>) {
        setup.watch_all(&self.vars[..], Event::Bounds);
        setup.cost(Cost::High);
        self.known_spans = setup.trailed_list(self.vars.iter().map(|_| NEVER_HEARD_OF as u64));
    }

    fn propagate(&mut self, context: &mut Context<'_>) -> Result<Status, Conflict> {
        context.spend(self.vars.len())?;
        self.changed.clear();
        for (part, &var) in self.vars.iter().enumerate() {
            let span = context.max(var).saturating_sub(context.min(var));
            if span != context.get(self.known_spans.nth(part)) {
                context.set(self.known_spans.nth(part), span);
                self.changed.push(part);
            }
        }

        let (sizes, edges) = self.vars.split_at(self.rules.topology.nodes);
        self.rules.run(self.changed.iter().copied(), &mut InContext { sizes, edges, context })?;
        Ok(Status::Active)
    }
}

struct InContext<'a, 'b> {
    sizes: &'a [IntVar],
    edges: &'a [IntVar],
    context: &'a mut Context<'b>,
}

impl KnownDivision for InContext<'_, '_> {
    #[inline]
    fn is_join(&self, edge: usize) -> Option<bool> {
        self.context.value(self.edges[edge]).map(|value| value == 1)
    }

    #[inline]
    fn least(&self, node: usize) -> i64 {
        self.context.min(self.sizes[node])
    }

    #[inline]
    fn most(&self, node: usize) -> i64 {
        self.context.max(self.sizes[node])
    }
}

impl RegionPruner for InContext<'_, '_> {
    type Failure = Conflict;

    fn conclude(&mut self, fact: RegionFact, _: RegionRule) -> Result<(), Conflict> {
        match fact {
            RegionFact::Join(edge) => self.context.fix(self.edges[edge], 1),
            RegionFact::Wall(edge) => self.context.fix(self.edges[edge], 0),
            RegionFact::AtLeast(node, size) => self.context.set_min(self.sizes[node], size),
            RegionFact::AtMost(node, size) => self.context.set_max(self.sizes[node], size),
        }
    }

    fn spend(&mut self, steps: usize) -> Result<(), Conflict> {
        self.context.spend(steps)
    }
}
