//! Networks of constraints on two variables, however they are written and however wide or many the
//! variables are, against plain arc consistency.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use csp_core::heuristics::InputOrder;
use csp_core::*;
use fastrand::Rng;

use crate::sorted_solutions;

const VARIABLES: usize = 5;

type Test = Arc<dyn Fn(i64, i64) -> bool + Send + Sync>;
type Values = Vec<Vec<i64>>;

struct Pair {
    scope: [usize; 2],
    holds: Test,
}

/// Removes the values with no partner until none is left. `None` if that empties a domain.
fn arc_consistent(pairs: &[Pair], mut domains: Values) -> Option<Values> {
    loop {
        let before = domains.clone();
        for Pair { scope: [x, y], holds } in pairs {
            let [xs, ys] = [domains[*x].clone(), domains[*y].clone()];
            domains[*x].retain(|&a| ys.iter().any(|&b| holds(a, b)));
            domains[*y].retain(|&b| xs.iter().any(|&a| holds(a, b)));
        }
        if domains.iter().any(Vec::is_empty) {
            return None;
        }
        if domains == before {
            return Some(domains);
        }
    }
}

/// The tree of maintaining arc consistency, with the variables and the values in order.
#[derive(Debug, Default, PartialEq)]
struct Tree {
    solutions: u64,
    failures: u64,
}

impl Tree {
    fn grow(&mut self, pairs: &[Pair], domains: Values) {
        let Some(mut domains) = arc_consistent(pairs, domains) else {
            self.failures += 1;
            return;
        };
        let Some(open) = domains.iter().position(|values| values.len() > 1) else {
            self.solutions += 1;
            return;
        };
        let mut first = domains.clone();
        first[open] = vec![domains[open].remove(0)];
        self.grow(pairs, first);
        self.grow(pairs, domains);
    }
}

/// A random constraint on two views, and its test of their values.
fn random_pair(views: [IntVar; 2], values: [Vec<i64>; 2], rng: &mut Rng) -> (Constraint, Test) {
    let [x, y] = views;
    let salt = rng.u64(..);
    let percent = rng.u64(50..95);
    let scattered =
        move |a: i64, b: i64| Rng::with_seed(salt ^ (1000 * a + b) as u64).u64(..100) < percent;
    let rows = |allows: bool| {
        let all = values[0].iter().flat_map(|&a| values[1].iter().map(move |&b| [a, b]));
        // No variable has the values of the last row.
        all.filter(move |&[a, b]| scattered(a, b) == allows).chain([[9999, 9999]])
    };
    let gap = (values[0][0] - values[1][1]).abs();

    match rng.u8(..6) {
        0 => (table(views, rows(true)), Arc::new(scattered)),
        1 => (table_forbidding(views, rows(false)), Arc::new(scattered)),
        2 => (x.not_equals(y), Arc::new(|a, b| a != b)),
        3 => ((x - y).abs().not_equals(gap), Arc::new(move |a, b| (a - b).abs() != gap)),
        4 => (((x * y) % 3).not_equals(1), Arc::new(|a, b| a * b % 3 != 1)),
        _ => (predicate(views, move |[a, b]| scattered(a, b)), Arc::new(scattered)),
    }
}

struct Network {
    model: Model,
    vars: Vec<IntVar>,
    domains: Values,
    pairs: Vec<Pair>,
}

impl Network {
    /// Its values are up to `span` apart, and `padding` fixed variables come before its own.
    fn new(span: i64, padding: usize, rng: &mut Rng) -> Self {
        let mut model = Model::new();
        model.ints("padding", padding, [7]);
        let mut domains = Values::new();
        let mut vars = Vec::new();
        for number in 0..VARIABLES {
            let draws = (0..7).map(|_| rng.i64(-1..span - 2));
            let domain = Domain::from_iter(draws.chain([-2]));
            domains.push(domain.values().collect());
            vars.push(model.int(format!("v{number}"), domain));
        }

        let mut pairs = Vec::new();
        for _ in 0..12 {
            let first = rng.usize(..VARIABLES);
            let scope = [first, (first + rng.usize(1..VARIABLES)) % VARIABLES];
            let sign = if rng.u8(..8) == 0 { -1 } else { 1 };
            let offset = rng.i64(0..2);
            let other = vars[scope[1]];
            let views = [vars[first], if sign < 0 { offset - other } else { other + offset }];
            let shown = domains[scope[1]].iter().map(|value| sign * value + offset).collect();

            let (constraint, test) = random_pair(views, [domains[first].clone(), shown], rng);
            model.require(constraint);
            pairs.push(Pair { scope, holds: Arc::new(move |a, b| test(a, sign * b + offset)) });
        }
        Self { model, vars, domains, pairs }
    }
}

