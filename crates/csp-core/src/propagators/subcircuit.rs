//! The nodes that are not their own successors make one round. An all-different is posted beside
//! it.
//!
//! 1. A node stays where it is unless it can be on a round with a node that must move.
//! 2. A chain of fixed steps does not close while a node outside it must move.

use super::graph::{RangeGraph, targets_of};
use crate::propagation::{Conflict, Context, Cost, Event, Propagator, Setup, Status};
use crate::store::IntVar;

#[derive(Clone, Debug)]
pub(super) struct Subcircuit {
    next: Vec<IntVar>,
    graph: RangeGraph,
    /// Scratch: for each node, whether a fixed step leads to it.
    is_reached: Vec<bool>,
}

impl Subcircuit {
    pub(super) fn new(next: Vec<IntVar>) -> Self {
        Self { is_reached: vec![false; next.len()], next, graph: RangeGraph::default() }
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

        let moving = (0..nodes).filter(|&node| self.must_move(node, context)).count();
        for start in (0..nodes).filter(|&node| !self.is_reached[node]) {
            let mut end = start;
            let mut steps = 0;
            while steps + 1 < nodes
                && let Some(next) = context.value(self.next[end])
            {
                end = next as usize;
                steps += 1;
            }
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
        for &var in &self.next {
            context.keep_ranges(var, [0..=nodes as i64 - 1])?;
        }
        let Some(root) = (0..nodes).find(|&node| self.must_move(node, context)) else {
            return Ok(Status::Active);
        };

        // Rule 1.
        self.graph.clear();
        for &var in &self.next {
            self.graph.push(context.ranges(var).map(targets_of));
        }
        self.graph.find_components(context)?;
        let components = self.graph.components();
        for node in (0..nodes).filter(|&node| components[node] != components[root]) {
            context.fix(self.next[node], node as i64)?;
        }

        self.keep_open(context)?;
        Ok(Status::Active)
    }
}
