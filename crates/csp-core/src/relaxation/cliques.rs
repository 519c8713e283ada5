//! A greedy cover of the conflict graph by cliques, for clique inequalities (Padberg, 1973).
//!
//! Two literals are *rivals* if they are never both true. Of a *clique*, in which all are rivals,
//! at most one is true. As a row that says far more than its pairs, which let every literal be a
//! half.
//!
//! A literal's rivals come from the pairs, the at-most-ones, and the values of each integer.

use crate::cliques;
use crate::learning::{LearningEngine, Lit, Side, Trail};

/// Listing rivals does about this much work at most. Leaving some out weakens the relaxation, but bounds the time
/// to set it up.
const MOST_WORK: usize = 1 << 22;
/// A larger group is skipped, since its pairs grow with the square of its size.
const LARGEST_GROUP: usize = 64;

/// Cliques that together have each of the pairs. `groups` are the at-most-ones.
pub(super) fn covering(
    pairs: &[[Lit; 2]],
    groups: &[Vec<Lit>],
    engine: &LearningEngine,
) -> Vec<Vec<Lit>> {
    let graph = ConflictGraph::new(pairs, groups, engine);
    cliques::covering(pairs, &|lit| graph.rivals_of(lit))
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
}
