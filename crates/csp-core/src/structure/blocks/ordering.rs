//! Orders the steps of each block.
//!
//! A diagram must remember every rule that has begun and not ended, so the variables of a short scope should be close
//! together. A *sweep* takes next the variable that is most tied to those already taken. It finishes at an end of the
//! block, so a second sweep from there runs straight through. The words of `regular` constraints have the last say.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::graph::ConstraintGraph;
use super::partition::Partition;
use crate::propagation::budget::Budget;
use crate::propagation::limits::StopReason;

/// A longer scope says little about the order, and a sweep's work grows with the square of a scope's size.
const LONGEST_WINDOW: usize = 32;
/// The first sweep only finds an end, and the other two go each way from there.
const SWEEPS: usize = 3;
/// An order must shorten the windows to this part of their length in the order of the indices, or that is kept. Indices
/// tend to be in the same order in every block, which a dive can use.
const CLEARLY_SHORTER: f64 = 0.8;
/// The work of one update of a sweep's queue.
const WORK_FOR_AN_UPDATE: usize = 16;

/// The variables of each block, by index and in the order of its steps.
pub(super) fn ordered_blocks(
    graph: &ConstraintGraph,
    mut partition: Partition,
    budget: &mut Budget,
) -> Result<Vec<Vec<usize>>, StopReason> {
    adopt_fixed_variables(graph, &mut partition);
    let mut directions = Directions { graph, lateness: vec![0; graph.scopes.len()] };
    let mut ordered = Vec::new();
    for block in unordered_blocks(graph, &partition) {
        let swept = block.swept_order(budget)?;
        let is_reversible = swept.is_some() && block.successions.is_empty();
        let order = swept.unwrap_or_else(|| (0..block.variables.len()).collect());

        let order = block.keeping_to_words(order);
        let mut variables = Vec::from_iter(order.into_iter().map(|member| block.variables[member]));
        if is_reversible && directions.is_against(&variables) {
            variables.reverse();
        }
        directions.note(&variables);
        ordered.push(variables);
    }
    Ok(ordered)
}

/// Puts a fixed variable into a block if no other block's rules name it. Steps then match across a roster's rows.
fn adopt_fixed_variables(graph: &ConstraintGraph, partition: &mut Partition) {
    let mut is_shared = vec![false; graph.variable_count()];
    for scope in &graph.scopes {
        let Some(block) = partition.block_around(scope) else { continue };
        for &index in &scope.fixed {
            let index = index as usize;
            is_shared[index] |= partition.block_of[index].is_some_and(|other| other != block);
            partition.block_of[index] = (!is_shared[index]).then_some(block);
        }
    }
}

fn unordered_blocks(graph: &ConstraintGraph, partition: &Partition) -> Vec<UnorderedBlock> {
    let mut blocks = vec![UnorderedBlock::default(); partition.sizes.len()];
    let mut member_of = vec![0; graph.variable_count()];
    for (index, &block) in partition.block_of.iter().enumerate() {
        if let Some(block) = block {
            member_of[index] = blocks[block].variables.len();
            blocks[block].variables.push(index);
        }
    }

    for scope in &graph.scopes {
        let Some(block) = partition.block_around(scope) else { continue };
        let mut window = Vec::new();
        for &index in scope.free.iter().chain(&scope.fixed) {
            if partition.block_of[index as usize] == Some(block) {
                window.push(member_of[index as usize]);
            }
        }
        if (2..=LONGEST_WINDOW).contains(&window.len())
            && window.len() < blocks[block].variables.len()
        {
            blocks[block].windows.push(window);
        }
    }

    for word in &graph.words {
        let mut previous = None;
        for &index in word {
            let Some(&Some(block)) = partition.block_of.get(index) else { continue };
            if let Some(before) = previous.replace(index)
                && partition.block_of[before] == Some(block)
            {
                let pair = [member_of[before], member_of[index]];
                blocks[block].windows.push(pair.to_vec());
                blocks[block].successions.push(pair);
            }
        }
    }
    blocks
}

/// A *member* is a position in `variables`, and an order is a list of all members.
#[derive(Clone, Debug, Default)]
struct UnorderedBlock {
    /// Ascending.
    variables: Vec<usize>,
    /// The members of each short scope.
    windows: Vec<Vec<usize>>,
    /// Each member of a word, with the next.
    successions: Vec<[usize; 2]>,
}

