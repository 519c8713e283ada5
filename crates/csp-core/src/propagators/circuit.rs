//! Following `next` from any node visits every node once and returns. An all-different is posted
//! beside this propagator.
//!
//! 1. A chain of fixed steps does not close before it has every node.
//! 2. A node's only possible predecessor leads to it.
//! 3. Every node must be able to reach every other.

use super::bit_view::BitView;
use super::graph::{RangeGraph, targets_of};
use crate::domain::bitmap::{WORD_BITS, bit, ones};
use crate::propagation::{Conflict, Context, Cost, Event, Propagator, Setup, Status, Trailed};
use crate::store::IntVar;

#[derive(Clone, Debug)]
pub(crate) struct CircuitPropagator {
    next: Vec<IntVar>,
    /// A view of each successor if the nodes fit a word, and otherwise none.
    bit_views: Vec<BitView>,
    has_run: Trailed,
    graph: RangeGraph,
    /// Scratch: for each node, whether a fixed step leads to it.
    is_reached: Vec<bool>,
    /// Scratch: how each node's predecessors differ from those of the node below it. A range of
    /// successors then costs two entries, however wide it is.
    changes: Vec<Predecessors>,
}

/// How many nodes can come before a node, and the sum of their numbers, which names a lone one.
#[derive(Clone, Copy, Debug, Default)]
struct Predecessors {
    count: i64,
    sum: i64,
}

impl Predecessors {
    fn add(&mut self, count: i64, sum: i64) {
        self.count += count;
        self.sum += sum;
    }
}

impl CircuitPropagator {
    pub(crate) fn new(next: Vec<IntVar>) -> Self {
        Self {
            is_reached: Vec::new(),
            changes: Vec::new(),
            next,
            bit_views: Vec::new(),
            has_run: Trailed::default(),
            graph: RangeGraph::default(),
        }
    }

    /// Makes each successor a node, and another node if there is one.
    fn keep_to_other_nodes(&self, context: &mut Context<'_>) -> Result<(), Conflict> {
        let nodes = self.next.len();
        for (&var, node) in self.next.iter().zip(0..) {
            context.keep_ranges(var, [0..=nodes as i64 - 1])?;
            if nodes > 1 {
                context.remove(var, node)?;
            }
        }
        Ok(())
    }

    /// Rule 1, for the chain of fixed steps from `start`. `step` gives a node's only successor.
    #[inline(always)]
    fn keep_open(
        &self,
        context: &mut Context<'_>,
        start: usize,
        step: impl Fn(&Context<'_>, usize) -> Option<usize>,
    ) -> Result<(), Conflict> {
        let mut end = start;
        for steps in 1..self.next.len() {
            match step(context, end) {
                Some(next) if next != start => end = next,
                _ => {
                    context.spend(steps - 1)?;
                    return context.remove(self.next[end], start as i64);
                }
            }
        }
        Ok(())
    }
}

impl Propagator for CircuitPropagator {
    fn setup(&mut self, setup: &mut Setup<'_>) {
        setup.watch_all(&self.next, Event::Any);
        if self.next.len() <= WORD_BITS {
            self.bit_views = BitView::tiling(&self.next, self.next.len(), setup);
        }
        self.has_run = setup.trailed(0);
        setup.cost(Cost::High);
    }

    fn propagate(&mut self, context: &mut Context<'_>) -> Result<Status, Conflict> {
        if context.word(self.has_run) == 0 {
            context.set_word(self.has_run, 1);
            self.keep_to_other_nodes(context)?;
        }
        if self.bit_views.is_empty() {
            return self.prune_by_ranges(context);
        }
        self.prune_by_words(context)?;
        Ok(Status::Active)
    }
}

impl CircuitPropagator {
    fn prune_by_words(&self, context: &mut Context<'_>) -> Result<(), Conflict> {
        let mut targets = [0; WORD_BITS];
        let mut reached = 0;
        let mut reached_twice = 0;
        let mut reached_surely = 0;
        for (bit_view, successors) in self.bit_views.iter().zip(&mut targets) {
            *successors = bit_view.bits(context);
            reached_twice |= reached & *successors;
            reached |= *successors;
            reached_surely |= if *successors & (*successors - 1) == 0 { *successors } else { 0 };
        }

        // Rule 3.
        let mut visited = 0;
        let has_dead_end = search_from(0, &targets, &mut visited).is_none();
        if has_dead_end || visited.count_ones() as usize != self.next.len() {
            return Err(context.conflict());
        }

        // Rule 2.
        let has_one_predecessor = reached & !reached_twice & !reached_surely;
        if has_one_predecessor != 0 {
            for (&var, successors) in self.next.iter().zip(targets) {
                for node in ones(successors & has_one_predecessor) {
                    context.fix(var, node as i64)?;
                }
            }
        }

        // Rule 1.
        for start in ones(reached & !reached_surely) {
            if targets[start].is_power_of_two() {
                let step = |_: &Context<'_>, node: usize| {
                    let successors = targets[node % WORD_BITS];
                    (successors & (successors - 1) == 0)
                        .then_some(successors.trailing_zeros() as usize)
                };
                self.keep_open(context, start, step)?;
            }
        }
        Ok(())
    }

