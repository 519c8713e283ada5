//! Once a search is warm, its decisions allocate nothing. It is a binary of its own, because it
//! replaces the allocator.

use csp_core::heuristics::{DomWdeg, FirstFail, InputOrder};
use csp_core::*;

/// About ten buffers may yet double a few times each, at a deeper node or a longer list than any before.
const GROWTH: u64 = 32;

/// A model with a large tree, and every kind of built-in constraint.
fn model() -> Model {
    let mut model = Model::new();
    let x = model.ints("x", 9, 0..9);
    let y = model.ints("y", 9, 0..9);
    let wide = model.ints("wide", 3, 0..100_000);
    let flag = model.bools("flag", 9);
    let steps = (0..9).flat_map(|letter| [(0, letter, letter % 2), (1, letter, 0)]);
    let pairs = || (0..81).filter(|pair| pair % 7 != 0).map(|pair| [pair / 9, pair % 9]);
    let tasks = || x.iter().map(|start| Task::new(start, 1));

    for constraint in [
        all_different(&x),
        all_different_with(&y, Consistency::Domain),
        all_different_with(&wide, Consistency::Bounds),
        circuit(&x),
        inverse(&x, &y),
        table([x[0], x[1]], pairs()),
        table_forbidding([x[2], x[3]], pairs().step_by(9)),
        regular(&x, &Automaton::new(0, steps, [0, 1])),
        global_cardinality(&y, [(1, 1..=2), (4, 0..=1)]),
        lex_at_most(&x[..3], &y[..3]),
        disjunctive(tasks()),
        cumulative(tasks().map(|task| (task, 2)), 3),
        all(flag.iter().zip(&x).map(|(flag, x)| flag.iff(x.at_least(4) | x.equals(1)))),
        any(&flag[..5]) & sum(&flag[2..]).at_least(4),
        (x[0] + x[1]).not_equals(x[2]) & (x[3] - x[4]).abs().at_least(2),
        weighted_sum([900, 90, 9, 1, 2, 3, 4, 5], &x[..8]).equals(wide[0]),
        (wide[0] * x[5] + wide[0] % 7).equals(wide[1]),
        (element([5, 70_000, 9, 1, 300, 2, 8, 8, 0], x[6]) + element(&y, x[7])).equals(wide[2]),
        max(&x[..4]).at_least(5) & predicate([wide[0], x[8]], |[a, b]| a / 1000 != b),
    ] {
        model.require(constraint);
    }
    model
}

#[test]
fn ten_times_the_decisions_take_no_more_allocations() {
    let solver = model().solver().unwrap();
    for solver in [
        solver.clone().variable_order(FirstFail),
        solver.clone().variable_order(DomWdeg),
        solver.variable_order(InputOrder).propagation(Propagation::ForwardChecking),
    ] {
        let allocations = |decisions| {
            let solver = solver.clone().decision_limit(decisions);
            let count = || assert_eq!(solver.count().statistics().decisions, decisions);
            allocation_counter::measure(count).count_total
        };
        // The first search at a textbook strength compiles its engine.
        allocations(1);
        let warm = allocations(1000);
        let later = allocations(10_000);
        assert!(warm > 0 && later <= warm + GROWTH, "{warm}, then {later}");
    }
}
