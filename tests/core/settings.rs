//! Each combination of settings does what it says, or `check_settings` names the one that gives way.

use std::collections::HashSet;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, OnceLock};
use std::time::Duration;

use csp_core::heuristics::{InputOrder, value_by_key};
use csp_core::*;

use crate::{STRENGTHS, queens, queens_solver};

const TRAVERSALS: [Traversal; 3] =
    [Traversal::DepthFirst, Traversal::Backjumping, Traversal::LimitedDiscrepancy];
const LEARNINGS: [Learning; 4] =
    [Learning::Auto, Learning::InTurns, Learning::Always, Learning::Never];

/// The solver, with a value order that notes whether it is asked on more than one thread. While the order
/// has met only one of several threads it sleeps, so that the others get work however they are scheduled.
fn noting_threads(solver: Solver, threads: usize) -> (Solver, Arc<AtomicBool>) {
    let has_met_several = Arc::new(AtomicBool::new(false));
    let noted = Arc::clone(&has_met_several);
    let first_thread = Arc::new(OnceLock::new());
    let expects_company = threads > 1 && solver.clone().threads(threads).check_settings().is_ok();
    let order = value_by_key(move |_, _, value| {
        if threads == 1 || noted.load(Ordering::Relaxed) {
            return value;
        }
        let thread = std::thread::current().id();
        if *first_thread.get_or_init(|| thread) != thread {
            noted.store(true, Ordering::Relaxed);
        } else if expects_company {
            std::thread::sleep(Duration::from_millis(2));
        }
        value
    });
    (solver.value_order(order).threads(threads), has_met_several)
}

#[derive(Clone, Copy, Debug)]
struct Settings {
    strength: Propagation,
    traversal: Traversal,
    learning: Learning,
    restarts: Restarts,
    threads: usize,
}

fn every_combination() -> Vec<Settings> {
    let mut all = Vec::new();
    for strength in STRENGTHS {
        for traversal in TRAVERSALS {
            for learning in LEARNINGS {
                for restarts in [Restarts::NEVER, Restarts::luby(1)] {
                    for threads in [1, 3] {
                        all.push(Settings { strength, traversal, learning, restarts, threads });
                    }
                }
            }
        }
    }
    all
}

/// Counts 8-Queens. Returns the settings that left no trace, and what `check_settings` says.
fn without_effect(settings: Settings) -> (Vec<&'static str>, Result<(), SettingsError>) {
    let Settings { strength, traversal, learning, restarts, threads } = settings;
    let solver = queens_solver(8).variable_order(InputOrder);
    let solver = solver.propagation(strength).traversal(traversal).learning(learning);
    let (solver, has_met_several) = noting_threads(solver.restarts(restarts), threads);
    let count = solver.count();
    assert_eq!(count.exact(), Some(92), "{settings:?}");

    let work = count.statistics();
    let unrestarted = || solver.clone().restarts(Restarts::NEVER).threads(1).count().statistics();
    let effects = [
        ("learning", learning != Learning::Always || work.conflicts > 0),
        ("learning", learning != Learning::Never || work.conflicts == 0),
        ("traversal", traversal != Traversal::Backjumping || work.backjumps > 0),
        ("traversal", traversal != Traversal::LimitedDiscrepancy || work.restarts > 0),
        ("restarts", restarts == Restarts::NEVER || work.restarts > unrestarted().restarts),
        ("threads", threads == 1 || has_met_several.load(Ordering::Relaxed)),
    ];
    let mut lost = Vec::new();
    for (name, has_effect) in effects {
        if !has_effect {
            lost.push(name);
        }
    }
    (lost, solver.check_settings())
}

#[test]
fn a_setting_takes_effect_or_is_named() {
    let mut accepted = 0;
    for settings in every_combination() {
        match without_effect(settings) {
            (lost, Ok(())) => {
                assert_eq!(lost, [""; 0], "{settings:?}");
                accepted += 1;
            }
            // A count leaves no trace of turns, whatever the other settings are.
            (_, Err(clash)) if clash.to_string().starts_with("learning in-turns") => {}
            (lost, Err(clash)) => {
                let is_named = lost.iter().any(|name| clash.to_string().starts_with(name));
                assert!(is_named, "{settings:?} lost {lost:?}, but: {clash}");
            }
        }
    }
    assert_eq!(accepted, 44);
}

struct Idle;

impl Observer for Idle {}

