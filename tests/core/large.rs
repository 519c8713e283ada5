//! How much the large forms of constraints prune, at every node of a search, against their rules.

use std::collections::HashSet;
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

/// Calls `check` at each node of a random search. Returns the number of nodes that were checked.
fn check_nodes(model: &Model, nodes: u64, check: impl Fn(&Domains) + Send + Sync + 'static) -> u64 {
    let check = Arc::new(check);
    let checked = Arc::new(AtomicU64::new(0));
    let counter = Arc::clone(&checked);
    let order = Checking(move |domains: &Domains| {
        counter.fetch_add(1, Ordering::Relaxed);
        check(domains);
    });
    let solver = model.solver().unwrap().variable_order(Random).value_order(order);
    let _ = solver.restarts(Restarts::constant(5)).decision_limit(nodes).count();
    checked.load(Ordering::Relaxed)
}

/// Variables that each have their own position as a value, and some other values near it.
fn banded(model: &mut Model, rng: &mut Rng, count: usize, others: usize) -> Vec<IntVar> {
    let mut vars = Vec::new();
    for at in 0..count {
        let mut values = vec![at];
        for _ in 0..others {
            values.push((at + rng.usize(..9)).saturating_sub(4));
        }
        vars.push(model.int("x", values));
    }
    vars
}

#[test]
fn a_long_inverse_keeps_its_pairs_in_step() {
    for seed in 0..6 {
        let rng = &mut Rng::with_seed(seed);
        let mut model = Model::new();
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
                    assert!(left.values(var).all(|value| left.contains(other[value as usize], at)));
                    assert!(
                        left.value(var).is_none_or(|value| left.is_fixed(other[value as usize]))
                    );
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
        let mut x = Vec::new();
        for at in 0..300 {
            x.push(if at % 60 == 59 { model.int("x", open) } else { model.int("x", [at + 1]) });
        }
        let constraint = post(&mut model, &x);
        model.require(constraint);
        let solver = model.solver().unwrap();
        assert_eq!(solver.count().exact(), Some(expected), "case {number}");
        if number <= 4 {
            let forward = solver.propagation(Propagation::ForwardChecking);
            assert_eq!(forward.count().exact(), Some(expected), "case {number}");
        }
    }
}

/// How many of the nodes can be reached from node 0.
fn count_reachable(nodes: usize, leads: impl Fn(usize, usize) -> bool) -> usize {
    let mut reached = vec![0];
    let mut pending = vec![0];
    while let Some(from) = pending.pop() {
        for to in 0..nodes {
            if leads(from, to) && !reached.contains(&to) {
                reached.push(to);
                pending.push(to);
            }
        }
    }
    reached.len()
}

#[test]
fn a_long_circuit_has_a_way_between_any_two_nodes_and_no_needless_step() {
    for seed in 0..6 {
        let rng = &mut Rng::with_seed(seed);
        let mut model = Model::new();
        let next = banded(&mut model, rng, 70, 30);
        model.require(circuit(&next));

        let checked = check_nodes(&model, 300, move |left| {
            let leads = |from: usize, to: usize| left.contains(next[from], to as i64);
            assert_eq!(count_reachable(70, leads), 70);
            assert_eq!(count_reachable(70, |from, to| leads(to, from)), 70);

            for node in 0..70 {
                // A node's only predecessor must lead to it.
                let before = Vec::from_iter((0..70).filter(|&from| leads(from, node)));
                assert!(before.len() > 1 || left.is_fixed(next[before[0]]));

                // No chain of fixed steps may close early.
                let mut end = node;
                while let Some(successor) = left.value(next[end]) {
                    end = successor as usize;
                }
                assert!(!leads(end, node));
            }
        });
        assert!(checked > 20);
    }
}

