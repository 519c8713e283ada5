//! A restart policy of the user's own works wherever a built-in one does, however poor it is.

use std::iter;
use std::sync::{Arc, Mutex};

use csp_core::compare::Comparison;
use csp_core::heuristics::{InputOrder, Random};
use csp_core::{
    Learning, Model, Propagation, Restarts, Solver, Statistics, Traversal, weighted_sum,
};

use crate::{STRENGTHS, proved, queens, queens_solver};

/// One pigeon more than there are holes, spelled so that only search refutes it.
fn pigeons(holes: usize) -> Solver {
    let mut model = Model::new();
    let hole = model.ints("hole", holes + 1, 0..holes);
    for (position, one) in hole.iter().enumerate() {
        for other in &hole[..position] {
            model.require((one - other).abs().at_least(1));
        }
    }
    model.solver().unwrap().variable_order(InputOrder)
}

/// Depth-first search at each strength, the learner, and both in turns.
fn engines(solver: &Solver) -> Vec<Solver> {
    let mut engines = Vec::from(STRENGTHS.map(|strength| solver.clone().propagation(strength)));
    engines.push(solver.clone().learning(Learning::Always));
    engines.push(solver.clone().learning(Learning::InTurns));
    engines
}

fn effort(statistics: Statistics) -> [u64; 3] {
    [statistics.decisions, statistics.failures, statistics.restarts]
}

fn effort_to_refute(solver: &Solver) -> [u64; 3] {
    let count = solver.count();
    assert_eq!(count.exact(), Some(0));
    effort(count.statistics())
}

#[test]
fn a_copy_of_a_built_in_policy_gives_the_same_search() {
    for solver in engines(&pigeons(5).value_order(Random)) {
        let built_in = effort_to_refute(&solver.clone().restarts(Restarts::linear(3)));
        let [.., restarts] = built_in;
        assert!(restarts > 2);
        assert_eq!(effort_to_refute(&solver.clone().restart_by(|run| 3 * run)), built_in);
        assert_eq!(effort_to_refute(&solver.restart_after((3..).step_by(3))), built_in);
    }
}

#[test]
fn the_run_after_the_last_number_goes_on_to_the_end() {
    for solver in engines(&pigeons(5)) {
        let never = effort_to_refute(&solver.clone().restarts(Restarts::NEVER));
        assert_eq!(effort_to_refute(&solver.clone().restart_after([])), never);

        let ended = effort_to_refute(&solver.clone().restart_after([2, 1, 4]));
        let [.., restarts] = ended;
        assert_eq!(restarts, 3);
        assert_eq!(effort_to_refute(&solver.restart_after([2, 1, 4, u64::MAX, 1])), ended);
    }
}

#[test]
fn zero_counts_as_one() {
    for solver in engines(&pigeons(4)) {
        let ones = effort_to_refute(&solver.clone().restarts(Restarts::constant(1)));
        assert_eq!(effort_to_refute(&solver.restart_after(iter::repeat(0))), ones);
    }
}

#[test]
fn a_policy_that_never_grows_outlasts_the_dropping_of_nogoods_and_clauses() {
    let solver = pigeons(7).variable_order(Random).value_order(Random).restart_by(|_| 0);

    let [_, failures, restarts] = effort_to_refute(&solver);
    assert!(restarts > 1000 && failures > 2 * restarts, "the runs were made longer");

    let [_, conflicts, restarts] = effort_to_refute(&solver.learning(Learning::Always));
    assert!(restarts > 1000 && conflicts > 3000, "{conflicts} conflicts, {restarts} restarts");
}

#[test]
fn no_policy_changes_a_count_or_an_optimum() {
    let (model, column) = queens(7);
    let cost = weighted_sum([3, 1, 4, 1, 5, 9, 2], &column);
    let plain = model.solver().unwrap();
    let least = plain.solutions().map(|solution| solution.value(&cost)).min();

    for engine in engines(&plain) {
        for threads in [1, 3] {
            let solver = engine.clone().threads(threads);
            for solver in [
                solver.clone().restart_after([]),
                solver.clone().restart_after([1, 0, 2]),
                solver.clone().restart_after((0..4).rev().chain(iter::repeat(0))),
                solver.clone().restart_after([1, u64::MAX - 1].into_iter().cycle()),
                solver.restart_by(|run| run % 3),
            ] {
                assert_eq!(solver.count().exact(), Some(40));
                assert_eq!(solver.solutions().count(), 40);
                assert_eq!(Some(proved(solver.minimize(&cost).unwrap()).value(&cost)), least);
            }
        }
    }
}

#[test]
fn each_search_has_its_own_clone_and_asks_once_for_each_run() {
    let asked = Arc::new(Mutex::new(Vec::new()));
    let log = Arc::clone(&asked);
    let mut calls = 0;
    let solver = pigeons(5).restart_by(move |run| {
        calls += 1;
        log.lock().unwrap().push((run, calls));
        run
    });

    for solver in [solver.clone(), solver.clone(), solver.learning(Learning::Always)] {
        let [.., restarts] = effort_to_refute(&solver);
        let expected = Vec::from_iter((1..=restarts + 1).map(|run| (run, run)));
        assert_eq!(std::mem::take(&mut *asked.lock().unwrap()), expected);
    }
}

#[test]
fn threads_restart_by_it() {
    // With fewer holes, the learners' pieces of the search are too small to restart in.
    for solver in engines(&pigeons(6)) {
        let [.., restarts] = effort_to_refute(&solver.threads(3).restart_by(|_| 2));
        assert!(restarts > 3);
    }
}

#[test]
fn each_row_of_a_comparison_starts_it_afresh() {
    let solver = pigeons(5).restart_after([1, 2, 3]);
    let table = Comparison::of_choices(&solver, &STRENGTHS, &[], &[], &[]).seeds(0..2).run();
    let restarts = Vec::from_iter(table.rows().iter().map(|row| row.statistics().restarts));
    assert_eq!(restarts, [3, 3, 3]);
}

#[test]
fn it_is_one_setting_with_the_built_in_policies() {
    let solver = pigeons(4).restart_by(|_| 1);
    let [.., restarts] = effort_to_refute(&solver.restarts(Restarts::NEVER));
    assert_eq!(restarts, 0);

    let jumping = queens_solver(6)
        .propagation(Propagation::ForwardChecking)
        .traversal(Traversal::Backjumping)
        .restart_by(|_| 1);
    let error = jumping.check_settings().unwrap_err();
    assert_eq!(error.to_string(), "restarts needs the depth-first traversal");
    let count = jumping.count();
    assert_eq!((count.exact(), count.statistics().restarts), (Some(4), 0));
}
