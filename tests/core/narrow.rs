//! Sums and tables of a few narrow variables, which work on whole words, and what is required of a
//! difference that has a variable of its own.

use std::collections::BTreeSet;

use csp_core::heuristics::{Random, variable_by_key};
use csp_core::*;
use fastrand::Rng;

use crate::globals::assert_deduced;
use crate::random_models::assignments;
use crate::sorted_solutions;

/// Views of different variables, with the values that each can take.
struct Terms {
    model: Model,
    views: Vec<IntVar>,
    values: Vec<Vec<i64>>,
}

impl Terms {
    /// Each has a few values among `span` neighbours, and may be negated or shifted.
    fn random(spans: &[i64], rng: &mut Rng) -> Self {
        let mut terms = Self { model: Model::new(), views: Vec::new(), values: Vec::new() };
        for (number, &span) in spans.iter().enumerate() {
            let first = rng.i64(-40..40);
            let mut raw = Vec::from_iter((0..rng.usize(3..8)).map(|_| first + rng.i64(0..span)));
            raw.sort_unstable();
            raw.dedup();
            let var = terms.model.int(format!("x{number}"), raw.clone());
            let sign = if rng.bool() { 1 } else { -1 };
            let offset = rng.i64(-3..=3);
            terms.views.push(if sign == 1 { var + offset } else { offset - var });
            let mut values = Vec::from_iter(raw.iter().map(|value| sign * value + offset));
            values.sort_unstable();
            terms.values.push(values);
        }
        terms
    }

    fn any_tuple(&self, rng: &mut Rng) -> Vec<i64> {
        self.values.iter().map(|values| values[rng.usize(..values.len())]).collect()
    }

    /// The solutions by brute force, once a search has found just those.
    #[track_caller]
    fn solutions(&self, holds: impl Fn(&[i64]) -> bool, rng: &mut Rng) -> Vec<Vec<i64>> {
        let mut expected = assignments(&self.values);
        expected.retain(|values| holds(values));
        expected.sort_unstable();
        let solver = self.model.solver().unwrap().variable_order(Random).value_order(Random);
        assert_eq!(
            sorted_solutions(&solver.seed(rng.u64(..)), &self.views),
            expected,
            "{}",
            self.model
        );
        expected
    }

    /// The model's one constraint has a solution, and leaves only values that are in one, at every node.
    #[track_caller]
    fn assert_domain_consistent(&self, holds: impl Fn(&[i64]) -> bool, rng: &mut Rng) {
        let solutions = self.solutions(holds, rng);
        let solver = self.model.solver().unwrap();
        let Deduction::Remaining(left) = solver.deduce() else { panic!("{}", self.model) };
        for (position, &view) in self.views.iter().enumerate() {
            let supported = BTreeSet::from_iter(solutions.iter().map(|values| values[position]));
            assert!(left.values(view).eq(supported), "{}", self.model);
        }
        let count = solver.variable_order(Random).value_order(Random).seed(rng.u64(..)).count();
        assert_eq!(count.statistics().failures, 0, "{}", self.model);
    }
}

#[test]
fn an_equation_of_three_to_five_narrow_terms_is_domain_consistent() {
    let mut rng = Rng::with_seed(1);
    let mut tested = 0;
    for _ in 0..900 {
        let length = rng.usize(3..=5);
        // However the terms are ordered, all but two of them span under 64 together.
        let widest = 63 / (length as i64 - 2);
        let spans = Vec::from_iter((0..length).map(|_| rng.i64(4..=widest)));
        let mut terms = Terms::random(&spans, &mut rng);
        // Two-valued variables have a propagator of their own.
        if terms.values.iter().any(|values| values.len() < 3) {
            continue;
        }
        let mut weights = vec![1; length];
        weights[0] = rng.choice([1, 1, 2, -3, 70]).unwrap();
        let dot = |values: &[i64]| -> i64 {
            weights.iter().zip(values).map(|(weight, value)| weight * value).sum()
        };
        let total = dot(&terms.any_tuple(&mut rng));
        terms.model.require(weighted_sum(&weights, &terms.views).equals(total));
        terms.assert_domain_consistent(|values| dot(values) == total, &mut rng);
        tested += 1;
    }
    assert!(tested > 400, "{tested}");
}

