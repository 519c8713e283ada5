//! How objectives in order share the limits.

use std::time::Duration;

use csp_core::*;

use crate::portfolio::knapsack;

/// A first objective that no search proves within these tests' limits, and a variable that is free.
fn hard_and_free() -> (Solver, Expr, IntVar) {
    let (mut model, _, worth) = knapsack(120, 20, 1);
    let free = model.int("free", 0..=100);
    (model.solver().unwrap(), -worth, free)
}

/// The decisions that had been made when each stage ended.
fn decisions_by_stage(search: &mut Improvements) -> Vec<u64> {
    let mut decisions = Vec::new();
    while search.advance(u64::MAX) != Advance::Ended {
        if search.stage() > decisions.len() {
            decisions.push(search.statistics().decisions);
        }
    }
    decisions.push(search.statistics().decisions);
    decisions
}

#[test]
fn a_hard_objective_leaves_time_and_decisions_for_the_next() {
    let (solver, hard, free) = hard_and_free();
    let objectives = [hard, Expr::from(-free)];

    let mut search = solver.clone().decision_limit(40_000).minimize_in_order(&objectives).unwrap();
    let Optimum::Unproved(best, StopReason::DecisionLimit) = search.best() else { panic!() };
    assert_eq!(best.value(free), 100);

    for (solver, reason) in [
        (solver.clone().time_limit(Duration::from_secs(2)), StopReason::TimeLimit),
        (solver.decision_limit(8000).threads(2), StopReason::DecisionLimit),
    ] {
        let mut search = solver.minimize_in_order(&objectives).unwrap();
        let Optimum::Unproved(best, stopped) = search.best() else { panic!() };
        assert_eq!((stopped, search.stage()), (reason, 1));
        assert!(search.bound_of(0) < Some(best.value(&objectives[0])));
    }
}

#[test]
fn what_a_stage_does_not_use_goes_to_the_later_ones() {
    let (mut model, taken, worth) = knapsack(120, 20, 1);
    let fixed = model.int("fixed", [1]);
    let objectives = [fixed.into(), -worth, sum(&taken)];
    let solver = model.solver().unwrap().decision_limit(3000);
    let mut search = solver.minimize_in_order(objectives).unwrap();

    let [first, second, third] = decisions_by_stage(&mut search)[..] else { panic!() };
    assert!(first < 500 && third <= 3000, "{first} {third}");
    assert_eq!(second, first + (3000 - first).div_ceil(2));
    assert_eq!((search.stopped(), search.bound_of(0)), (Some(StopReason::DecisionLimit), Some(1)));
}

#[test]
fn the_first_solution_may_take_more_than_a_share() {
    let mut model = Model::new();
    let bits = model.ints("bit", 50, 0..=1);
    let solver = model.solver().unwrap().variable_order(heuristics::InputOrder).decision_limit(60);
    let objectives = bits[..5].iter().map(|bit| -bit);
    assert!(matches!(solver.minimize_in_order(objectives).unwrap().best(), Optimum::Unproved(..)));
}

#[test]
fn an_unproved_objective_may_improve_later_but_never_slips_back() {
    // The second objective scatters the values of `x`, so its search moves `x` both ways.
    let mut times_improved_later = 0;
    for seed in 0..20 {
        let mut model = Model::new();
        let x = model.int("x", 0..100_000);
        let objectives = [Expr::from(-x), (x * 7919) % 10_007];
        let solver = model.solver().unwrap().value_order(heuristics::Random).seed(seed);
        let mut search = solver.decision_limit(12).minimize_in_order(&objectives).unwrap();

        let mut found: Vec<[i64; 2]> = Vec::new();
        while let Some(solution) = search.next() {
            let values = solution.value(&objectives);
            let improves_the_first = found.last().is_some_and(|last| values[0] < last[0]);
            times_improved_later += usize::from(search.stage() == 1 && improves_the_first);
            found.push(values);
        }
        assert!(found.is_sorted_by(|earlier, later| earlier > later), "{found:?}");
        assert!(search.statistics().decisions <= 12);
    }
    assert!(times_improved_later > 5, "{times_improved_later}");
}

#[test]
fn stages_that_finish_within_their_shares_are_proved() {
    let mut model = Model::new();
    let x = model.ints("x", 2, 0..9);
    model.require(sum(&x).at_least(12));
    let solver = model.solver().unwrap().decision_limit(1000).time_limit(Duration::MAX);
    let mut search = solver.minimize_in_order(&x).unwrap();
    let Optimum::Proved(best) = search.best() else { panic!() };
    assert_eq!(best.values(&x), [4, 8]);
    assert_eq!([0, 1, 2].map(|stage| search.bound_of(stage)), [Some(4), Some(8), None]);
}