/// Between them, these reach the square, each source's propagator, the closures that are asked as needed,
/// and plain tables.
const SPANS_AND_PADDINGS: [(i64, usize); 6] =
    [(8, 0), (64, 0), (8, 62), (65, 0), (256, 0), (900, 0)];

#[test]
fn a_network_is_kept_arc_consistent_at_every_node() {
    for (span, padding) in SPANS_AND_PADDINGS {
        let mut failures = 0;
        for seed in 0..60 {
            let Network { model, vars, domains, pairs } =
                Network::new(span, padding, &mut Rng::with_seed(seed));
            let solver = model.solver().unwrap().variable_order(InputOrder);
            let left = match solver.deduce() {
                Deduction::Remaining(left) => {
                    Some(vars.iter().map(|&var| left.values(var).collect()).collect())
                }
                _ => None,
            };
            assert_eq!(left, arc_consistent(&pairs, domains.clone()), "seed {seed}, in\n{model}");

            let mut expected = Tree::default();
            expected.grow(&pairs, domains);
            let Statistics { solutions, failures: failed, .. } = solver.count().statistics();
            assert_eq!(Tree { solutions, failures: failed }, expected, "seed {seed}, in\n{model}");
            failures += failed;
        }
        assert!(failures > 100, "{failures} failures with a span of {span}");
    }
}

#[derive(Default)]
struct Culprits(Vec<Option<String>>);

impl Observer for Culprits {
    fn on_failure(&mut self, failure: &heuristics::Failure<'_>) {
        self.0.push(failure.constraint());
    }
}

fn observed(solver: &Solver) -> (Statistics, Vec<Option<String>>) {
    let culprits = Arc::new(std::sync::Mutex::new(Culprits::default()));
    let statistics = solver.clone().observed_by(culprits.clone()).count().statistics();
    let Culprits(names) = std::mem::take(&mut *culprits.lock().unwrap());
    (statistics, names)
}

#[test]
fn backtracking_counts_the_same_tree_whether_or_not_it_is_watched() {
    let size = |of: Statistics| (of.decisions, of.failures, of.solutions, of.peak_depth);
    let mut saved_checks = 0;
    for seed in 0..100 {
        let Network { mut model, vars, .. } = Network::new(8, 0, &mut Rng::with_seed(seed));
        model.require(all_different(&vars[..3]) & (vars[0] + vars[2]).not_equals(vars[4]));
        let solver = model.solver().unwrap().propagation(Propagation::Backtracking);
        for solver in [solver.clone(), solver.solution_limit(3)] {
            let (watched, culprits) = observed(&solver);
            let unwatched = solver.count().statistics();
            assert_eq!(size(unwatched), size(watched), "seed {seed}, in\n{model}");
            assert_eq!(culprits.len() as u64, watched.failures);
            saved_checks += watched.propagations - unwatched.propagations;
        }
    }
    assert!(saved_checks > 5000, "{saved_checks}");
}

#[test]
fn a_failure_names_the_constraint_that_failed_however_often_it_recurs() {
    let mut model = Model::new();
    model.ints("idle", 3, 0..2);
    let x = model.int("x", [0]);
    let y = model.int("y", 0..3);
    for value in 0..3 {
        model.require((y * y + x).not_equals(value * value)).named(format!("not {value}"));
    }
    let names = |strength| {
        let solver = model.solver().unwrap().propagation(strength).variable_order(InputOrder);
        Vec::from_iter(observed(&solver).1.into_iter().flatten())
    };
    assert_eq!(names(Propagation::ForwardChecking), ["not 2"; 8]);
    assert_eq!(names(Propagation::Backtracking), ["not 0", "not 1", "not 2"].repeat(8));
    assert_eq!(names(Propagation::Full).len(), 1);
}

