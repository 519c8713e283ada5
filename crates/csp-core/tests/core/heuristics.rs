//! The built-in orders, and what the search does with a user's bad choices.

use csp_core::heuristics::*;
use csp_core::{Domain, IntVar, Model};

use crate::propagators::AtMost;
use crate::{STRENGTHS, queens};

#[derive(Clone)]
pub(crate) struct Select(pub fn(&SearchState<'_>) -> Option<IntVar>);

impl VariableOrder for Select {
    fn select(&mut self, state: &mut SearchState<'_>) -> Option<IntVar> {
        self.0(state)
    }
}

#[derive(Clone)]
pub(crate) struct Always(pub IntVar);

impl VariableOrder for Always {
    fn select(&mut self, _: &mut SearchState<'_>) -> Option<IntVar> {
        Some(self.0)
    }
}

/// Makes a decision from the variable's bounds.
#[derive(Clone)]
pub(crate) struct Decide(pub fn(i64, i64) -> Decision);

impl ValueOrder for Decide {
    fn decide(&mut self, var: IntVar, state: &mut SearchState<'_>) -> Decision {
        self.0(state.min(var), state.max(var))
    }
}

#[track_caller]
fn assert_order(domain: impl Into<Domain>, order: impl ValueOrder, expected: &[i64]) {
    let mut model = Model::new();
    let x = model.int("x", domain);
    for strength in STRENGTHS {
        let solver = model.solver().unwrap().propagation(strength).value_order(order.clone());
        let values: Vec<i64> = solver.solutions().take(6).map(|it| it.value(x)).collect();
        assert_eq!(values, expected, "{strength:?}");
    }
}

#[test]
fn value_orders() {
    assert_order([-4, 0, 900], MinValue, &[-4, 0, 900]);
    assert_order([-4, 0, 900], MaxValue, &[900, 0, -4]);
    assert_order(0..6, MiddleOut, &[2, 3, 1, 4, 0, 5]);
    assert_order(-5..0, MiddleOut, &[-3, -4, -2, -5, -1]);
    assert_order([0, 1, 2, 7, 10], MiddleOut, &[7, 2, 1, 0, 10]);
    assert_order(i64::MIN..=i64::MAX, MiddleOut, &[-1, 0, -2, 1, -3, 2]);
    assert_order([i64::MAX], MiddleOut, &[i64::MAX]);
}

#[test]
fn splitting_gives_the_same_order_at_every_strength() {
    let lower_half = Decide(|min, max| Decision::AtMost((min + max).div_euclid(2)));
    let upper_half = Decide(|min, max| Decision::AtLeast((min + max).div_euclid(2) + 1));
    assert_order(-2..3, lower_half, &[-2, -1, 0, 1, 2]);
    assert_order(-2..3, upper_half, &[2, 1, 0, -1, -2]);
}

#[test]
fn first_fail_counts_values_and_not_width() {
    let mut model = Model::new();
    let (b, a) = (model.int("b", 0..=4), model.int("a", [0, 100]));
    let second = |solver: csp_core::Solver| solver.solutions().nth(1).unwrap().values([a, b]);
    assert_eq!(second(model.solver().unwrap().variable_order(FirstFail)), [0, 1]);
    assert_eq!(second(model.solver().unwrap().variable_order(InputOrder)), [100, 0]);
}

#[test]
fn first_fail_on_a_large_model_chooses_as_a_scan_does() {
    let scan = Select(|state| state.undecided().min_by_key(|&var| state.size(var)));
    for seed in 0..20 {
        let mut rng = fastrand::Rng::with_seed(seed);
        let mut model = Model::new();
        let mut vars = Vec::new();
        for _ in 0..200 {
            let far = rng.choice([5, 100, 100_000]).unwrap();
            vars.push(model.int("x", Domain::from(0..rng.i64(3..6)).union([far])));
        }
        for i in 0..500 {
            let (x, y) = (vars[i % 200], vars[(i + rng.usize(1..8)) % 200]);
            if i % 10 == 0 {
                model.require(AtMost(x, y + 1));
            } else {
                model.require(x.not_equals(y));
            }
        }
        for strength in &STRENGTHS[1..] {
            let solver = model.solver().unwrap().propagation(*strength);
            let first = |solver: csp_core::Solver| -> Vec<_> {
                solver.solutions().take(300).map(|it| it.values(&vars)).collect()
            };
            let ranked = first(solver.clone().variable_order(FirstFail));
            assert_eq!(ranked.len(), 300);
            assert_eq!(ranked, first(solver.variable_order(scan.clone())), "seed {seed}");
        }
    }
}

#[test]
fn unusable_choices_change_no_answer() {
    let (model, column) = queens(6);
    let decisions = [
        Decide(|_, _| Decision::Equal(99)),
        Decide(|_, _| Decision::NotEqual(i64::MIN)),
        Decide(|_, _| Decision::AtMost(i64::MAX)),
        Decide(|min, _| Decision::AtLeast(min)),
        Decide(|min, _| Decision::AtMost(min - 1)),
    ];
    for strength in STRENGTHS {
        for decide in decisions.clone() {
            let solver = model.solver().unwrap().propagation(strength).value_order(decide);
            for solver in [
                solver.clone().variable_order(Select(|_| None)),
                solver.clone().variable_order(Always(7 - column[2])),
                solver.clone().variable_order(Always(IntVar::from(3))),
            ] {
                assert_eq!(solver.count().exact(), Some(4));
            }
        }
    }
}
