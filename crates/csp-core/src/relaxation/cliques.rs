//! A greedy cover of the conflict graph by cliques, for clique inequalities (Padberg, 1973).
//!
//! Two literals are *rivals* if they are never both true. Of a *clique*, in which all are rivals,
//! at most one is true. As a row that says far more than its pairs, which let every literal be a
//! half.
//!
//! 1. List each literal's rivals: from the pairs, the at-most-ones, and the values of each integer.
//! 2. Take each pair that no clique has yet, and add to it in turn every literal that is a rival of
//!    all its members so far.

use rustc_hash::FxHashSet;

use crate::learning::{LearningEngine, Lit, Side, Trail};

/// Each step does about this much work at most. After that, the pairs that are left stay as they
/// are, which weakens the relaxation but bounds the time to set it up.
const MOST_WORK: usize = 1 << 22;
/// Step 1 skips a larger group, whose pairs grow with the square of its size.
const LARGEST_GROUP: usize = 64;

/// Cliques that together have each of the pairs. `groups` are the at-most-ones.
pub(super) fn covering(
    pairs: &[[Lit; 2]],
    groups: &[Vec<Lit>],
    engine: &LearningEngine,
) -> Vec<Vec<Lit>> {
    let graph = ConflictGraph::new(pairs, groups, engine);
    let mut covered = FxHashSet::default();
    let mut cliques = Vec::new();
    let mut work = 0;
    for &[one, other] in pairs {
        if covered.contains(&[one, other]) {
            continue;
        }
        // A new member is a rival of both, so the shorter list has them all.
        let has_fewer = graph.rivals_of(one).len() < graph.rivals_of(other).len();
        let candidates = graph.rivals_of(if has_fewer { one } else { other });

        let mut clique = vec![one, other];
        for &candidate in candidates {
            work += clique.len();
            if work > MOST_WORK {
                break;
            }
            if clique.iter().all(|&member| graph.are_rivals(member, candidate)) {
                for &member in &clique {
                    covered.extend([[member, candidate], [candidate, member]]);
                }
                clique.push(candidate);
            }
        }
        cliques.push(clique);
    }
    cliques
}

#[derive(Debug)]
struct ConflictGraph {
    /// By literal: its rivals that are open, ascending.
    rivals: Vec<Vec<Lit>>,
    /// The work that it has taken to list them.
    work: usize,
}

impl ConflictGraph {
    /// Step 1.
    fn new(pairs: &[[Lit; 2]], groups: &[Vec<Lit>], engine: &LearningEngine) -> Self {
        let trail = &engine.trail;
        let mut graph = Self { rivals: vec![Vec::new(); 2 * trail.booleans()], work: 0 };
        for pair in pairs {
            graph.add_group(pair, trail);
        }
        for group in groups {
            graph.add_group(group, trail);
        }
        for integer in 0..trail.integers() {
            let values = engine.values.literals_from(Side::of(integer), i64::MIN);
            let group = Vec::from_iter(values.iter().map(|literal| literal.lit));
            graph.add_group(&group, trail);
        }

        for rivals in &mut graph.rivals {
            rivals.sort_unstable();
            rivals.dedup();
        }
        graph
    }

    fn add_group(&mut self, group: &[Lit], trail: &Trail) {
        let is_affordable = group.len() <= LARGEST_GROUP && self.work < MOST_WORK;
        if group.len() != 2 && !is_affordable {
            return;
        }
        self.work += group.len() * group.len();
        for &lit in group {
            let others = group.iter().filter(|&&other| other != lit && trail.is_open(other));
            self.rivals[lit.index()].extend(others);
        }
    }

    fn rivals_of(&self, lit: Lit) -> &[Lit] {
        &self.rivals[lit.index()]
    }

    fn are_rivals(&self, one: Lit, other: Lit) -> bool {
        self.rivals_of(one).binary_search(&other).is_ok()
    }
}
