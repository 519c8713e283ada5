//! Symmetry is broken where one solution is wanted, and nowhere else.

use std::collections::HashSet;

use csp_core::*;
use fastrand::Rng;

use crate::proved;

/// Too few to try each way to rename the colours or the jobs.
const FEW_DECISIONS: u64 = 400_000;

/// A random graph's nodes, with colours that differ along each edge.
fn colouring(nodes: usize, colours: i64, seed: u64) -> (Model, Vec<IntVar>) {
    let mut rng = Rng::with_seed(seed);
    let mut model = Model::new();
    let colour = model.ints("colour", nodes, 0..colours);
    for (later, &one) in colour.iter().enumerate() {
        for &other in colour[..later].iter().filter(|_| rng.bool()) {
            model.require(one.not_equals(other));
        }
    }
    (model, colour)
}

#[test]
fn the_fewest_colours_are_proved() {
    let (model, colour) = colouring(50, 20, 0);
    let highest = max(&colour);
    let solver = model.solver().unwrap().decision_limit(FEW_DECISIONS);
    let fewest = proved(solver.minimize(&highest).unwrap()).value(&highest) + 1;

    let with = |colours| {
        colouring(50, colours, 0).0.solver().unwrap().decision_limit(FEW_DECISIONS).solve()
    };
    assert!(with(fewest).into_result().is_ok());
    assert_eq!(with(fewest - 1), Outcome::NoSolution);
}

#[test]
fn like_jobs_are_put_in_order() {
    let mut model = Model::new();
    let start = model.ints("start", 13, 0..100);
    // Two fit side by side, with room to spare that no bound on energy knows to be useless.
    model.require(cumulative(start.iter().map(|start| (Task::new(start, 5), 4)), 11));
    let finish = max(start.iter().map(|start| start + 5));
    let solver = model.solver().unwrap().decision_limit(FEW_DECISIONS);
    assert_eq!(proved(solver.minimize(&finish).unwrap()).value(&finish), 35);
}

#[test]
fn other_questions_see_every_solution() {
    let (model, colour) = colouring(7, 4, 1);
    let plain = model.solver().unwrap().learning(Learning::Never);
    let all =
        HashSet::<Vec<i64>>::from_iter(plain.solutions().map(|solution| solution.values(&colour)));
    assert!(all.len() >= 24);

    for learning in [Learning::InTurns, Learning::Always] {
        for threads in [1, 3] {
            let solver = model.solver().unwrap().learning(learning).threads(threads);
            let listed =
                Vec::from_iter(solver.solutions().map(|solution| solution.values(&colour)));
            assert_eq!(listed.len(), all.len());
            assert_eq!(HashSet::from_iter(listed), all);
            assert_eq!(solver.count().exact(), Some(all.len() as u64));
        }
    }
}

/// These searches are long enough for the learner to join them.
#[test]
fn a_hard_colouring_is_not_unique_and_has_each_colour_everywhere() {
    let (mut model, colour) = colouring(50, 20, 0);
    let highest = max(&colour);
    let least = proved(model.solver().unwrap().minimize(&highest).unwrap()).value(&highest);
    model.require(highest.at_most(least));

    let solver = model.solver().unwrap();
    assert!(matches!(solver.uniqueness(), Uniqueness::Several(..)));
    let Deduction::Remaining(left) = solver.possible_values(&colour[..3]) else { panic!() };
    for &one in &colour[..3] {
        assert!(left.values(one).eq(0..=least));
    }
}

#[test]
fn an_explanation_needs_no_symmetry() {
    let mut model = Model::new();
    let colour = model.ints("colour", 6, 0..4);
    for (later, &one) in colour.iter().enumerate() {
        for &other in &colour[..later] {
            model.require(one.not_equals(other));
        }
    }
    // Any five of the six nodes have ten edges, and each of those is needed.
    let Explanation::NoSolution(conflict) = model.solver().unwrap().explain() else { panic!() };
    assert_eq!(conflict.names().len(), 10);
}

#[test]
fn the_objective_has_no_like_values() {
    let mut model = Model::new();
    let x = model.ints("x", 2, 0..=3);
    let solver = model.solver().unwrap().learning(Learning::Always);
    assert_eq!(proved(solver.maximize(x[0]).unwrap()).value(x[0]), 3);
}

#[test]
fn a_maximum_that_is_also_a_condition_is_not_free_to_fall() {
    let mut model = Model::new();
    let [x, y] = ["x", "y"].map(|name| model.int(name, 1..=2));
    let [u, v] = ["u", "v"].map(|name| model.int(name, 0..=9));
    let [is_high, either] = ["is_high", "either"].map(|name| model.bool(name));
    model.require(max([x - 1, y - 1]).equals(is_high));
    model.require((x.equals(y) | either) & (x.equals(y) | !either));
    model.require(is_high.iff((u + v).at_least(5)) & (u + v).at_least(7));
    let solver = model.solver().unwrap().learning(Learning::Always);
    assert!(proved(solver.minimize(is_high).unwrap()).value(is_high));
}

/// A search for each pair of values in each family would take minutes.
#[test]
fn many_families_of_like_values_do_not_hold_up_a_search() {
    let mut model = Model::new();
    for first in 0..2000 {
        let pair = model.ints("pair", 2, first..first + 100);
        model.require(pair[0].not_equals(pair[1]));
    }
    let cost = model.int("cost", 3..9);
    let solver = model.solver().unwrap().learning(Learning::Always);
    assert_eq!(proved(solver.minimize(cost).unwrap()).value(cost), 3);
}