    fn prune_by_ranges(&mut self, context: &mut Context<'_>) -> Result<Status, Conflict> {
        let fixed_before = self.fixed_steps(context);
        self.keep_chains_open(context)?;

        // Rule 3.
        self.list_steps(context)?;
        self.graph.find_components(context)?;
        if self.graph.components().windows(2).any(|pair| pair[0] != pair[1]) {
            return Err(context.conflict());
        }

        // Rule 2.
        let mut predecessors = Predecessors::default();
        for (change, node) in self.changes[..self.next.len()].iter().zip(0..) {
            predecessors.add(change.count, change.sum);
            if predecessors.count == 1 {
                context.fix(self.next[predecessors.sum as usize], node)?;
            }
        }

        let is_settled = self.fixed_steps(context) == fixed_before;
        Ok(if is_settled { Status::AtFixpoint } else { Status::Active })
    }

    fn fixed_steps(&self, context: &Context<'_>) -> usize {
        self.next.iter().filter(|&&var| context.is_fixed(var)).count()
    }

    /// Rule 1, for every chain.
    fn keep_chains_open(&mut self, context: &mut Context<'_>) -> Result<(), Conflict> {
        let nodes = self.next.len();
        self.is_reached.clear();
        self.is_reached.resize(nodes, false);
        for next in self.next.iter().filter_map(|&var| context.value(var)) {
            self.is_reached[next as usize] = true;
        }
        for start in 0..nodes {
            if !self.is_reached[start] && context.is_fixed(self.next[start]) {
                let step = |context: &Context<'_>, node: usize| {
                    Some(context.value(self.next[node])? as usize)
                };
                self.keep_open(context, start, step)?;
            }
        }
        Ok(())
    }

    /// Fills `graph` and `changes` from the successors that are left.
    fn list_steps(&mut self, context: &mut Context<'_>) -> Result<(), Conflict> {
        self.graph.clear();
        self.changes.clear();
        self.changes.resize(self.next.len() + 1, Predecessors::default());
        for (node, &var) in self.next.iter().enumerate() {
            match context.value(var) {
                Some(next) => self.graph.push(std::iter::once(next as u32..next as u32 + 1)),
                None => self.graph.push(context.ranges(var).map(targets_of)),
            }
            for targets in self.graph.targets(node) {
                self.changes[targets.start as usize].add(1, node as i64);
                self.changes[targets.end as usize].add(-1, -(node as i64));
                context.spend(8)?;
            }
        }
        Ok(())
    }
}

/// Goes depth first, and returns every target that it has seen. `None` if the nodes found from some
/// node have no way back to those found before it, or to the first.
fn search_from(mut node: usize, targets: &[u64; WORD_BITS], visited: &mut u64) -> Option<u64> {
    let before = *visited | bit(0);
    *visited |= bit(node);
    let mut successors = targets[node % WORD_BITS];
    // A chain of fixed steps counts as one node, which saves most of the calls.
    while successors & (successors - 1) == 0 && successors & *visited == 0 {
        *visited |= successors;
        node = successors.trailing_zeros() as usize;
        successors = targets[node % WORD_BITS];
    }

    let mut seen = successors;
    while let Some(next) = ones(successors & !*visited).next() {
        seen |= search_from(next, targets, visited)?;
    }
    (seen & before != 0).then_some(seen)
}
