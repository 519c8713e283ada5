//! csp-core through its public API. One binary, because each takes a while to link. In csp-core's own
//! package it would be optimised as that is, which takes longer than it saves.

mod breaches;
mod choices;
mod compare;
mod compiling;
mod constraints;
mod conveniences;
mod covers;
mod edge_cases;
mod expressions;
mod globals;
mod graphs;
mod harness;
mod heuristics;
mod large;
mod learning;
mod limits;
mod linear;
mod lists;
mod local;
mod long_sums;
mod machines;
mod misuse;
mod mixed_integer;
mod modelling;
mod narrow;
mod never_wrong;
mod observer;
mod optimize;
mod own_restarts;
mod pairs;
mod pausing;
mod pencil;
mod planning;
mod plans;
mod portfolio;
mod possible;
mod propagators;
mod puzzles;
mod questions;
mod random_expressions;
mod random_models;
mod regions;
mod replanning;
mod restarts;
mod same_workers;
mod search;
mod series;
mod settings;
mod shards;
mod stages;
mod structure;
mod symmetry;
mod teaching;
mod textbook;
mod threads;
mod ties;
mod traversals;
mod tuned;
mod vehicles;
mod workers;

use csp_core::{
    Improvements, IntVar, Model, Optimum, Propagation, Solution, Solver, all_different,
};

const STRENGTHS: [Propagation; 3] =
    [Propagation::Backtracking, Propagation::ForwardChecking, Propagation::Full];

/// N-Queens, and the column of the queen in each row.
fn queens(n: usize) -> (Model, Vec<IntVar>) {
    let mut model = Model::new();
    let column = model.ints("column", n, 0..n);
    for slope in [0, 1, -1] {
        let lines = column.iter().zip(0..).map(|(column, row)| column + slope * row);
        model.require(all_different(lines));
    }
    (model, column)
}

fn queens_solver(n: usize) -> Solver {
    let (model, _) = queens(n);
    model.solver().unwrap()
}

fn distinct(values: &[i64]) -> bool {
    (0..values.len()).all(|i| !values[..i].contains(&values[i]))
}

/// The count, which every strength must agree on.
#[track_caller]
fn count(model: &Model) -> u64 {
    let counts =
        STRENGTHS.map(|strength| model.solver().unwrap().propagation(strength).count().exact());
    assert_eq!(counts, [counts[0]; 3]);
    counts[0].unwrap()
}

/// The values of the variables in each solution, in ascending order.
fn sorted_solutions(solver: &Solver, vars: &[IntVar]) -> Vec<Vec<i64>> {
    let mut found = Vec::from_iter(solver.solutions().map(|solution| solution.values(vars)));
    found.sort_unstable();
    found
}

/// The best solution, which the search must prove to be the best.
#[track_caller]
fn proved(mut improvements: Improvements) -> Solution {
    match improvements.best() {
        Optimum::Proved(best) => best,
        other => panic!("{other:?}"),
    }
}
