//! The nodes that are not their own successors make one round. An all-different is posted beside it.
//!
//! 1. A node that is not on a round with one that must move stays.
//! 2. A chain of fixed steps does not close while a node outside it must move.

use super::graph::Graph;
use crate::propagation::{Conflict, Context, Cost, Event, Propagator, Setup, Status};
use crate::store::IntVar;

#[derive(Clone, Debug)]
pub(super) struct Subcircuit {
    next: Vec<IntVar>,
    graph: Graph,
    /// Scratch: for each node, whether a fixed step leads to it.
    is_reached: Vec<bool>,
}

impl Subcircuit {
    pub(super) fn new(next: Vec<IntVar>) -> Self {
        Self { is_reached: vec![false; next.len()], next, graph: Graph::default() }
    }

    fn must_move(&self, node: usize, context: &Context<'_>) -> bool {
        !context.contains(self.next[node], node as i64)
    }

    /// Rule 2.
    fn keep_open(&mut self, context: &mut Context<'_>) -> Result<(), Conflict> {
        let nodes = self.next.len();
        self.is_reached.fill(false);
        for next in self.next.iter().filter_map(|&var| context.value(var)) {
            self.is_reached[next as usize] = true;
        }
        let moving = (0..nodes).filter(|&it| self.must_move(it, context)).count();
        for start in (0..nodes).filter(|&it| !self.is_reached[it]) {
            let step = |&node: &usize| context.value(self.next[node]).map(|it| it as usize);
            let chain = std::iter::successors(Some(start), step).take(nodes);
            let (steps, end) = chain.enumerate().last().expect("it has its start");
            context.spend(steps)?;
            if steps > 0 && steps + usize::from(self.must_move(end, context)) < moving {
                context.remove(self.next[end], start as i64)?;
            }
        }
        Ok(())
    }
}

impl Propagator for Subcircuit {
    fn setup(&mut self, setup: &mut Setup<'_>) {
        setup.watch_all(&self.next, Event::Any);
        setup.cost(Cost::High);
    }

    fn propagate(&mut self, context: &mut Context<'_>) -> Result<Status, Conflict> {
        let nodes = self.next.len();
        self.next.iter().try_for_each(|&var| context.keep_ranges(var, [0..=nodes as i64 - 1]))?;
        let Some(root) = (0..nodes).find(|&it| self.must_move(it, context)) else {
            return Ok(Status::Active);
        };
        self.graph.clear();
        for &var in &self.next {
            self.graph.push(context.ranges(var).map(|it| *it.start() as u32..*it.end() as u32 + 1));
        }
        self.graph.find_components(context)?;
        let components = self.graph.components();
        for node in (0..nodes).filter(|&it| components[it] != components[root]) {
            context.fix(self.next[node], node as i64)?;
        }
        self.keep_open(context).map(|()| Status::Active)
    }
}
