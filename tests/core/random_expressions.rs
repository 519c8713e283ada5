//! Random expressions and constraints of every operator, on three variables.

use csp_core::*;
use fastrand::Rng;

/// A comparison, as Rust computes it and as a model states it.
pub(crate) type Compare = (fn(&i128, &i128) -> bool, fn(&Expr, Expr) -> Constraint);
pub(crate) const COMPARISONS: [Compare; 6] = [
    (i128::eq, |x, y| x.equals(y)),
    (i128::ne, |x, y| x.not_equals(y)),
    (i128::lt, |x, y| x.less_than(y)),
    (i128::le, |x, y| x.at_most(y)),
    (i128::gt, |x, y| x.greater_than(y)),
    (i128::ge, |x, y| x.at_least(y)),
];

/// An operator, as Rust computes it and as a model states it.
pub(crate) type Binary = (fn(i128, i128) -> Option<i128>, fn(Expr, Expr) -> Expr);
pub(crate) const BINARIES: [Binary; 7] = [
    (i128::checked_mul, |x, y| x * y),
    (i128::checked_div, |x, y| x / y),
    (i128::checked_rem, |x, y| x % y),
    (i128::checked_add, |x, y| x + y),
    (i128::checked_sub, |x, y| x - y),
    (|x, y| Some(x.max(y)), |x, y| x.max(y)),
    (|x, y| Some(x.min(y)), |x, y| x.min(y)),
];

/// A connective, as Rust computes it and as a model states it.
type Connective = (fn(bool, bool) -> bool, fn(Constraint, Constraint) -> Constraint);
const CONNECTIVES: [Connective; 7] = [
    (|a, b| a & b, |x, y| x & y),
    (|a, b| a | b, |x, y| x | y),
    (|a, b| a ^ b, |x, y| x ^ y),
    (|a, b| !a | b, |x, y| x.implies(y)),
    (|a, b| a == b, |x, y| x.iff(y)),
    (|a, _| !a, |x, _| !x),
    (|a, b| (a | b) & !(a & b), |x, y| (&x | &y) & !(x & y)),
];

pub(crate) type Function<In, Out> = Box<dyn Fn(&[In]) -> Out>;

/// A random expression or constraint, both as Rust computes it and as a model states it.
pub(crate) struct Both<Value, Stated> {
    pub(crate) compute: Function<i64, Value>,
    pub(crate) state: Function<IntVar, Stated>,
}

fn both<V, S>(
    compute: impl Fn(&[i64]) -> V + 'static,
    state: impl Fn(&[IntVar]) -> S + 'static,
) -> Both<V, S> {
    Both { compute: Box::new(compute), state: Box::new(state) }
}

pub(crate) fn random_expression(depth: u32, rng: &mut Rng) -> Both<Option<i128>, Expr> {
    let at = rng.usize(..3);
    let constant = rng.i64(-2..=3);
    let Some(below) = depth.checked_sub(1) else {
        if rng.u8(..4) == 0 {
            return both(move |_| Some(constant.into()), move |_| constant.into());
        }
        return both(move |v| Some(v[at].into()), move |vars| vars[at].into());
    };
    let [Both { compute: a, state: x }, Both { compute: b, state: y }] =
        [0; 2].map(|_| random_expression(rng.u32(..=below), rng));
    let (apply, post) = BINARIES[rng.usize(..BINARIES.len())];
    match rng.u8(..11) {
        0 => both(move |v| Some(-a(v)?.abs()), move |vars| -x(vars).abs()),
        1 => both(
            move |v| [b(v)?, 2, v[at].into()].get(a(v)? as usize).copied(),
            move |vars| element([y(vars), 2.into(), vars[at].into()], x(vars)),
        ),
        2 => {
            let Both { compute, state } = random_constraint(below, rng);
            both(move |v| Some(compute(v).into()), move |vars| state(vars).into())
        }
        // One part in two places.
        3 => both(
            move |v| apply(a(v)?, a(v)? + 1),
            move |vars| {
                let shared = x(vars);
                post(shared.clone(), shared + 1)
            },
        ),
        9 => both(
            move |v| {
                let operands = [a(v)?, b(v)?];
                Some(operands.iter().filter(|&&value| value == constant.into()).count() as i128)
            },
            move |vars| count([x(vars), y(vars)], constant),
        ),
        10 => both(
            move |v| {
                let rows = [[1, 0], [v[at].into(), 3]];
                let row = rows.get(a(v)? as usize)?;
                row.get(b(v)? as usize).copied()
            },
            move |vars| {
                let cells = Grid::from_rows([[1.into(), 0.into()], [vars[at], 3.into()]]).unwrap();
                cells.at(x(vars), y(vars))
            },
        ),

        _ => both(move |v| apply(a(v)?, b(v)?), move |vars| post(x(vars), y(vars))),
    }
}

fn random_comparison(depth: u32, rng: &mut Rng) -> Both<bool, Constraint> {
    let [Both { compute: a, state: x }, Both { compute: b, state: y }] =
        [0; 2].map(|_| random_expression(rng.u32(..=depth), rng));
    let (holds, post) = COMPARISONS[rng.usize(..COMPARISONS.len())];
    match rng.u8(..6) {
        0 => both(
            move |v| a(v).is_some_and(|value| value == 0 || value == 2),
            move |vars| x(vars).is_in([0, 2]),
        ),
        1 => both(
            move |v| a(v).zip(b(v)).is_some_and(|(a, b)| a != b && a != 1 && b != 1),
            move |vars| all_different([x(vars), y(vars), 1.into()]),
        ),
        _ => both(
            move |v| a(v).zip(b(v)).is_some_and(|(a, b)| holds(&a, &b)),
            move |vars| post(&x(vars), y(vars)),
        ),
    }
}

pub(crate) fn random_constraint(depth: u32, rng: &mut Rng) -> Both<bool, Constraint> {
    if depth == 0 || rng.bool() {
        return random_comparison(depth, rng);
    }

    let (holds, post) = CONNECTIVES[rng.usize(..CONNECTIVES.len())];
    let [Both { compute: a, state: x }, Both { compute: b, state: y }] =
        [0; 2].map(|_| random_constraint(depth - 1, rng));
    both(move |v| holds(a(v), b(v)), move |vars| post(x(vars), y(vars)))
}
