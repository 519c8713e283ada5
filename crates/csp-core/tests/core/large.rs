//! How much the large forms of constraints prune, at every node of a search, against their rules.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use csp_core::heuristics::{Decision, Random, SearchState, ValueOrder};
use csp_core::*;
use fastrand::Rng;

/// A random value order that first checks the domains.
#[derive(Clone)]
struct Checking<F>(F);

impl<F: Fn(&Domains) + Clone + Send + Sync + 'static> ValueOrder for Checking<F> {
    fn decide(&mut self, var: IntVar, state: &mut SearchState<'_>) -> Decision {
        self.0(state);
        match Random.decide(var, state) {
            Decision::Equal(value) if state.random(1) == 0 => Decision::AtMost(value),
            decision => decision,
        }
    }
}

/// Returns the number of nodes that were checked.
fn check_nodes(model: &Model, nodes: u64, check: impl Fn(&Domains) + Send + Sync + 'static) -> u64 {
    let (check, checked) = (Arc::new(check), Arc::new(AtomicU64::new(0)));
    let counter = Arc::clone(&checked);
    let order = Checking(move |domains: &Domains| {
        counter.fetch_add(1, Ordering::Relaxed);
        check(domains);
    });
    let solver = model.solver().unwrap().variable_order(Random).value_order(order);
    let _ = solver.restarts(Restarts::constant(5)).decision_limit(nodes).count();
    checked.load(Ordering::Relaxed)
}

/// Each has its own position, and some other values near it.
fn banded(model: &mut Model, rng: &mut Rng, count: usize, others: usize) -> Vec<IntVar> {
    let mut values = |at: usize| {
        Vec::from_iter((0..others).map(|_| (at + rng.usize(..9)).saturating_sub(4)).chain([at]))
    };
    (0..count).map(|at| model.int("x", values(at))).collect()
}

#[test]
fn a_long_inverse_keeps_its_pairs_in_step() {
    for seed in 0..6 {
        let (mut model, rng) = (Model::new(), &mut Rng::with_seed(seed));
        let x =
            if seed == 0 { model.ints("x", 260, -1..300) } else { banded(&mut model, rng, 260, 7) };
        let y = if seed % 3 == 2 { x.clone() } else { model.ints("y", 260, 0..260) };
        model.require(inverse(&x, &y));
        if seed % 2 == 1 {
            model.require(all_different(&x) & x[7].less_than(x[8]));
        }
        let checked = check_nodes(&model, 400, move |left| {
            for (one, other) in [(&x, &y), (&y, &x)] {
                for (&var, at) in one.iter().zip(0..) {
                    assert!(left.values(var).all(|it| left.contains(other[it as usize], at)));
                    assert!(left.value(var).is_none_or(|it| left.is_fixed(other[it as usize])));
                }
            }
        });
        assert!(checked > 20);
    }
}

#[test]
fn long_lists_with_few_open_places_have_the_right_counts() {
    type Post = fn(&mut Model, &[IntVar]) -> Constraint;
    let cases: [(Post, u64); 6] = [
        (|_, x| all_different(x), 120),
        (|_, x| all_different_with(x, Consistency::Domain), 120),
        (|_, x| circuit(x), 24),
        (|_, x| !circuit(x), 5_u64.pow(5) - 24),
        (|model, x| inverse(x, model.ints("y", 300, 0..300)), 120),
        (|model, x| inverse(x, model.ints("y", 300, 0..300)) | x[59].equals(-1), 120),
    ];
    for (number, (post, expected)) in cases.into_iter().enumerate() {
        let mut model = Model::new();
        let open = [0, 60, 120, 180, 240];
        let x = Vec::from_iter((0..300).map(|at| match at % 60 {
            59 => model.int("x", open),
            _ => model.int("x", [at + 1]),
        }));
        let constraint = post(&mut model, &x);
        model.require(constraint);
        let solver = model.solver().unwrap();
        assert_eq!(solver.count().exact(), Some(expected), "case {number}");
        let forward = solver.propagation(Propagation::ForwardChecking);
        assert!(number > 4 || forward.count().exact() == Some(expected), "case {number}");
    }
}

#[test]
fn a_long_circuit_has_a_way_between_any_two_nodes_and_no_needless_step() {
    for seed in 0..6 {
        let (mut model, rng) = (Model::new(), &mut Rng::with_seed(seed));
        let next = banded(&mut model, rng, 70, 30);
        model.require(circuit(&next));
        let checked = check_nodes(&model, 300, move |left| {
            let leads = |from: usize, to: usize| left.contains(next[from], to as i64);
            for is_forward in [true, false] {
                let mut reached = vec![0];
                for at in 0..70 {
                    let (node, mut new) = (reached[at], Vec::from_iter(0..70));
                    new.retain(|&it| if is_forward { leads(node, it) } else { leads(it, node) });
                    new.retain(|it| !reached.contains(it));
                    reached.extend(new);
                }
            }
            for node in 0..70 {
                let before = Vec::from_iter((0..70).filter(|&it| leads(it, node)));
                assert!(before.len() > 1 || left.is_fixed(next[before[0]]));
                let chain =
                    std::iter::successors(Some(node), |&it| Some(left.value(next[it])? as usize));
                assert!(!leads(chain.last().unwrap(), node));
            }
        });
        assert!(checked > 20);
    }
}

