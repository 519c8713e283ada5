//! How time and memory grow when a model is made ten times as large. It prints a table, and an
//! argument keeps the rows that contain it.

use std::time::Instant;

use csp_core::heuristics::{InputOrder, MinValue};
use csp_core::*;
use fastrand::Rng;

/// Builds a model of some size, and asks it something.
type Work = fn(&mut Model, usize);

struct Case {
    name: &'static str,
    size: usize,
    work: Work,
}

const CASES: &[Case] = &[
    Case {
        name: "`inverse` of full domains, propagated",
        size: 10_000,
        work: |model, n| deduce(inverted(model, n)),
    },
    Case { name: "The same, solved", size: 400, work: |model, n| solve(inverted(model, n)) },
    Case {
        name: "`inverse` with three values a variable, solved",
        size: 10_000,
        work: sparse_inverse,
    },
    Case {
        name: "`element` of random constants, the result decided first",
        size: 100_000,
        work: look_up,
    },
    Case {
        name: "Running totals, propagated",
        size: 4_000,
        work: |model, n| deduce(running_totals(model, n)),
    },
    Case {
        name: "The same, solved",
        size: 1_000,
        work: |model, n| solve(running_totals(model, n)),
    },
    Case {
        name: "`circuit` of full domains, propagated",
        size: 10_000,
        work: |model, n| deduce(tour(model, n)),
    },
    Case { name: "The same, solved", size: 200, work: |model, n| solve(tour(model, n)) },
    Case {
        name: "`disjunctive` of free tasks, propagated",
        size: 5_000,
        work: |model, n| deduce(machine(model, n)),
    },
    Case { name: "The same, solved", size: 100, work: |model, n| solve(machine(model, n)) },
    Case {
        name: "`all_different` of full domains, propagated",
        size: 10_000,
        work: |model, n| deduce(distinct(model, n)),
    },
    Case { name: "The same, solved", size: 1_000, work: |model, n| solve(distinct(model, n)) },
    Case { name: "A chain of `<`, solved", size: 30_000, work: chain },
    Case { name: "`x != k` on one wide domain, solved", size: 40_000, work: holes },
    Case { name: "`possible_values` of free variables", size: 2_000, work: possible_values },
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
    let x = model.ints("x", n, 0..n);
    let y = model.ints("y", n, 0..n);
    model.require(inverse(x, y));
    model
}

fn sparse_inverse(model: &mut Model, n: usize) {
    // Each three variables share three values.
    let n = n - n % 3;
    let values = shuffled(n);
    let mut x = Vec::with_capacity(n);
    for three_values in values.chunks(3) {
        for _ in 0..3 {
            x.push(model.int("x", three_values));
        }
    }
    let y = model.ints("y", n, 0..n);
    model.require(inverse(x, y));
    solve(model);
}

fn look_up(model: &mut Model, n: usize) {
    let mut rng = Rng::with_seed(1);
    let result = model.int("result", 0..1_000_000_000);
    let index = model.int("index", 0..n);
    let constants = (0..n).map(|_| rng.i64(0..1_000_000_000));
    model.require(element(constants, index).equals(result));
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
    model.require(disjunctive((0..n).map(|task| Task::new(starts[task], task % 7 + 1))));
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
    const WORDS: i64 = 2939;

    let mut rng = Rng::with_seed(1);
    let mut rows = Vec::new();
    for number in 0..WORDS {
        let mut row = Vec::new();
        for _ in 0..SIDE {
            // The lesser of two draws makes some letters commoner than others.
            row.push(rng.i64(0..26).min(rng.i64(0..26)));
        }
        if has_numbers {
            row.push(number);
        }
        rows.push(row);
    }

    let mut model = Model::new();
    let letter = model.int_grid("cell", SIDE, SIDE, 0..26);
    for mut terms in letter.lines() {
        if has_numbers {
            terms.push(model.int("word", 0..WORDS));
        }
        model.require(table(terms, &rows));
    }

    let solver = model.solver().unwrap().variable_order(InputOrder).value_order(MinValue);
    let mut search = solver.decision_limit(20_000).solutions();
    while search.next().is_some() {}
    search.statistics().elapsed.as_secs_f64() / search.statistics().decisions as f64
}

fn least_of_three(mut measure: impl FnMut() -> f64) -> f64 {
    (0..3).map(|_| measure()).fold(f64::INFINITY, f64::min)
}

struct Cost {
    seconds: f64,
    /// The peak of the heap.
    megabytes: f64,
}

fn cost(work: Work, size: usize) -> Cost {
    let mut bytes = 0;
    let seconds = least_of_three(|| {
        let start = Instant::now();
        bytes = allocation_counter::measure(|| work(&mut Model::new(), size)).bytes_max;
        start.elapsed().as_secs_f64()
    });
    Cost { seconds, megabytes: bytes as f64 / 1e6 }
}

fn main() {
    let filter = std::env::args().skip(1).find(|word| !word.starts_with('-')).unwrap_or_default();
    println!("| Model | Size | Seconds | MB | Time at ten times the size | Memory |");
    println!("|---|---|---|---|---|---|");
    for &Case { name, size, work } in CASES.iter().filter(|case| case.name.contains(&filter)) {
        let Cost { seconds, megabytes } = cost(work, size);
        let large = cost(work, 10 * size);
        let time = large.seconds / seconds;
        let memory = large.megabytes / megabytes;
        println!("| {name} | {size} | {seconds:.3} | {megabytes:.1} | {time:.0} | {memory:.1} |");
    }
    if "crossword".contains(&filter) {
        let ratio = least_of_three(|| crossword(true)) / least_of_three(|| crossword(false));
        println!(
            "\nA column for the word's number makes a crossword's node {ratio:.1} times as dear."
        );
    }
}
