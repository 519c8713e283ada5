//! The forms that constraints take only when they are long, wide or many, which the harness's small
//! cases do not reach. Each model has a planted solution and a few free variables.

use csp_core::heuristics::Random;
use csp_core::*;
use fastrand::Rng;

use crate::globals::{assert_deduced, cycle_length};
use crate::random_models::assignments;
use crate::{distinct, sorted_solutions};

type Test = Box<dyn Fn(&[i64]) -> bool>;

/// A model, built beside the plain test that it stands for.
struct Case {
    model: Model,
    vars: Vec<IntVar>,
    planted: Vec<i64>,
    tests: Vec<Test>,
}

impl Case {
    fn new(planted: Vec<i64>, domain: impl Into<Domain>) -> Self {
        let mut model = Model::new();
        let vars = model.ints("x", planted.len(), domain);
        Self { model, vars, planted, tests: Vec::new() }
    }

    fn require(&mut self, constraint: Constraint, test: impl Fn(&[i64]) -> bool + 'static) {
        self.model.require(constraint);
        self.tests.push(Box::new(test));
    }

    /// Leaves `free` variables each its planted value and those of the other free ones, and the
    /// rest just the planted value, with now and then one more. Then compares with brute force.
    #[track_caller]
    fn check(mut self, free: usize, rng: &mut Rng) {
        let chosen = shuffled(rng, self.vars.len()).into_iter().take(free);
        let chosen: Vec<usize> = chosen.map(|at| at as usize).collect();
        let mut options: Vec<Vec<i64>> = self.planted.iter().map(|&value| vec![value]).collect();
        for &at in &chosen {
            options[at].extend(chosen.iter().map(|&other| self.planted[other]));
            options[at].push(self.planted[at] + rng.i64(-1..=1));
            options[at].retain(|&value| self.model.domain(self.vars[at]).contains(value));
            options[at].sort_unstable();
            options[at].dedup();
        }

        let mut expected = assignments(&options);
        expected.retain(|values| self.tests.iter().all(|test| test(values)));

        for (var, options) in self.vars.iter().zip(options) {
            self.model.require(var.is_in(options));
        }
        let solver = self.model.solver().unwrap().variable_order(Random).value_order(Random);
        let found = sorted_solutions(&solver.seed(rng.u64(..)), &self.vars);
        assert_eq!(found, expected, "{}", self.model);
    }
}

fn for_seeds(seeds: u64, test: impl Fn(&mut Rng)) {
    for seed in 0..seeds {
        test(&mut Rng::with_seed(seed));
    }
}

fn draw(rng: &mut Rng, count: usize, values: std::ops::Range<i64>) -> Vec<i64> {
    (0..count).map(|_| rng.i64(values.clone())).collect()
}

fn shuffled(rng: &mut Rng, count: usize) -> Vec<i64> {
    let mut values: Vec<i64> = (0..count as i64).collect();
    rng.shuffle(&mut values);
    values
}

fn dot(weights: &[i64], values: &[i64]) -> i64 {
    weights.iter().zip(values).map(|(weight, value)| weight * value).sum()
}

#[test]
fn long_sums_of_booleans_and_integers() {
    for_seeds(400, |rng| {
        let booleans = rng.usize(2..14);
        let integers = rng.usize(..4);
        let low = rng.i64(-1..=1);
        let mut case = Case::new(draw(rng, booleans, low..low + 2), low..low + 2);
        case.vars.extend(case.model.ints("y", integers, -2..90));
        case.planted.extend(draw(rng, integers, -2..3));
        for _ in 0..2 {
            let most = rng.i64(1..5);
            let weights = draw(rng, booleans + integers, -most..most + 1);
            let sum = weighted_sum(&weights, &case.vars);
            let total = dot(&weights, &case.planted);
            let first = case.vars[0];
            let kind = rng.u8(..5);
            let constraint = match kind {
                0 => sum.equals(total),
                1 => sum.at_most(total),
                2 => !sum.less_than(total),
                3 => sum.not_equals(total),
                _ => sum.greater_than(total).iff(first.equals(low)),
            };
            case.require(constraint, move |values| {
                let sum = dot(&weights, values);
                match kind {
                    0 => sum == total,
                    1 => sum <= total,
                    2 => sum >= total,
                    3 => sum != total,
                    _ => (sum > total) == (values[0] == low),
                }
            });
        }
        case.check(rng.usize(2..7), rng);
    });
}

#[test]
fn many_clauses_of_every_length() {
    for_seeds(200, |rng| {
        let mut case = Case::new(vec![], 0..2);
        let flags = case.model.bools("flag", 11);
        case.vars = flags.iter().map(IntVar::from).collect();
        case.planted = vec![0, 1, 0, 1, 0, 1, 0, 1, 0, 1, 0];
        for _ in 0..rng.usize(10..50) {
            let literals: Vec<(usize, bool)> =
                (0..rng.usize(2..8)).map(|_| (rng.usize(..11), rng.bool())).collect();
            let clause =
                any(literals.iter().map(|&(at, sign)| if sign { flags[at] } else { !flags[at] }));
            let holds =
                move |values: &[i64]| literals.iter().any(|&(at, sign)| (values[at] == 1) == sign);
            if rng.u8(..12) == 0 {
                let truth = rng.usize(..11);
                case.require(flags[truth].iff(&clause), move |values| {
                    holds(values) == (values[truth] == 1)
                });
            } else {
                case.require(clause, holds);
            }
        }
        case.check(11, rng);
    });
}

