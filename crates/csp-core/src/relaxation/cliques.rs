//! Grows pairs of literals that are never both true into groups of which at most one is. As a row, a group
//! says far more than its pairs.

use rustc_hash::FxHashSet;

use crate::learning::LearningEngine;
use crate::learning::{Lit, Side};

/// After so many steps, the pairs stay as they are.
const MOST_STEPS: usize = 1 << 22;
/// The pairs within a larger group are not looked at.
const LARGEST_GROUP: usize = 64;

/// Groups that together have each pair.
pub(super) fn covering(
    pairs: &[[Lit; 2]],
    groups: &[Vec<Lit>],
    engine: &LearningEngine,
) -> Vec<Vec<Lit>> {
    let mut rivals = vec![Vec::new(); 2 * engine.trail.booleans()];
    let values = (0..engine.trail.integers()).map(|it| {
        Vec::from_iter(engine.values.literals_from(Side::of(it), i64::MIN).iter().map(|it| it.1))
    });
    let mut steps = 0;
    for group in pairs.iter().map(Vec::from).chain(groups.iter().cloned()).chain(values) {
        if group.len() == 2 || (group.len() <= LARGEST_GROUP && steps < MOST_STEPS) {
            steps += group.len() * group.len();
            for &lit in &group {
                rivals[lit.index()]
                    .extend(group.iter().filter(|&&it| it != lit && engine.trail.is_open(it)));
            }
        }
    }
    for list in &mut rivals {
        list.sort_unstable();
        list.dedup();
    }

    let (mut covered, mut cliques, mut steps) = (FxHashSet::default(), Vec::new(), 0);
    let are_rivals = |one: Lit, other: &Lit| rivals[one.index()].binary_search(other).is_ok();
    for &[one, other] in pairs {
        if covered.contains(&[one, other]) {
            continue;
        }
        let mut clique = vec![one, other];
        let fewer =
            if rivals[one.index()].len() < rivals[other.index()].len() { one } else { other };
        for candidate in &rivals[fewer.index()] {
            steps += clique.len();
            if steps > MOST_STEPS {
                break;
            } else if clique.iter().all(|&it| are_rivals(it, candidate)) {
                covered.extend(clique.iter().flat_map(|&it| [[it, *candidate], [*candidate, it]]));
                clique.push(*candidate);
            }
        }
        cliques.push(clique);
    }
    cliques
}
