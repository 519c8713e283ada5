//! How time and memory grow when a model is made ten times as large. It prints a table, and an
//! argument keeps the rows that contain it.

use std::time::Instant;

use csp_core::heuristics::{InputOrder, MinValue};
use csp_core::*;
use fastrand::Rng;

/// Builds a model of some size, and asks it something.
type Work = fn(&mut Model, usize);

const ROWS: &[(&str, usize, Work)] = &[
    ("`inverse` of full domains, propagated", 10_000, |model, n| deduce(inverted(model, n))),
    ("The same, solved", 400, |model, n| solve(inverted(model, n))),
    ("`inverse` with three values a variable, solved", 10_000, sparse_inverse),
    ("`element` of random constants, the result decided first", 100_000, look_up),
    ("Running totals, propagated", 4_000, |model, n| deduce(running_totals(model, n))),
    ("The same, solved", 1_000, |model, n| solve(running_totals(model, n))),
    ("`circuit` of full domains, propagated", 10_000, |model, n| deduce(tour(model, n))),
    ("The same, solved", 200, |model, n| solve(tour(model, n))),
    ("`disjunctive` of free tasks, propagated", 5_000, |model, n| deduce(machine(model, n))),
    ("The same, solved", 100, |model, n| solve(machine(model, n))),
    ("`all_different` of full domains, propagated", 10_000, |model, n| deduce(distinct(model, n))),
    ("The same, solved", 1_000, |model, n| solve(distinct(model, n))),
    ("A chain of `<`, solved", 30_000, chain),
    ("`x != k` on one wide domain, solved", 40_000, holes),
    ("`possible_values` of free variables", 2_000, possible_values),
];

fn deduce(model: &Model) {
    assert!(matches!(model.solver().unwrap().deduce(), Deduction::Remaining(_)));
}

fn solve(model: &Model) {
    let solver = model.solver().unwrap().variable_order(InputOrder).value_order(MinValue);
    solver.solve().into_result().unwrap();
}

fn shuffled(n: usize) -> Vec<usize> {
    let mut all = Vec::from_iter(0..n);
    Rng::with_seed(1).shuffle(&mut all);
    all
}

fn inverted(model: &mut Model, n: usize) -> &Model {
    let (x, y) = (model.ints("x", n, 0..n), model.ints("y", n, 0..n));
    model.require(inverse(x, y));
    model
}

fn sparse_inverse(model: &mut Model, n: usize) {
    let (n, values) = (n / 3 * 3, shuffled(n / 3 * 3));
    let x = Vec::from_iter((0..n).map(|at| model.int("x", &values[at / 3 * 3..][..3])));
    let y = model.ints("y", n, 0..n);
    model.require(inverse(x, y));
    solve(model);
}

fn look_up(model: &mut Model, n: usize) {
    let mut rng = Rng::with_seed(1);
    let (result, index) = (model.int("result", 0..1_000_000_000), model.int("index", 0..n));
    model.require(element((0..n).map(|_| rng.i64(0..1_000_000_000)), index).equals(result));
    solve(model);
}

fn running_totals(model: &mut Model, n: usize) -> &Model {
    let mut total = Expr::from(0);
    for step in model.ints("step", n, -1..=1) {
        total += step;
        model.require(total.at_least(0));
    }
    model
}

fn tour(model: &mut Model, n: usize) -> &Model {
    let next = model.ints("next", n, 0..n);
    model.require(circuit(next));
    model
}

fn machine(model: &mut Model, n: usize) -> &Model {
    let starts = model.ints("start", n, 0..10 * n);
    model.require(disjunctive((0..n).map(|at| Task::new(starts[at], at % 7 + 1))));
    model
}

fn distinct(model: &mut Model, n: usize) -> &Model {
    let x = model.ints("x", n, 0..n);
    model.require(all_different(x));
    model
}

fn chain(model: &mut Model, n: usize) {
    for pair in model.ints("x", n, 0..2 * n).windows(2) {
        model.require(pair[0].less_than(pair[1]));
    }
    solve(model);
}

fn holes(model: &mut Model, n: usize) {
    let x = model.int("x", 0..1_000_000_000);
    for hole in shuffled(n) {
        model.require(x.not_equals(1000 * hole));
    }
    solve(model);
}

fn possible_values(model: &mut Model, n: usize) {
    let x = model.ints("x", n, 0..10);
    assert!(matches!(model.solver().unwrap().possible_values(x), Deduction::Remaining(_)));
}

/// Seconds for each decision in filling a square with random words, across and down.
fn crossword(has_numbers: bool) -> f64 {
    const SIDE: usize = 6;
    let (mut rng, mut model) = (Rng::with_seed(1), Model::new());
    let mut letter = || rng.i64(0..26).min(rng.i64(0..26));
    let words = Vec::from_iter((0..2939).map(|_| [(); SIDE].map(|()| letter())));
    let cells = model.ints("cell", SIDE * SIDE, 0..26);
    for (step, stride) in [(1, SIDE), (SIDE, 1)] {
        for line in 0..SIDE {
            let letters = (0..SIDE).map(|at| cells[line * stride + at * step]);
            let number = has_numbers.then(|| model.int("word", 0..words.len()));
            let rows = words.iter().zip(0..).map(|(word, number)| {
                Vec::from_iter(word.iter().copied().chain(has_numbers.then_some(number)))
            });
            model.require(table(letters.chain(number), rows));
        }
    }
    let solver = model.solver().unwrap().variable_order(InputOrder).value_order(MinValue);
    let mut search = solver.decision_limit(20_000).solutions();
    search.by_ref().for_each(drop);
    search.statistics().elapsed.as_secs_f64() / search.statistics().decisions as f64
}

fn least_of_three(mut measure: impl FnMut() -> f64) -> f64 {
    (0..3).map(|_| measure()).fold(f64::INFINITY, f64::min)
}

/// Seconds, and the peak of the heap in megabytes.
fn cost(work: Work, size: usize) -> [f64; 2] {
    let mut bytes = 0;
    let seconds = least_of_three(|| {
        let start = Instant::now();
        bytes = allocation_counter::measure(|| work(&mut Model::new(), size)).bytes_max;
        start.elapsed().as_secs_f64()
    });
    [seconds, bytes as f64 / 1e6]
}

fn main() {
    let filter = std::env::args().skip(1).find(|it| !it.starts_with('-')).unwrap_or_default();
    println!("| Model | Size | Seconds | MB | Time at ten times the size | Memory |");
    println!("|---|---|---|---|---|---|");
    for &(name, size, work) in ROWS.iter().filter(|row| row.0.contains(&filter)) {
        let ([seconds, megabytes], large) = (cost(work, size), cost(work, 10 * size));
        let (time, memory) = (large[0] / seconds, large[1] / megabytes);
        println!("| {name} | {size} | {seconds:.3} | {megabytes:.1} | {time:.0} | {memory:.1} |");
    }
    if "crossword".contains(&filter) {
        let ratio = least_of_three(|| crossword(true)) / least_of_three(|| crossword(false));
        println!(
            "\nA column for the word's number makes a crossword's node {ratio:.1} times as dear."
        );
    }
}
