//! Each answer comes with its own proof: values that break no row, and multipliers that bound the cost.

use csp_simplex::{Column, Program, Row, Status};
use fastrand::Rng;

const TOLERANCE: f64 = 1e-5;
/// The perturbation of the costs may leave this much between the values' cost and the bound.
const GAP: f64 = 1e-3;

struct DenseRow {
    weights: Vec<f64>,
    lower: f64,
    upper: f64,
}

impl DenseRow {
    /// Most have one limit, and some are ranges or equations. They differ widely in size.
    fn random(width: usize, rng: &mut Rng) -> Self {
        let size = [0.01, 1.0, 1.0, 1000.0][rng.usize(..4)];
        let weights = random_weights(width, 1, rng).iter().map(|weight| size * weight).collect();
        let limit = size * f64::from(rng.u8(..9));
        let (lower, upper) = match rng.u8(..20) {
            0 => (0.0, 0.0),
            1..4 => (-limit, limit),
            4..10 => (-limit, f64::INFINITY),
            _ => (f64::NEG_INFINITY, limit),
        };
        Self { weights, lower, upper }
    }

    fn sparse(&self) -> Row {
        let terms = self.weights.iter().copied().enumerate();
        let terms = terms.filter(|&(_, weight)| weight != 0.0).collect();
        Row { terms, lower: self.lower, upper: self.upper }
    }

    fn admits(&self, values: &[f64]) -> bool {
        let tolerance =
            TOLERANCE * self.weights.iter().fold(1.0, |size, weight| weight.abs().max(size));
        (self.lower - tolerance..self.upper + tolerance).contains(&dot(&self.weights, values))
    }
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
        let limit = if times > 0.0 { rows[row].upper } else { rows[row].lower };
        if limit.is_finite() {
            for (reduced_cost, weight) in reduced_costs.iter_mut().zip(&rows[row].weights) {
                *reduced_cost += times * weight;
            }
            bound -= times * limit;
        }
    }

    for (reduced_cost, Bounds { lower, upper }) in reduced_costs.iter().zip(bounds) {
        bound += (reduced_cost * lower).min(reduced_cost * upper);
    }
    bound
}

/// A basic column has the weight 1 in its row of the tableau, and the others have none.
fn check_tableau(program: &mut Program, rows: &[DenseRow]) {
    let basic = Vec::from_iter(program.basic_columns());
    let Some(&chosen) = basic.first() else { return };
    let multipliers = program.tableau_row(chosen);
    for column in basic {
        let weight: f64 =
            multipliers.iter().map(|&(row, times)| times * rows[row].weights[column]).sum();
        assert!((weight - f64::from(column == chosen)).abs() < TOLERANCE);
    }
}

#[test]
fn every_answer_has_its_certificate_as_bounds_and_rows_change() {
    let mut optimal = 0;
    let mut infeasible = 0;
    let mut replaced = 0;
    for seed in 0..300 {
        let rng = &mut Rng::with_seed(seed);
        // A wide program is sifted.
        let width = match seed % 20 {
            0 => 1500,
            1 | 2 => rng.usize(30..120),
            _ => rng.usize(1..30),
        };
        let costs = random_weights(width, 3, rng);
        let columns =
            Vec::from_iter(costs.iter().map(|&cost| Column { cost, lower: -2.0, upper: 8.0 }));
        let mut rows = Vec::from_iter(
            (0..rng.usize(1..30 + width % 100)).map(|_| DenseRow::random(width, rng)),
        );
        let mut program = Program::new(&columns, Vec::from_iter(rows.iter().map(DenseRow::sparse)));

        for round in 0..20 {
            let bounds = Vec::from_iter((0..width).map(|_| random_bounds(round, rng)));
            for (column, &Bounds { lower, upper }) in bounds.iter().enumerate() {
                program.set_bounds(column, lower, upper);
            }
            let old = rng.usize(..rows.len());
            if !program.is_active(old) {
                program.remove_inactive_row(old);
                rows[old] = DenseRow::random(width, rng);
                assert_eq!(program.add_row(&rows[old].sparse()), old);
                replaced += 1;
            }

            let status = solve_in_short_runs(&mut program);
            let case = format!("seed {seed}, round {round}");
            if status == Status::Optimal {
                let values = Vec::from_iter((0..width).map(|column| program.value(column)));
                assert!(rows.iter().all(|row| row.admits(&values)), "{case}");
                for (value, Bounds { lower, upper }) in values.iter().zip(&bounds) {
                    assert!((lower - TOLERANCE..upper + TOLERANCE).contains(value), "{case}");
                }
                let bound = proved_bound(&program, &costs, &rows, &bounds);
                assert!((dot(&costs, &values) - bound).abs() < GAP, "{case}");
                assert!((program.bound() - bound).abs() < TOLERANCE, "{case}");
                check_tableau(&mut program, &rows);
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
    assert!(replaced > 1000, "{replaced} replaced");
}

#[test]
fn a_run_stops_once_it_has_proved_the_cutoff() {
    // Each of 200 neighbours in a ring must have one between them, so the least cost is 100.
    let columns = [Column { cost: 1.0, lower: 0.0, upper: 1.0 }; 200];
    let neighbours = |first: usize| vec![(first, 1.0), ((first + 1) % 200, 1.0)];
    let rows =
        (0..200).map(|first| Row { terms: neighbours(first), lower: 1.0, upper: f64::INFINITY });
    let mut program = Program::new(&columns, Vec::from_iter(rows));

    assert_eq!(program.solve(50.5, u64::MAX), Status::Cutoff);
    assert!((50.5..100.0).contains(&program.bound()));
    assert_eq!(program.solve(100.0, u64::MAX), Status::Optimal);
    assert!((program.bound() - 100.0).abs() < GAP);
}
