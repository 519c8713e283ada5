//! Local search, against the tree search and `Model::check`.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering};
use std::time::Duration;

use csp_core::*;
use fastrand::Rng;

use crate::propagators::{AtMost, Same, SomeIsOne};
use crate::queens;

/// Random constraints and expressions of every kind, over some variables.
struct Generator<'a> {
    rng: Rng,
    vars: &'a [IntVar],
}

impl Generator<'_> {
    fn view(&mut self) -> IntVar {
        let var = self.vars[self.rng.usize(..self.vars.len())];
        let constant = self.rng.i64(-1..=3).into();
        let views = [var, var, var, var + 1, 2 - var, constant];
        views[self.rng.usize(..views.len())]
    }

    fn list(&mut self, length: usize, depth: u32) -> Vec<Expr> {
        (0..length).map(|_| self.expression(depth)).collect()
    }

    fn expression(&mut self, depth: u32) -> Expr {
        if depth == 0 || !self.rng.bool() {
            return self.view().into();
        }
        let depth = depth - 1;
        let x = self.expression(depth);
        let y = self.expression(depth);
        let length = self.rng.usize(..4);
        match self.rng.u8(..13) {
            0 => x + self.rng.i64(-2..=3) * y,
            1 => x - y,
            2 => x * y,
            3 => x / y,
            4 => x % y,
            5 => x.abs(),
            6 => x.max(y),
            7 => min(self.list(length + 1, depth)),
            8 => element(self.list(length, depth), x),
            9 => Grid::from_fn(2, length, |_, _| self.view()).at(x, y),
            10 => count(self.list(length, depth), 1),
            11 => &x * (&x - 1),
            _ => self.constraint(depth).into(),
        }
    }

    fn constraint(&mut self, depth: u32) -> Constraint {
        if depth == 0 || self.rng.u8(..3) != 0 {
            return if self.rng.bool() { self.comparison(depth) } else { self.global(depth / 2) };
        }
        let one = self.constraint(depth - 1);
        let other = self.constraint(depth - 1);
        match self.rng.u8(..9) {
            0 => one & other,
            1 => one | other,
            2 => one ^ other ^ Constraint::constant(self.rng.bool()),
            3 => one.implies(other),
            4 => one.iff(other),
            5 => (&one | &other) & !(one & other),
            6 => any((0..self.rng.usize(..12)).map(|_| self.comparison(0))),
            _ => !one,
        }
    }

    fn comparison(&mut self, depth: u32) -> Constraint {
        let x = self.expression(depth);
        let y = self.expression(depth);
        match self.rng.u8(..7) {
            0 => x.equals(y),
            1 => x.not_equals(y),
            2 => x.less_than(y),
            3 => x.at_most(y),
            4 => x.greater_than(y),
            5 => x.at_least(y),
            _ => x.is_in(Vec::from_iter((-2..5).filter(|_| self.rng.bool()))),
        }
    }

    fn global(&mut self, depth: u32) -> Constraint {
        let length = self.rng.usize(..=4);
        let [x, y, z] = [0; 3].map(|_| self.list(length, depth));
        let tasks = x.iter().zip(&y).map(|(start, duration)| Task::new(start, duration));
        let mut small = || self.rng.i64(0..3);
        let mut rows = Vec::new();
        for _ in 0..3 * small() {
            rows.push(Vec::from_iter((0..length).map(|_| small())));
        }
        let steps = [0; 7].map(|_| (small(), small(), small()));
        match self.rng.u8(..17) {
            0 => all_different(x),
            1 => all_different_except(x, 0),
            2 => inverse(&x[..length.min(2)], &y[..length.min(2)]),
            3 => circuit(x),
            4 => global_cardinality(x, [(2, 1..=2), (0, 0..=1)]),
            5 => global_cardinality(x, [(1, self.expression(depth)), (0, self.view().into())]),
            6 => table(x, rows),
            7 => table_forbidding(x, rows),
            8 => slice_predicate(x, |values| values.iter().sum::<i64>() % 3 == 1),
            9 => lex_at_most(x, y),
            10 => lex_less_than(x, y),
            11 => regular(x, &Automaton::new(0, steps, [0, 2])),
            12 => disjunctive(tasks),
            13 => cumulative(tasks.zip(z), self.expression(depth)),
            14 => AtMost(self.view(), self.view()).into(),
            15 => Same(self.view(), self.view()).into(),
            _ => SomeIsOne::new(&[self.view(), self.view(), self.view()]).into(),
        }
    }
}

