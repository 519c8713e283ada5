//! What the workers of the portfolio prove, and what a user can tell the portfolio or be told.

use std::sync::{Arc, Mutex};

use csp_core::*;
use fastrand::Rng;

use crate::learning::job_shop;
use crate::{proved, queens};

/// Too few for plain search, so an answer must come from the method under test.
const FEW_DECISIONS: u64 = 200_000;

/// Items to take under a few limits, and their worth.
pub(crate) fn knapsack(items: usize, limits: usize, seed: u64) -> (Model, Vec<BoolVar>, Expr) {
    let mut rng = Rng::with_seed(seed);
    let mut model = Model::new();
    let taken = model.bools("taken", items);
    let mut random_total = || {
        let weights = Vec::from_iter((0..items).map(|_| rng.i64(1..100)));
        weighted_sum(weights, &taken)
    };
    for _ in 0..limits {
        model.require(random_total().at_most(20 * items as i64));
    }
    let worth = random_total();
    (model, taken, worth)
}

/// The solver, and a log to which it adds each improvement.
pub(crate) fn logging(solver: Solver) -> (Solver, Arc<Mutex<Vec<Improvement>>>) {
    let log = Arc::new(Mutex::new(Vec::new()));
    let shared = Arc::clone(&log);
    let solver =
        solver.on_improvement(move |improvement| shared.lock().unwrap().push(*improvement));
    (solver, log)
}

#[test]
fn the_relaxation_proves_a_knapsack() {
    let (model, _, worth) = knapsack(60, 5, 0);
    let solver = model.solver().unwrap().decision_limit(10 * FEW_DECISIONS);
    let best = proved(solver.maximize(&worth).unwrap()).value(&worth);
    let better = solver.assuming([worth.greater_than(best)]).unwrap();
    assert_eq!(better.solve(), Outcome::NoSolution);
}

#[test]
fn the_relaxation_counts() {
    let mut model = Model::new();
    let x = model.ints("x", 20, 0..4);
    for value in 1..4 {
        model.require(count(&x, value).at_least(7));
    }

    let solver = model.solver().unwrap().decision_limit(FEW_DECISIONS);
    assert_eq!(solver.solve(), Outcome::NoSolution);
    let Explanation::NoSolution(conflict) = solver.explain() else { panic!() };
    assert_eq!(conflict.names().len(), 3);
}

#[test]
fn elimination_settles_parities_in_any_order() {
    for is_odd in [false, true] {
        let mut model = Model::new();
        let mut bits = model.bools("bit", 80);
        for parity in [true, is_odd] {
            Rng::with_seed(1).shuffle(&mut bits);
            let mut so_far = bits[0];
            for &bit in &bits[1..] {
                let next = model.bool("so far");
                model.require(next.iff(so_far ^ bit));
                so_far = next;
            }
            model.require(if parity { so_far } else { !so_far });
        }
        match model.solver().unwrap().decision_limit(FEW_DECISIONS).solve() {
            Outcome::Solved(_) => assert!(is_odd),
            other => assert_eq!((other, is_odd), (Outcome::NoSolution, false)),
        }
    }
}

#[test]
fn the_log_closes_in_on_the_optimum_from_both_sides() {
    for (seed, threads) in (0..8).zip([1, 3].into_iter().cycle()) {
        let (model, _, worth) = knapsack(40, 3, seed);
        let (solver, log) = logging(model.solver().unwrap().threads(threads));
        let mut search = solver.maximize(&worth).unwrap();
        let best = search.by_ref().last().unwrap().value(&worth);
        assert_eq!((search.stopped(), search.bound(), search.gap()), (None, Some(best), Some(0.0)));

        let log = log.lock().unwrap();
        let bounds = Vec::from_iter(log.iter().filter_map(|entry| entry.bound));
        assert!(bounds.is_sorted_by(|a, b| a >= b), "{bounds:?}");
        // One of several threads may finish before any has told a bound.
        assert!(threads > 1 || bounds[0] > best, "{bounds:?}");
        let solutions = log.iter().filter(|entry| entry.is_solution);
        assert!(solutions.is_sorted_by(|a, b| a.best < b.best));
        assert!(log.is_sorted_by_key(|entry| entry.elapsed));
        let last = log.last().unwrap();
        assert_eq!((last.best, last.bound), (Some(best), Some(best)));
    }
}

