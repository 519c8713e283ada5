//! Larger models take memory and propagator runs in proportion. It is a binary of its own, because
//! it replaces the allocator.

#![allow(clippy::disallowed_methods, reason = "only the solver's seeds must be portable")]

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use csp_core::heuristics::{InputOrder, MiddleOut, Random};
use csp_core::propagation::{Conflict, Context, Propagator, Setup, Status};
use csp_core::*;
use fastrand::Rng;

/// Three times the size would take nine times the memory if it grew by the square.
#[track_caller]
fn assert_linear_memory(size: usize, work: impl Fn(&mut Model, usize)) {
    let peak = |n| allocation_counter::measure(|| work(&mut Model::new(), n)).bytes_max;
    let small = peak(size);
    let large = peak(3 * size);
    assert!(large < 9 * small / 2, "{small} bytes, and then {large}");
}

fn solve(solver: Solver) -> Statistics {
    let mut search = solver.solutions();
    search.next_outcome().into_result().unwrap();
    search.statistics()
}

fn deduce(model: &Model) {
    assert!(matches!(model.solver().unwrap().deduce(), Deduction::Remaining(_)));
}

fn shuffled(n: usize) -> Vec<usize> {
    let mut all = Vec::from_iter(0..n);
    Rng::with_seed(1).shuffle(&mut all);
    all
}

#[test]
fn a_branch_on_which_each_decision_changes_every_variable() {
    assert_linear_memory(800, |model, n| {
        let x = model.ints("x", n, 0..n);
        model.require(all_different(&x));
        solve(model.solver().unwrap());
    });
    assert_linear_memory(600, |model, n| {
        let x = model.ints("x", n, 0..10_000);
        model.require(all_different(&x));
        solve(model.solver().unwrap().variable_order(InputOrder).value_order(MiddleOut));
    });
}

#[test]
fn globals_on_full_domains() {
    type OnTwoLists = fn(&[IntVar], &[IntVar]) -> Constraint;
    let constraints: [OnTwoLists; 3] = [
        |x, _| circuit(x),
        |x, _| all_different_with(x, Consistency::Domain),
        |x, y| inverse(x, y),
    ];
    for constraint in constraints {
        assert_linear_memory(5000, |model, n| {
            let x = model.ints("x", n, 0..n);
            let y = model.ints("y", n, 0..n);
            model.require(constraint(&x, &y));
            deduce(model);
        });
    }
}

#[test]
fn an_inverse_with_three_values_a_variable() {
    assert_linear_memory(6000, |model, n| {
        let values = shuffled(n);
        let mut x = Vec::new();
        for three_values in values.chunks(3) {
            x.extend(model.ints("x", 3, three_values));
        }
        let y = model.ints("y", n, 0..n);
        model.require(inverse(&x, &y));
        assert_eq!(solve(model.solver().unwrap().value_order(Random)).failures, 0);
    });
}

#[test]
fn chains_take_a_few_runs_a_link() {
    const N: usize = 5000;
    let mut model = Model::new();
    let x = model.ints("x", N, 0..N);
    for pair in shuffled(N).windows(2) {
        model.require(x[pair[0]].less_than(x[pair[1]]));
    }
    assert!(solve(model.solver().unwrap()).propagations < 10 * N as u64);

    let mut model = Model::new();
    let start = model.ints("start", N, 0..9 * N);
    let length = model.ints("length", N, 1..5);
    for at in 1..N {
        model.require((start[at - 1] + length[at - 1]).at_most(start[at]));
    }
    assert!(solve(model.solver().unwrap().variable_order(InputOrder)).propagations < 20 * N as u64);
}

#[test]
fn one_solution_shows_new_values_of_all_free_variables() {
    #[derive(Clone)]
    struct CountingSearches(Arc<AtomicU64>);

    impl Propagator for CountingSearches {
        fn setup(&mut self, _: &mut Setup<'_>) {}

        fn propagate(&mut self, _: &mut Context<'_>) -> Result<Status, Conflict> {
            self.0.fetch_add(1, Ordering::Relaxed);
            Ok(Status::Entailed)
        }
    }

    let searches = Arc::new(AtomicU64::new(0));
    let mut model = Model::new();
    let x = model.ints("x", 200, 0..10);
    model.require(CountingSearches(searches.clone()));

    let Deduction::Remaining(left) = model.solver().unwrap().possible_values(&x) else { panic!() };
    assert!(x.iter().all(|&var| left.size(var) == 10));
    // One for each value, and a propagation before and after.
    assert_eq!(searches.load(Ordering::Relaxed), 12);
}

#[test]
fn running_totals_and_their_windows() {
    assert_linear_memory(3000, |model, n| {
        let mut totals = vec![Expr::from(0)];
        for (at, x) in model.ints("x", n, -1..=1).into_iter().enumerate() {
            totals.push(&totals[at] + x);
            model.require(totals[at + 1].at_least(0));
            model.require((&totals[at + 1] - &totals[at.saturating_sub(7)]).at_most(3));
        }
        deduce(model);
    });
}

#[test]
fn a_domain_keeps_memory_for_its_runs_and_not_for_the_values_that_it_was_given() {
    let makers: [fn() -> Domain; 3] = [
        || Domain::from_iter(0..60_000),
        || Domain::from(shuffled(60_000)).union([100_000]),
        || Domain::from_iter((0..60_000).step_by(2)).union(0..60_000),
    ];
    for make in makers {
        let mut kept = None;
        let bytes = allocation_counter::measure(|| kept = Some(make())).bytes_current;
        assert!(bytes <= 32 && kept.is_some_and(|domain| domain.size() >= 60_000), "{bytes}");
    }
}
