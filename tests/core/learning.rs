//! Searches that learn from failure, alone and in turns with depth-first search.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use csp_core::heuristics::*;
use csp_core::*;
use fastrand::Rng;

use crate::queens;

/// In input order, depth-first search fails for each assignment of the idle variables before it takes
/// the way out. The six solutions differ in the corners.
fn trap(idle: usize) -> (Model, Vec<IntVar>) {
    let mut model = Model::new();
    let way_out = model.int("way_out", 0..2);
    let idle = model.ints("idle", idle, 0..2);
    let corner = model.ints("corner", 3, 0..3);
    for var in idle {
        model.require((var + way_out).at_most(1));
    }
    for (one, other) in [(0, 1), (1, 2), (2, 0)] {
        model.require(corner[one].not_equals(corner[other]));
        model.require(corner[one].at_most(1 + way_out));
    }
    (model, corner)
}

fn in_turns(model: &Model) -> Solver {
    model.solver().unwrap().variable_order(InputOrder).learning(Learning::InTurns)
}

fn pigeons(holes: usize) -> Model {
    let mut model = Model::new();
    let hole = model.ints("hole", holes + 1, 0..holes);
    for (at, one) in hole.iter().enumerate() {
        for other in &hole[..at] {
            // Presolve would see through a disequality for each pair.
            model.require((one - other).abs().at_least(1));
        }
    }
    model
}

/// Random jobs that each visit every machine, and when the last ends.
pub(crate) fn job_shop(size: usize, seed: u64) -> (Model, Expr) {
    let mut rng = Rng::with_seed(seed);
    let mut model = Model::new();
    let mut machines = vec![Vec::new(); size];
    let mut ends = Vec::new();
    for job in 0..size {
        let mut route = Vec::from_iter(0..size);
        rng.shuffle(&mut route);
        let mut ready = Expr::from(0);
        for machine in route {
            let start = model.int(format!("start_{job}_{machine}"), 0..100 * size * size);
            let task = Task::new(start, rng.i64(1..100));
            model.require(ready.at_most(start));
            ready = task.end();
            machines[machine].push(task);
        }
        ends.push(ready);
    }
    for tasks in &machines {
        model.require(disjunctive(tasks));
    }
    (model, max(ends))
}

/// The least cost, which the search must prove, and the work that the proof took.
#[track_caller]
fn least(solver: Solver, cost: &Expr) -> (i64, Statistics) {
    let mut search = solver.minimize(cost).unwrap();
    let costs = Vec::from_iter(search.by_ref().map(|solution| solution.value(cost)));
    assert!(costs.is_sorted_by(|a, b| a > b) && search.stopped().is_none(), "{costs:?}");
    (costs[costs.len() - 1], search.statistics())
}

#[test]
fn a_list_neither_loses_nor_repeats_the_solution_that_the_learner_found() {
    let (model, corner) = trap(19);
    for threads in [1, 2] {
        let mut search = in_turns(&model).threads(threads).solutions();
        let found = Vec::from_iter(search.by_ref().map(|solution| solution.values(&corner)));
        assert_eq!((found.len(), BTreeSet::from_iter(&found).len()), (6, 6));
        assert!(threads > 1 || search.statistics().conflicts > 0);
    }
}

#[test]
fn each_question_gets_out_of_the_trap() {
    for learning in [Learning::InTurns, Learning::Always] {
        let (model, corner) = trap(60);
        let solver = in_turns(&model).learning(learning);
        assert!(matches!(solver.solve(), Outcome::Solved(_)));
        assert!(matches!(solver.clone().threads(2).solve(), Outcome::Solved(_)));
        assert!(matches!(solver.uniqueness(), Uniqueness::Several(..)));
        let (difference, _) = least(solver.clone(), &(corner[0] - corner[2]));
        assert_eq!(difference, -2);

        let solver = solver.assuming([corner[0].less_than(corner[1])]).unwrap();
        let Deduction::Remaining(left) = solver.possible_values(&corner) else { panic!() };
        let values = Vec::from_iter(corner.iter().map(|&var| Vec::from_iter(left.values(var))));
        assert_eq!(values, [vec![0, 1], vec![1, 2], vec![0, 1, 2]]);
        let solver = solver.assuming([corner[1].less_than(corner[2])]).unwrap();
        assert!(matches!(solver.uniqueness(), Uniqueness::Unique(_)));
    }
}

#[test]
fn only_the_searches_that_should_learn_do() {
    let solver = pigeons(9).solver().unwrap().decision_limit(150_000);
    let learns = |solver: Solver| {
        let mut search = solver.solutions();
        assert_eq!(search.next(), None);
        search.statistics().learnt_clauses > 0
    };
    assert!(learns(solver.clone()));
    assert!(!learns(solver.clone().learning(Learning::Never)));
    assert!(!learns(solver.clone().variable_order(FirstFail)));
    assert!(!learns(solver.clone().restarts(Restarts::luby(10))));
    assert!(!learns(
        solver.clone().learning(Learning::Always).propagation(Propagation::ForwardChecking)
    ));
    assert_eq!(solver.count().statistics().conflicts, 0);
    assert!(!learns(pigeons(4).solver().unwrap()));
}

