//! Random rosters. `CASES=100000` tries that many.

use std::sync::Arc;

use fastrand::Rng;

use super::Patterns;
use crate::compile::Problem;
use crate::presolve::Premises;
use crate::propagation::budget::Budget;
use crate::search::Solution;
use crate::search::proposing::ProposingSearch;
use crate::structure::blocks;
use crate::watch::{Sight, SolutionWatch};
use crate::*;

/// About a few neighbours in one line.
fn short_rule(rng: &mut Rng, line: &[IntVar]) -> Constraint {
    let first = rng.usize(..line.len() - 2);
    let ([a, b, c], value) = ([0, 1, 2].map(|it| line[first + it]), rng.i64(0..3));
    match rng.u8(..7) {
        0 => a.equals(value) | !b.is_in([0, 2]) | c.at_most(1),
        1 => (a - 2 * c).at_most(value),
        2 => a.equals(value).implies((b + c).at_least(2)),
        3 => (a + b).not_equals(c + value),
        4 => a.at_least(1) ^ (b.equals(value) & c.equals(0)),
        5 => !(element([4, -2, 6], a) + b).is_in(value..=4),
        _ => (a * a).not_equals(value),
    }
}

fn total(rng: &mut Rng, list: &[IntVar]) -> Expr {
    match rng.u8(..3) {
        0 => count(list, rng.i64(0..3)) * 2,
        1 => sum(list.iter().map(|&it| element([0, 1, rng.i64(-1..4)], it))),
        _ => sum(list.iter().map(|&it| 2 - it)),
    }
}

fn long_rule(rng: &mut Rng, line: &[IntVar]) -> Constraint {
    let length = line.len() as i64;
    let rows = Vec::from_iter((0..20).map(|_| [rng.i64(0..4), rng.i64(0..3)]));
    let steps = [(0, 0, 0), (0, 1, 1), (0, 2, 0), (1, 0, 0), (1, 1, rng.i64(0..2))];
    match rng.u8(..6) {
        0 => regular(line, &Automaton::new(0, steps, [0, rng.i64(0..2)])),
        1 => table([line[2], 2 - line[0]], rows),
        2 => global_cardinality(line, [(rng.i64(0..3), 1..=length / 2)]),
        3 => sum(line.chunks(2).map(|it| any(it.iter().map(|it| it.at_least(1)))))
            .at_most(length / 3),
        _ => total(rng, line).is_in(length / 2..=length),
    }
}

fn roster(rng: &mut Rng) -> (Model, Expr) {
    let (mut model, [people, days]) =
        (Model::new(), *rng.choice(&[[3, 3], [2, 5], [2, 10]]).unwrap());
    let is_turned = rng.u8(..4) == 0;
    let duty = if is_turned {
        model.int_grid("duty", days, people, 0..3)
    } else {
        model.int_grid("duty", people, days, 0..3)
    };
    let mut lists = [Vec::from_iter(duty.rows()), Vec::from_iter(duty.columns())];
    lists.rotate_left(is_turned.into());
    let [people, days] = lists;
    for line in &people {
        model.require(short_rule(rng, line) & short_rule(rng, line) & long_rule(rng, line));
        model.prefer(short_rule(rng, line), rng.i64(0..9));
        if rng.u8(..8) == 0 {
            model.prefer(total(rng, line).at_most(3), 2);
        }
    }
    for day in &days {
        match rng.u8(..12) {
            0 => _ = model.require(total(rng, day).at_least(1)),
            1 => _ = model.require(day[0].not_equals(day[1] + rng.i64(-1..2))),
            2 => _ = model.require(table_forbidding([day[0], day[1]], [[0, 0], [1, 2]])),
            3 => _ = model.prefer(day[0].equals(1) | day[1].equals(2), 5),
            4 => {
                _ = model.prefer(
                    day[0].equals(1) & day[1].equals(2) & Constraint::constant(rng.bool()),
                    3,
                )
            }
            _ => _ = model.penalize(rng.i64(1..4) - total(rng, day), rng.i64(1..20)),
        }
    }
    let cost = model.penalty() + (total(rng, &people[0]) - 3).abs() - total(rng, &days[0]).min(1);
    if rng.bool() {
        return (model, cost);
    }
    let named = model.int("cost", -100..1000);
    model.require((5 - named).equals(5 - cost));
    (model, named.into())
}

