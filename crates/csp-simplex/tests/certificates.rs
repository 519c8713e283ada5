//! Each answer comes with its own proof: values that break no row, and multipliers that bound the cost.

use csp_simplex::{Program, Status};
use fastrand::Rng;

const TOLERANCE: f64 = 1e-5;

struct DenseRow {
    weights: Vec<f64>,
    limit: f64,
}

struct Bounds {
    lower: f64,
    upper: f64,
}

fn dot(one: &[f64], other: &[f64]) -> f64 {
    one.iter().zip(other).map(|(a, b)| a * b).sum()
}

/// About so many quarters of the weights are drawn, and the others are 0.
fn random_weights(width: usize, quarters: u8, rng: &mut Rng) -> Vec<f64> {
    let mut weights = Vec::new();
    for _ in 0..width {
        let weight = rng.i8(-5..=5);
        let is_kept = rng.u8(..4) < quarters;
        weights.push(if is_kept { f64::from(weight) } else { 0.0 });
    }
    weights
}

/// The later the round, the likelier the column is to be fixed.
fn random_bounds(round: u8, rng: &mut Rng) -> Bounds {
    if rng.u8(..30) < round {
        let value = f64::from(rng.i8(-1..=1));
        Bounds { lower: value, upper: value }
    } else {
        Bounds { lower: -f64::from(rng.u8(..3)), upper: f64::from(rng.u8(..9)) }
    }
}

fn solve_in_short_runs(program: &mut Program) -> Status {
    for _ in 0..10_000 {
        let status = program.solve(f64::INFINITY, 1000);
        if status != Status::Unfinished {
            return status;
        }
    }
    panic!("the runs make no progress");
}

/// The lower bound on `costs · x` that the program's multipliers prove.
fn proved_bound(program: &Program, costs: &[f64], rows: &[DenseRow], bounds: &[Bounds]) -> f64 {
    let mut reduced_costs = costs.to_vec();
    let mut bound = 0.0;
    for (row, times) in program.multipliers() {
        for (reduced_cost, weight) in reduced_costs.iter_mut().zip(&rows[row].weights) {
            *reduced_cost += times * weight;
        }
        bound -= times * rows[row].limit;
    }

    for (reduced_cost, Bounds { lower, upper }) in reduced_costs.iter().zip(bounds) {
        bound += (reduced_cost * lower).min(reduced_cost * upper);
    }
    bound
}

#[test]
fn every_answer_has_its_certificate_as_bounds_change() {
    let mut optimal = 0;
    let mut infeasible = 0;
    for seed in 0..300 {
        let rng = &mut Rng::with_seed(seed);
        let width = rng.usize(1..30);
        let height = rng.usize(1..60);
        let costs = random_weights(width, 3, rng);
        let mut program = Program::new(costs.clone());

        let mut rows = Vec::new();
        for number in 0..height {
            let weights = random_weights(width, 1, rng);
            let limit = (number % 9) as f64;
            let terms = weights.iter().copied().enumerate();
            program.add_row(terms.filter(|&(_, weight)| weight != 0.0), limit);
            rows.push(DenseRow { weights, limit });
        }

        for round in 0..20 {
            let bounds = Vec::from_iter((0..width).map(|_| random_bounds(round, rng)));
            for (column, &Bounds { lower, upper }) in bounds.iter().enumerate() {
                program.set_bounds(column, lower, upper);
            }

            let status = solve_in_short_runs(&mut program);
            let case = format!("seed {seed}, round {round}");
            if status == Status::Optimal {
                let values = program.values();
                for row in &rows {
                    assert!(dot(&row.weights, values) <= row.limit + TOLERANCE, "{case}");
                }
                for (value, Bounds { lower, upper }) in values.iter().zip(&bounds) {
                    assert!((lower - TOLERANCE..upper + TOLERANCE).contains(value), "{case}");
                }
                let bound = proved_bound(&program, &costs, &rows, &bounds);
                assert!((dot(&costs, values) - bound).abs() < TOLERANCE, "{case}");
                optimal += 1;
            } else {
                // With no costs, any solution would cost 0.
                let bound = proved_bound(&program, &vec![0.0; width], &rows, &bounds);
                assert!(status == Status::Infeasible && bound > 1e-9, "{case}");
                infeasible += 1;
            }
        }
    }
    assert!(optimal > 1000 && infeasible > 1000, "{optimal} optimal, {infeasible} infeasible");
}
