//! The built-in orders, and what the search does with a user's bad choices.

use std::sync::{Arc, Mutex};

use csp_core::heuristics::*;
use csp_core::{
    Constraint, Domain, IntVar, Model, Observer, Restarts, Solver, all_different, element,
};

use crate::propagators::AtMost;
use crate::{STRENGTHS, queens};

/// Selects a variable by a function.
#[derive(Clone)]
pub(crate) struct Select(pub fn(&SearchState<'_>) -> Option<IntVar>);

impl VariableOrder for Select {
    fn select(&mut self, state: &mut SearchState<'_>) -> Option<IntVar> {
        self.0(state)
    }
}

/// Selects one variable, even once it is decided.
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
        let values: Vec<i64> =
            solver.solutions().take(6).map(|solution| solution.value(x)).collect();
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
    assert_order([0, 1, 2, 7, 9000], Median, &[2, 1, 7, 0, 9000]);
    assert_order(i64::MIN..i64::MAX, Median, &[-1, -2, 0, -3, 1, -4]);
    assert_order(i64::MIN..=i64::MAX, SplitHigh, &[0, 1, 2, 3, 4, 5].map(|below| i64::MAX - below));
}

#[test]
fn splitting_gives_the_same_order_at_every_strength() {
    assert_order(0..1000, MinThenSplit::default(), &[0, 1, 2, 3, 4, 5]);
    assert_order(-2..3, SplitLow, &[-2, -1, 0, 1, 2]);
    assert_order(-2..3, SplitHigh, &[2, 1, 0, -1, -2]);
}

#[test]
fn first_fail_counts_values_and_not_width() {
    let mut model = Model::new();
    let b = model.int("b", 0..=4);
    let a = model.int("a", [0, 100]);
    let second = |solver: Solver| solver.solutions().nth(1).unwrap().values([a, b]);
    assert_eq!(second(model.solver().unwrap().variable_order(FirstFail)), [0, 1]);
    assert_eq!(second(model.solver().unwrap().variable_order(InputOrder)), [100, 0]);
}

#[test]
fn on_a_large_model_each_ranking_chooses_as_a_scan_does() {
    assert_as_a_scan(FirstFail, 0..8);
    assert_as_a_scan(DomWdeg, 0..4);
    assert_as_a_scan(Activity, 0..2);
    assert_as_a_scan(FirstFail.then(Random), 0..2);
    assert_as_a_scan(FirstFail.then(Degree).then(MaxRegret).then(Smallest), 0..2);
}

fn assert_as_a_scan(order: impl Ranking, seeds: std::ops::Range<u64>) {
    // A closure cannot be kept up with, so a tie-break by one forces a scan.
    let scan = order.clone().then(variable_by_key(|_, _| ()));
    for seed in seeds {
        let mut rng = fastrand::Rng::with_seed(seed);
        let mut model = Model::new();
        let mut vars = Vec::new();
        for _ in 0..200 {
            let far = rng.choice([5, 100, 100_000]).unwrap();
            vars.push(model.int("x", Domain::from(0..rng.i64(3..6)).union([far])));
        }
        for i in 0..500 {
            let x = vars[i % 200];
            let y = vars[(i + rng.usize(1..8)) % 200];
            if i % 10 == 0 {
                model.require(AtMost(x, y + 1));
            } else {
                model.require(x.not_equals(y));
            }
        }

        for strength in &STRENGTHS[1..] {
            let solver = model.solver().unwrap().propagation(*strength).restarts(Restarts::luby(1));
            let solver = solver.phase(&vars[..30], InputOrder, MinValue).decision_limit(3000);
            let first = |solver: Solver| -> Vec<_> {
                solver.solutions().take(300).map(|solution| solution.values(&vars)).collect()
            };
            let ranked = first(solver.clone().variable_order(order.clone()));
            assert!(!ranked.is_empty());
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

#[derive(Default)]
struct DecidedVariables(Vec<IntVar>);

impl Observer for DecidedVariables {
    fn on_decision(&mut self, var: IntVar, _: Decision) {
        self.0.push(var);
    }
}

/// The variable of each decision on the way to the first solution.
fn decided_variables(solver: Solver) -> Vec<IntVar> {
    let observer = Arc::new(Mutex::new(DecidedVariables::default()));
    solver.observed_by(observer.clone()).solve().into_result().unwrap();
    let DecidedVariables(vars) = &*observer.lock().unwrap();
    vars.clone()
}

/// The name of the variable that an order decides first.
fn first_choice(model: &Model, order: impl VariableOrder) -> String {
    let decided = decided_variables(model.solver().unwrap().variable_order(order));
    model.name(decided[0])
}

#[test]
fn variable_orders_by_name() {
    let mut model = Model::new();
    let input = model.int("input", 1..5);
    model.int("first-fail", 1..3);
    let most_values = model.int("anti-first-fail", 1..20);
    let smallest = model.int("smallest", -3..9);
    model.int("largest", [1, 2, 99]);
    let degree = model.int("degree", 1..19);
    let tied = model.int("first-fail-degree", 1..3);
    let weighted = model.int("dom-wdeg", 1..4);
    model.int("max-regret", [1, 40, 41]);
    for other in [input, most_values, smallest] {
        model.require(degree.not_equals(other));
    }
    model.require(all_different([weighted, degree, tied]));
    model.require(weighted.not_equals(input));

    // Each variable is named after the order that should choose it first.
    for name in model.variables().map(|var| model.name(var)) {
        let order: NamedVariableOrder = name.to_uppercase().replace('-', "_").parse().unwrap();
        assert_eq!(first_choice(&model, order), name);
    }
    let error = "least".parse::<NamedValueOrder>().unwrap_err().to_string();
    assert!(error.starts_with("there is no value order `least`; choose from min, max, "));
}

#[test]
fn orders_that_learn_move_to_the_hard_part_of_a_model() {
    let mut model = Model::new();
    let easy = model.ints("easy", 16, 0..2);
    for pair in easy.chunks(2) {
        model.require((pair[0] + pair[1]).at_most(1));
    }
    let hole = model.ints("hole", 5, 0..4);
    model.require(all_different(&hole));
    let failures = |name: &str| {
        let order: NamedVariableOrder = name.parse().unwrap();
        let solver = model.solver().unwrap().variable_order(order).restarts(Restarts::luby(10));
        solver.decision_limit(20_000).count().statistics().failures
    };
    assert!(failures("first-fail") > 5000);
    for name in ["dom-wdeg", "activity", "last-conflict", "recent-failures"] {
        assert!(failures(name) < 1000, "{name}");
    }
}

#[test]
fn least_constraining_leaves_the_others_most() {
    let mut model = Model::new();
    let x = model.int("x", 0..4);
    let y = model.int("y", 0..9);
    model.require(y.at_most(element([2, 1, 7, 5], x)));
    let solver = model.solver().unwrap().variable_order(InputOrder).projected_on([x]);
    let found = solver.value_order(LeastConstraining).solutions().map(|solution| solution.value(x));
    assert_eq!(Vec::from_iter(found), [2, 3, 0, 1]);
}

#[test]
fn last_solution_keeps_what_it_can() {
    let mut model = Model::new();
    let x = model.int("x", 0..2);
    let y = model.int("y", 0..3);
    let solver = model.solver().unwrap().variable_order(InputOrder);
    let found = solver
        .value_order(LastSolution::new(MinValue))
        .solutions()
        .map(|solution| solution.value(y));
    assert_eq!(Vec::from_iter(found), [0, 1, 2, 2, 0, 1], "{x:?}");
}

#[test]
fn random_values_are_all_about_as_likely() {
    let mut model = Model::new();
    let x = model.int("x", [-7, 0, 1, 1_i64 << 40]);
    let solver = model.solver().unwrap().value_order(Random);
    let first = |seed| solver.clone().seed(seed).solutions().next().unwrap().value(x);
    for value in [-7, 0, 1, 1 << 40] {
        let times = (0..400).filter(|&seed| first(seed) == value).count();
        assert!((70..130).contains(&times));
    }
}

#[test]
fn only_the_dynamic_degree_forgets_decided_neighbours() {
    let forms: [fn(IntVar, IntVar) -> Constraint; 3] = [
        |x, y| x.not_equals(y),
        |x, y| (x - y).abs().at_least(1),
        |x, y| x.less_than(y) | y.less_than(x),
    ];
    for differ in forms {
        let mut model = Model::new();
        let [h, b, c, p, q, r, s] =
            ["H", "B", "C", "p", "q", "r", "s"].map(|name| model.int(name, 0..4));
        for (x, y) in [(h, b), (h, p), (h, q), (b, p), (c, r), (c, s)] {
            model.require(differ(x, y));
        }

        for strength in STRENGTHS {
            let solver = model.solver().unwrap().propagation(strength);
            assert_eq!(decided_variables(solver.clone().variable_order(Degree))[..2], [h, b]);
            assert_eq!(decided_variables(solver.variable_order(DynamicDegree))[..2], [h, c]);
        }
    }
}
