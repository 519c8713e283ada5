//! A stopped search says so, wherever it was stopped.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::time::Duration;

use csp_core::propagation::{Conflict, Context, Cost, Propagator, Setup, Status};
use csp_core::*;

use crate::propagators::AtMost;
use crate::{STRENGTHS, queens_solver};

#[test]
fn a_stopped_count_is_a_lower_bound() {
    let solver = queens_solver(22).time_limit(Duration::from_millis(10));
    for strength in STRENGTHS {
        for threads in [1, 3] {
            let count = solver.clone().propagation(strength).threads(threads).count();
            assert_eq!((count.exact(), count.stopped()), (None, Some(StopReason::TimeLimit)));
            assert_eq!(count.to_string(), format!("at least {}", count.at_least()));
        }
    }
}

#[test]
fn the_limit_holds_inside_one_propagation() {
    let mut model = Model::new();
    let [x, y] = ["x", "y"].map(|name| model.int(name, 0..10_i64.pow(15)));
    model.require(AtMost(x + 1, y));
    model.require(AtMost(y + 1, x));
    let solver = model.solver().unwrap().time_limit(Duration::from_millis(20));
    assert!(matches!(solver.solve(), Outcome::Stopped(StopReason::TimeLimit)));
}

#[test]
fn a_limit_of_zero_stops_at_once_and_the_longest_never_does() {
    let solver = queens_solver(8);
    assert_eq!(solver.clone().time_limit(Duration::ZERO).count().to_string(), "at least 0");
    assert_eq!(solver.time_limit(Duration::MAX).count().to_string(), "92");
}

#[test]
fn a_cancelled_iterator_ends_for_good() {
    let flag = Arc::new(AtomicBool::new(false));
    let mut solutions = queens_solver(10).cancel_on(flag.clone()).solutions();
    assert!(solutions.next().is_some());
    assert_eq!(solutions.stopped(), None);

    flag.store(true, Ordering::Relaxed);
    assert!(solutions.by_ref().count() < 723);
    flag.store(false, Ordering::Relaxed);
    assert!(solutions.next().is_none());
    assert_eq!(solutions.stopped(), Some(StopReason::Cancelled));
}

/// Sets a flag when it runs.
#[derive(Clone)]
struct Alarm(Arc<AtomicBool>);

impl Propagator for Alarm {
    fn setup(&mut self, setup: &mut Setup<'_>) {
        setup.cost(Cost::Constant);
    }

    fn propagate(&mut self, _: &mut Context<'_>) -> Result<Status, Conflict> {
        self.0.store(true, Ordering::Relaxed);
        Ok(Status::Entailed)
    }
}

/// After many quick runs the flag is read seldom, and the constraint has only a run or two.
#[test]
fn one_long_run_of_a_built_in_propagator_is_interrupted() {
    const N: i64 = 70_000;
    fn tasks(starts: impl IntoIterator<Item = impl Into<Expr>>) -> impl Iterator<Item = Task> {
        starts.into_iter().map(|start| Task::new(start, 1))
    }
    let constraints: [fn(&[IntVar]) -> Constraint; 15] = [
        |x| disjunctive(tasks(x)),
        |_| !disjunctive(tasks(0..N)),
        |x| cumulative(tasks(x).map(|task| (task, 1)), 2),
        |x| all_different_with(x, Consistency::Domain),
        |x| all_different_with(x, Consistency::Bounds),
        |x| circuit(x),
        |x| inverse(x, x),
        |x| element(0..N, x[0]).equals(x[1]),
        |x| element(&x[2..], x[0]).equals(x[1]),
        |x| table(&x[..2], (0..N).map(|value| [value, value])),
        |x| table_forbidding(&x[..2], (0..N).map(|value| [value, value])),
        |x| regular(&x[..9], &Automaton::new(0, (0..N).map(|letter| (0, letter, 0)), [0])),
        |x| global_cardinality(x, [(1, 0..=1)]),
        |x| max(&x[1..]).equals(x[0]),
        |x| lex_at_most(x, x.iter().rev()),
    ];
    for (number, constraint) in constraints.into_iter().enumerate() {
        let flag = Arc::new(AtomicBool::new(false));
        let mut model = Model::new();
        let x = model.ints("x", N as usize, 0..N);
        let quick_runs = all((0..200).map(|_| Alarm(Arc::default())));
        model.require(quick_runs & Alarm(flag.clone()));
        model.require(constraint(&x));

        let left = model.solver().unwrap().cancel_on(flag).deduce();
        assert!(matches!(left, Deduction::Stopped(StopReason::Cancelled)), "constraint {number}");
    }
}

#[test]
fn a_closure_is_not_called_on_and_on_after_a_stop() {
    let flag = Arc::new(AtomicBool::new(false));
    let calls = Arc::new(AtomicUsize::new(0));
    let alarm = Arc::clone(&flag);
    let counter = Arc::clone(&calls);
    let mut model = Model::new();
    let x = model.int("x", 0..60_000);
    model.require(predicate([x], move |_| {
        alarm.store(true, Ordering::Relaxed);
        counter.fetch_add(1, Ordering::Relaxed);
        false
    }));

    let outcome = model.solver().unwrap().cancel_on(flag).solve();
    assert_eq!(outcome, Outcome::Stopped(StopReason::Cancelled));
    assert_eq!(calls.load(Ordering::Relaxed), 1);
}

#[test]
fn a_constraint_with_too_much_state_is_refused() {
    let mut model = Model::new();
    let x = model.ints("x", 300_000, 0..2);
    let counter = Automaton::new(0, (0..300_000).map(|state| (state, 1, state + 1)), [5]);
    model.require(regular(&x, &counter)).named("count");
    let expected = "the constraint `count` takes the state of a search past 8 GiB, the limit";
    assert_eq!(model.solver().unwrap_err().to_string(), expected);
}

#[test]
fn too_many_variables_or_constraints_are_an_error() {
    #[track_caller]
    fn assert_too_many<Declared>(declare: fn(&mut Model) -> Declared) {
        let mut model = Model::new();
        declare(&mut model);
        model.int("later", 0..9);
        let expected = "the declaration of `many` takes the model past 2^28 variables, the limit";
        assert_eq!(model.clone().solver().unwrap_err().to_string(), expected);
        assert_eq!(model.local_search().unwrap_err().to_string(), expected);
    }
    assert_too_many(|model| model.ints("many", (1 << 28) + 1, 0..9));
    assert_too_many(|model| model.bools("many", usize::MAX));
    assert_too_many(|model| model.choices("many", 1 << 29, ['a', 'b']));
    assert_too_many(|model| model.int_grid("many", 1 << 15, 1 << 15, 0..9).rows().count());
    assert_too_many(|model| model.bool_grid("many", usize::MAX, 2));
    assert_too_many(|model| model.choice_grid("many", 1 << 28, 2, ['a', 'b']));

    let mut model = Model::new();
    model.require_lazily(usize::MAX, |_| Constraint::constant(true));
    assert!(matches!(model.solver(), Err(ModelError::TooManyConstraints { .. })));
}
