//! Which workers a search has, and what they share.

use std::collections::HashSet;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use csp_core::heuristics::{InputOrder, MaxValue};
use csp_core::*;

use crate::learning::job_shop;
use crate::plans::large_shop;
use crate::portfolio::{knapsack, logging};
use crate::queens_solver;

#[track_caller]
fn reason_for(name: &str, workers: &Workers) -> String {
    let found = workers.left_out().find(|&(left_out, _)| left_out == name);
    let (_, reason) = found.unwrap_or_else(|| panic!("{name} is not left out of\n{workers}"));
    reason.into()
}

#[test]
fn each_setting_that_turns_learning_off_is_named() {
    let solver = queens_solver(8);
    let first = solver.model().variables().next().unwrap();
    let cases = [
        (solver.clone().value_order(MaxValue), "an order is set"),
        (solver.clone().phase([first], InputOrder, MaxValue), "a phase is set"),
        (solver.clone().restarts(Restarts::luby(10)), "restarts are set"),
        (solver.clone().propagation(Propagation::ForwardChecking), "propagation is not full"),
        (solver.clone().traversal(Traversal::LimitedDiscrepancy), "discrepancy"),
        (solver.clone().learning(Learning::Never), "`never`"),
    ];
    for (shaped, expected) in cases {
        let workers = shaped.solutions().workers();
        assert!(reason_for("learner", &workers).contains(expected), "{workers}");
        assert!(workers.running().eq(["depth-first"]), "{workers}");
    }

    let in_turns = solver.value_order(MaxValue).learning(Learning::InTurns).solutions().workers();
    assert!(in_turns.running().eq(["depth-first", "learner", "activity"]), "{in_turns}");
}

#[test]
fn a_side_rule_costs_a_shop_no_method() {
    let mut model = Model::new();
    let start = model.ints("start", 3, 0..100);
    model.require(disjunctive(start.iter().map(|start| Task::new(start, 5))));
    model.require((start[0] * start[1]).at_least(50));
    let finish = max(start.iter().map(|start| start + 5));
    let workers = model.solver().unwrap().minimize(&finish).unwrap().workers();
    assert!(workers.running().any(|name| name == "tabu search"), "{workers}");
}

#[test]
fn the_constraint_that_rules_out_a_worker_is_named() {
    let mut model = Model::new();
    let digits = model.ints("digit", 6, 0..10);
    model.require(lex_less_than(&digits[..3], &digits[3..])).named("the odd rule");
    let workers = model.solver().unwrap().minimize(sum(&digits)).unwrap().workers();
    assert_eq!(reason_for("column generation", &workers), "it has no way to keep `the odd rule`");
}

#[test]
fn only_workers_that_are_listed_find_anything() {
    let (shop, finish) = job_shop(9, 3);
    let (sack, _, worth) = knapsack(60, 4, 1);
    for threads in [1, 2, 5] {
        for (model, cost) in [(&shop, finish.clone()), (&sack, -&worth)] {
            let (solver, log) = logging(model.solver().unwrap().threads(threads));
            let mut search = solver.minimize(cost).unwrap();
            let workers = search.workers();
            assert!(matches!(search.best(), Optimum::Proved(_)));

            let log = log.lock().unwrap();
            let mut finders = Vec::from_iter(log.iter().map(|improvement| improvement.finder));
            finders.retain(|&finder| finder != "the end of the search");
            assert!(finders.iter().any(|&finder| finder != "depth-first"), "{finders:?}");
            for finder in finders {
                assert!(workers.running().any(|name| name == finder), "{finder} in\n{workers}");
            }
            let thread_lines = workers.to_string().matches("\nthread ").count();
            assert_eq!(thread_lines, if threads == 1 { 0 } else { threads });
        }
    }
}