#[track_caller]
fn assert_solved(model: &Model, vars: &[IntVar], moves: u64) -> Vec<i64> {
    let attempt = model.local_search().unwrap().move_limit(moves).solve();
    let values = attempt.result.unwrap_or_else(|reason| panic!("{reason}:\n{model}")).values(vars);
    let broken = model.check(vars.iter().zip(&values).map(|(var, value)| var.equals(value)));
    assert_eq!(broken.unwrap(), [""; 0], "{values:?}\n{model}");
    values
}

#[track_caller]
fn assert_gives_up(model: &Model, moves: u64) {
    let attempt = model.local_search().unwrap().move_limit(moves).solve();
    assert_eq!(attempt.result.err(), Some(StopReason::MoveLimit), "{model}");
    assert_eq!(attempt.moves, moves);
}

#[test]
fn random_models_are_solved_just_if_they_have_a_solution() {
    let mut solved = 0;
    for seed in 0..4000 {
        let mut rng = Rng::with_seed(seed);
        let mut model = Model::new();
        let mut domain = || Domain::from_iter((-1..=3).filter(|_| rng.u8(..4) > 0).chain([1]));
        let vars = [0; 4].map(|_| model.int("x", domain()));
        let mut generator = Generator { rng, vars: &vars };
        for _ in 0..=seed % 3 {
            model.require(generator.constraint(3));
        }
        let solver = model.solver().unwrap().propagation(Propagation::Backtracking);
        if solver.solutions().next().is_some() {
            assert_solved(&model, &vars, 1_000_000);
            solved += 1;
        } else {
            assert_gives_up(&model, 40);
        }
    }
    assert!((1000..3000).contains(&solved), "{solved}");
}

/// With one value for each variable, success is the search's own verdict on the constraint.
#[test]
fn each_assignment_gets_the_same_verdict_as_from_check() {
    for seed in 0..8000 {
        let mut rng = Rng::with_seed(seed);
        let mut model = Model::new();
        let vars = model.ints("x", 4, -1..=3);
        let given = Vec::from_iter(vars.iter().map(|var| var.equals(rng.i64(-1..=3))));
        model.require(Generator { rng, vars: &vars }.constraint(seed as u32 % 4));
        model.require(all(&given));
        let is_solved = model.local_search().unwrap().move_limit(0).solve().result.is_ok();
        assert_eq!(is_solved, model.check(given).unwrap().is_empty(), "{model}");
    }
}

#[test]
fn queens_of_every_size() {
    for n in (0..=100).chain([1000]) {
        let (model, column) = queens(n);
        if n == 2 || n == 3 {
            assert_gives_up(&model, 1000);
        } else {
            assert_solved(&model, &column, 10_000);
        }
    }
}

#[test]
fn a_large_permutation_needs_few_moves() {
    let (mut model, column) = queens(30_000);
    model.require(column[29_999].equals(17));
    let values =
        model.local_search().unwrap().move_limit(300).solve().result.unwrap().values(column);
    assert_eq!(values[29_999], 17);
    for slope in [0, 1, -1] {
        let lines = values.iter().zip(0..).map(|(column, row)| column + slope * row);
        assert_eq!(BTreeSet::from_iter(lines).len(), 30_000);
    }
}

