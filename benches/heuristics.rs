//! The built-in heuristics against each other, how both kinds of search scale, and how soon they stop.

use std::time::Duration;

use criterion::{BenchmarkId, Criterion, SamplingMode, Throughput};
use csp_core::heuristics::{FirstFail, NamedValueOrder, NamedVariableOrder};
use csp_core::{Model, ModelError, Outcome, Solver, all_different, sum};

fn queens(n: usize) -> Model {
    let mut model = Model::new();
    let column = model.ints("column", n, 0..n);
    for slope in [0, 1, -1] {
        let lines = column.iter().zip(0..).map(|(column, row)| column + slope * row);
        model.require(all_different(lines));
    }
    model
}

/// With this corner, each order gets through the whole tree quickly.
fn magic_square() -> Model {
    let mut model = Model::new();
    let cell = model.int_grid("cell", 4, 4, 1..=16);
    let falling = Vec::from_iter((0..4).map(|row| cell[(row, row)]));
    let rising = Vec::from_iter((0..4).map(|row| cell[(row, 3 - row)]));
    model.require(all_different(&cell));
    for line in cell.rows().chain(cell.columns()).chain([falling, rising]) {
        model.require(sum(line).equals(34));
    }
    model.require(cell[(0, 0)].equals(1) & cell[(0, 1)].equals(12));
    model
}

fn chain(length: usize) -> Model {
    let mut model = Model::new();
    for pair in model.ints("x", length, 0..3).windows(2) {
        model.require(pair[0].not_equals(pair[1]));
    }
    model
}

/// Each link has a sum, a clause, a precedence, a disequality and three truths.
fn mixed_chain(length: usize) -> Model {
    let mut model = Model::new();
    let x = model.ints("x", length, 0..9);
    let time = model.ints("time", length, 0..i32::MAX);
    for (x, time) in x.windows(3).zip(time.windows(2)) {
        model.require((x[0] + x[1] + x[2]).at_least(4) & x[0].not_equals(x[2]));
        model.require(x[0].equals(0) | x[1].at_most(5) | time[0].less_than(time[1]));
        model.require(time[0].at_most(time[1] + 3));
    }
    model
}

fn solve(solver: &Solver) {
    assert!(matches!(solver.solve(), Outcome::Solved(_)));
}

/// Variable orders show in the size of a whole tree, and value orders in the way to one solution.
fn orders(criterion: &mut Criterion) -> Result<(), ModelError> {
    for (name, model) in [("9 queens", queens(9)), ("magic squares", magic_square())] {
        let mut group = criterion.benchmark_group(format!("count {name}"));
        let solver = model.solver()?;
        let expected = solver.count().exact();
        for order in NamedVariableOrder::all() {
            let solver = solver.clone().variable_order(order.clone());
            group.bench_function(order.name(), |bencher| {
                bencher.iter(|| assert_eq!(solver.count().exact(), expected));
            });
        }
    }

    let mut group = criterion.benchmark_group("solve 60 queens");
    let solver = queens(60).solver()?.variable_order(FirstFail);
    for order in NamedValueOrder::all() {
        let solver = solver.clone().value_order(order.clone());
        group.bench_function(order.name(), |bencher| bencher.iter(|| solve(&solver)));
    }
    Ok(())
}

/// Building the model is timed too.
fn scaling(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("scaling");
    group.sampling_mode(SamplingMode::Flat);
    for size in [100_000, 1_000_000] {
        group.throughput(Throughput::Elements(size as u64));
        group.bench_function(BenchmarkId::new("chain", size), |bencher| {
            bencher.iter(|| solve(&chain(size).solver().expect("the model is sound")));
        });
        group.bench_function(BenchmarkId::new("mixed chain", size / 10), |bencher| {
            bencher.iter(|| solve(&mixed_chain(size / 10).solver().expect("the model is sound")));
        });
        group.bench_function(BenchmarkId::new("queens by local search", size), |bencher| {
            let search = || queens(size).local_search().expect("the model is sound");
            bencher.iter(|| assert!(search().solve().result.is_ok()));
        });
    }
}

/// How long a search takes to return under a limit of 100 ms, in search and inside propagation.
fn time_limit(criterion: &mut Criterion) -> Result<(), ModelError> {
    let mut creeping = Model::new();
    let x = creeping.ints("x", 2, 0..=1_000_000_000);
    creeping.require(x[0].less_than(x[1]) & x[1].less_than(x[0]));

    let mut group = criterion.benchmark_group("limit of 100 ms");
    group.sampling_mode(SamplingMode::Flat);
    for (name, model) in [("14 queens", queens(14)), ("x < y < x", creeping)] {
        for threads in [1, 2] {
            let solver = model.solver()?.time_limit(Duration::from_millis(100)).threads(threads);
            group.bench_function(BenchmarkId::new(name, threads), |bencher| {
                bencher.iter(|| assert!(solver.count().stopped().is_some()));
            });
        }
    }
    Ok(())
}

fn main() -> Result<(), ModelError> {
    let second = Duration::from_secs(1);
    let quick =
        Criterion::default().sample_size(10).warm_up_time(second / 2).measurement_time(second);
    let mut criterion = quick.configure_from_args();
    orders(&mut criterion)?;
    scaling(&mut criterion);
    time_limit(&mut criterion)?;
    criterion.final_summary();
    Ok(())
}
