//! Answers that come only after a long search, and the check of each solution that an optimisation hands over.

use std::panic::{AssertUnwindSafe, catch_unwind};

use csp_core::heuristics::InputOrder;
use csp_core::propagation::{Conflict, Context, Event, Propagator, Setup, Status};
use csp_core::*;

use crate::STRENGTHS;

fn equation(most: i64, weights: [i64; 6], total: i64) -> (Solver, Vec<IntVar>) {
    let mut model = Model::new();
    let x = model.ints("x", 6, 0..=most);
    model.require(weighted_sum(weights, &x).equals(total));
    (model.solver().unwrap(), x)
}

#[test]
fn an_equation_with_four_solutions_is_not_unique() {
    let (solver, _) = equation(18, [246675, 308383, 96282, 325076, 386264, 166111], 9866446);
    assert_eq!(solver.count().exact(), Some(4));
    let mut search = solver.clone().learning(Learning::Always).solutions();
    assert_eq!(search.by_ref().count(), 4);
    assert!(search.statistics().conflicts > 10_000);
    assert!(matches!(solver.uniqueness(), Uniqueness::Several(_)));
}

#[test]
fn the_learner_alone_loses_no_solution() {
    let (solver, _) = equation(14, [2605, 1080, 722, 1059, 518, 3524], 68215);
    for threads in [1, 2] {
        let count = solver.clone().learning(Learning::Always).threads(threads).count();
        assert_eq!(count.exact(), Some(201));
        assert!(count.statistics().conflicts > 5000);
    }
}

#[test]
fn threads_that_trade_clauses_keep_a_solution() {
    let weights = [3248594, 762547, 1666115, 591665, 1586785, 3268103];
    let (solver, x) = equation(18, weights, 106074073);
    for (threads, seed) in [(2, 0), (2, 10), (4, 0), (4, 10)] {
        let mut search = solver.clone().threads(threads).seed(seed).solutions();
        let solution = search.next_outcome().into_result().unwrap();
        assert_eq!(solution.value(weighted_sum(weights, &x)), 106074073);
    }
}

/// A faulty propagator. It should keep `var` from 0, but claims entailment while `other` is open.
#[derive(Clone)]
struct Careless {
    var: IntVar,
    other: IntVar,
}

impl Propagator for Careless {
    fn setup(&mut self, setup: &mut Setup<'_>) {
        setup.watch_all([self.var, self.other], Event::Fixed);
    }

    fn propagate(&mut self, context: &mut Context<'_>) -> Result<Status, Conflict> {
        if !context.is_fixed(self.other) {
            return Ok(Status::Entailed);
        }
        context.remove(self.var, 0).map(|()| Status::Active)
    }
}

#[test]
fn no_path_of_an_optimisation_hands_over_a_solution_that_breaks_the_model() {
    let mut model = Model::new();
    let [var, other] = ["var", "other"].map(|name| model.int(name, 0..5));
    model.require(Careless { var, other });
    let solver = model.solver().unwrap();
    let mut solvers = vec![solver.clone(), solver.clone().learning(Learning::Never)];
    for strength in &STRENGTHS[1..] {
        let shaped = solver.clone().propagation(*strength).variable_order(InputOrder);
        solvers.push(shaped.clone().traversal(Traversal::LimitedDiscrepancy));
        solvers.push(shaped.clone().threads(2));
        solvers.push(shaped);
    }
    for solver in solvers {
        let result = catch_unwind(AssertUnwindSafe(|| solver.minimize(var).unwrap().last()));
        let message = result.unwrap_err().downcast_ref::<&str>().copied();
        assert!(message.is_some_and(|text| text.starts_with("a solution breaks the model")));
    }
}