/// Guessing would solve none of these.
#[test]
fn violations_lead_the_way() {
    type Rule<'a> = &'a dyn Fn(&[IntVar]) -> Constraint;
    let tasks = |x: &[IntVar]| Vec::from_iter(x.iter().map(|start| Task::new(start, 10)));
    let rules: [(usize, i64, Rule<'_>); 12] = [
        (500, 2, &|x| sum(x).equals(3)),
        (200, 5, &|x| count(x, 2).at_least(195)),
        (200, 5, &|x| sum(x.iter().map(|x| x.equals(2))).at_least(195)),
        (100, 1000, &|x| global_cardinality(x, [(7, 50), (900, 49)])),
        (100, 1000, &|x| max(x).at_most(2)),
        (100, 100, &|x| circuit(x)),
        (60, 30, &|x| inverse(&x[..30], &x[30..])),
        (30, 1000, &|x| table(x, [[3; 30], [900; 30]])),
        (50, 1000, &|x| regular(x, &Automaton::new(0, [(0, 5, 1), (1, 800, 0)], [0]))),
        (20, 210, &|x| disjunctive(tasks(x))),
        (30, 105, &|x| cumulative(tasks(x).into_iter().map(|task| (task, 2)), 6)),
        (30, 100, &|x| {
            all(x.windows(2).map(|pair| pair[0].less_than(pair[1]))) | Constraint::constant(false)
        }),
    ];
    for (length, values, rule) in rules {
        let mut model = Model::new();
        let x = model.ints("x", length, 0..values);
        model.require(rule(&x));
        assert_solved(&model, &x, 20_000);
    }
}

#[test]
fn wide_domains_are_sampled() {
    let solve = |domain: Domain, rule: fn(IntVar, IntVar) -> Constraint| {
        let mut model = Model::new();
        let vars = model.ints("x", 2, domain);
        model.require(rule(vars[0], vars[1]));
        assert_solved(&model, &vars, 10_000)
    };
    let everything = || Domain::from(i64::MIN..=i64::MAX);
    let wide = || Domain::from(0..1_i64 << 31);
    solve(everything(), |x, y| (x + y).equals(i64::MAX) & x.less_than(y));
    solve(everything(), |x, y| all_different([x, y]) & x.is_in([i64::MIN]));
    solve(wide(), |x, y| (x - y).abs().equals(12_345) & (x % 1000).equals(7));
    assert_eq!(solve(wide(), |x, _| (x * x).equals(1_234_567_i64.pow(2)))[0], 1_234_567);
    let ends = Domain::from(i64::MIN..i64::MIN + 99).union(i64::MAX - 99..=i64::MAX);
    assert_eq!(solve(ends, |x, y| (x - y - i64::MAX).equals(i64::MAX))[0] / 2, i64::MAX / 2);
}

#[test]
fn shared_parts_are_built_once() {
    let mut model = Model::new();
    let x = model.ints("x", 2, 0..9);
    let mut constraint = Constraint::from(AtMost(x[0] + 7, x[1]));
    let mut expr = Expr::from(x[0]);
    for _ in 0..45 {
        constraint =
            all([&constraint, &constraint]).iff(any([&constraint, &Constraint::constant(true)]));
        expr = max([&expr, &expr]) / 1;
    }
    model.require(all([&constraint, &constraint, &expr.equals(1)]));
    assert_eq!(model.local_search().unwrap().solve().result.unwrap().values(x), [1, 8]);
}

#[test]
fn a_seed_fixes_the_search() {
    let (model, column) = queens(10);
    let solve =
        |seed| model.local_search().unwrap().seed(seed).solve().result.unwrap().values(&column);
    assert_eq!(solve(1), solve(1));
    assert_ne!(solve(1), solve(2));
}

#[test]
fn limits_hold_from_the_set_up_on() {
    let (model, _) = queens(50);
    let search = model.local_search().unwrap();
    for (search, reason) in [
        (search.clone().time_limit(Duration::ZERO), StopReason::TimeLimit),
        (search.cancel_on(Arc::new(AtomicBool::new(true))), StopReason::Cancelled),
    ] {
        let attempt = search.solve();
        assert_eq!((attempt.result.err(), attempt.moves), (Some(reason), 0));
    }

    let mut hopeless = Model::new();
    hopeless.require(Constraint::constant(false));
    let (three_queens, _) = queens(3);
    for model in [hopeless, three_queens] {
        let search = model.local_search().unwrap().time_limit(Duration::from_millis(20));
        assert_eq!(search.solve().result.err(), Some(StopReason::TimeLimit));
    }
}

#[test]
fn cancelling_interrupts_the_greedy_start() {
    let flag = Arc::new(AtomicBool::new(false));
    let calls = Arc::new(AtomicU32::new(0));
    let mut model = Model::new();
    for x in model.ints("x", 1000, 0..1_000_000) {
        let flag = Arc::clone(&flag);
        let calls = Arc::clone(&calls);
        model.require(predicate([x], move |_| {
            let earlier_calls = calls.fetch_add(1, Ordering::Relaxed);
            flag.store(earlier_calls >= 10, Ordering::Relaxed);
            true
        }));
    }
    let attempt = model.local_search().unwrap().cancel_on(flag).solve();
    assert_eq!(attempt.result.err(), Some(StopReason::Cancelled));
    assert!(calls.load(Ordering::Relaxed) < 500);
}

/// Requires a thousand closures of one variable, which cancel the search at their call of this
/// number. Returns the result, and all their calls.
fn cancelled_at(call: u32) -> (Result<Solution, StopReason>, u32) {
    let flag = Arc::new(AtomicBool::new(false));
    let calls = Arc::new(AtomicU32::new(0));
    let mut model = Model::new();
    let x = model.int("x", 0..1_000_000);
    for _ in 0..1000 {
        let flag = Arc::clone(&flag);
        let calls = Arc::clone(&calls);
        model.require(predicate([x], move |_| {
            let this_call = calls.fetch_add(1, Ordering::Relaxed) + 1;
            flag.store(this_call >= call, Ordering::Relaxed);
            true
        }));
    }
    let attempt = model.local_search().unwrap().cancel_on(flag).solve();
    (attempt.result, calls.load(Ordering::Relaxed))
}

#[test]
fn cancelling_interrupts_one_change_and_the_final_check() {
    let (result, all) = cancelled_at(u32::MAX);
    assert!(result.is_ok());
    for call in [500, all - 500] {
        let (result, calls) = cancelled_at(call);
        assert_eq!((result.err(), calls), (Some(StopReason::Cancelled), call));
    }
}

#[test]
fn a_time_limit_interrupts_one_long_measure() {
    // Measuring this word once takes over 10¹⁰ steps.
    let length = 150_000;
    let states = 100_000;
    let mut model = Model::new();
    let word = model.ints("word", length, [0]);
    let round = (0..states).map(|state| (state, 0, (state + 1) % states));
    model.require(regular(&word, &Automaton::new(0, round, [length % states])));
    let attempt = model.local_search().unwrap().time_limit(Duration::from_millis(500)).solve();
    assert_eq!(attempt.result.err(), Some(StopReason::TimeLimit));
}

#[test]
fn mistakes_are_reported_as_by_the_solver() {
    let foreign = Model::new().int("foreign", 0..3);
    let mut model = Model::new();
    let x = model.int("x", 0..3);
    let wide = model.int("wide", i64::MIN..=i64::MAX);
    for mistake in [
        x.equals(foreign),
        all_different([x + i64::MAX, x]),
        (wide * wide * wide).equals(0),
        inverse([x, x], [x]),
        table([x], [[1, 2]]),
        global_cardinality([x], [(1, 1), (1, 0)]),
        AtMost(x, foreign).into(),
        x.equals(0) | (Constraint::from(AtMost(wide + 1, x)) + x).equals(1),
    ] {
        let mut model = model.clone();
        model.require(AtMost(x, x));
        model.require(mistake);
        assert_eq!(model.local_search().unwrap_err(), model.solver().unwrap_err());
    }
    model.int("empty", 0..0);
    assert_eq!(model.local_search().unwrap_err(), model.solver().unwrap_err());
}

#[test]
#[should_panic = "two answers for the same values"]
fn an_answer_that_fails_the_last_check_is_not_returned() {
    // Returns how often the closure was called, if it refuses only at this call.
    let solve = |refusal: u32| {
        let calls = Arc::new(AtomicU32::new(0));
        let counter = Arc::clone(&calls);
        let mut model = Model::new();
        let x = model.int("x", 0..1_000_000);
        model.require(predicate([x], move |_| {
            counter.fetch_add(1, Ordering::Relaxed) + 1 != refusal
        }));
        assert!(model.local_search().unwrap().solve().result.is_ok());
        calls.load(Ordering::Relaxed)
    };
    let last_call = solve(u32::MAX);
    solve(last_call);
}
