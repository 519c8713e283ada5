//! When a model is compiled, and what the result may depend on.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

use csp_core::heuristics::InputOrder;
use csp_core::*;

use crate::STRENGTHS;

/// A closure is tabulated when its constraint is compiled for full propagation.
fn counting_calls() -> (Model, [IntVar; 2], Arc<AtomicUsize>) {
    let calls = Arc::new(AtomicUsize::new(0));
    let mut model = Model::new();
    let vars = [model.int("x", 0..10), model.int("y", 0..10)];
    let counter = Arc::clone(&calls);
    model.require(predicate(vars, move |[x, y]| {
        counter.fetch_add(1, Relaxed);
        x < y
    }));
    (model, vars, calls)
}

#[test]
fn an_engine_is_built_on_demand_and_once() {
    let (model, [x, y], calls) = counting_calls();
    let solver = model.solver().unwrap();
    // An optimisation checks each of its solutions with one call.
    let checked = solver.minimize(x - y).unwrap().count();
    assert_eq!(calls.swap(0, Relaxed), 100 + checked);

    assert_eq!(solver.clone().seed(1).count().exact(), Some(45));
    assert_eq!(solver.assuming([x.equals(8)]).unwrap().count().exact(), Some(1));
    let checked = solver.maximize(y).unwrap().count();
    assert_eq!(calls.load(Relaxed), 100 + checked);
}

#[test]
fn a_limit_stops_compiling_and_the_next_search_starts_afresh() {
    const COUNT: usize = 40_000;
    for strength in STRENGTHS {
        let flag = Arc::new(AtomicBool::new(false));
        let made = Arc::new(AtomicUsize::new(0));
        let alarm = Arc::clone(&flag);
        let counter = Arc::clone(&made);
        let mut model = Model::new();
        let x = model.ints("x", 2, 0..2);
        model.require_lazily(COUNT, move |_| {
            if counter.fetch_add(1, Relaxed) == COUNT + 10 {
                alarm.store(true, Relaxed);
            }
            x[0].less_than(x[1])
        });

        let solver = model.solver().unwrap().propagation(strength).cancel_on(Arc::clone(&flag));
        assert_eq!(solver.solve(), Outcome::Stopped(StopReason::Cancelled));
        assert!(made.load(Relaxed) < COUNT + 1000);
        assert_eq!(solver.count().stopped(), Some(StopReason::Cancelled));

        flag.store(false, Relaxed);
        assert_eq!(solver.count().exact(), Some(1));
    }
}

#[test]
fn holding_a_clone_does_not_change_the_search() {
    let work = |holds_clones: bool| {
        let mut model = Model::new();
        let x = model.ints("x", 4, -3..=3);
        let flags = model.bools("flag", 2);
        let product = x[0] * x[1];
        let size = x[2].abs();
        let near = size.less_than(x[3]);
        let clones = holds_clones.then(|| (product.clone(), size.clone(), near.clone()));
        let either = near | x[0].equals(x[1]);
        model.require(x[2].equals(product));
        for flag in flags {
            model.require(flag.iff(&either));
        }
        drop(size);
        let statistics = model.solver().unwrap().variable_order(InputOrder).count().statistics();
        drop(clones);
        (statistics.decisions, statistics.propagations)
    };
    assert_eq!(work(true), work(false));
}