#[test]
fn lines_mean_what_the_model_does_and_their_bound_holds() {
    let cases = std::env::var("CASES").map_or(400, |it| it.parse().unwrap());
    let (mut read, mut solved, mut proved) = (0, 0, 0);
    for seed in 0..cases {
        let rng = &mut Rng::with_seed(seed);
        let ((model, cost), is_maximized) = (roster(rng), rng.bool());
        let objective = if is_maximized { -&cost - 1 } else { cost.clone() };
        let problem = Arc::new(Problem::new(&model, Arc::clone(&model.constraints)).unwrap());
        let (problem, var) = problem.with_objective(&objective).unwrap();
        let budget = &mut Budget::unlimited();
        let flat =
            problem.presolved(&Premises::default(), Some((var, is_maximized)), budget).unwrap();
        if flat.is_infeasible {
            continue;
        }
        let Ok(whole) = blocks::decompose(&flat, &model, budget) else { continue };
        let (mut patterns, variables) =
            (Patterns::new(whole, seed), model.flat_variables().unwrap());
        let solution_of = |mut pairs: Vec<(usize, i64)>| {
            pairs.sort_unstable();
            Solution::new(&model, variables.layouts(), pairs.into_iter().map(|it| it.1).collect())
        };
        let solver = model.solver().unwrap();
        let best = solver.clone().learning(Learning::Always).minimize(&cost).unwrap().last();
        let samples = solver.value_order(heuristics::Random).solutions().take(10);
        for sample in samples.chain(best.clone()) {
            let (draft, exact) =
                (patterns.draft_of(&sample.values, budget).unwrap(), sample.value(&cost));
            assert_eq!(
                sample.to_string(),
                solution_of(patterns.whole.values_of(&draft.patterns).unwrap()).to_string(),
                "seed {seed}"
            );
            assert!(
                draft.rank() == (0, exact) || patterns.whole.may_overcharge,
                "seed {seed}:\n{model}"
            );
        }
        let mut found = None;
        for _ in 0..150 {
            patterns.step(budget).unwrap();
            if let Some(solution) = patterns.propose().map(solution_of) {
                assert_eq!(
                    solution.satisfies(&model.constraints, budget),
                    Ok(true),
                    "seed {seed}:\n{model}"
                );
                found = Some(solution.value(&cost));
            }
        }
        let Some(least) = best.map(|it| it.value(&cost)) else { continue };
        assert!(patterns.bound() <= Some(least), "seed {seed}:\n{model}");
        if patterns.whole.may_overcharge {
            continue;
        }
        (read, solved, proved) = (
            read + 1,
            solved + u64::from(found == Some(least)),
            proved + u64::from(patterns.bound() == Some(least)),
        );
    }
    assert!(
        3 * read > cases && 4 * solved > 3 * read && 2 * proved > read,
        "{read}, {solved}, {proved}"
    );
}

#[test]
fn a_long_roster_needs_no_engine() {
    let mut model = Model::new();
    let duty = model.int_grid("duty", 12, 200, 0..6);
    for line in duty.rows() {
        let minutes = sum(line.iter().map(|&it| element([0, 431, 480, 517, 600, 719], it)));
        model.require(minutes.is_in(70_000..=72_000) & count(&line, 5).at_most(20));
        model.require(all(line.windows(6).map(|days| any(days.iter().map(|it| it.equals(0))))));
    }
    for day in duty.columns() {
        (1..6).for_each(|shift| _ = model.penalize(2 - count(&day, shift), 10));
    }
    let mut search = model.solver().unwrap().minimize(model.penalty()).unwrap();
    assert!(search.next().is_some() && search.statistics().decisions == 0);
}

#[test]
fn its_bounds_in_a_portfolio_admit_the_watched_optimum() {
    // So short a head start leaves column generation something to do.
    const HASTE: u64 = 10_000;
    let mut bounds = 0;
    for seed in 0..60 {
        let (mut model, cost) = roster(&mut Rng::with_seed(seed));
        let plain = model.solver().unwrap().learning(Learning::Never);
        let Some(best) = plain.minimize(&cost).unwrap().last() else { continue };
        let least = best.value(&cost);
        let watch = Arc::new(SolutionWatch::new(best.values, HASTE, None));
        model.watch = Some(Arc::clone(&watch));
        let solver = model.solver().unwrap().threads(1 + seed as usize % 2);
        let found = solver.minimize(&cost).unwrap().last().unwrap();
        assert_eq!(found.value(&cost), least, "seed {seed}");
        bounds += watch.counts().get(&Sight::Bound("column generation")).copied().unwrap_or(0);
    }
    assert!(bounds >= 10, "{bounds}");
}