#[test]
fn a_table_of_three_narrow_columns_is_domain_consistent() {
    let mut rng = Rng::with_seed(2);
    for _ in 0..600 {
        let side = rng.choice([7, 8, 9, 16, 17]).unwrap();
        let mut spans = [side, rng.i64(2..=side), rng.choice([3, 20, 64]).unwrap()];
        rng.shuffle(&mut spans);
        let mut terms = Terms::random(&spans, &mut rng);

        // The rows need not have every value of a variable, nor only those.
        let mut rows = Vec::from_iter((0..rng.usize(1..30)).map(|_| terms.any_tuple(&mut rng)));
        for _ in 0..rng.choice([0, 200]).unwrap() {
            let near = |(values, span): (&Vec<i64>, i64)| values[0] + rng.i64(0..span);
            rows.push(terms.values.iter().zip(spans).map(near).collect());
        }
        terms.model.require(table(&terms.views, &rows));
        terms.assert_domain_consistent(|values| rows.iter().any(|row| row == values), &mut rng);
    }
}

#[test]
fn a_table_of_three_columns_may_name_a_variable_twice() {
    let mut rng = Rng::with_seed(3);
    let mut solutions = 0;
    for _ in 0..300 {
        let mut model = Model::new();
        let [x, y] = ["x", "y"].map(|name| model.int(name, 0..100));
        let row = |_| [rng.i64(0..5), rng.i64(0..5), rng.i64(0..5)];
        let rows = Vec::from_iter((0..20).map(row));
        model.require(table([x, y, 4 - x], &rows));
        let terms = Terms { model, views: vec![x, y], values: vec![(0..5).collect(); 2] };
        solutions += terms.solutions(|v| rows.contains(&[v[0], v[1], 4 - v[0]]), &mut rng).len();
    }
    assert!(solutions > 300, "{solutions}");
}

#[test]
fn comparisons_and_equations_on_the_same_pairs_lose_no_solution() {
    let mut rng = Rng::with_seed(4);
    for _ in 0..1500 {
        let span = rng.choice([6, 200]).unwrap();
        let mut terms = Terms::random(&[span; 4], &mut rng);
        let planted = terms.any_tuple(&mut rng);
        let mut rules = Vec::new();
        for number in 0..5 {
            let is_equation = number == 0;
            let mut weights = [0, 1, 1, 1].map(|size| if rng.bool() { size } else { -size });
            weights[1] *= i64::from(is_equation || rng.bool());
            rng.shuffle(&mut weights);
            let dot = move |values: &[i64]| -> i64 {
                weights.iter().zip(values).map(|(weight, value)| weight * value).sum()
            };
            let limit = dot(&planted);
            let sum = weighted_sum(weights, &terms.views);
            terms.model.require(if is_equation { sum.equals(limit) } else { sum.at_most(limit) });
            rules.push(move |values: &[i64]| {
                dot(values) == limit || (!is_equation && dot(values) < limit)
            });
        }
        let solutions = terms.solutions(|values| rules.iter().all(|rule| rule(values)), &mut rng);
        assert!(solutions.contains(&planted));
    }
}

#[test]
fn an_order_of_two_variables_bounds_their_difference() {
    let mut model = Model::new();
    let [start, end, rest] = ["start", "end", "rest"].map(|name| model.int(name, 0..=100));
    let length = model.int("length", -100..=100);
    model.require((start + 3).less_than(end));
    model.require(length.equals(end - start));
    assert_deduced(&model, length, 4..=100);

    model.require(length.at_most(20));
    model.require(rest.less_than(end - start));
    assert_deduced(&model, rest, 0..=19);

    // The length is still in just the one constraint that ties it to others.
    let checks_degree = variable_by_key(move |state, _| assert_eq!(state.degree(length), 1));
    model.solver().unwrap().variable_order(checks_degree).solve().into_result().unwrap();
}
