//! All that follows from the least value of one variable, or of its negation, by constraints of
//! the form `condition implies from + to <= limit`. Bounds consistent.
//!
//! 1. If the condition holds, `to` is at most the limit less the least `from`.
//! 2. If the least values already pass the limit, the condition is false.

use std::sync::Arc;

use crate::propagation::provenance::ConstraintId;
use crate::propagation::{Conflict, Context, Cost, Event, Propagator, Setup, Status};
use crate::propagators::{BitLiteral, Signed};

#[derive(Clone, Copy, Debug)]
pub(super) struct PrecedenceEdge {
    pub(super) to: Signed,
    pub(super) limit: i64,
    pub(super) condition: BitLiteral,
    pub(super) id: ConstraintId,
    /// Each constraint is an edge at both its ends, and one of them hears of the condition.
    pub(super) listens: bool,
}

#[derive(Clone, Debug)]
pub(super) struct Precedences {
    from: Signed,
    edges: Arc<[PrecedenceEdge]>,
}

impl Precedences {
    pub(super) fn new(from: Signed, edges: impl Iterator<Item = PrecedenceEdge>) -> Self {
        Self { from, edges: edges.collect() }
    }
}

/// A group on the path of a depth-first search.
struct GroupVisit {
    group: Precedences,
    next_edge: usize,
}

/// Puts each group before those that it pushes, cycles apart, so that one pass settles a chain.
/// That is the reverse of the order in which a depth-first search finishes them.
pub(super) fn upstream_first(groups: Vec<Precedences>, variables: usize) -> Vec<Precedences> {
    if groups.is_empty() {
        return groups;
    }
    let sources: Vec<Signed> = groups.iter().map(|group| group.from).collect();
    let mut unvisited = vec![None; 2 * variables];
    for group in groups {
        let key = group.from.key();
        unvisited[key] = Some(group);
    }

    let mut path = Vec::new();
    let mut finished = Vec::new();
    for source in sources.into_iter().rev() {
        if let Some(group) = unvisited[source.key()].take() {
            path.push(GroupVisit { group, next_edge: 0 });
        }
        while let Some(mut visit) = path.pop() {
            let Some(&edge) = visit.group.edges.get(visit.next_edge) else {
                finished.push(visit.group);
                continue;
            };
            visit.next_edge += 1;
            path.push(visit);
            if edge.condition == BitLiteral::TRUE
                && let Some(group) = unvisited[(-edge.to).key()].take()
            {
                path.push(GroupVisit { group, next_edge: 0 });
            }
        }
    }
    finished.reverse();
    finished
}

impl PrecedenceEdge {
    /// Applies both rules to `to`, given the least value of the other end.
    #[inline(always)]
    fn follow(
        &self,
        context: &mut Context<'_>,
        least_from: i64,
        to: Signed,
    ) -> Result<(), Conflict> {
        let room = self.limit - least_from;
        let bounds = to.bounds(context);
        // With no short cuts, the usual case of nothing to do takes one branch.
        let must_lower = (room < bounds.max) & self.condition.is_true(context);
        let must_deny = (room < bounds.min) & self.condition.is_open(context);
        if !(must_lower | must_deny) {
            return Ok(());
        }

        let pruned = if must_lower {
            to.lower_max(context, room)
        } else {
            (!self.condition).assert(context)
        };
        pruned.map_err(|conflict| context.blame(self.id, conflict))
    }
}

impl Propagator for Precedences {
    fn setup(&mut self, setup: &mut Setup<'_>) {
        setup.watch(self.from.view(setup), Event::Min);
        for (position, edge) in self.edges.iter().enumerate() {
            setup.read(edge.to.index());
            setup.read(edge.condition.index());
            if edge.listens && edge.condition != BitLiteral::TRUE {
                setup.listen(setup.layouts.handle(edge.condition.index()), position);
            }
        }
        setup.cost(Cost::Constant);
        setup.skip_last_check();
    }

    fn propagate(&mut self, context: &mut Context<'_>) -> Result<Status, Conflict> {
        context.spend(self.edges.len())?;
        let least = self.from.bounds(context).min;
        for edge in self.edges.iter() {
            edge.follow(context, least, edge.to)?;
        }
        Ok(Status::Active)
    }

    fn on_decided(&mut self, position: usize, context: &mut Context<'_>) -> Result<(), Conflict> {
        let edge = &self.edges[position];
        if edge.condition.is_true(context) {
            edge.follow(context, self.from.bounds(context).min, edge.to)?;
            edge.follow(context, edge.to.bounds(context).min, self.from)?;
        }
        Ok(())
    }
}
