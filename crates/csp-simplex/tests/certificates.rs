//! Each answer comes with its own proof: values that break no row, and multipliers that bound the cost.

use csp_simplex::{Program, Status};
use fastrand::Rng;

fn dot(one: &[f64], other: &[f64]) -> f64 {
    one.iter().zip(other).map(|(a, b)| a * b).sum()
}

#[test]
fn every_answer_has_its_certificate_as_bounds_change() {
    let mut answers = [0; 2];
    for seed in 0..300 {
        let mut rng = Rng::with_seed(seed);
        let (width, height) = (rng.usize(1..30), rng.usize(1..60));
        let mut weights = |density| {
            Vec::from_iter(
                (0..width).map(|_| f64::from(rng.i8(-5..=5) * i8::from(rng.u8(..4) < density))),
            )
        };
        let costs = weights(3);
        let rows = Vec::from_iter((0..height).map(|it| (weights(1), (it % 9) as f64)));
        let mut program = Program::new(costs.clone());
        for (terms, limit) in &rows {
            program.add_row(terms.iter().copied().enumerate().filter(|it| it.1 != 0.0), *limit);
        }
        for round in 0..20 {
            let bounds = Vec::from_iter((0..width).map(|_| match rng.u8(..30) < round {
                true => [f64::from(rng.i8(-1..=1)); 2],
                false => [-f64::from(rng.u8(..3)), f64::from(rng.u8(..9))],
            }));
            bounds
                .iter()
                .enumerate()
                .for_each(|(column, it)| program.set_bounds(column, it[0], it[1]));
            let mut runs = (0..10_000).map(|_| program.solve(f64::INFINITY, 1000));
            let status = runs.find(|&it| it != Status::Unfinished).unwrap();

            let is_optimal = status == Status::Optimal;
            let (mut total, mut bound) =
                (if is_optimal { costs.clone() } else { vec![0.0; width] }, 0.0);
            for (row, times) in program.multipliers() {
                total.iter_mut().zip(&rows[row].0).for_each(|(sum, weight)| *sum += times * weight);
                bound -= times * rows[row].1;
            }
            bound += total
                .iter()
                .zip(&bounds)
                .map(|(it, [low, high])| (it * low).min(it * high))
                .sum::<f64>();
            let values = program.values();
            if is_optimal {
                assert!(
                    rows.iter().all(|(terms, limit)| dot(terms, values) <= limit + 1e-5),
                    "seed {seed}"
                );
                assert!(
                    values
                        .iter()
                        .zip(&bounds)
                        .all(|(it, [low, high])| (low - 1e-5..high + 1e-5).contains(it))
                );
                assert!((dot(&costs, values) - bound).abs() < 1e-5, "seed {seed}, round {round}");
            } else {
                assert!(status == Status::Infeasible && bound > 1e-9, "seed {seed}, round {round}");
            }
            answers[usize::from(is_optimal)] += 1;
        }
    }
    assert!(answers.iter().all(|&it| it > 1000), "{answers:?}");
}
