//! Groups the decisions into blocks, so that most constraints lie within one.
//!
//! A roster's row encloses many smaller scopes, such as sliding windows, and a day's cover encloses few. So:
//!
//! 1. Each indivisible scope starts as a group.
//! 2. The scopes that no other encloses are taken in order of density, the densest first, and then the rest. Each
//!    joins its variables into one group, unless it cuts across groups that are already formed.
//! 3. That is tried with several ceilings on the size of a scope, since a sum over two rows encloses both.
//! 4. The partition with the greatest modularity (Newman and Girvan, 2004) wins: the share of the constraints that is
//!    within blocks, less the share that blocks of those sizes would have by chance.

use super::graph::{ConstraintGraph, Scope};
use crate::disjoint_sets::DisjointSets;
use crate::propagation::budget::Budget;
use crate::propagation::limits::StopReason;
use crate::sorting;

/// A shorter block has too few columns to gain by them.
const SHORTEST_BLOCK: usize = 3;
/// More ceilings would see through more levels of sums over several blocks, and each costs two passes over the graph.
const MOST_CEILINGS: usize = 4;
/// The search for what encloses a scope looks at no more scopes than this, which keeps it linear.
const MOST_ENCLOSERS: usize = 64;
/// A diagram of two blocks can be as wide as the product of theirs, so fewer blocks must raise the modularity by this.
const GAIN_TO_MERGE: f64 = 0.05;
/// The work of looking up one variable's group in a pass over the graph.
const WORK_FOR_A_MEMBER: usize = 4;

#[derive(Debug)]
pub(super) struct Partition {
    /// For each of the user's variables, its block. Blocks are numbered in the order of their first variables.
    pub(super) block_of: Vec<Option<usize>>,
    /// By block.
    pub(super) sizes: Vec<usize>,
}

impl Partition {
    /// The block that has all of a scope's free variables.
    pub(super) fn block_around(&self, scope: &Scope) -> Option<usize> {
        let block = self.block_of[*scope.free.first()? as usize];
        block.filter(|_| scope.free.iter().all(|&index| self.block_of[index as usize] == block))
    }

    /// Whether there are several long blocks, and they have three quarters of the decisions.
    fn has_long_blocks(&self) -> bool {
        let long = self.sizes.iter().filter(|&&size| size >= SHORTEST_BLOCK);
        long.clone().count() > 1 && 4 * long.sum::<usize>() >= 3 * self.sizes.iter().sum::<usize>()
    }

    /// A scope counts once for each of its variables. An indivisible one is within a block of every partition.
    fn modularity(&self, graph: &ConstraintGraph) -> f64 {
        let mut within = 0;
        let mut all = 0;
        for scope in &graph.scopes {
            if scope.free.len() > 1 && !scope.is_indivisible {
                let weight = scope.weight() as u64 * scope.free.len() as u64;
                all += weight;
                within += if self.block_around(scope).is_some() { weight } else { 0 };
            }
        }

        let mut by_chance = 0.0;
        for &size in &self.sizes {
            let share = size as f64 / graph.decisions.len() as f64;
            by_chance += share * share;
        }
        within as f64 / all.max(1) as f64 - by_chance
    }
}

/// `None` if no partition has long blocks.
pub(super) fn best(
    graph: &ConstraintGraph,
    budget: &mut Budget,
) -> Result<Option<Partition>, StopReason> {
    // Two blocks need not be equally long, so one may have more than half of the decisions.
    let largest_block = 2 * graph.decisions.len() / 3;
    let seeds = seeds(graph, largest_block, budget)?;
    let graph_size = graph.incidence.joined(0..graph.variable_count()).len();

    let mut best: Option<(Partition, f64)> = None;
    let mut ceiling = largest_block;
    for _ in 0..MOST_CEILINGS {
        let mut largest_joined = 0;
        // A row with a total over all its days cuts no group. A row of windows grows in pieces, which a window must join.
        for most_cut in [1, 2] {
            budget.spend(2 * WORK_FOR_A_MEMBER * graph_size)?;
            let mut grouping = Grouping::of_indivisible_scopes(graph);
            let joined = grouping.grow(graph, &seeds, ceiling, most_cut);
            largest_joined = largest_joined.max(joined);

            let partition = grouping.into_partition(graph);
            if !partition.has_long_blocks() {
                continue;
            }
            let modularity = partition.modularity(graph);
            let is_better = best.as_ref().is_none_or(|(rival, to_beat)| {
                let has_fewer_blocks = partition.sizes.len() < rival.sizes.len();
                modularity > to_beat + if has_fewer_blocks { GAIN_TO_MERGE } else { 0.0 }
            });
            if is_better {
                best = Some((partition, modularity));
            }
        }
        ceiling = 2 * largest_joined / 3;
        if ceiling < 2 {
            break;
        }
    }
    Ok(best.map(|(partition, _)| partition))
}

