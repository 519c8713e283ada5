//! Orders break ties by chance or by one another, written as a user would write them.

use std::collections::BTreeSet;

use csp_core::heuristics::*;
use csp_core::{IntVar, Learning, Model, Solver};

use crate::{STRENGTHS, queens};

/// Any even value, from an iterator that is still open while it draws.
#[derive(Clone)]
struct AnyEven;

impl ValueOrder for AnyEven {
    fn decide(&mut self, var: IntVar, state: &mut SearchState<'_>) -> Decision {
        let best = state.values(var).min_by_key(|value| (value % 2, state.random(u64::MAX)));
        Decision::Equal(best.unwrap())
    }
}

/// Tosses a coin for each variable in turn.
#[derive(Clone)]
struct FirstHeads;

impl VariableOrder for FirstHeads {
    fn select(&mut self, state: &mut SearchState<'_>) -> Option<IntVar> {
        state.undecided().find(|_| state.random(1) == 1)
    }
}

fn even_first() -> ValueRanking {
    value_by_key(|_, _, value| value % 2)
}

fn listed(solver: &Solver, vars: &[IntVar]) -> Vec<Vec<i64>> {
    solver.solutions().map(|solution| solution.values(vars)).collect()
}

/// The values of `0..8` in the order in which they are tried.
fn tried(order: impl ValueOrder, seed: u64) -> Vec<i64> {
    let mut model = Model::new();
    let x = model.int("x", 0..8);
    listed(&model.solver().unwrap().value_order(order).seed(seed), &[x]).concat()
}

#[track_caller]
fn assert_even_first_by_chance(order: impl ValueOrder) {
    let mut firsts = BTreeSet::new();
    for seed in 0..40 {
        let values = tried(order.clone(), seed);
        assert_eq!(values, tried(order.clone(), seed));
        assert!(values.iter().map(|value| value % 2).eq([0, 0, 0, 0, 1, 1, 1, 1]), "{values:?}");
        firsts.insert(values[0]);
    }
    assert_eq!(firsts, BTreeSet::from([0, 2, 4, 6]));
}

#[test]
fn chance_breaks_only_the_ties_of_values_and_a_seed_repeats_it() {
    assert_even_first_by_chance(even_first().then(Random));
    assert_even_first_by_chance(value_by_key(|state, _, value| (value % 2, state.random(999))));
    assert_even_first_by_chance(AnyEven);
}

#[test]
fn a_tie_break_sees_only_the_tied_values() {
    assert_eq!(tried(even_first(), 0), [0, 2, 4, 6, 1, 3, 5, 7]);
    assert_eq!(tried(even_first().then(MinValue), 0), [0, 2, 4, 6, 1, 3, 5, 7]);
    assert_eq!(tried(even_first().then(MaxValue), 0), [6, 4, 2, 0, 7, 5, 3, 1]);
    assert_eq!(tried(even_first().then(Median), 0), [2, 4, 0, 6, 3, 5, 1, 7]);
    assert_eq!(tried(even_first().then(MiddleOut), 0), [4, 2, 6, 0, 3, 5, 1, 7]);
    assert_eq!(tried(MiddleOut.then(even_first()), 0), [4, 3, 2, 5, 6, 1, 0, 7]);

    let high_first = value_by_key(|_, _, value| value < 4);
    assert_eq!(tried(even_first().then(high_first).then(MaxValue), 0), [6, 4, 2, 0, 7, 5, 3, 1]);
}

#[test]
fn a_built_in_order_that_takes_the_least_of_its_ties_is_itself() {
    let (model, column) = queens(7);
    for strength in STRENGTHS {
        let solver = model.solver().unwrap().propagation(strength);
        assert_eq!(
            listed(&solver.clone().value_order(LeastConstraining.then(MinValue)), &column),
            listed(&solver.clone().value_order(LeastConstraining), &column),
        );
        assert_eq!(
            listed(&solver.clone().value_order(MiddleOut.then(MinValue)), &column),
            listed(&solver.value_order(MiddleOut), &column),
        );
    }
}

#[test]
fn a_ranking_of_every_integer_looks_at_the_least_65536() {
    let mut model = Model::new();
    let x = model.int("x", i64::MIN..=i64::MAX);
    let solver = model.solver().unwrap().value_order(value_by_key(|_, _, _| ()).then(MaxValue));
    assert_eq!(solver.solve().into_result().unwrap().value(x), i64::MIN + 65_535);
}

#[test]
fn orders_that_draw_lose_no_solution_and_follow_the_seed() {
    let (model, column) = queens(7);
    let plain = model.solver().unwrap();
    let mut engines = Vec::from(STRENGTHS.map(|strength| plain.clone().propagation(strength)));
    engines.push(plain.learning(Learning::Always));

    let any_smallest = variable_by_key(|state, var| (state.size(var), state.random(999)));
    for engine in engines {
        for solver in [
            engine.clone().variable_order(any_smallest.clone()),
            engine.clone().variable_order(FirstHeads),
            engine.clone().value_order(AnyEven),
            engine.clone().value_order(even_first().then(Random)),
            engine.value_order(LeastConstraining.then(Random)),
        ] {
            let with_seed = |seed| listed(&solver.clone().seed(seed), &column);
            let first = with_seed(0);
            assert_eq!((first.len(), BTreeSet::from_iter(&first).len()), (40, 40));
            assert_eq!(with_seed(0), first);
            assert!((1..5).any(|seed| with_seed(seed) != first));
            assert_eq!(solver.threads(3).count().exact(), Some(40));
        }
    }
}
