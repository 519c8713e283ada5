//! Each way to break symmetry against depth-first search, on small models that are symmetric or nearly so. `CASES=20000` tries that many.

use std::sync::Arc;

use crate::compile::Problem;
use crate::flat::evaluate::FlatAssignment;
use crate::flat::{Flat, Reification};
use crate::presolve::Premises;
use crate::presolve::representatives::{Allowance, KINDS};
use crate::propagation::budget::Budget;
use crate::random::Rng;
use crate::{
    Constraint, Expr, IntVar, Learning, Model, Task, all, all_different, any, count, cumulative,
    disjunctive, element, max, sum, weighted_sum,
};

/// A number that is usually the same, so that most models have some symmetry and some just miss it.
fn usually(number: i64, rng: &mut Rng) -> i64 {
    number + i64::from(rng.one_in(6))
}

fn colouring(model: &mut Model, rng: &mut Rng) -> Expr {
    let colour = model.ints("colour", 5, 0..rng.i64(3..=4));
    for (later, &one) in colour.iter().enumerate() {
        for &other in colour[..later].iter().filter(|_| rng.bool()) {
            model.require(one.not_equals(other));
        }
    }
    model.require(match rng.u8(..8) {
        0 => colour[0].not_equals(rng.i64(0..4)),
        1 => all_different(&colour[1..4]),
        2 => colour[0].equals(colour[1]) | colour[2].equals(colour[3]),
        3 => colour[0].at_most(colour[1]),
        4 => colour[0].not_equals(colour[1] + 1),
        5 => count(&colour, rng.i64(0..4)).at_least(2),
        _ => colour[0].at_least(0),
    });
    match rng.u8(..5) {
        0 => max(&colour),
        1 => -max(&colour),
        2 => max(&colour[1..]),
        3 => {
            let ceiling = model.int("ceiling", 0..5);
            model.require(all(colour.iter().map(|&one| (one + usually(0, rng)).at_most(ceiling))));
            ceiling.into()
        }
        _ => {
            let prices = [0; 4].map(|_| usually(1, rng));
            sum(colour.iter().map(|&one| element(prices, one)))
        }
    }
}

fn packing(model: &mut Model, rng: &mut Rng) -> Expr {
    let sizes = [0; 4].map(|_| rng.i64(2..5));
    let is_in: Vec<Vec<Constraint>> = if rng.bool() {
        let bin = model.ints("bin", sizes.len(), 0..3);
        (0..3).map(|number| bin.iter().map(|bin| bin.equals(number)).collect()).collect()
    } else {
        let is_in = model.int_grid("is_in", 3, sizes.len(), 0..=1);
        model.require(all(is_in.columns().map(|bins| sum(bins).equals(1))));
        is_in.rows().map(|items| items.iter().map(|item| item.equals(1)).collect()).collect()
    };
    for items in &is_in {
        model.require(weighted_sum(sizes, items).at_most(usually(6, rng)));
    }
    weighted_sum([0; 3].map(|_| usually(2, rng)), is_in.iter().map(any))
}

fn schedule(model: &mut Model, rng: &mut Rng) -> Expr {
    let start = model.ints("start", 4, 0..6);
    let tasks = Vec::from_iter(start.iter().map(|start| Task::new(start, usually(1, rng))));
    if rng.bool() {
        model.require(disjunctive(&tasks));
    } else {
        model.require(cumulative(tasks.iter().map(|task| (task.clone(), usually(2, rng))), 4));
    }
    if rng.one_in(3) {
        model.require(tasks[1].end().at_most(start[0]));
    }
    if rng.bool() {
        max(tasks.iter().map(Task::end))
    } else {
        weighted_sum([0; 4].map(|_| usually(1, rng)), &start)
    }
}

#[test]
fn each_kind_keeps_a_best_solution() {
    let cases = std::env::var("CASES").map_or(600, |cases| cases.parse().unwrap());
    let mut losses = [0; KINDS.len()];
    for seed in 0..cases {
        let rng = &mut Rng::with_seed(seed);
        let mut model = Model::new();
        let cost = [colouring, packing, schedule][seed as usize % 3](&mut model, rng);
        let is_maximized = rng.one_in(3);
        let objective = if is_maximized { -&cost } else { cost.clone() };
        let solutions =
            Vec::from_iter(model.solver().unwrap().learning(Learning::Never).solutions());

        let problem = Arc::new(Problem::new(&model, Arc::clone(&model.constraints)).unwrap());
        let (problem, var): (_, IntVar) = problem.with_objective(&objective).unwrap();
        let premises = Premises { may_rewrite: true, wants_implied: true, ..Premises::default() };
        let budget = &mut Budget::unlimited();
        let presolved = problem.presolved(&premises, Some((var, is_maximized)), budget).unwrap();

        for (kind, lost) in KINDS.into_iter().zip(&mut losses) {
            let mut narrowed = presolved.clone();
            for statement in
                kind(&mut narrowed, &mut Allowance { budget, until: u64::MAX }).unwrap()
            {
                narrowed.add(statement, Reification::Required, Flat::NO_ORIGIN);
            }
            let mut assignment = FlatAssignment::default();
            let mut kept = solutions.clone();
            kept.retain(|solution| {
                assignment.values = solution.values.to_vec();
                assignment.values.resize(narrowed.variables.len(), 0);
                assignment.satisfies(&narrowed.constraints, budget).unwrap()
            });
            let [least, least_kept] =
                [&solutions, &kept].map(|all| all.iter().map(|one| one.value(&cost)).min());
            assert_eq!(least_kept, least, "seed {seed}:\n{model}\nminimize {cost:?}");
            *lost += u64::from(kept.len() < solutions.len());
        }
    }
    assert!(losses.iter().all(|&count| 10 * count > cases), "{losses:?}");
}
