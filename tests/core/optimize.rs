//! Branch and bound.

use csp_core::heuristics::*;
use csp_core::*;

use crate::random_models::every_heuristic;
use crate::{STRENGTHS, proved, queens, queens_solver};

#[test]
fn each_solution_improves_and_the_last_is_the_best() {
    let (model, column) = queens(5);
    let objective = weighted_sum([-5, -3, 8, 1, -7], &column) + column[0] * column[3];
    let cost = |solution: Solution| solution.value(&objective);
    let least = model.solver().unwrap().solutions().map(cost).min();
    for strength in STRENGTHS {
        for solver in every_heuristic(&model.solver().unwrap().propagation(strength), &column, 3) {
            let mut improvements = solver.minimize(&objective).unwrap();
            let costs: Vec<i64> = improvements.by_ref().map(cost).collect();
            assert!(costs.is_sorted_by(|a, b| a > b), "{costs:?}");
            assert_eq!(costs.last().copied(), least);
            assert_eq!(Some(cost(proved(improvements))), least);
        }
    }
}

#[test]
fn a_stopped_search_says_that_its_best_is_not_proved() {
    let (model, column) = queens(8);
    let solver = model.solver().unwrap().variable_order(InputOrder);
    let best = |solver: Solver| solver.maximize(column[0]).unwrap().best();

    assert!(matches!(
        best(solver.clone().solution_limit(2)),
        Optimum::Unproved(second, StopReason::SolutionLimit) if second.value(column[0]) == 1
    ));
    assert!(matches!(best(solver.decision_limit(1)), Optimum::Stopped(StopReason::DecisionLimit)));
    assert!(matches!(queens_solver(3).minimize(0).unwrap().best(), Optimum::NoSolution));
}

#[test]
fn the_ends_of_i64_can_be_the_best() {
    let mut model = Model::new();
    let x = model.int("x", [i64::MIN, 0, i64::MAX]);
    for strength in STRENGTHS {
        for solver in every_heuristic(&model.solver().unwrap().propagation(strength), &[], 4) {
            assert_eq!(proved(solver.minimize(x).unwrap()).value(x), i64::MIN);
            assert_eq!(proved(solver.maximize(x).unwrap()).value(x), i64::MAX);
        }
    }
}

#[test]
fn a_wide_objective_takes_few_solutions_when_the_search_is_free() {
    let mut model = Model::new();
    let [x, y] = ["x", "y"].map(|name| model.int(name, 0..=1_000_000_000_000_i64));
    model.require((x + 2 * y).at_most(1_500_000_000_001_i64));
    let solver = model.solver().unwrap().solution_limit(200);
    assert_eq!(proved(solver.maximize(x + y).unwrap()).value(x + y), 1_250_000_000_000);
}

#[test]
fn an_objective_must_be_defined_and_keeps_to_assumptions() {
    let mut model = Model::new();
    let [x, y] = ["x", "y"].map(|name| model.int(name, 0..5));
    let solver = model.solver().unwrap().projected_on([y]);
    assert_eq!(proved(solver.maximize(12 / x + y).unwrap()).values([x, y]), [1, 4]);
    let solver = solver.assuming([y.less_than(x)]).unwrap().assuming([x.not_equals(1)]).unwrap();
    assert_eq!(proved(solver.maximize(12 / x + y).unwrap()).values([x, y]), [2, 1]);

    let error = solver.minimize(Model::new().int("z", 0..2)).unwrap_err();
    assert_eq!(
        error.to_string(),
        "the constraint `the objective` uses a variable of another model"
    );
    assert!(matches!(solver.minimize(x * i64::MAX), Err(ModelError::Overflow { .. })));
}
