//! How soon an optimisation of a large model ends after its time limit. It prints a table, and an
//! argument keeps the rows that contain it.

mod models;

use std::time::{Duration, Instant};

use csp_core::{Expr, Model, Solver};
use fastrand::Rng;
use models::Case;

/// Limits that fall into different stages: compiling, the first search, and the later workers.
const LIMITS: [f64; 4] = [0.2, 0.5, 1.0, 3.0];

struct Run {
    /// The time from the limit to the end of the search.
    seconds_late: f64,
    has_solution: bool,
}

fn run(solver: Solver, cost: &Expr, limit: f64) -> Run {
    let mut search = solver.time_limit(Duration::from_secs_f64(limit)).minimize(cost).unwrap();
    let start = Instant::now();
    let has_solution = search.by_ref().last().is_some();
    let seconds_late = (start.elapsed().as_secs_f64() - limit).max(0.0);
    Run { seconds_late, has_solution }
}

fn main() {
    println!("| Model | Size | Seconds past limits of {LIMITS:?} s | With a solution |");
    println!("|---|---|---|---|");
    for Case { name, size, build } in models::chosen_cases() {
        let mut model = Model::new();
        let cost = build(&mut model, size, &mut Rng::with_seed(1));
        let runs = LIMITS.map(|limit| run(model.solver().unwrap(), &cost, limit));

        let solved = runs.iter().filter(|run| run.has_solution).count();
        let overruns = runs.map(|run| format!("{:.2}", run.seconds_late)).join(", ");
        println!("| {name} | {size} | {overruns} | {solved} of {} |", LIMITS.len());
    }
}
