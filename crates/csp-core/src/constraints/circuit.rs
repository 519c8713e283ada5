//! Following `next` from any node visits every node once and returns.
//!
//! It forbids short cycles, fixes a node's only possible predecessor, and fails unless every node
//! can reach every other. An all-different is posted beside it.

use super::graph::Graph;
use super::lens::Lens;
use crate::domain::bitmap::{WORD_BITS, bit, ones};
use crate::propagation::{Conflict, Context, Cost, Event, Propagator, Setup, Status, Trailed};
use crate::store::IntVar;

#[derive(Clone, Debug)]
pub(crate) struct Circuit {
    next: Vec<IntVar>,
    /// If the nodes fit a word.
    lenses: Vec<Lens>,
    has_run: Trailed,
    graph: Graph,
    /// For each node, how many can come before it, and the last of those.
    before: Vec<(usize, usize)>,
}

impl Circuit {
    pub(crate) fn new(next: Vec<IntVar>) -> Self {
        Self {
            before: vec![(0, 0); next.len()],
            next,
            lenses: Vec::new(),
            has_run: Trailed::default(),
            graph: Graph::default(),
        }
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
        if self.next.len() <= WORD_BITS {
            self.lenses = Lens::tiling(&self.next, self.next.len(), setup);
        }
        self.has_run = setup.trailed(0);
        setup.cost(Cost::High);
    }

    fn propagate(&mut self, context: &mut Context<'_>) -> Result<Status, Conflict> {
        let nodes = self.next.len();
        if context.word(self.has_run) == 0 {
            context.set_word(self.has_run, 1);
            for (&var, node) in self.next.iter().zip(0..) {
                context.keep_ranges(var, [0..=nodes as i64 - 1])?;
                if nodes > 1 {
                    context.remove(var, node)?;
                }
            }
        }
        if !self.lenses.is_empty() {
            self.prune_by_words(context)
        } else {
            self.prune_by_lists(context)
        }?;
        Ok(Status::Active)
    }
}

impl Circuit {
    fn prune_by_words(&self, context: &mut Context<'_>) -> Result<(), Conflict> {
        let (mut targets, mut reached, mut reached_twice, mut settled) = ([0; WORD_BITS], 0, 0, 0);
        for (lens, own) in self.lenses.iter().zip(&mut targets) {
            *own = lens.bits(context);
            reached_twice |= reached & *own;
            reached |= *own;
            settled |= if own.is_power_of_two() { *own } else { 0 };
        }
        let mut visited = 0;
        if search_from(0, &targets, &mut visited).is_none()
            || visited.count_ones() as usize != self.next.len()
        {
            return Err(context.conflict());
        }
        let has_one_way = reached & !reached_twice & !settled;
        if has_one_way != 0 {
            for (&var, own) in self.next.iter().zip(targets) {
                ones(own & has_one_way).try_for_each(|node| context.fix(var, node as i64))?;
            }
        }
        ones(reached & !settled).try_for_each(|start| {
            let is_alone = !targets[start].is_power_of_two();
            if is_alone { Ok(()) } else { self.keep_open(context, start) }
        })
    }

    fn prune_by_lists(&mut self, context: &mut Context<'_>) -> Result<(), Conflict> {
        self.graph.clear();
        self.before.fill((0, 0));
        for (node, &var) in self.next.iter().enumerate() {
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
        Ok(())
    }
}

/// Goes depth first, and returns every target that it has seen. `None` if the nodes found from some
/// node but the first have no way back to those found before it.
fn search_from(node: usize, targets: &[u64; WORD_BITS], visited: &mut u64) -> Option<u64> {
    let (before, mut seen) = (*visited, targets[node % WORD_BITS]);
    *visited |= bit(node);
    while let Some(next) = ones(targets[node % WORD_BITS] & !*visited).next() {
        seen |= search_from(next, targets, visited)?;
    }
    (before == 0 || seen & before != 0).then_some(seen)
}