#[test]
fn every_order_drives_the_learner() {
    let (model, column) = queens(7);
    let solver = model.solver().unwrap().learning(Learning::Always);
    let first = |solver: Solver| solver.solve().into_result().unwrap().values(&column);
    let in_order = solver.clone().variable_order(InputOrder);
    assert_eq!(first(in_order.clone()), [0, 2, 4, 6, 1, 3, 5]);
    assert_eq!(first(in_order.value_order(MaxValue)), [6, 4, 2, 0, 5, 3, 1]);
    for variable in NamedVariableOrder::all() {
        for value in NamedValueOrder::all() {
            let solver = solver.clone().variable_order(variable.clone()).value_order(value);
            assert_eq!(solver.count().exact(), Some(40), "{variable}");
        }
    }
}

#[test]
fn a_job_shop_is_proved_by_default_and_a_seed_repeats_that() {
    let (model, makespan) = job_shop(10, 1);
    let solver = model.solver().unwrap().seed(3);
    let (best, one) = least(solver.clone(), &makespan);
    let (_, other) = least(solver.clone(), &makespan);
    let figures =
        |work: Statistics| [work.decisions, work.conflicts, work.backjumps, work.restarts];
    assert_eq!(figures(one), figures(other));
    assert!(!figures(one).contains(&0));
    assert!(one.learnt_clauses <= one.conflicts);

    for solver in [solver.clone().learning(Learning::Always), solver.threads(3)] {
        let (found, _) = least(solver, &makespan);
        assert_eq!(found, best);
    }
}

#[test]
fn limits_stop_the_learner() {
    let model = pigeons(14);
    for learning in [Learning::Auto, Learning::Always] {
        let solver = model.solver().unwrap().learning(learning);
        let mut search = solver.clone().decision_limit(60_000).solutions();
        assert_eq!(search.next_outcome(), Outcome::Stopped(StopReason::DecisionLimit));
        assert_eq!(search.statistics().decisions, 60_000);
        for threads in [1, 2] {
            let solver = solver.clone().threads(threads).time_limit(Duration::from_millis(200));
            assert_eq!(solver.solve(), Outcome::Stopped(StopReason::TimeLimit));
        }
        let cancelled = solver.cancel_on(Arc::new(AtomicBool::new(true)));
        assert_eq!(cancelled.solve(), Outcome::Stopped(StopReason::Cancelled));
    }
}

#[test]
fn a_ring_of_precedences_fails_at_once() {
    let mut model = Model::new();
    let x = model.ints("x", 3, 0..1_000_000_000);
    let closed = model.bool("closed");
    model.require(x[0].less_than(x[1]) & x[1].less_than(x[2]));
    model.require(closed.implies(x[2].less_than(x[0])));
    let mut search = model.solver().unwrap().maximize(closed).unwrap();
    assert_eq!(search.by_ref().last().map(|best| best.value(closed)), Some(false));
    assert!(search.stopped().is_none() && search.statistics().propagations < 10_000_000);

    model.require(closed);
    let mut search = model.solver().unwrap().solutions();
    assert_eq!(search.next_outcome(), Outcome::NoSolution);
    assert!(search.statistics().propagations < 10_000_000);
}

#[test]
fn an_explanation_takes_an_easy_conflict_over_a_hard_one() {
    let mut model = Model::new();
    let x = model.ints("x", 20, 0..4);
    let y = model.int("y", 0..10);
    model.require(slice_predicate(&x, |_| false));
    model.require(y.at_least(5));
    model.require(y.at_most(3));
    let Explanation::NoSolution(conflict) = model.solver().unwrap().explain() else { panic!() };
    assert_eq!(conflict.names(), ["y >= 5", "y <= 3"]);
    assert_eq!(conflict.stopped(), None);
}

#[test]
fn an_explanation_that_is_cut_short_says_that_it_may_not_be_minimal() {
    let mut model = Model::new();
    let x = model.int("x", 0..3);
    let wide = model.int("wide", 0..100_000);
    let flag = Arc::new(AtomicBool::new(false));
    let raised = Arc::clone(&flag);
    model.require(predicate([wide], move |_| {
        raised.store(true, Ordering::Relaxed);
        true
    }));
    model.require(x.equals(1));
    model.require(x.equals(2));
    let explanation = model.solver().unwrap().cancel_on(flag).explain();
    let Explanation::NoSolution(conflict) = explanation else { panic!("{explanation}") };
    assert_eq!(conflict.names(), ["x == 1", "x == 2"]);
    assert_eq!(conflict.stopped(), Some(StopReason::Cancelled));
}
