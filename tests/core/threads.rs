//! Searches on several threads.

use std::panic::{AssertUnwindSafe, catch_unwind};

use csp_core::heuristics::*;
use csp_core::*;

use crate::{queens, queens_solver};

#[test]
fn threads_list_each_solution_once() {
    let (model, column) = queens(10);
    let sorted = |solver: Solver| {
        let mut solutions = solver.solutions();
        let mut found: Vec<_> =
            solutions.by_ref().map(|solution| solution.values(&column)).collect();
        assert_eq!((solutions.stopped(), solutions.statistics().solutions), (None, 724));
        found.sort_unstable();
        found
    };
    let solver = model.solver().unwrap();
    assert_eq!(sorted(solver.clone().threads(4)), sorted(solver));
}

#[test]
fn dropping_the_solutions_ends_a_search_that_would_take_years() {
    let solver = queens_solver(30).threads(3);
    assert_eq!(solver.solutions().take(1000).count(), 1000);
    assert!(matches!(solver.solve(), Outcome::Solved(_)));
}

#[test]
fn limits_are_for_all_threads_together() {
    let solver = queens_solver(20);
    for threads in [1, 3] {
        let solver = solver.clone().threads(threads);
        let count = solver.clone().solution_limit(50).count();
        assert_eq!((count.at_least(), count.stopped()), (50, Some(StopReason::SolutionLimit)));
        assert_eq!(solver.clone().solution_limit(50).solutions().count(), 50);
        assert_eq!(solver.clone().solution_limit(0).count().to_string(), "at least 0");

        let count = solver.decision_limit(5000).count();
        assert_eq!(count.stopped(), Some(StopReason::DecisionLimit));
        assert!((4800..=5000).contains(&count.statistics().decisions));
    }
}

#[test]
fn a_panic_in_a_closure_reaches_the_caller() {
    let (model, column) = queens(24);
    let first = column[0];
    let order = value_by_key(move |state, _, value| {
        assert!(state.min(first) == 0, "the closure gave up");
        value
    });
    let solver = model.solver().unwrap().variable_order(InputOrder).value_order(order).threads(2);
    let questions: [&dyn Fn() -> u64; 2] =
        [&|| solver.count().at_least(), &|| solver.solutions().count() as u64];
    for question in questions {
        let panic = catch_unwind(AssertUnwindSafe(question)).unwrap_err();
        assert_eq!(panic.downcast_ref::<&str>(), Some(&"the closure gave up"));
    }
}