/// Adds a constraint that always holds, and counts how often it is read: to flatten it, or to check a solution.
fn add_reading_counter(model: &mut Model) -> Arc<AtomicU64> {
    let var = model.variables().next().unwrap();
    let readings = Arc::new(AtomicU64::new(0));
    let counter = Arc::clone(&readings);
    model.require_lazily(1, move |_| {
        counter.fetch_add(1, Relaxed);
        var.at_most(1_000_000)
    });
    readings
}

#[test]
fn a_minimisation_flattens_its_model_once_on_any_number_of_threads() {
    // `solver` keeps the flat form of a small model, so then the search need not flatten at all.
    for (padding, flattenings) in [(0, 0), (20_000, 1)] {
        for threads in [1, 2, 4] {
            // Eleven pigeons do not fit ten holes, so there is no solution to check.
            let mut model = Model::new();
            let hole = model.ints("hole", 11, 0..10);
            for later in 0..hole.len() {
                for earlier in 0..later {
                    model.require((hole[earlier] - hole[later]).abs().at_least(1));
                }
            }
            let spare = model.bools("spare", 2);
            model.require_lazily(padding, move |_| spare[0] | spare[1]);
            let readings = add_reading_counter(&mut model);

            let solver = model.solver().unwrap().threads(threads);
            readings.store(0, Relaxed);
            let mut search = solver.minimize(sum(&hole)).unwrap();
            while search.statistics().conflicts == 0 {
                assert!(!matches!(search.advance(100_000), Advance::Solution(_) | Advance::Ended));
            }
            drop(search);
            assert_eq!(readings.load(Relaxed), flattenings, "{padding}, on {threads} threads");
        }
    }
}

#[test]
fn no_worker_or_strategy_flattens_the_model_for_itself() {
    let (shop, finish) = large_shop();
    let (sack, _, worth) = knapsack(60, 4, 1);
    let mut finders = Vec::new();
    for (mut model, cost) in [(shop, finish), (sack, -worth)] {
        let readings = add_reading_counter(&mut model);
        let (solver, log) = logging(model.solver().unwrap());
        readings.store(0, Relaxed);

        let solutions = solver.minimize(cost).unwrap().count();
        assert_eq!(readings.load(Relaxed), solutions as u64, "each is checked once");
        finders.extend(log.lock().unwrap().iter().map(|improvement| improvement.finder));
    }
    for name in ["depth-first", "local search"] {
        assert!(finders.contains(&name), "{name} in {finders:?}");
    }
}

#[test]
#[should_panic = "a solution breaks the model"]
fn a_solution_of_plain_depth_first_search_is_checked() {
    let mut model = Model::new();
    let digits = model.ints("digit", 2, 0..3);
    let is_searched = Arc::new(AtomicBool::new(false));
    let has_turned = Arc::clone(&is_searched);
    model.require(predicate([digits[0], digits[1]], move |_| !has_turned.load(Relaxed)));

    // The engine has made a table of the closure's first answers.
    let solver = model.solver().unwrap().learning(Learning::Never);
    assert_eq!(solver.count().exact(), Some(9));
    is_searched.store(true, Relaxed);
    let _ = solver.solve();
}

#[test]
fn sixteen_threads_have_sixteen_presets() {
    let (model, _, worth) = knapsack(40, 3, 0);
    let workers =
        model.solver().unwrap().threads(16).maximize(&worth).unwrap().workers().to_string();
    let presets =
        workers.lines().filter_map(|line| line.strip_prefix("thread ")?.split(['(', ')']).nth(1));
    assert_eq!(HashSet::<&str>::from_iter(presets).len(), 16, "{workers}");
}

#[test]
fn local_search_leaves_a_huge_automaton_to_the_engines() {
    let mut model = Model::new();
    let word = model.ints("word", 1200, 0..2);
    let counter =
        Automaton::new(0, (0..1000).flat_map(|ones| [(ones, 0, ones), (ones, 1, ones + 1)]), [500]);
    model.require(regular(&word, &counter));
    let workers = model.solver().unwrap().solutions().workers();
    assert!(reason_for("local search", &workers).contains("automaton"));
}
