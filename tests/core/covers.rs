//! Exact covers, which get a search of their own.

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use csp_core::heuristics::InputOrder;
use csp_core::*;
use fastrand::Rng;

/// The ways to tile a box with dominoes.
fn dominoes(height: usize, width: usize) -> (Model, Vec<BoolVar>) {
    let mut covering = Grid::from_fn(height, width, |_, _| Vec::new());
    let mut model = Model::new();
    let pairs = Vec::from_iter(covering.adjacent_pairs());
    let is_placed = model.bools("domino", pairs.len());
    for (&(one, other), &domino) in pairs.iter().zip(&is_placed) {
        covering[one].push(domino);
        covering[other].push(domino);
    }
    for dominoes in covering.iter() {
        model.require(sum(dominoes).equals(1));
    }
    (model, is_placed)
}

/// The options of a random cover.
const OPTIONS: usize = 14;

/// Groups of options of which one each is taken, and a few other rules. `padding` repeats one rule.
fn random_cover(padding: usize, rng: &mut Rng) -> (Model, Vec<BoolVar>) {
    let mut model = Model::new();
    let option = model.bools("option", OPTIONS);
    for _ in 0..padding {
        model.require(!option[0] | !option[1]);
    }
    for group in option.chunks(rng.usize(3..6)) {
        model.require(sum(group).equals(1));
    }
    for _ in 0..rng.usize(..6) {
        let some = Vec::from_iter(option.iter().filter(|_| rng.u8(..4) == 0));
        model.require(match rng.u8(..8) {
            0 => option[rng.usize(..OPTIONS)].into(),
            1 => !option[rng.usize(..OPTIONS)] | !option[rng.usize(..OPTIONS)],
            2 | 3 => sum(some).at_most(1),
            4 => sum(some).at_least(1),
            _ => Expr::from(1).equals(sum(some)),
        });
    }
    (model, option)
}

#[test]
fn random_covers_have_the_solutions_that_the_engine_finds() {
    let mut solutions = 0;
    let mut differing = 0;
    for seed in 0..400 {
        let mut rng = Rng::with_seed(seed);
        let padding = [0, 0, 150, 600][seed as usize % 4];
        let (model, option) = random_cover(padding, &mut rng);
        let mut solver = model.solver().unwrap().assuming([!option[rng.usize(..OPTIONS)]]).unwrap();
        let mut shown = &option[..];
        if seed % 7 == 0 {
            shown = &option[..7];
            solver = solver.projected_on(shown);
        }

        let listed = |solver: &Solver| {
            Vec::from_iter(solver.solutions().map(|solution| solution.values(shown)))
        };
        let ours = listed(&solver);
        let plain = listed(&solver.variable_order(InputOrder));
        assert_eq!(ours.len(), plain.len(), "seed {seed}");
        assert_eq!(BTreeSet::from_iter(&ours), BTreeSet::from_iter(&plain), "seed {seed}");
        solutions += ours.len();
        // Another order of the solutions shows that another search found them.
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
            solver.clone().threads(threads).on_progress(move |done| *shared.lock().unwrap() = done);
        assert_eq!((solver.count().exact(), *last.lock().unwrap()), (Some(167_089), 1.0));
        assert_eq!(solver.clone().solution_limit(9).solutions().count(), 9);
        let count = solver.decision_limit(1000).count();
        assert_eq!(count.stopped(), Some(StopReason::DecisionLimit));
        assert!(count.statistics().decisions <= 1000);
    }
    let Deduction::Remaining(left) = solver.possible_values(&is_placed) else { panic!() };
    assert!(is_placed.iter().all(|domino| left.size(domino.into()) == 2));

    let tilings = |height, width| {
        let (model, _) = dominoes(height, width);
        model.solver().unwrap()
    };
    let endless = tilings(20, 20).time_limit(Duration::from_millis(50));
    assert_eq!(endless.count().stopped(), Some(StopReason::TimeLimit));
    assert!(matches!(tilings(1, 2).uniqueness(), Uniqueness::Unique(_)));
    assert_eq!(tilings(2, 2).solution_limit(2).count().exact(), Some(2));
}