/// A scope that may become part of a block.
#[derive(Clone, Copy, Debug)]
struct SeedScope {
    number: usize,
    size: usize,
    /// The weight of the scopes that it encloses, and its own.
    enclosed_weight: usize,
    /// The size of the smallest other scope that encloses it.
    smallest_encloser: usize,
}

/// The scopes of from two to `ceiling` free variables, the densest first.
fn seeds(
    graph: &ConstraintGraph,
    ceiling: usize,
    budget: &mut Budget,
) -> Result<Vec<SeedScope>, StopReason> {
    let mut seeds = Vec::new();
    for (number, scope) in graph.scopes.iter().enumerate() {
        let size = scope.free.len();
        let enclosed_weight = scope.weight();
        seeds.push(SeedScope { number, size, enclosed_weight, smallest_encloser: usize::MAX });
    }

    for (number, scope) in graph.scopes.iter().enumerate() {
        let size = scope.free.len();
        let neighbours = scope.free.iter().map(|&index| graph.incidence.get(index as usize));
        let Some(fewest) = neighbours.min_by_key(|scopes| scopes.len()).filter(|_| size > 1) else {
            continue;
        };
        let too_large = fewest.partition_point(|&other| seeds[other as usize].size > ceiling);
        for &other in fewest[too_large..].iter().take(MOST_ENCLOSERS) {
            let larger = &graph.scopes[other as usize].free;
            if larger.len() <= size {
                break;
            }
            let shared =
                scope.free.iter().take_while(|index| larger.binary_search(index).is_ok()).count();
            budget.spend(WORK_FOR_A_MEMBER * (1 + shared))?;
            if shared == size {
                seeds[other as usize].enclosed_weight += scope.weight();
                seeds[number].smallest_encloser = larger.len();
            }
        }
    }

    seeds.retain(|seed| (2..=ceiling).contains(&seed.size));
    let density = |seed: &SeedScope| seed.enclosed_weight as f64 / seed.size as f64;
    sorting::sort_by(&mut seeds, |one, other| density(other).total_cmp(&density(one)));
    Ok(seeds)
}

/// Groups of variables, as they grow into blocks.
struct Grouping {
    sets: DisjointSets,
    /// By a group's leader.
    sizes: Vec<usize>,
    /// Scratch, by a group's leader: how many of its variables a scope has. All are 0 between uses.
    overlaps: Vec<usize>,
}

impl Grouping {
    fn of_indivisible_scopes(graph: &ConstraintGraph) -> Self {
        let count = graph.variable_count();
        let mut grouping = Self {
            sets: DisjointSets::new(count),
            sizes: vec![1; count],
            overlaps: vec![0; count],
        };
        for scope in &graph.scopes {
            if scope.is_indivisible {
                grouping.join(&scope.free);
            }
        }
        grouping
    }

    /// Joins each scope up to the ceiling that cuts few enough groups. Returns the size of the largest that it joined.
    fn grow(
        &mut self,
        graph: &ConstraintGraph,
        seeds: &[SeedScope],
        ceiling: usize,
        most_cut: usize,
    ) -> usize {
        let mut largest_joined = 0;
        for wants_enclosed in [false, true] {
            // A small scope within a linking one, such as a rule for two people on one day, must not merge their blocks.
            let most_cut = if wants_enclosed { 1 } else { most_cut };
            for seed in seeds {
                let variables = &graph.scopes[seed.number].free;
                let is_enclosed = seed.smallest_encloser <= ceiling;
                if seed.size <= ceiling
                    && is_enclosed == wants_enclosed
                    && self.groups_cut_by(variables) <= most_cut
                {
                    self.join(variables);
                    largest_joined = largest_joined.max(seed.size);
                }
            }
        }
        largest_joined
    }

    /// How many groups lie partly among some variables, and partly outside them. One too short for a block does not count.
    fn groups_cut_by(&mut self, variables: &[u32]) -> usize {
        for &index in variables {
            self.overlaps[self.sets.leader(index as usize)] += 1;
        }
        let mut cut = 0;
        for &index in variables {
            let leader = self.sets.leader(index as usize);
            let overlap = std::mem::take(&mut self.overlaps[leader]);
            let size = self.sizes[leader];
            cut += usize::from(0 < overlap && overlap < size && size >= SHORTEST_BLOCK);
        }
        cut
    }

    fn join(&mut self, variables: &[u32]) {
        for pair in variables.windows(2) {
            let [one, other] = [pair[0], pair[1]].map(|index| self.sets.leader(index as usize));
            if one != other {
                let size = self.sizes[one] + self.sizes[other];
                self.sets.join(other, one);
                self.sizes[self.sets.leader(one)] = size;
            }
        }
    }

    fn into_partition(mut self, graph: &ConstraintGraph) -> Partition {
        let mut block_of = vec![None; graph.variable_count()];
        let mut sizes = Vec::new();
        for &index in &graph.decisions {
            let leader = self.sets.leader(index);
            if block_of[leader].is_none() {
                block_of[leader] = Some(sizes.len());
                sizes.push(self.sizes[leader]);
            }
            block_of[index] = block_of[leader];
        }
        Partition { block_of, sizes }
    }
}
