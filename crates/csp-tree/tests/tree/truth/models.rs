//! Small models that make a search fail, jump and come back.

use csp_core::{Constraint, Expr, IntVar, Model, Task, all_different, disjunctive, weighted_sum};
use fastrand::Rng;

pub(crate) fn queens(size: i64) -> Model {
    let mut model = Model::new();
    let column = model.ints("row", size as usize, 0..size);
    for slope in [0, 1, -1] {
        let lines = column.iter().zip(0..).map(|(column, row)| column + slope * row);
        model.require(all_different(lines));
    }
    model
}

/// A few variables, some with holes and some Boolean, under constraints of many kinds.
pub(super) fn random(rng: &mut Rng) -> Model {
    let mut model = Model::new();
    let mut vars = Vec::new();
    for number in 0..rng.usize(5..=7) {
        let name = format!("x{number}");
        vars.push(match rng.u8(..7) {
            0 => model.bool(name).into(),
            1 => model.int(name, [-2, 0, 1, 4]),
            2 => model.int(name, 0..=7),
            3 => model.int(name, [0, 1, 2, 3, 5000, 5001]),
            _ => model.int(name, 0..=3),
        });
    }
    for _ in 0..rng.usize(4..=9) {
        rng.shuffle(&mut vars);
        model.require(constraint(&vars, rng));
    }
    model
}

fn constraint(vars: &[IntVar], rng: &mut Rng) -> Constraint {
    let [a, b, c, d, ..] = *vars else { unreachable!("a model has five variables or more") };
    match rng.u8(..9) {
        0 => a.not_equals(b + rng.i64(-1..=1)),
        1 => all_different([a, b, c]),
        2 => expression(vars, rng).equals(rng.i64(0..=6)),
        3 => expression(vars, rng).at_most(rng.i64(0..=6)),
        4 => a.less_than(b) | c.equals(d),
        5 => (a + b).at_least(4).iff((c - d).abs().equals(1)),
        6 => (a * b).not_equals(c + d),
        7 => disjunctive([a, b, c].map(|start| Task::new(start, rng.i64(1..=2)))),
        _ => a.equals(rng.i64(0..=1)).implies(b.not_equals(c)),
    }
}

pub(super) fn expression(vars: &[IntVar], rng: &mut Rng) -> Expr {
    let weights = [(); 4].map(|()| [-2, -1, 1, 2, 3][rng.usize(..5)]);
    weighted_sum(weights, &vars[..4])
}
