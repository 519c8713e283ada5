//! Lists in which the learner finds solutions that depth-first search cannot.

use std::collections::BTreeSet;

use csp_core::*;

/// Forty Booleans come first, and each must be true, as only the last variables show. Those also have `ways` solutions.
fn hard_for_depth_first_search(ways: i64) -> (Model, IntVar) {
    let mut model = Model::new();
    let is_on = model.bools("on", 40);
    for (number, is_on) in is_on.iter().enumerate() {
        let [one, other] = ["one", "other"].map(|name| model.bool(format!("{name} {number}")));
        for clause in [one | other, one | !other, !one | other, !one | !other] {
            model.require(is_on | clause);
        }
        model.require(is_on.implies(one & other));
    }
    let way = model.int("way", 0..ways);
    (model, way)
}

#[test]
fn the_learner_stays_for_more_than_the_first_solutions() {
    let (model, way) = hard_for_depth_first_search(30);
    let solver = model.solver().unwrap().variable_order(heuristics::InputOrder);
    let solver = solver.decision_limit(2_000_000);
    assert!(solver.clone().learning(Learning::Never).solutions().next().is_none());

    for threads in [1, 2] {
        let mut search = solver.clone().learning(Learning::InTurns).threads(threads).solutions();
        let mut ways = Vec::from_iter(search.by_ref().map(|solution| solution.value(way)));
        ways.sort_unstable();
        assert_eq!((ways, search.stopped()), (Vec::from_iter(0..30), None));
    }
}

#[test]
fn a_list_has_the_solutions_that_symmetry_kept_from_the_first() {
    for threads in [1, 2] {
        // Three colours are alike, and a Latin square of them is hidden behind a subset sum.
        let mut model = Model::new();
        let colour = model.int_grid("colour", 3, 3, 0..3);
        for line in colour.lines() {
            model.require(all_different(line));
        }
        let is_taken = model.bools("taken", 21);
        let mut rng = fastrand::Rng::with_seed(1);
        let weights = Vec::from_iter(is_taken.iter().map(|_| rng.i64(1 << 30..1 << 31)));
        let total: i64 = weights.iter().step_by(2).sum();
        model.require(weighted_sum(weights, &is_taken).equals(total));

        let mut search = model.solver().unwrap().threads(threads).solutions();
        let squares = Vec::from_iter(search.by_ref().map(|solution| solution.value(&colour)));
        assert_eq!((squares.len(), BTreeSet::from_iter(&squares).len()), (12, 12));
        assert!(search.statistics().conflicts > 0);
    }
}
