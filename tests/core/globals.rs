//! Each global constraint through the harness, at the level that its documentation claims.

use csp_core::testing::Harness;
use csp_core::*;
use fastrand::Rng;

use crate::distinct;

/// Runs a harness for each of some random sets of parameters, each on seeds of its own.
pub(crate) fn with_parameters<'a>(
    sets: u64,
    cases: u64,
    harness: impl Fn(&mut Rng) -> Harness<'a>,
) {
    for set in 0..sets {
        harness(&mut Rng::with_seed(set)).seeds(set * cases..(set + 1) * cases).run();
    }
}

/// The items, `N` at a time. A shorter group at the end is left out.
pub(crate) fn in_groups<T: Copy, const N: usize>(items: &[T]) -> impl Iterator<Item = [T; N]> {
    let (groups, _) = items.as_chunks();
    groups.iter().copied()
}

/// Asserts that propagation alone leaves the variable just these values.
#[track_caller]
pub(crate) fn assert_deduced(model: &Model, var: IntVar, expected: impl IntoIterator<Item = i64>) {
    let Deduction::Remaining(left) = model.solver().unwrap().deduce() else {
        panic!("no solution")
    };
    assert_eq!(Vec::from_iter(left.values(var).take(100)), Vec::from_iter(expected));
}

#[track_caller]
fn assert_refuted(model: &Model) {
    assert!(matches!(model.solver().unwrap().deduce(), Deduction::NoSolution));
}

#[test]
fn all_different_at_each_level() {
    for level in [Consistency::Bounds, Consistency::Domain] {
        let harness = || {
            Harness::new(0..=6, distinct, move |x| all_different_with(x, level)).consistency(level)
        };
        harness().extreme_values().run();
        harness().values(0..5).run();
        harness().values([0, 1, 2, 100, 101]).run();
    }
}

#[test]
fn all_different_but_for_zero() {
    let holds = |v: &[i64]| {
        let nonzero = Vec::from_iter(v.iter().copied().filter(|&value| value != 0));
        distinct(&nonzero)
    };
    Harness::new(0..=6, holds, |x| all_different_except(x, 0)).run();

    let mut model = Model::new();
    let x = model.int("x", 0..3);
    model.require(all_different_except([x, 0.into(), 1.into()], 0));
    assert_deduced(&model, x, [0, 2]);
}

#[test]
fn tables() {
    for allows in [true, false] {
        with_parameters(40, 25, |rng| {
            let width = rng.usize(0..=4);
            let count = rng.choice([0, 1, 5, 20, 70, 200]).unwrap();
            let values = [-1, 0, 2, 70];
            let mut rows = Vec::new();
            for _ in 0..count {
                rows.push(Vec::from_iter((0..width).map(|_| rng.choice(values).unwrap())));
            }

            let listed = rows.clone();
            let holds = move |v: &[i64]| listed.iter().any(|row| row == v) == allows;
            let post = move |x: &[IntVar]| {
                if allows { table(x, &rows) } else { table_forbidding(x, &rows) }
            };
            Harness::new(width..=width, holds, post)
                .consistency(Consistency::Domain)
                .values([-1, 0, 2, 70, 71])
        });
    }
}

#[test]
fn closures() {
    let test = |v: &[i64]| {
        let hash = v.iter().fold(1, |hash, value| (hash * 31 + value).rem_euclid(1009));
        hash % 3 == 0
    };
    Harness::new(0..=5, test, move |x| slice_predicate(x, test))
        .consistency(Consistency::Domain)
        .run();
    Harness::new(2..=2, test, move |x| predicate([x[0], x[1]], move |v| test(&v))).run();
    // The auxiliaries' ranges are too wide to tabulate.
    let scaled = move |v: &[i64]| test(&Vec::from_iter(v.iter().map(|value| value * 50)));
    Harness::new(1..=4, scaled, move |x| slice_predicate(x.iter().map(|x| x * 50), test))
        .values(-3..3)
        .run();
}

#[test]
fn a_closure_too_large_to_tabulate_checks_forward() {
    let mut model = Model::new();
    let x = model.ints("x", 2, 0..5000);
    model.require(predicate([x[0], x[1]], |[a, b]| a * a == b));
    for strength in [Propagation::Full, Propagation::ForwardChecking] {
        let solver = model.solver().unwrap().propagation(strength);
        let count = solver.assuming([x[0].less_than(200)]).unwrap().count();
        assert_eq!(count.exact(), Some(71));
        assert!(count.statistics().decisions < 400);
    }
}

