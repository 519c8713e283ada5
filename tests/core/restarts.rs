//! Restarts lose no solution and repeat none.

use csp_core::heuristics::*;
use csp_core::{Model, Outcome, Restarts, all_different};

use crate::random_models::every_heuristic;
use crate::{STRENGTHS, queens, queens_solver};

#[test]
fn even_a_restart_at_every_failure_proves_that_there_is_no_solution() {
    let mut model = Model::new();
    let hole = model.ints("hole", 6, 0..5);
    model.require(all_different(&hole));
    for strength in STRENGTHS {
        for solver in every_heuristic(&model.solver().unwrap().propagation(strength), &hole, 1) {
            let count = solver.restarts(Restarts::constant(1)).count();
            assert_eq!(count.exact(), Some(0));
            assert!(count.statistics().restarts > 10);
        }
    }
}

#[test]
fn counting_restarts_only_until_its_first_solution() {
    let (model, column) = queens(8);
    for strength in STRENGTHS {
        for solver in every_heuristic(&model.solver().unwrap().propagation(strength), &column, 2) {
            let solver = solver.restarts(Restarts::luby(1));
            assert_eq!(solver.count().exact(), Some(92));
            assert_eq!(solver.clone().projected_on(&column[..2]).count().exact(), Some(36));

            let mut solutions = solver.threads(1).solutions();
            solutions.next();
            let before = solutions.statistics().restarts;
            assert_eq!(solutions.by_ref().count(), 91);
            assert_eq!(solutions.statistics().restarts, before);
        }
    }
}

#[test]
fn nogoods_keep_a_fixed_order_from_doing_any_work_twice() {
    let solver = queens_solver(16).variable_order(InputOrder);
    let failures = |restarts| {
        let count = solver.clone().restarts(restarts).solution_limit(1).count();
        count.statistics().failures
    };
    assert!(failures(Restarts::NEVER) > 1000);
    assert!(failures(Restarts::constant(10)) <= failures(Restarts::NEVER));
}

#[test]
fn a_seed_fixes_the_search() {
    let (model, column) = queens(10);
    let solver = model.solver().unwrap().variable_order(Random).value_order(Random);
    let first = |seed| match solver.clone().restarts(Restarts::luby(2)).seed(seed).solve() {
        Outcome::Solved(solution) => solution.values(&column),
        other => panic!("{other:?}"),
    };
    assert_eq!(first(7), [2, 9, 3, 8, 0, 4, 6, 1, 5, 7]);
    assert_ne!(first(7), first(8));
}
