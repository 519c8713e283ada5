//! All that follows from the least value of one variable, or of its negation, by constraints of
//! the form `condition implies from + to <= limit`. Bounds consistent.
//!
//! 1. If the condition holds, `to` is at most the limit less the least `from`.
//! 2. If the least values already pass the limit, the condition is false.

use std::sync::Arc;

use crate::propagation::provenance::ConstraintId;
use crate::propagation::{Conflict, Context, Cost, Event, Propagator, Setup, Status};
use crate::propagators::{Literal, Signed};

#[derive(Clone, Copy, Debug)]
pub(super) struct Edge {
    pub(super) to: Signed,
    pub(super) limit: i64,
    pub(super) condition: Literal,
    pub(super) id: ConstraintId,
    /// Each constraint is an edge at both its ends, and one of them hears of the condition.
    pub(super) listens: bool,
}

#[derive(Clone, Debug)]
pub(super) struct Precedences {
    from: Signed,
    edges: Arc<[Edge]>,
}

impl Precedences {
    pub(super) fn new(from: Signed, edges: impl Iterator<Item = Edge>) -> Self {
        Self { from, edges: edges.collect() }
    }
}

/// Puts each before those that it pushes, cycles apart, so that one pass settles a chain.
pub(super) fn upstream_first(all: Vec<Precedences>, variables: usize) -> Vec<Precedences> {
    if all.is_empty() {
        return all;
    }
    let sources: Vec<Signed> = all.iter().map(|it| it.from).collect();
    let mut unvisited = vec![None; 2 * variables];
    all.into_iter().for_each(|it| drop(unvisited[it.from.key()].replace(it)));
    // Depth first. Each on the path comes with its next edge.
    let (mut path, mut finished) = (Vec::<(Precedences, usize)>::new(), Vec::new());
    for source in sources.into_iter().rev() {
        path.extend(unvisited[source.key()].take().map(|it| (it, 0)));
        while let Some((last, next)) = path.last_mut() {
            let Some(edge) = last.edges.get(*next).copied() else {
                finished.extend(path.pop().map(|it| it.0));
                continue;
            };
            *next += 1;
            if edge.condition == Literal::TRUE {
                path.extend(unvisited[(-edge.to).key()].take().map(|it| (it, 0)));
            }
        }
    }
    finished.reverse();
    finished
}

impl Edge {
    #[inline(always)]
    fn follow(
        &self,
        context: &mut Context<'_>,
        least_from: i64,
        to: Signed,
    ) -> Result<(), Conflict> {
        let (room, (least, greatest)) = (self.limit - least_from, to.bounds(context));
        let is_due = (room < greatest) & self.condition.is_true(context);
        let pruned = match is_due | ((room < least) & self.condition.is_open(context)) {
            false => return Ok(()),
            true if is_due => to.lower_max(context, room),
            true => (!self.condition).assert(context),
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
            if edge.listens && edge.condition != Literal::TRUE {
                setup.listen(setup.layouts.handle(edge.condition.index()), position);
            }
        }
        setup.cost(Cost::Constant);
        setup.skip_last_check();
    }

    fn propagate(&mut self, context: &mut Context<'_>) -> Result<Status, Conflict> {
        context.spend(self.edges.len())?;
        let least = self.from.bounds(context).0;
        self.edges.iter().try_for_each(|edge| edge.follow(context, least, edge.to))?;
        Ok(Status::Active)
    }

    fn on_decided(&mut self, position: usize, context: &mut Context<'_>) -> Result<(), Conflict> {
        let edge = &self.edges[position];
        if edge.condition.is_true(context) {
            edge.follow(context, self.from.bounds(context).0, edge.to)?;
            edge.follow(context, edge.to.bounds(context).0, self.from)?;
        }
        Ok(())
    }
}