fn occurrences(values: &[i64], value: i64) -> i64 {
    values.iter().filter(|&&other| other == value).count() as i64
}

#[test]
fn counts() {
    let holds = |v: &[i64]| occurrences(&v[1..], 1) == v[0];
    Harness::new(1..=6, holds, |x| count(&x[1..], 1).equals(x[0]))
        .values(0..3)
        .consistency(Consistency::Domain)
        .run();

    let holds = |v: &[i64]| occurrences(&v[2..], 2) == v[0] && occurrences(&v[2..], 0) == v[1];
    Harness::new(2..=6, holds, |x| global_cardinality(&x[2..], [(2, x[0]), (0, x[1])]))
        .values(0..3)
        .run();

    with_parameters(40, 25, |rng| {
        let ranges = [0, 1, 3].map(|value| (value, rng.i64(-1..=2)..=rng.i64(0..=3)));
        let copy = ranges.clone();
        let holds = move |v: &[i64]| {
            copy.iter().all(|(value, range)| range.contains(&occurrences(v, *value)))
        };
        Harness::new(0..=6, holds, move |x| global_cardinality(x, ranges.clone())).values(0..4)
    });
}

#[test]
fn counts_must_fit_together() {
    let mut model = Model::new();
    let x = model.ints("x", 4, 0..3);
    model.require(global_cardinality(&x, [(1, 2..=4), (2, 2..=4)]));
    assert_deduced(&model, x[0], [1, 2]);
    model.require(global_cardinality(&x, [(1, 0..=1), (2, 0..=2)]));
    assert_refuted(&model);
}

#[test]
fn inverses() {
    for n in 0..=3 {
        let holds = move |v: &[i64]| {
            (0..n).all(|i| (0..n as i64).contains(&v[i]) && v[n + v[i] as usize] == i as i64)
        };
        let harness = Harness::new(2 * n..=2 * n, holds, move |x| inverse(&x[..n], &x[n..]));
        harness.values([-1, 0, 0, 1, 1, 2, 2]).seeds(0..600).run();
    }

    let mut model = Model::new();
    let forward = model.ints("forward", 4, 0..9);
    let backward = model.ints("backward", 4, 0..9);
    model.require(inverse(&forward, &backward) & forward[2].not_equals(1));
    assert_deduced(&model, backward[1], [0, 1, 3]);
    assert_eq!(model.solver().unwrap().count().exact(), Some(18));
}

/// How many steps along `next` first lead from a node back to it, if any do.
pub(crate) fn cycle_length(next: &[i64], start: usize) -> Option<usize> {
    let mut node = start;
    for steps in 1..=next.len() {
        node = usize::try_from(*next.get(node)?).ok()?;
        if node == start {
            return Some(steps);
        }
    }
    None
}

#[test]
fn circuits() {
    let holds = |next: &[i64]| next.is_empty() || cycle_length(next, 0) == Some(next.len());
    for n in 0..=5 {
        Harness::new(n..=n, holds, |x| circuit(x))
            .values(-1..=n as i64)
            .consistency(Consistency::Value)
            .seeds(0..200)
            .run();
        Harness::new(n + 1..=n + 1, holds, |x| circuit(x)).values(0..=n as i64).seeds(0..400).run();
    }

    let mut model = Model::new();
    let next = model.ints("next", 7, 0..7);
    model.require(circuit(&next));
    assert_eq!(model.solver().unwrap().count().exact(), Some(720));
    model.require(next[0].equals(3) & next[3].equals(5));
    assert_deduced(&model, next[5], [1, 2, 4, 6]);
}

#[test]
fn lexicographic_order() {
    for n in 0..=3 {
        let at_most = Harness::new(
            2 * n..=2 * n,
            move |v| v[..n] <= v[n..],
            move |x| lex_at_most(&x[..n], &x[n..]),
        );
        let less_than = Harness::new(
            2 * n..=2 * n,
            move |v| v[..n] < v[n..],
            move |x| lex_less_than(&x[..n], &x[n..]),
        );
        for harness in [at_most, less_than] {
            let harness = if n < 2 { harness.extreme_values() } else { harness.values([0, 1, 3]) };
            harness.consistency(Consistency::Domain).seeds(0..500).run();
        }
    }
}

