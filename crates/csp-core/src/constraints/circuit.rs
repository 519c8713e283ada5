//! Following `next` from any node visits every node once and returns.
//!
//! It forbids short cycles, fixes a node's only possible predecessor, and fails unless every node
//! can reach every other. An all-different is posted beside it.

use super::graph::Graph;
use crate::propagation::{Conflict, Context, Cost, Event, Propagator, Setup, Status};
use crate::store::IntVar;

#[derive(Clone, Debug)]
pub(crate) struct Circuit {
    next: Vec<IntVar>,
    graph: Graph,
    /// For each node, how many can come before it, and the last of those.
    before: Vec<(usize, usize)>,
}

impl Circuit {
    pub(crate) fn new(next: Vec<IntVar>) -> Self {
        Self { before: vec![(0, 0); next.len()], next, graph: Graph::default() }
    }

    /// Keeps the chain of fixed steps from `start` from closing before it has every node.
    fn keep_open(&self, context: &mut Context<'_>, start: usize) -> Result<(), Conflict> {
        let mut end = start;
        for _ in 1..self.next.len() {
            match context.value(self.next[end]) {
                Some(next) if next != start as i64 => end = next as usize,
                _ => return context.remove(self.next[end], start as i64),
            }
        }
        Ok(())
    }
}

impl Propagator for Circuit {
    fn setup(&mut self, setup: &mut Setup<'_>) {
        setup.watch_all(&self.next, Event::Any);
        setup.cost(Cost::High);
    }

    fn propagate(&mut self, context: &mut Context<'_>) -> Result<Status, Conflict> {
        let nodes = self.next.len();
        self.graph.clear();
        self.before.fill((0, 0));
        for (node, &var) in self.next.iter().enumerate() {
            context.keep_ranges(var, [0..=nodes as i64 - 1])?;
            if nodes > 1 {
                context.remove(var, node as i64)?;
            }
            self.graph.push(context.values(var).map(|next| next as usize));
            for &next in self.graph.targets(node) {
                self.before[next] = (self.before[next].0 + 1, node);
            }
        }
        if self.graph.components().windows(2).any(|pair| pair[0] != pair[1]) {
            return Err(context.conflict());
        }

        for (node, &(ways, before)) in self.before.iter().enumerate() {
            if ways == 1 {
                context.fix(self.next[before], node as i64)?;
            } else {
                self.keep_open(context, node)?;
            }
        }
        Ok(Status::Active)
    }
}
