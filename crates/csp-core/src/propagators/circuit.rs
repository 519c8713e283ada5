//! Following `next` from any node visits every node once and returns.
//!
//! It forbids short cycles, fixes a node's only possible predecessor, and fails unless every node
//! can reach every other. An all-different is posted beside it.

use super::bit_view::BitView;
use super::graph::Graph;
use crate::domain::bitmap::{WORD_BITS, bit, ones};
use crate::propagation::{Conflict, Context, Cost, Event, Propagator, Setup, Status, Trailed};
use crate::store::IntVar;

#[derive(Clone, Debug)]
pub(crate) struct Circuit {
    next: Vec<IntVar>,
    /// If the nodes fit a word.
    bit_views: Vec<BitView>,
    has_run: Trailed,
    graph: Graph,
    /// Scratch: for each node, whether a fixed step leads to it.
    is_reached: Vec<bool>,
    /// Scratch: how the ways into each node differ from those into the node below it.
    changes: Vec<Ways>,
}

/// How many nodes can come before a node, and the sum of their numbers.
#[derive(Clone, Copy, Debug, Default)]
struct Ways {
    count: i64,
    sum: i64,
}

impl Ways {
    fn add(&mut self, count: i64, sum: i64) {
        self.count += count;
        self.sum += sum;
    }
}

impl Circuit {
    pub(crate) fn new(next: Vec<IntVar>) -> Self {
        Self {
            is_reached: Vec::new(),
            changes: Vec::new(),
            next,
            bit_views: Vec::new(),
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
            context.spend(1)?;
        }
        Ok(())
    }
}

impl Propagator for Circuit {
    fn setup(&mut self, setup: &mut Setup<'_>) {
        setup.watch_all(&self.next, Event::Any);
        if self.next.len() <= WORD_BITS {
            self.bit_views = BitView::tiling(&self.next, self.next.len(), setup);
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
        if self.bit_views.is_empty() {
            return self.prune_by_ranges(context);
        }
        self.prune_by_words(context).map(|()| Status::Active)
    }
}

impl Circuit {
    fn prune_by_words(&self, context: &mut Context<'_>) -> Result<(), Conflict> {
        let (mut targets, mut reached, mut reached_twice, mut settled) = ([0; WORD_BITS], 0, 0, 0);
        for (bit_view, own) in self.bit_views.iter().zip(&mut targets) {
            *own = bit_view.bits(context);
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

    fn prune_by_ranges(&mut self, context: &mut Context<'_>) -> Result<Status, Conflict> {
        let nodes = self.next.len();
        self.is_reached.clear();
        self.is_reached.resize(nodes, false);
        let fixed_steps = |it: &Context<'_>, next: &[IntVar]| {
            next.iter().filter(|&&var| it.is_fixed(var)).count()
        };
        let fixed_before = fixed_steps(context, &self.next);
        for next in self.next.iter().filter_map(|&var| context.value(var)) {
            self.is_reached[next as usize] = true;
        }
        for start in 0..nodes {
            if !self.is_reached[start] && context.is_fixed(self.next[start]) {
                self.keep_open(context, start)?;
            }
        }

        self.list_steps(context)?;
        self.graph.find_components(context)?;
        if self.graph.components().windows(2).any(|pair| pair[0] != pair[1]) {
            return Err(context.conflict());
        }
        let mut ways = Ways::default();
        for (change, node) in self.changes[..nodes].iter().zip(0..) {
            ways.add(change.count, change.sum);
            if ways.count == 1 {
                context.fix(self.next[ways.sum as usize], node)?;
            }
        }
        let is_settled = fixed_steps(context, &self.next) == fixed_before;
        Ok(if is_settled { Status::AtFixpoint } else { Status::Active })
    }

    fn list_steps(&mut self, context: &mut Context<'_>) -> Result<(), Conflict> {
        self.graph.clear();
        self.changes.clear();
        self.changes.resize(self.next.len() + 1, Ways::default());
        for (node, &var) in self.next.iter().enumerate() {
            match context.value(var) {
                Some(next) => self.graph.push(std::iter::once(next as u32..next as u32 + 1)),
                None => self
                    .graph
                    .push(context.ranges(var).map(|it| *it.start() as u32..*it.end() as u32 + 1)),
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
/// node but the first have no way back to those found before it.
fn search_from(node: usize, targets: &[u64; WORD_BITS], visited: &mut u64) -> Option<u64> {
    let (before, mut seen) = (*visited, targets[node % WORD_BITS]);
    *visited |= bit(node);
    while let Some(next) = ones(targets[node % WORD_BITS] & !*visited).next() {
        seen |= search_from(next, targets, visited)?;
    }
    (before == 0 || seen & before != 0).then_some(seen)
}