#[test]
fn a_table_with_a_column_of_numbers_is_domain_consistent() {
    for seed in 0..8 {
        let rng = &mut Rng::with_seed(seed);
        let mut model = Model::new();
        let spread = [1, 90][seed as usize % 2];
        let row = |_| vec![rng.i64(0..9), rng.i64(0..9), rng.i64(0..9), rng.i64(0..800) * spread];
        let rows = Vec::from_iter((0..900).map(row));
        let x = model.ints("x", 5, 0..9);
        let number = model.ints("number", 2, 0..800 * spread);
        let scopes = [[x[0], x[1], x[2], number[0]], [x[2], x[3], x[4], number[1]]];
        model.require(table(scopes[0], &rows) & table(scopes[1], &rows));
        model.require(number[0].less_than(number[1]));

        let mut fitting = HashSet::new();
        for first in &rows {
            for second in &rows {
                if first[2] == second[0] && first[3] < second[3] {
                    fitting.insert((first, second));
                }
            }
        }
        assert_eq!(model.solver().unwrap().count().exact(), Some(fitting.len() as u64));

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

/// The earliest start, the latest end and the total length of a task, or of a set of tasks.
#[derive(Clone, Copy)]
struct Window {
    from: i64,
    until: i64,
    work: i64,
}

impl Window {
    fn joined(self, other: Self) -> Self {
        Self {
            from: self.from.min(other.from),
            until: self.until.max(other.until),
            work: self.work + other.work,
        }
    }

    /// The window with time running backwards.
    fn mirrored(self) -> Self {
        Self { from: -self.until, until: -self.from, work: self.work }
    }
}

/// Each set of the tasks but the empty one, as bits, with its window.
fn subsets(tasks: &[Window]) -> impl Iterator<Item = (usize, Window)> {
    (1..1_usize << tasks.len()).map(|set| {
        let members = (0..tasks.len()).filter(|at| set >> at & 1 == 1).map(|at| tasks[at]);
        (set, members.reduce(Window::joined).unwrap())
    })
}

/// Edge finding: a task that must come last beside a set starts after all the work of that set.
fn assert_no_edge_is_left(tasks: &[Window]) {
    for (set, Window { from, until, work }) in subsets(tasks) {
        assert!(from + work <= until);
        for (at, task) in tasks.iter().enumerate() {
            let is_outside = set >> at & 1 == 0;
            if is_outside && from.min(task.from) + work + task.work > until {
                assert!(task.from >= from + work);
            }
        }
    }
}

#[test]
fn scheduling_leaves_nothing_that_its_rules_would_take() {
    let mut checked = 0;
    for seed in 0..400 {
        let rng = &mut Rng::with_seed(seed);
        let mut model = Model::new();
        let capacity = rng.i64(1..=2);
        let origin = rng.choice([0, 1 << 40]).unwrap();
        let mut tasks = Vec::new();
        for _ in 0..rng.usize(3..8) {
            let from = origin + rng.i64(0..20 / capacity);
            let start = model.int("start", from..from + rng.i64(1..24 / capacity));
            let length = rng.i64(1..7);
            tasks.push((start, length));
        }
        let all = tasks.iter().map(|&(start, length)| Task::new(start, length));
        model.require(if capacity == 1 {
            disjunctive(all)
        } else {
            cumulative(all.map(|task| (task, 1)), 2)
        });

        checked += check_nodes(&model, 12, move |left| {
            let mut windows = Vec::new();
            for &(start, length) in &tasks {
                windows.push(Window {
                    from: left.min(start),
                    until: left.max(start) + length,
                    work: length,
                });
            }
            for (_, Window { from, until, work }) in subsets(&windows) {
                assert!(work <= capacity * (until - from));
            }
            if capacity == 1 {
                assert_no_edge_is_left(&windows);
                assert_no_edge_is_left(&Vec::from_iter(windows.into_iter().map(Window::mirrored)));
            }
        });
    }
    assert!(checked > 1000);
}

#[test]
fn a_task_is_no_longer_than_the_room_before_the_next() {
    let mut model = Model::new();
    let length = model.int("length", 2..20);
    let later = model.int("later", 3..=9);
    model.require(disjunctive([Task::new(1, length), Task::new(later, 2), Task::new(15, 1)]));
    crate::globals::assert_deduced(&model, length, 2..=8);
}

#[test]
fn a_long_look_up_keeps_just_the_places_of_the_values_left() {
    let rng = &mut Rng::with_seed(0);
    let mut model = Model::new();
    let items = Vec::from_iter((0..3000).map(|_| rng.i64(0..200_000)));
    let index = model.int("index", 0..1 << 20);
    let result = model.int("result", 0..1 << 20);
    model.require(element(&items, index).equals(result));
    assert_eq!(model.solver().unwrap().count().exact(), Some(3000));

    let checked = check_nodes(&model, 100, move |left| {
        let is_left = |&at: &usize| left.contains(index, at as i64);
        let values = Domain::from_iter((0..3000).filter(is_left).map(|at| items[at]));
        assert!(left.values(result).eq(values.values()));
    });
    assert!(checked > 20);
}