#[test]
fn a_table_with_a_column_of_numbers_is_domain_consistent() {
    for seed in 0..8 {
        let (mut model, rng) = (Model::new(), &mut Rng::with_seed(seed));
        let spread = [1, 90][seed as usize % 2];
        let row = |_| vec![rng.i64(0..9), rng.i64(0..9), rng.i64(0..9), rng.i64(0..800) * spread];
        let rows = Vec::from_iter((0..900).map(row));
        let (x, number) = (model.ints("x", 5, 0..9), model.ints("number", 2, 0..800 * spread));
        let scopes = [[x[0], x[1], x[2], number[0]], [x[2], x[3], x[4], number[1]]];
        model.require(table(scopes[0], &rows) & table(scopes[1], &rows));
        model.require(number[0].less_than(number[1]));
        let pairs = rows.iter().flat_map(|a| rows.iter().map(move |b| (a, b)));
        let fitting = pairs.filter(|(a, b)| a[2] == b[0] && a[3] < b[3]);
        let expected = std::collections::HashSet::<_>::from_iter(fitting).len() as u64;
        assert_eq!(model.solver().unwrap().count().exact(), Some(expected));
        let checked = check_nodes(&model, 200, move |left| {
            for scope in scopes {
                let is_live = |row: &&Vec<i64>| (0..4).all(|at| left.contains(scope[at], row[at]));
                for (at, &var) in scope.iter().enumerate() {
                    let supported =
                        Domain::from_iter(rows.iter().filter(is_live).map(|row| row[at]));
                    assert!(left.values(var).eq(supported.values()));
                }
            }
        });
        assert!(checked > 20);
    }
}

/// A task's earliest start, latest end and length.
type Window = (i64, i64, i64);

fn subsets(windows: &[Window]) -> impl Iterator<Item = (usize, Window)> {
    (1..1_usize << windows.len()).map(|set| {
        let members = (0..windows.len()).filter(|at| set >> at & 1 == 1).map(|at| windows[at]);
        (set, members.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1), a.2 + b.2)).unwrap())
    })
}

fn assert_no_edge_is_left(windows: &[Window]) {
    for (set, (from, until, work)) in subsets(windows) {
        assert!(from + work <= until);
        for (at, &(start, _, length)) in windows.iter().enumerate() {
            let is_last = set >> at & 1 == 0 && from.min(start) + work + length > until;
            assert!(!is_last || start >= from + work);
        }
    }
}

#[test]
fn scheduling_leaves_nothing_that_its_rules_would_take() {
    let mut checked = 0;
    for seed in 0..400 {
        let (mut model, rng) = (Model::new(), &mut Rng::with_seed(seed));
        let (capacity, origin) = (rng.i64(1..=2), rng.choice([0, 1 << 40]).unwrap());
        let tasks = Vec::from_iter((0..rng.usize(3..8)).map(|_| {
            let from = origin + rng.i64(0..20 / capacity);
            (model.int("start", from..from + rng.i64(1..24 / capacity)), rng.i64(1..7))
        }));
        let all = tasks.iter().map(|&(start, length)| Task::new(start, length));
        model.require(if capacity == 1 {
            disjunctive(all)
        } else {
            cumulative(all.map(|it| (it, 1)), 2)
        });
        checked += check_nodes(&model, 12, move |left| {
            let window = |&(start, length): &(IntVar, i64)| {
                (left.min(start), left.max(start) + length, length)
            };
            let windows = Vec::from_iter(tasks.iter().map(window));
            assert!(
                subsets(&windows).all(|(_, (from, until, work))| work <= capacity * (until - from))
            );
            if capacity == 1 {
                assert_no_edge_is_left(&windows);
                assert_no_edge_is_left(&Vec::from_iter(
                    windows.iter().map(|it| (-it.1, -it.0, it.2)),
                ));
            }
        });
    }
    assert!(checked > 1000);
}

#[test]
fn a_task_is_no_longer_than_the_room_before_the_next() {
    let mut model = Model::new();
    let (length, later) = (model.int("length", 2..20), model.int("later", 3..=9));
    model.require(disjunctive([Task::new(1, length), Task::new(later, 2), Task::new(15, 1)]));
    crate::globals::assert_deduced(&model, length, 2..=8);
}

#[test]
fn a_long_look_up_keeps_just_the_places_of_the_values_left() {
    let (mut model, rng) = (Model::new(), &mut Rng::with_seed(0));
    let items = Vec::from_iter((0..3000).map(|_| rng.i64(0..200_000)));
    let (index, result) = (model.int("index", 0..1 << 20), model.int("result", 0..1 << 20));
    model.require(element(&items, index).equals(result));
    assert_eq!(model.solver().unwrap().count().exact(), Some(3000));
    let checked = check_nodes(&model, 100, move |left| {
        let is_left = |&at: &usize| left.contains(index, at as i64);
        let values = Domain::from_iter((0..3000).filter(is_left).map(|at| items[at]));
        assert!(left.values(result).eq(values.values()));
    });
    assert!(checked > 20);
}
