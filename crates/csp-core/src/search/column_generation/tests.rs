//! Random rosters. `CASES=100000` tries that many.

use std::sync::Arc;

use super::ColumnGeneration;
use super::selection::SelectionRank;
use crate::compile::Problem;
use crate::presolve::Premises;
use crate::propagation::budget::Budget;
use crate::random::Rng;
use crate::search::Solution;
use crate::structure::blocks::{self, Decomposition};
use crate::watch::{Sight, SolutionWatch};
use crate::*;

/// A rule about a few neighbours in one row.
fn short_rule(rng: &mut Rng, row: &[IntVar]) -> Constraint {
    let first = rng.usize(..row.len() - 2);
    let [a, b, c] = [0, 1, 2].map(|offset| row[first + offset]);
    let value = rng.i64(0..3);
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

fn total(rng: &mut Rng, duties: &[IntVar]) -> Expr {
    match rng.u8(..3) {
        0 => count(duties, rng.i64(0..3)) * 2,
        1 => sum(duties.iter().map(|&duty| element([0, 1, rng.i64(-1..4)], duty))),
        _ => sum(duties.iter().map(|&duty| 2 - duty)),
    }
}

fn long_rule(rng: &mut Rng, row: &[IntVar]) -> Constraint {
    let length = row.len() as i64;
    let tuples = Vec::from_iter((0..20).map(|_| [rng.i64(0..4), rng.i64(0..3), rng.i64(0..3)]));
    let steps = [(0, 0, 0), (0, 1, 1), (0, 2, 0), (1, 0, 0), (1, 1, rng.i64(0..2))];
    let constant = IntVar::from(rng.i64(0..2));
    match rng.u8(..8) {
        0 => {
            let mut word = row.to_vec();
            word.insert(rng.usize(..=row.len()), constant);
            regular(word, &Automaton::new(0, steps, [0, rng.i64(0..2)]))
        }
        1 => table([row[2], 2 - row[0], constant], tuples),
        2 => global_cardinality(row, [(rng.i64(0..3), 1..=length / 2)]),
        3 => {
            let is_worked = |days: &[IntVar]| any(days.iter().map(|duty| duty.at_least(1)));
            sum(row.chunks(2).map(is_worked)).at_most(length / 3)
        }
        4 => all_different([row[0], row[2], constant]),
        5 => regular(row.iter().map(|duty| duty.at_least(1)), &Automaton::new(0, steps, [0])),
        _ => total(rng, row).is_in(length / 2..=length),
    }
}

/// Adds a rule or a wish about one day.
fn link(rng: &mut Rng, model: &mut Model, day: &[IntVar]) {
    match rng.u8(..12) {
        0 => _ = model.require(total(rng, day).at_least(1)),
        1 => _ = model.require(day[0].not_equals(day[1] + rng.i64(-1..2))),
        2 => _ = model.require(table_forbidding([day[0], day[1]], [[0, 0], [1, 2]])),
        3 => _ = model.prefer(day[0].equals(1) | day[1].equals(2), 5),
        4 => {
            let wish = day[0].equals(1) & day[1].equals(2) & Constraint::constant(rng.bool());
            model.prefer(wish, 3);
        }
        _ => _ = model.penalize(rng.i64(1..4) - total(rng, day), rng.i64(1..20)),
    }
}

/// Adds variables that the duties determine, as MiniZinc would. Returns what they add to the cost.
fn intermediates(rng: &mut Rng, model: &mut Model, row: &[IntVar], day: &[IntVar]) -> Expr {
    let [under, over] =
        ["under", "over"].map(|name| model.int(name, rng.i64(0..2)..=rng.i64(2..7)));
    let is_kept = model.bool("is kept");
    // Now and then a slack is rewarded, and must not be taken at its least.
    let cost = rng.i64(-1..9) * under + 2 * over;
    let at_work = total(rng, day);
    match rng.u8(..5) {
        0 => _ = model.require((at_work + under - over).equals(3)),
        1 => _ = model.require((&at_work + under).at_least(3) & (at_work - over).at_most(2)),
        2 => _ = model.require((3 - at_work).max(0).equals(under) & total(rng, row).equals(over)),
        3 => _ = model.require(is_kept.implies(short_rule(rng, row))),
        _ => _ = model.require(is_kept.iff(short_rule(rng, row))),
    }
    cost + rng.i64(-9..3) * is_kept
}

fn roster(rng: &mut Rng) -> (Model, Expr) {
    let mut model = Model::new();
    let [people, days] = [[3, 3], [3, 4], [2, 5], [2, 10]][rng.usize(..4)];
    let duty = model.int_grid("duty", people, days, 0..3);
    let rows = Vec::from_iter(duty.rows());
    let days = Vec::from_iter(duty.columns());

    for row in &rows {
        model.require(short_rule(rng, row) & short_rule(rng, row) & long_rule(rng, row));
        model.prefer(short_rule(rng, row), rng.i64(0..9));
        if rng.u8(..8) == 0 {
            model.prefer(total(rng, row).at_most(3), 2);
        }
    }
    for day in &days {
        link(rng, &mut model, day);
    }

    let mut cost = model.penalty() + (total(rng, &rows[0]) - 3).abs() - total(rng, &days[0]).min(1);
    // No sum of marks says these.
    let [one, other] = [rows[0][0], rows[1][1]];
    match rng.u8(..16) {
        0 => _ = model.require(one.equals(0) | one.not_equals(other)),
        1 => _ = model.require(lex_at_most(&rows[0][..2], &rows[1][..2])),
        2 => _ = model.require((total(rng, &rows[0]) * total(rng, &rows[1])).at_most(20)),
        3 => cost += 2 * max([total(rng, &rows[0]), total(rng, &rows[1]), one.into()]),
        4 => cost -= one * other,
        _ => {}
    }
    if rng.bool() {
        cost += intermediates(rng, &mut model, &rows[1], &days[1]);
    }
    if rng.bool() {
        return (model, cost);
    }
    let named = model.int("cost", -100..1000);
    model.require((5 - named).equals(5 - cost));
    (model, named.into())
}

fn decomposed(model: &Model, cost: &Expr, is_maximized: bool) -> Option<Decomposition> {
    let objective = if is_maximized { -cost - 1 } else { cost.clone() };
    let problem = Arc::new(Problem::new(model, Arc::clone(&model.constraints)).unwrap());
    let (problem, var) = problem.with_objective(&objective).unwrap();
    let budget = &mut Budget::unlimited();
    let flat = problem.presolved(&Premises::default(), Some((var, is_maximized)), budget).unwrap();
    if flat.is_infeasible { None } else { blocks::decompose(&flat, budget).ok() }
}

/// A variable that is given no value takes its least, as in a proposal.
fn solution_of(model: &Model, given: Vec<(usize, i64)>) -> Solution {
    let variables = model.flat_variables().unwrap();
    let mut values = Vec::new();
    for index in 0..variables.first_auxiliary() {
        let (least, _) = variables.declared(index).bounds();
        values.push(least);
    }
    for (index, value) in given {
        values[index] = value;
    }
    Solution::new(model, variables.layouts(), values.into())
}

/// Each solution has columns, which give a solution that is no worse and cost just what that does.
fn check_columns(search: &ColumnGeneration, model: &Model, cost: &Expr, sample: &Solution) {
    let budget = &mut Budget::unlimited();
    let selection = search.nearest_to(&sample.values, budget).unwrap();
    let restored = solution_of(model, search.model.values_of(&selection.columns).unwrap());
    for step in search.model.blocks.iter().flat_map(|block| &block.steps) {
        assert_eq!(restored.values[step.variable], sample.values[step.variable], "{model}");
    }
    assert_eq!(restored.satisfies(&model.constraints, budget), Ok(true), "{model}");
    assert!(restored.value(cost) <= sample.value(cost), "{model}");

    let exact = SelectionRank { violation: 0, cost: restored.value(cost) };
    assert!(selection.rank() == exact || search.model.may_overcharge, "{model}");
}

#[test]
fn blocks_mean_what_the_model_does_and_their_bound_holds() {
    let cases = std::env::var("CASES").map_or(600, |cases| cases.parse().unwrap());
    let budget = &mut Budget::unlimited();
    let mut read = 0;
    let mut solved = 0;
    let mut proved = 0;
    let mut relaxed = 0;
    for seed in 0..cases {
        let rng = &mut Rng::with_seed(seed);
        let (model, cost) = roster(rng);
        let Some(decomposition) = decomposed(&model, &cost, rng.bool()) else { continue };
        let mut search = ColumnGeneration::new(decomposition, seed);

        let solver = model.solver().unwrap();
        let best = solver.clone().learning(Learning::Always).minimize(&cost).unwrap().last();
        let samples = solver.value_order(heuristics::Random).solutions().take(10);
        let is_relaxed = search.model.is_relaxed;
        relaxed += u64::from(is_relaxed);
        for sample in samples.chain(best.clone()).filter(|_| !is_relaxed) {
            check_columns(&search, &model, &cost, &sample);
        }

        let mut found = None;
        for _ in 0..150 {
            search.step(budget).unwrap();
            if let Some(values) = search.propose().filter(|_| !is_relaxed) {
                let solution = solution_of(&model, values);
                let is_solution = solution.satisfies(&model.constraints, budget);
                assert_eq!(is_solution, Ok(true), "seed {seed}:\n{model}");
                found = Some(solution.value(&cost));
            }
        }

        let Some(least) = best.map(|best| best.value(&cost)) else { continue };
        assert!(search.bound() <= Some(least), "seed {seed}:\n{model}");
        if !search.model.may_overcharge && !is_relaxed {
            read += 1;
            solved += u64::from(found == Some(least));
            proved += u64::from(search.bound() == Some(least));
        }
    }
    assert!(
        3 * read > cases && 4 * solved > 3 * read && 2 * proved > read && 20 * relaxed > cases,
        "{read}, {solved}, {proved}, {relaxed}"
    );
}

#[test]
fn shuffled_variables_fall_into_their_rows_in_the_order_of_the_days() {
    let word = Automaton::new(0, [(0, 0, 0), (0, 1, 0), (0, 2, 1), (1, 0, 0), (1, 2, 1)], [0, 1]);
    for seed in 0..60 {
        let mut rng = Rng::with_seed(seed);
        let people = rng.usize(3..16);
        let days = rng.usize(12..30);
        let mut model = Model::new();
        let mut cells = model.ints("duty", people * days, 0..3);
        rng.shuffle(&mut cells);
        let duty = Grid::from_fn(people, days, |person, day| cells[person * days + day]);

        for row in duty.rows() {
            let rests = |days: &[IntVar]| any(days.iter().map(|duty| duty.equals(0)));
            let rises = |pair: &[IntVar]| pair[0].equals(2).implies(pair[1].not_equals(1));
            model.require(match seed % 3 {
                0 => all(row.windows(5).map(rests)),
                1 => all(row.windows(2).map(rises)),
                _ if seed < 30 => regular(&row, &word),
                _ => regular(row.iter().map(|&duty| element([0, 2, 2], duty)), &word),
            });
            if seed % 2 == 0 {
                model.require(count(&row, 0).at_least(4));
            }
        }
        for day in duty.columns() {
            model.penalize(2 - count(&day, 1), 10);
        }

        let mut found = Vec::new();
        for block in decomposed(&model, &model.penalty(), false).unwrap().blocks {
            found.push(Vec::from_iter(block.steps.iter().map(|step| step.variable)));
        }
        let indices = |row: Vec<IntVar>| Vec::from_iter(row.iter().map(|duty| duty.index()));
        let forwards = duty.rows().map(indices).all(|row| found.contains(&row));
        for block in &mut found {
            block.reverse();
        }
        let backwards = duty.rows().map(indices).all(|row| found.contains(&row));
        assert!(forwards || backwards, "seed {seed}");
    }
}

#[test]
fn a_long_roster_needs_no_engine() {
    let mut model = Model::new();
    let duty = model.int_grid("duty", 12, 200, 0..6);
    for row in duty.rows() {
        let minutes = sum(row.iter().map(|&duty| element([0, 431, 480, 517, 600, 719], duty)));
        model.require(minutes.is_in(70_000..=72_000) & count(&row, 5).at_most(20));
        model.require(all(row.windows(6).map(|days| any(days.iter().map(|duty| duty.equals(0))))));
    }
    for day in duty.columns() {
        for shift in 1..6 {
            model.penalize(2 - count(&day, shift), 10);
        }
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
        for threads in [1, 2] {
            let solver = model.solver().unwrap().threads(threads);
            let found = solver.minimize(&cost).unwrap().last().unwrap();
            assert_eq!(found.value(&cost), least, "seed {seed}, on {threads} threads");
            // Which worker proves a bound first on two threads depends on their timing.
            if threads == 1 {
                let sight = Sight::Bound("column generation");
                bounds += watch.counts().get(&sight).copied().unwrap_or(0);
            }
        }
    }
    assert!(bounds >= 10, "{bounds}");
}