#[test]
fn an_observer_and_a_neighbourhood_have_needs_too() {
    let solver = queens_solver(8);
    let clash = |solver: Solver| solver.check_settings().unwrap_err().to_string();
    let observed = solver.clone().observed_by(Arc::new(Mutex::new(Idle)));
    assert_eq!(observed.clone().learning(Learning::Always).check_settings(), Ok(()));
    assert!(clash(observed.clone().threads(2)).starts_with("threads needs"));
    assert!(clash(observed.learning(Learning::InTurns)).starts_with("learning in-turns needs"));

    let with_neighbourhood = solver.neighbourhood(|_, _| Vec::new());
    assert_eq!(with_neighbourhood.check_settings(), Ok(()));
    assert!(clash(with_neighbourhood.variable_order(InputOrder)).starts_with("neighbourhood"));
}

#[test]
fn learners_alone_use_every_thread_for_every_question() {
    let (model, column) = queens(9);
    let solver = model.solver().unwrap().learning(Learning::Always);
    let cost = weighted_sum(1..=9, &column);
    let least = solver.solutions().map(|solution| solution.value(&cost)).min();

    let (shaped, has_met_several) = noting_threads(solver.clone(), 3);
    assert_eq!(shaped.minimize(&cost).unwrap().last().map(|best| best.value(&cost)), least);
    assert!(has_met_several.load(Ordering::Relaxed));

    for solver in [shaped, solver.threads(3)] {
        let mut search = solver.solutions();
        let listed = Vec::from_iter(search.by_ref());
        assert_eq!(listed.len(), 352);
        assert_eq!(HashSet::<&Solution>::from_iter(&listed).len(), 352);
        assert_eq!(search.stopped(), None);
        let work = search.statistics();
        assert_eq!(work.failures, work.conflicts);
        assert!(work.failures > 0);

        assert_eq!(solver.clone().projected_on(&column[..2]).count().exact(), Some(54));
        assert_eq!(solver.minimize(&cost).unwrap().last().map(|best| best.value(&cost)), least);
    }
}

#[test]
fn limits_are_for_all_learners_together() {
    let solver = queens_solver(20).learning(Learning::Always).threads(3);
    let count = solver.clone().solution_limit(50).count();
    assert_eq!((count.at_least(), count.stopped()), (50, Some(StopReason::SolutionLimit)));
    assert_eq!(solver.clone().solution_limit(50).solutions().count(), 50);
    assert_eq!(solver.clone().solution_limit(0).solutions().count(), 0);
    assert_eq!(solver.solutions().take(300).count(), 300);

    let count = solver.clone().decision_limit(5000).count();
    assert_eq!(count.stopped(), Some(StopReason::DecisionLimit));
    assert!((4800..=5000).contains(&count.statistics().decisions));
    let hurried = solver.time_limit(Duration::from_millis(10));
    assert_eq!(hurried.count().stopped(), Some(StopReason::TimeLimit));
}

#[test]
fn a_hint_is_followed_under_any_settings() {
    let (model, column) = queens(8);
    let hinted = [3, 6, 0, 7, 4, 1, 5, 2];
    let hints = column.iter().zip(hinted).map(|(column, value)| column.equals(value));
    let free = model.solver().unwrap().hint(hints).unwrap();
    let shaped = free.clone().variable_order(InputOrder);
    for solver in [free, shaped] {
        for learning in LEARNINGS {
            let solver = solver.clone().learning(learning);
            let observed = solver.clone().observed_by(Arc::new(Mutex::new(Idle)));
            let threads = if learning == Learning::Always { 2 } else { 1 };
            for solver in [observed, solver.threads(threads)] {
                let first = solver.solve().into_result().unwrap();
                assert_eq!(first.values(&column), hinted, "{learning}");
            }
        }
    }
}

#[test]
fn a_hint_is_followed_in_an_exact_cover() {
    let mut model = Model::new();
    let taken = model.bools("taken", 3);
    model.require(sum(&taken).equals(1));
    for &hinted in &taken {
        let solver = model.solver().unwrap().hint([hinted]).unwrap();
        let first = solver.learning(Learning::Never).solve().into_result().unwrap();
        assert!(first.value(hinted));
    }
}

#[test]
fn a_neighbourhood_is_tried_however_few_the_variables_are() {
    let mut model = Model::new();
    let x = model.ints("x", 6, 0..=18);
    let weights = [246675, 308383, 96282, 325076, 386264, 166111];
    model.require(weighted_sum(weights, &x).equals(9866446));
    let cost = weighted_sum([7, 3, 2, 3, 1, 9], &x);
    let solver = model.solver().unwrap();
    let least = solver.solutions().map(|solution| solution.value(&cost)).min();

    let calls = Arc::new(Mutex::new(0));
    let counted = Arc::clone(&calls);
    let solver = solver.learning(Learning::Always).neighbourhood(move |_, random| {
        *counted.lock().unwrap() += 1;
        x[random as usize % 3..][..4].to_vec()
    });
    assert_eq!(solver.minimize(&cost).unwrap().last().map(|best| best.value(&cost)), least);
    assert!(*calls.lock().unwrap() > 0);
}