#[test]
fn automata() {
    with_parameters(50, 25, |rng| {
        let mut steps = Vec::new();
        for _ in 0..rng.usize(0..12) {
            steps.push((rng.u8(..3), rng.i64(-1..2), rng.u8(..3)));
        }
        let accepting: Vec<u8> = (0..4).filter(|_| rng.bool()).collect();
        let automaton = Automaton::new(1, steps.clone(), accepting.clone());

        let holds = move |word: &[i64]| {
            let mut states = vec![1];
            for &letter in word {
                let mut reached = Vec::new();
                for &(from, read, to) in &steps {
                    if states.contains(&from) && read == letter {
                        reached.push(to);
                    }
                }
                states = reached;
            }
            states.iter().any(|state| accepting.contains(state))
        };
        Harness::new(0..=5, holds, move |x| regular(x, &automaton))
            .values(-1..=2)
            .consistency(Consistency::Domain)
    });
}

/// Whether the tasks keep within the capacity. Each task is a start, a duration and a demand.
pub(crate) fn fits(tasks: &[[i64; 3]], capacity: i64) -> bool {
    let load_at = |time| {
        let mut load = 0;
        for &[start, duration, demand] in tasks {
            if (start..start + duration).contains(&time) {
                load += demand;
            }
        }
        load
    };
    let is_allowed = |&[start, duration, demand]: &[i64; 3]| {
        duration >= 0 && demand >= 0 && load_at(start) <= capacity
    };
    capacity >= 0 && tasks.iter().all(is_allowed)
}

#[test]
fn disjunctives() {
    let holds = |v: &[i64]| {
        let tasks = in_groups(v).map(|[start, length]| [start, length, 1]);
        fits(&Vec::from_iter(tasks), 1)
    };
    let post =
        |x: &[IntVar]| disjunctive(in_groups(x).map(|[start, length]| Task::new(start, length)));
    for n in 0..=3 {
        Harness::new(2 * n..=2 * n, holds, post).values(-1..=4).seeds(0..400).run();
    }

    with_parameters(50, 30, |rng| {
        let lengths = [(); 5].map(|()| rng.i64(0..=4));
        let holds = move |starts: &[i64]| {
            let tasks = starts.iter().zip(lengths).map(|(&start, length)| [start, length, 1]);
            fits(&Vec::from_iter(tasks), 1)
        };
        let post = move |starts: &[IntVar]| {
            disjunctive(starts.iter().zip(lengths).map(|(start, length)| Task::new(start, length)))
        };
        Harness::new(2..=5, holds, post).values(-2..=9)
    });
}

#[test]
fn edge_finding_puts_a_task_after_a_group() {
    let mut model = Model::new();
    let early = model.ints("early", 2, 1..=5);
    let late = model.int("late", 0..=9);
    model.require(disjunctive([
        Task::new(early[0], 3),
        Task::new(early[1], 3),
        Task::new(late, 3),
    ]));
    assert_deduced(&model, late, 7..=9);
}

#[test]
fn cumulatives() {
    let holds = |v: &[i64]| fits(&Vec::from_iter(in_groups(&v[1..])), v[0]);
    let post = |x: &[IntVar]| {
        let tasks =
            in_groups(&x[1..]).map(|[start, length, demand]| (Task::new(start, length), demand));
        cumulative(tasks, x[0])
    };
    for arity in [1, 4, 7] {
        Harness::new(arity..=arity, holds, post).values([-1, 0, 1, 1, 2, 2, 3]).seeds(0..700).run();
    }

    with_parameters(50, 30, |rng| {
        let sizes = [(); 5].map(|()| (rng.i64(0..=4), rng.i64(0..=3)));
        let capacity = rng.i64(2..=4);
        let holds = move |starts: &[i64]| {
            let tasks =
                starts.iter().zip(sizes).map(|(&start, (length, demand))| [start, length, demand]);
            fits(&Vec::from_iter(tasks), capacity)
        };
        let post = move |starts: &[IntVar]| {
            let tasks = starts
                .iter()
                .zip(sizes)
                .map(|(start, (length, demand))| (Task::new(start, length), demand));
            cumulative(tasks, capacity)
        };
        Harness::new(2..=5, holds, post).values(-2..=5)
    });
}

#[test]
fn a_timetable_moves_tasks_and_energy_refutes() {
    let mut model = Model::new();
    let start = model.int("start", 1..=6);
    model.require(cumulative([(Task::new(2, 3), 2), (Task::new(start, 2), 2)], 3));
    assert_deduced(&model, start, 5..=6);

    let starts = model.ints("start", 7, 0..=4);
    model.require(cumulative(starts.iter().map(|start| (Task::new(start, 2), 1)), 2));
    assert_refuted(&model);
}
