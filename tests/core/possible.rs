//! Possible values, as a setter asks for them: again and again, with clues coming and going.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use csp_core::*;
use fastrand::Rng;

#[track_caller]
fn check(solver: &Solver, vars: &[IntVar]) -> bool {
    let solutions = Vec::from_iter(solver.solutions());
    let Deduction::Remaining(left) = solver.possible_values(vars) else {
        assert!(solutions.is_empty());
        return false;
    };
    for &var in vars {
        let expected = BTreeSet::from_iter(solutions.iter().map(|solution| solution.value(var)));
        assert_eq!(BTreeSet::from_iter(left.values(var)), expected);
    }
    true
}

#[test]
fn the_answer_is_right_whatever_was_asked_before() {
    let mut solvable = 0;
    for seed in 0..60 {
        let mut rng = Rng::with_seed(seed);
        let mut model = Model::new();
        let mut vars = model.ints("x", 5, 0..5);
        model.require(all_different(&vars));
        let mut clues = Vec::new();
        let first_model = model.clone();

        for _ in 0..20 {
            let [x, y] = [0; 2].map(|_| vars[rng.usize(..vars.len())]);
            let number = rng.i64(0..5);
            let clue = if rng.bool() {
                x.not_equals(number)
            } else {
                (x + 2 * y).is_in(number..=number + 5)
            };
            match rng.u8(..8) {
                0 => _ = model.require(clue),
                1 => model.require_lazily(1, move |_| clue.clone()),
                2 if !clues.is_empty() => _ = clues.remove(rng.usize(..clues.len())),
                3 => {
                    vars.truncate(5);
                    model = first_model.clone();
                    // Its index may be that of another variable in the last model.
                    vars.push(model.int("new", number..number + 2));
                    clues.clear();
                }
                _ => clues.push(clue),
            }

            let learning = if rng.bool() { Learning::Always } else { Learning::InTurns };
            let solver = model.solver().unwrap().assuming(&clues).unwrap().learning(learning);
            solvable += u32::from(check(&solver, &vars[rng.usize(..3)..]));
        }
    }
    assert!(solvable > 600, "{solvable}");
}

#[test]
fn one_more_clue_takes_less_search() {
    let calls = Arc::new(AtomicUsize::new(0));
    let counter = Arc::clone(&calls);
    let counting = heuristics::variable_by_key(move |_, _| counter.fetch_add(1, Ordering::Relaxed));
    let calls_of = |solver: Solver, vars: &[IntVar]| {
        assert!(matches!(
            solver.variable_order(counting.clone()).possible_values(vars),
            Deduction::Remaining(_)
        ));
        calls.swap(0, Ordering::Relaxed)
    };

    let (mut model, column) = crate::queens(9);
    let at_first = calls_of(model.solver().unwrap(), &column);
    assert_eq!(calls_of(model.solver().unwrap(), &column), 0);

    let assumed = model.solver().unwrap().assuming([column[0].not_equals(3)]).unwrap();
    let after_an_assumption = calls_of(assumed, &column);
    model.require((column[4] + column[5]).not_equals(8));
    let after_a_constraint = calls_of(model.solver().unwrap(), &column);
    assert!(2 * after_an_assumption.max(after_a_constraint) < at_first);
}

#[test]
fn what_a_model_remembers_keeps_no_closure_alive() {
    let token = Arc::new(());
    let mut model = Model::new();
    let x = model.int("x", 0..3);
    let own_clone = model.clone();
    let held = Arc::clone(&token);
    model.require_lazily(1, move |_| {
        x.less_than(own_clone.variables().count() + Arc::weak_count(&held))
    });
    assert!(check(&model.solver().unwrap(), &[x]));
    drop(model);
    assert_eq!(Arc::strong_count(&token), 1);
}