#[test]
fn a_loose_closure_is_asked_about_few_of_its_pairs() {
    const N: usize = 80;
    static CALLS: AtomicU64 = AtomicU64::new(0);
    let mut model = Model::new();
    let q = model.ints("q", N, 0..N);
    for i in 0..N {
        for j in i + 1..N {
            model.require(predicate([q[i], q[j]], move |[a, b]| {
                CALLS.fetch_add(1, Relaxed);
                a != b && a.abs_diff(b) != (j - i) as u64
            }));
        }
    }
    model.solver().unwrap().solve().into_result().unwrap();
    let all_pairs = (N * (N - 1) / 2 * N * N) as u64;
    assert!(CALLS.load(Relaxed) < all_pairs / 5, "{CALLS:?} of {all_pairs}");
}

#[test]
fn a_distance_of_wide_variables_is_compared_with_a_constant_from_either_side() {
    type Case = (fn(Expr, i64) -> Constraint, fn(i64, i64) -> bool);
    let cases: [Case; 7] = [
        (|distance, k| distance.not_equals(k), |distance, k| distance != k),
        (|distance, k| Expr::from(k).not_equals(distance + 2), |distance, k| distance + 2 != k),
        (|distance, k| (7 - distance).not_equals(k), |distance, k| 7 - distance != k),
        (|distance, k| distance.at_most(k), |distance, k| distance <= k),
        (|distance, k| Expr::from(k).greater_than(distance), |distance, k| distance < k),
        (|distance, k| (7 - distance).at_least(k), |distance, k| 7 - distance >= k),
        (|distance, k| distance.greater_than(k), |distance, k| distance > k),
    ];
    for (number, (state, holds)) in cases.into_iter().enumerate() {
        for k in [-1, 0, 1, 4, 9] {
            let mut model = Model::new();
            let [x, y, z] = ["x", "y", "z"].map(|name| model.int(name, -2..4));
            model.require(state((2 * x - y + z - 1).abs(), k));
            let mut expected = crate::random_models::assignments(&vec![Vec::from_iter(-2..4); 3]);
            expected.retain(|v| holds((2 * v[0] - v[1] + v[2] - 1).abs(), k));
            expected.sort_unstable();
            let found = sorted_solutions(&model.solver().unwrap(), &[x, y, z]);
            assert_eq!(found, expected, "case {number}, with {k}");
        }
    }

    let mut model = Model::new();
    let [x, y] = ["x", "y"].map(|name| model.int(name, 0..1000));
    model.require((x - y).abs().not_equals(7) & x.equals(500));
    let Deduction::Remaining(left) = model.solver().unwrap().deduce() else { panic!() };
    assert!(left.ranges(y).eq([0..=492, 494..=506, 508..=999]));

    let [low, high] =
        ["low", "high"].map(|name| model.int(name, i64::MIN / 2 - 9..i64::MAX / 2 + 9));
    model.require((low - high).abs().not_equals(7));
    assert!(matches!(model.solver(), Err(ModelError::Overflow { .. })));
}

#[test]
fn the_magnitudes_of_a_few_scattered_values_are_domain_consistent() {
    let mut narrowed = 0;
    for seed in 0..400 {
        let rng = &mut Rng::with_seed(seed);
        let xs = Domain::from_iter((0..rng.usize(1..90)).map(|_| rng.i64(-700..700)));
        let results = Domain::from_iter((0..900).map(|_| rng.i64(-50..800)));
        let mut model = Model::new();
        let x = model.int("x", xs.clone());
        let result = model.int("result", results.clone());
        let (view, sign) = if rng.bool() { (x + 3, 1) } else { (3 - x, -1) };
        model.require(view.abs().equals(result - 2));

        let image = |value: i64| (3 + sign * value).abs() + 2;
        let kept = Vec::from_iter(xs.values().filter(|&value| results.contains(image(value))));
        let Deduction::Remaining(left) = model.solver().unwrap().deduce() else {
            assert!(kept.is_empty(), "seed {seed}");
            continue;
        };
        assert_eq!(Vec::from_iter(left.values(x)), kept, "seed {seed}");
        assert!(
            left.values(result).eq(Domain::from_iter(kept.iter().copied().map(image)).values())
        );
        assert_eq!(crate::count(&model), kept.len() as u64);
        narrowed += usize::from(xs.size() * results.size() > 4096 && xs.size() <= 64);
    }
    assert!(narrowed > 100, "{narrowed}");
}