impl UnorderedBlock {
    /// `None` if no sweep clearly beats the order of the indices.
    fn swept_order(&self, budget: &mut Budget) -> Result<Option<Vec<usize>>, StopReason> {
        let mut order = Vec::from_iter(0..self.variables.len());
        let mut to_beat = (CLEARLY_SHORTER * self.total_span(&order) as f64) as usize;
        let least_possible: usize = self.windows.iter().map(|window| window.len() - 1).sum();

        let updates: usize = self.windows.iter().map(|window| window.len() * window.len()).sum();
        let mut best = None;
        for _ in 0..SWEEPS {
            if to_beat <= least_possible {
                break;
            }
            budget.spend(WORK_FOR_AN_UPDATE * updates)?;
            order = self.sweep(&order);
            let span = self.total_span(&order);
            if span < to_beat {
                to_beat = span;
                best = Some(order.clone());
            }
        }
        Ok(best)
    }

    /// The sum of each window's distance from its first step to its last.
    fn total_span(&self, order: &[usize]) -> usize {
        let step_of = inverse(order);
        let mut total = 0;
        for window in &self.windows {
            let steps = window.iter().map(|&member| step_of[member]);
            total += steps.clone().max().unwrap_or(0) - steps.min().unwrap_or(0);
        }
        total
    }

    /// Starts from the end of the previous order.
    fn sweep(&self, previous: &[usize]) -> Vec<usize> {
        let mut windows_of = vec![Vec::new(); previous.len()];
        for window in &self.windows {
            for &member in window {
                windows_of[member].push(window);
            }
        }

        // Of members that are equally tied, the one in fewer windows is nearer the end where the sweep began.
        let previous_step = inverse(previous);
        let mut queue = BinaryHeap::new();
        for &member in previous {
            queue.push((0, Reverse(0), previous_step[member]));
        }
        let mut attractions = vec![0; previous.len()];
        let mut is_taken = vec![false; previous.len()];
        let mut order = Vec::new();
        while let Some((_, _, step)) = queue.pop() {
            let member = previous[step];
            if is_taken[member] {
                continue;
            }
            is_taken[member] = true;
            order.push(member);
            for window in &windows_of[member] {
                // A short window says more about what comes next.
                let attraction = (LONGEST_WINDOW * LONGEST_WINDOW) / window.len();
                for &other in window.iter().filter(|&&other| !is_taken[other]) {
                    attractions[other] += attraction;
                    let degree = windows_of[other].len();
                    queue.push((attractions[other], Reverse(degree), previous_step[other]));
                }
            }
        }
        order
    }

    /// The nearest order in which every word reads forwards. If the words conflict, the reader will refuse one.
    fn keeping_to_words(&self, mut order: Vec<usize>) -> Vec<usize> {
        let step_of = inverse(&order);
        let backwards =
            self.successions.iter().filter(|&&[one, next]| step_of[next] < step_of[one]);
        if 2 * backwards.count() > self.successions.len() {
            order.reverse();
        }

        let step_of = inverse(&order);
        let mut successors = vec![Vec::new(); order.len()];
        let mut waits_for = vec![0; order.len()];
        for &[one, next] in &self.successions {
            successors[step_of[one]].push(step_of[next]);
            waits_for[step_of[next]] += 1;
        }
        let mut ready = BinaryHeap::from_iter(
            (0..order.len()).filter(|&step| waits_for[step] == 0).map(Reverse),
        );
        let mut sorted = Vec::new();
        while let Some(Reverse(step)) = ready.pop() {
            sorted.push(order[step]);
            for &next in &successors[step] {
                waits_for[next] -= 1;
                if waits_for[next] == 0 {
                    ready.push(Reverse(next));
                }
            }
        }
        if sorted.len() == order.len() { sorted } else { order }
    }
}

/// For each member, its step in an order.
fn inverse(order: &[usize]) -> Vec<usize> {
    let mut step_of = vec![0; order.len()];
    for (step, &member) in order.iter().enumerate() {
        step_of[member] = step;
    }
    step_of
}

/// Windows read the same both ways. This keeps all blocks in one direction, so that a dive can free the same days in each.
struct Directions<'a> {
    graph: &'a ConstraintGraph,
    /// By scope: how far its variables lie after the middles of the blocks so far, in all.
    lateness: Vec<i64>,
}

impl Directions<'_> {
    fn is_against(&self, variables: &[usize]) -> bool {
        let mut agreement = 0;
        for (index, lateness) in from_the_middle(variables) {
            for &scope in self.graph.incidence.get(index) {
                agreement += lateness * self.lateness[scope as usize].signum();
            }
        }
        agreement < 0
    }

    fn note(&mut self, variables: &[usize]) {
        for (index, lateness) in from_the_middle(variables) {
            for &scope in self.graph.incidence.get(index) {
                self.lateness[scope as usize] += lateness;
            }
        }
    }
}

/// Each variable of a block, with twice its distance after the middle.
fn from_the_middle(variables: &[usize]) -> impl Iterator<Item = (usize, i64)> {
    variables.iter().copied().zip((1 - variables.len() as i64..).step_by(2))
}
