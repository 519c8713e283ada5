//! A greedy cover of a graph's edges by *cliques*, in which all nodes are adjacent.
//!
//! It takes each edge that no clique has yet, and adds to it in turn every node that is adjacent to all its members so far.

use std::hash::Hash;

use rustc_hash::FxHashSet;

/// It does about this much work at most, and some more for each edge. After that, the edges that are left stay as they are.
const MOST_WORK: usize = 1 << 22;
const WORK_FOR_AN_EDGE: usize = 16;

/// Cliques that together have each of the edges. `neighbours` lists those of a node in ascending order.
pub(crate) fn covering<'a, N: Copy + Ord + Hash + 'a>(
    edges: &[[N; 2]],
    neighbours: &dyn Fn(N) -> &'a [N],
) -> Vec<Vec<N>> {
    let most_work = MOST_WORK + WORK_FOR_AN_EDGE * edges.len();
    let mut covered = FxHashSet::default();
    let mut cliques = Vec::new();
    let mut work = 0;
    for &[one, other] in edges {
        if covered.contains(&[one, other]) {
            continue;
        }
        // A new member is adjacent to both, so the shorter list has them all.
        let has_fewer = neighbours(one).len() < neighbours(other).len();
        let candidates = neighbours(if has_fewer { one } else { other });

        let mut clique = vec![one, other];
        for &candidate in candidates {
            work += clique.len();
            if work > most_work {
                break;
            }
            if clique.iter().all(|&member| neighbours(member).binary_search(&candidate).is_ok()) {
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
