//! The domain level, by Régin's method (1994):
//!
//! 1. Match each variable to a value of its own.
//! 2. Make a graph in which each matched value points to those that its holder could move to.
//! 3. Remove the moves between its strongly connected components. A variable can take another's
//!    value just when a chain of moves then frees its old one or ends on a free value.
//!
//! Domains are read as ranges, so time and memory follow their holes and not their sizes.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use crate::domain::run_list::RunList;
use crate::domain::runs::ValueRun;
use crate::propagation::{Conflict, Context};
use crate::propagators::graph::RangeGraph;
use crate::store::IntVar;

/// A variable that the search for a free value has met.
#[derive(Clone, Copy, Debug)]
struct Mover {
    position: usize,
    /// Which earlier mover wants its value.
    wanted_by: usize,
}

/// The end of a chain of moves: a mover, and a free value that it can take.
#[derive(Clone, Copy, Debug)]
struct FreeMove {
    mover: usize,
    value: i64,
}

/// Backtracking only adds values, so the matching stays from run to run.
#[derive(Clone, Debug)]
pub(super) struct RangeMatching {
    /// The value that each variable is matched to.
    held: Vec<Option<i64>>,
    /// The position of the variable that each value is matched to.
    holders: BTreeMap<i64, usize>,
    free: RunList,
    unmatched: Vec<usize>,
    movers: Vec<Mover>,
    /// The values held, ascending, are the nodes. Each points to those that its holder could move
    /// to, and a last node stands for all free values.
    values: Vec<i64>,
    moves: RangeGraph,
    /// For each node, where the consecutive values of its component end.
    block_ends: Vec<usize>,
}

impl RangeMatching {
    pub(super) fn new() -> Self {
        Self {
            held: Vec::new(),
            holders: BTreeMap::new(),
            free: RunList::new(&[ValueRun { first: i64::MIN, last: i64::MAX }]),
            unmatched: Vec::new(),
            movers: Vec::new(),
            values: Vec::new(),
            moves: RangeGraph::default(),
            block_ends: Vec::new(),
        }
    }

    pub(super) fn prune(
        &mut self,
        context: &mut Context<'_>,
        vars: &[IntVar],
    ) -> Result<(), Conflict> {
        self.release_lost_values(context, vars);
        while let Some(position) = self.unmatched.pop() {
            self.augment(context, vars, position)?;
        }
        self.list_moves(context, vars)?;
        self.moves.find_components(context)?;
        self.remove_moves_between_components(context, vars)
    }

    fn release_lost_values(&mut self, context: &Context<'_>, vars: &[IntVar]) {
        self.held.resize(vars.len(), None);
        for (held, &var) in self.held.iter_mut().zip(vars) {
            if let Some(value) = held.take_if(|value| !context.contains(var, *value)) {
                self.holders.remove(&value);
                self.free.restore(ValueRun { first: value, last: value });
            }
        }

        self.unmatched.clear();
        self.unmatched.extend((0..vars.len()).filter(|&position| self.held[position].is_none()));
        // With the earliest deadline taken first, intervals need no moves at all.
        self.unmatched.sort_unstable_by_key(|&position| Reverse(context.max(vars[position])));
    }

    /// Finds a variable a value, by the shortest chain of moves.
    fn augment(
        &mut self,
        context: &mut Context<'_>,
        vars: &[IntVar],
        position: usize,
    ) -> Result<(), Conflict> {
        self.movers.clear();
        self.movers.push(Mover { position, wanted_by: 0 });
        let found = self.find_free_value(context, vars);
        if let Ok(FreeMove { mut mover, mut value }) = found {
            self.free.remove_some(value, value);
            while let Some(left) = self.held[self.movers[mover].position].replace(value) {
                mover = self.movers[mover].wanted_by;
                value = left;
            }
        }

        // The movers return to `holders` even if the search has failed.
        for mover in &self.movers {
            if let Some(value) = self.held[mover.position] {
                self.holders.insert(value, mover.position);
            }
        }
        found?;
        Ok(())
    }

    /// Searches breadth first. Movers leave `holders`, so each is met once.
    fn find_free_value(
        &mut self,
        context: &mut Context<'_>,
        vars: &[IntVar],
    ) -> Result<FreeMove, Conflict> {
        let mut mover = 0;
        while mover < self.movers.len() {
            let var = vars[self.movers[mover].position];
            let mut ranges = 0;
            for range in context.ranges(var) {
                if let Some(free) = self.free.within(*range.start(), *range.end()).next() {
                    return Ok(FreeMove { mover, value: free.first });
                }
                ranges += 1;
            }
            for range in context.ranges(var) {
                while let Some((&value, &position)) = self.holders.range(range.clone()).next() {
                    self.holders.remove(&value);
                    self.movers.push(Mover { position, wanted_by: mover });
                }
            }
            context.spend(64 * ranges)?;
            mover += 1;
        }
        Err(context.conflict())
    }

    /// Step 2.
    fn list_moves(&mut self, context: &mut Context<'_>, vars: &[IntVar]) -> Result<(), Conflict> {
        self.values.clear();
        self.values.extend(self.holders.keys());
        self.moves.clear();
        let free_node = vars.len() as u32;
        for (node, &position) in self.holders.values().enumerate() {
            let held = context.ranges(vars[position]).map(|range| {
                let from = self.values.partition_point(|value| value < range.start());
                let until = self.values.partition_point(|value| value <= range.end());
                from as u32..until as u32
            });
            self.moves.push(held.filter(|nodes| !nodes.is_empty()));

            let targets = self.moves.targets(node);
            context.spend(16 * targets.len())?;
            let count: u64 = targets.iter().map(|nodes| nodes.len() as u64).sum();
            if count < context.size(vars[position]) {
                self.moves.extend_last(free_node..free_node + 1);
            }
        }
        self.moves.push(std::iter::once(0..free_node));
        Ok(())
    }

    /// Step 3. Consecutive values of one component go together.
    fn remove_moves_between_components(
        &mut self,
        context: &mut Context<'_>,
        vars: &[IntVar],
    ) -> Result<(), Conflict> {
        let component = self.moves.components();
        let values = &self.values;
        self.block_ends.clear();
        self.block_ends.extend(1..=component.len());
        for next in (1..values.len()).rev() {
            if component[next - 1] == component[next] && values[next - 1] + 1 == values[next] {
                self.block_ends[next - 1] = self.block_ends[next];
            }
        }

        for (node, &position) in self.holders.values().enumerate() {
            for targets in self.moves.targets(node) {
                let mut from = targets.start as usize;
                while from < targets.end as usize {
                    let until = self.block_ends[from].min(targets.end as usize);
                    if component[from] != component[node] {
                        context.remove_range(vars[position], values[from]..=values[until - 1])?;
                    }
                    context.spend(4)?;
                    from = until;
                }
            }
        }
        Ok(())
    }
}