#[test]
fn a_gap_stops_the_search_and_proves_no_optimum() {
    let (model, _, worth) = knapsack(300, 30, 0);
    for threads in [1, 2] {
        let solver = model.solver().unwrap().threads(threads).gap_limit(0.1);
        let mut search = solver.maximize(&worth).unwrap();
        let Optimum::Unproved(best, StopReason::GapLimit) = search.best() else { panic!() };
        let best = best.value(&worth);
        let bound = search.bound().unwrap();
        assert!(best < bound && 10 * bound <= 11 * best, "{best}, {bound}");
    }
}

#[test]
fn a_hint_that_fits_is_the_first_solution() {
    let (model, taken, worth) = knapsack(30, 2, 0);
    let solver = model.solver().unwrap();
    let best = proved(solver.maximize(&worth).unwrap());
    for threads in [1, 2] {
        let hinted = solver.clone().threads(threads).hint_from(&best);
        assert_eq!(hinted.solve().into_result().unwrap().values(&taken), best.values(&taken));
        assert_eq!(hinted.maximize(&worth).unwrap().count(), 1);
    }
}

#[test]
fn a_hint_that_no_longer_fits_is_repaired() {
    let mut model = Model::new();
    let seat = model.ints("seat", 50, 0..50);
    model.require(all_different(&seat));
    let hint = (0..50).map(|at| seat[at].equals((7 * at as i64 + 3) % 50));
    let before = model.solver().unwrap().hint(hint).unwrap().solve().into_result().unwrap();

    let late = model.int("late", 0..50);
    model.require(seat[9].not_equals(before.value(seat[9])) & late.equals(seat[0]));
    let after = model.solver().unwrap().hint_from(&before).solve().into_result().unwrap();
    let moved = seat.iter().filter(|&&seat| before.value(seat) != after.value(seat));
    assert_eq!(moved.count(), 2);
}

#[test]
fn a_hint_changes_no_answer() {
    let (model, column) = queens(6);
    let hinted = |value: i64| {
        model.solver().unwrap().hint(column.iter().map(|column| column.equals(value))).unwrap()
    };
    for value in [0, 3, 99] {
        assert_eq!(hinted(value).solutions().count(), 4);
        assert_eq!(hinted(value).count().exact(), Some(4));
        assert_eq!(proved(hinted(value).maximize(column[0]).unwrap()).value(column[0]), 4);
    }
    assert!(model.solver().unwrap().hint([column[0].less_than(column[1])]).is_err());
}

#[test]
fn a_users_neighbourhood_is_tried() {
    let (model, taken, worth) = knapsack(100, 10, 0);
    let asked = Arc::new(Mutex::new(0));
    let shared = Arc::clone(&asked);
    let solver = model.solver().unwrap().neighbourhood(move |_, random| {
        *shared.lock().unwrap() += 1;
        let freed = &taken[random as usize % 80..][..20];
        freed.iter().map(|&item| item.into()).collect()
    });

    assert!(solver.decision_limit(FEW_DECISIONS).maximize(&worth).unwrap().count() > 0);
    assert!(*asked.lock().unwrap() > 0);
}

#[test]
fn objectives_in_order_agree_with_the_least_of_all_solutions() {
    for seed in 0..40 {
        let (model, column) = queens(7);
        let mut rng = Rng::with_seed(seed);
        let objectives = [2, 3, 50].map(|modulus| {
            let weights = Vec::from_iter((0..7).map(|_| rng.i64(-3..4)));
            weighted_sum(weights, &column) % modulus
        });
        let values =
            |solution: Solution| objectives.each_ref().map(|objective| solution.value(objective));

        let solver = model.solver().unwrap().threads(1 + seed as usize % 2);
        let mut search = solver.minimize_in_order(&objectives).unwrap();
        let found = Vec::from_iter(search.by_ref().map(values));
        assert!(found.is_sorted_by(|a, b| a > b), "{found:?}");
        assert_eq!(found.last().copied(), solver.solutions().map(values).min());
        assert_eq!((search.stopped(), search.stage()), (None, 2));
    }
}

#[test]
fn threads_that_trade_agree_with_one_thread() {
    let rounds = std::env::var("ROUNDS").map_or(10, |rounds| rounds.parse().unwrap());
    for seed in 0..rounds {
        let (model, cost) = if seed % 2 == 0 {
            job_shop(9, seed)
        } else {
            let (model, _, worth) = knapsack(45, 8, seed);
            (model, -worth)
        };
        let least = |threads| {
            let solver = model.solver().unwrap().threads(threads);
            proved(solver.minimize(&cost).unwrap()).value(&cost)
        };
        assert_eq!(least(2 + seed as usize % 5), least(1), "seed {seed}");
    }
}
