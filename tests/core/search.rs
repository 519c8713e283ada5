//! The shape of the search: the textbook's trees, depth, laziness, threads and progress.

use std::sync::{Arc, Mutex};

use csp_core::heuristics::InputOrder;
use csp_core::{Model, Outcome, Propagation, Solution, Solutions, Solver, Statistics};

use crate::propagators::AtMost;
use crate::{STRENGTHS, count, queens, queens_solver};

fn textbook(model: &Model, strength: Propagation) -> Statistics {
    model.solver().unwrap().propagation(strength).variable_order(InputOrder).count().statistics()
}

/// The same model as `queens`, as three disequalities for each pair of rows.
fn queens_by_pairs(n: usize) -> Model {
    let mut model = Model::new();
    let column = model.ints("column", n, 0..n);
    for row in 0..n {
        for earlier in 0..row {
            for slope in [0, 1, -1] {
                let shift = slope * (row - earlier) as i64;
                model.require(column[row].not_equals(column[earlier] + shift));
            }
        }
    }
    model
}

/// The same again, with constants that make each all-different too long to become pairs.
fn queens_by_long_lists(n: usize) -> Model {
    let mut model = Model::new();
    let column = model.ints("column", n, 0..n);
    for slope in [0, 1, -1] {
        let lines = column.iter().zip(0..).map(|(column, row)| column + slope * row);
        model.require(csp_core::all_different(lines.chain((100..130).map(Into::into))));
    }
    model
}

#[test]
fn the_weaker_strengths_grow_the_textbook_trees() {
    for (n, solutions, backtracking, conflict_free, forward) in [
        (4, 2, 60, 16, 16),
        (6, 4, 894, 152, 130),
        (8, 92, 15_720, 2_056, 1_724),
        (10, 724, 348_150, 35_538, 27_832),
    ] {
        let (by_lines, _) = queens(n);
        for model in [by_lines, queens_by_pairs(n), queens_by_long_lists(n)] {
            let tree = textbook(&model, Propagation::Backtracking);
            assert_eq!((tree.solutions, tree.peak_depth), (solutions, n));
            assert_eq!(
                (tree.decisions, tree.decisions - tree.failures),
                (backtracking, conflict_free)
            );
            let tree = textbook(&model, Propagation::ForwardChecking);
            assert_eq!((tree.solutions, tree.decisions), (solutions, forward));
        }
    }
}

#[test]
fn without_constraints_the_tree_is_unpruned() {
    for (n, decisions) in [(4, 340), (6, 55_986)] {
        let mut model = Model::new();
        model.ints("column", n, 0..n);
        assert_eq!(textbook(&model, Propagation::Backtracking).decisions, decisions);
    }
}

#[test]
fn full_strength_branches_two_ways() {
    let (model, _) = queens(8);
    let tree = textbook(&model, Propagation::Full);
    assert_eq!(tree.decisions, 2 * (tree.failures + tree.solutions - 1));
    assert!(tree.decisions < 1_724);
}

#[test]
fn another_propagator_is_checked_last_or_run_once_or_run_to_a_fixpoint() {
    let mut model = Model::new();
    let x = model.ints("x", 3, 0..3);
    model.require(AtMost(x[0] + 1, x[1]));
    model.require(AtMost(x[1] + 1, x[2]));
    let decisions = STRENGTHS.map(|strength| textbook(&model, strength).decisions);
    assert_eq!(decisions, [3 + 9 + 9, 3 + 3 + 1, 0]);
}

#[test]
fn nothing_to_decide_is_one_solution() {
    let mut model = Model::new();
    assert_eq!(count(&model), 1);
    model.int("x", 3..=3);
    assert_eq!(count(&model), 1);
}

#[test]
fn a_model_and_its_solver_can_be_used_again() {
    let (mut model, column) = queens(8);
    let solver = model.solver().unwrap();
    assert_eq!([solver.count().exact(), solver.count().exact()], [Some(92); 2]);
    model.require(column[0].not_equals(0));
    assert_eq!((count(&model), solver.count().exact()), (88, Some(92)));
}

#[test]
fn solutions_are_lazy_even_on_a_wide_domain() {
    let mut model = Model::new();
    let x = model.ints("x", 2, 0..10_i64.pow(18));
    model.require(x[0].not_equals(x[1] - 1));
    let mut solutions = model.solver().unwrap().variable_order(InputOrder).solutions();
    assert_eq!(solutions.statistics().decisions, 0);
    assert_eq!(solutions.nth(1).unwrap().values(&x), [0, 2]);
    assert_eq!(solutions.statistics().decisions, 4);
}

#[test]
fn depth_needs_no_stack() {
    let mut model = Model::new();
    let x = model.ints("x", 100_000, 0..3);
    for pair in x.windows(2) {
        model.require(pair[0].not_equals(pair[1]));
    }
    let solve = move || {
        for strength in STRENGTHS {
            let outcome = model.solver().unwrap().propagation(strength).solve();
            let Outcome::Solved(solution) = outcome else { panic!("{outcome:?}") };
            assert!(solution.values(&x).windows(2).all(|pair| pair[0] != pair[1]));
        }
    };
    std::thread::Builder::new().stack_size(128 << 10).spawn(solve).unwrap().join().unwrap();
}

#[test]
fn threads_visit_the_same_tree() {
    for strength in STRENGTHS {
        let solver = queens_solver(9).propagation(strength).variable_order(InputOrder);
        let tree = |threads| {
            let work = solver.clone().threads(threads).count().statistics();
            (work.solutions, work.decisions, work.failures, work.peak_depth)
        };
        assert_eq!([tree(0), tree(2), tree(7)], [tree(1); 3]);
    }
}

#[test]
fn progress_rises_to_one() {
    for strength in STRENGTHS {
        for threads in [1, 3] {
            let seen = Arc::new(Mutex::new(Vec::new()));
            let log = Arc::clone(&seen);
            let solver = queens_solver(9).propagation(strength).threads(threads);
            let _ = solver.on_progress(move |done| log.lock().unwrap().push(done)).count();
            let seen = seen.lock().unwrap();
            assert!(seen.len() > 100 && seen.is_sorted());
            assert_eq!(seen.last(), Some(&1.0));
        }
    }
}

#[test]
fn the_main_types_cross_threads() {
    fn shared<T: Send + Sync>(_: &T) {}
    let (model, _) = queens(4);
    let solver: Solver = model.solver().unwrap();
    let solutions: Solutions = solver.solutions();
    shared(&(&model, &solver, &solutions));
    let found: Vec<Solution> = std::thread::spawn(|| solutions.collect()).join().unwrap();
    assert_eq!(
        format!("{found:?}"),
        "[Solution { column: [1, 3, 0, 2] }, Solution { column: [2, 0, 3, 1] }]"
    );
}