#[test]
fn booleans_that_switch_comparisons_even_of_themselves() {
    for_seeds(400, |rng| {
        let scale = rng.choice([1, 50, 1 << 40]).unwrap();
        let planted = draw(rng, 3, -1..2).iter().map(|value| value * scale).collect();
        let mut case = Case::new(planted, -2 * scale..=2 * scale);
        let flags = case.model.bools("flag", 4);
        case.vars.extend(flags.iter().map(IntVar::from));
        case.planted.extend([0, 1, 0, 1]);
        for _ in 0..4 {
            let flag = rng.usize(..4);
            let x = rng.usize(..7);
            let y = rng.usize(..7);
            let kind = rng.u8(..4);
            let sign = rng.i64(-1..=1);
            let limit = rng.i64(-1..=1) * scale + rng.i64(-1..=1);
            let left = case.vars[x] + sign * case.vars[y];
            let constraint = match kind {
                0 => flags[flag].iff(left.at_most(limit)),
                1 => flags[flag].implies(left.greater_than(limit)),
                2 => flags[flag].iff(left.equals(limit)),
                _ => flags[flag] ^ left.not_equals(limit),
            };
            case.require(constraint, move |values| {
                let flag = values[3 + flag] == 1;
                let left = values[x] + sign * values[y];
                match kind {
                    0 => flag == (left <= limit),
                    1 => !flag || left > limit,
                    2 => flag == (left == limit),
                    _ => flag ^ (left != limit),
                }
            });
        }
        case.check(5, rng);
    });
}

#[test]
fn tables_of_every_size_and_spread() {
    for_seeds(120, |rng| {
        let values = rng.choice([4, 7, 400]).unwrap();
        let spread = rng.choice([1, 1, 30]).unwrap();
        let draw = |rng: &mut Rng, count| {
            Vec::from_iter(draw(rng, count, 0..values).iter().map(|value| value * spread))
        };
        let mut case = Case::new(draw(rng, 5), 0..values * spread);
        for _ in 0..2 {
            let scope: Vec<usize> = (0..4).map(|_| rng.usize(..5)).collect();
            let count = rng.choice([40, 100, 200, 450, 1500]).unwrap();
            let mut rows: Vec<Vec<i64>> = (0..count).map(|_| draw(rng, 4)).collect();
            // Rows that are mostly the planted values.
            for _ in 0..20 {
                let mut row = Vec::new();
                for &at in &scope {
                    let is_shifted = rng.usize(..8) >= 6;
                    row.push(case.planted[(at + usize::from(is_shifted)) % 5]);
                }
                rows.push(row);
            }
            case.require(table(scope.iter().map(|&at| case.vars[at]), &rows), move |values| {
                rows.contains(&scope.iter().map(|&at| values[at]).collect())
            });
        }
        case.check(3, rng);
    });
}

#[test]
fn permutations_around_the_size_of_a_word() {
    for_seeds(60, |rng| {
        let count = rng.choice([7, 20, 30, 64, 65, 130]).unwrap();

        let mut case = Case::new(shuffled(rng, count), 0..count);
        let level =
            rng.choice([None, Some(Consistency::Value), Some(Consistency::Domain)]).unwrap();
        let constraint = match level {
            Some(level) => all_different_with(&case.vars, level),
            None => all_different(&case.vars),
        };
        case.require(constraint, distinct);
        case.check(4, rng);

        let order = shuffled(rng, count);
        let mut next = vec![0; count];
        for at in 0..count {
            next[order[at] as usize] = order[(at + 1) % count];
        }
        let mut case = Case::new(next, 0..count);
        case.require(circuit(&case.vars), move |next| cycle_length(next, 0) == Some(count));
        case.check(4, rng);

        let forward = shuffled(rng, count);
        let mut case = Case::new(forward, 0..count);
        let backward = case.model.ints("backward", count, 0..count);
        case.require(inverse(&case.vars, backward), distinct);
        case.check(4, rng);
    });
}

#[test]
fn long_lookups_large_automata_and_wide_products() {
    for_seeds(100, |rng| {
        let mut case = Case::new(draw(rng, 6, 0..150), 0..150);
        let mut items = draw(rng, 140, 0..150);
        for item in items.iter_mut().step_by(2) {
            *item = case.planted[rng.usize(..6)];
        }
        case.require(element(&items, case.vars[0]).equals(case.vars[1]), move |values| {
            items.get(values[0] as usize) == Some(&values[1])
        });
        let x = case.vars.clone();
        let least = case.planted[2] * case.planted[3];
        case.require((x[2] * x[3]).at_least(least) & (x[1] * x[1]).at_most(least), move |values| {
            values[2] * values[3] >= least && values[1] * values[1] <= least
        });
        case.check(4, rng);

        let modulus = rng.choice([3, 70, 140]).unwrap();
        // The state is the remainder of the number read so far, in base 4.
        let mut steps = Vec::new();
        for state in 0..modulus {
            for digit in 0..4 {
                steps.push((state, digit, (4 * state + digit) % modulus));
            }
        }
        let automaton = Automaton::new(0, steps, (0..modulus).step_by(3));
        let mut case = Case::new(draw(rng, 9, 0..4), 0..4);
        case.require(regular(&case.vars, &automaton), move |digits| {
            let number = digits.iter().fold(0, |number, digit| 4 * number + digit);
            number % modulus % 3 == 0
        });
        case.check(5, rng);
    });
}

#[test]
fn a_permutation_gives_a_value_to_its_only_taker() {
    for count in [4, 100] {
        let mut model = Model::new();
        let x = model.ints("x", count, 0..count);
        model.require(all_different(&x) & all(x[1..].iter().map(|var| var.not_equals(2))));
        assert_deduced(&model, x[0], [2]);
    }
}
