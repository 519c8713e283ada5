//! Exact covers, which get a search of their own.

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex};

use csp_core::heuristics::InputOrder;
use csp_core::*;
use fastrand::Rng;

/// The ways to tile a box with dominoes.
fn dominoes(height: usize, width: usize) -> (Model, Vec<BoolVar>) {
    let (mut model, mut covering) = (Model::new(), Grid::from_fn(height, width, |_, _| Vec::new()));
    let pairs = Vec::from_iter(covering.adjacent_pairs());
    let is_placed = model.bools("domino", pairs.len());
    for (&(one, other), &it) in pairs.iter().zip(&is_placed) {
        [one, other].into_iter().for_each(|at| covering[at].push(it));
    }
    covering.iter().for_each(|it| _ = model.require(sum(it).equals(1)));
    (model, is_placed)
}

#[test]
fn random_covers_have_the_solutions_that_the_engine_finds() {
    let (mut solutions, mut differing) = (0, 0);
    for seed in 0..400 {
        let (mut model, mut rng) = (Model::new(), Rng::with_seed(seed));
        let option = model.bools("option", 14);
        let padding = [0, 0, 150, 600][seed as usize % 4];
        (0..padding).for_each(|_| _ = model.require(!option[0] | !option[1]));
        for group in option.chunks(rng.usize(3..6)) {
            model.require(sum(group).equals(1));
        }
        for _ in 0..rng.usize(..6) {
            let some = Vec::from_iter(option.iter().filter(|_| rng.u8(..4) == 0));
            model.require(match rng.u8(..8) {
                0 => option[rng.usize(..14)].into(),
                1 => !option[rng.usize(..14)] | !option[rng.usize(..14)],
                2 | 3 => sum(some).at_most(1),
                4 => sum(some).at_least(1),
                _ => Expr::from(1).equals(sum(some)),
            });
        }
        let solver = model.solver().unwrap().assuming([!option[rng.usize(..14)]]).unwrap();
        let solver = if seed % 7 == 0 { solver.projected_on(&option[..7]) } else { solver };
        let shown = if seed % 7 == 0 { &option[..7] } else { &option[..] };
        let [ours, plain] = [solver.clone(), solver.variable_order(InputOrder)]
            .map(|it| Vec::from_iter(it.solutions().map(|it| it.values(shown))));
        assert_eq!(
            (ours.len(), BTreeSet::from_iter(&ours)),
            (plain.len(), BTreeSet::from_iter(&plain)),
            "seed {seed}"
        );
        solutions += ours.len();
        differing += usize::from(ours != plain);
    }
    assert!(solutions > 2000 && differing > 100, "{solutions}, {differing}");
}

#[test]
fn a_cover_keeps_to_limits_and_divides_among_threads() {
    let (model, is_placed) = dominoes(6, 8);
    let solver = model.solver().unwrap();
    for threads in [1, 3] {
        let last = Arc::new(Mutex::new(0.0));
        let shared = Arc::clone(&last);
        let solver =
            solver.clone().threads(threads).on_progress(move |it| *shared.lock().unwrap() = it);
        assert_eq!((solver.count().exact(), *last.lock().unwrap()), (Some(167_089), 1.0));
        assert_eq!(solver.clone().solution_limit(9).solutions().count(), 9);
        let count = solver.decision_limit(1000).count();
        assert!(
            count.stopped() == Some(StopReason::DecisionLimit)
                && count.statistics().decisions <= 1000
        );
    }
    let Deduction::Remaining(left) = solver.possible_values(&is_placed) else { panic!() };
    assert!(is_placed.iter().all(|it| left.size(it.into()) == 2));
    let endless =
        dominoes(20, 20).0.solver().unwrap().time_limit(std::time::Duration::from_millis(50));
    assert_eq!(endless.count().stopped(), Some(StopReason::TimeLimit));
    assert!(matches!(dominoes(1, 2).0.solver().unwrap().uniqueness(), Uniqueness::Unique(_)));
    assert_eq!(dominoes(2, 2).0.solver().unwrap().solution_limit(2).count().exact(), Some(2));
}
