//! Random shops. `CASES=100000` tries that many.

use std::sync::Arc;

use super::TabuSearch;
use crate::compile::Problem;
use crate::presolve::Premises;
use crate::propagation::budget::Budget;
use crate::random::Rng;
use crate::search::proposing::ProposingSearch;
use crate::*;

/// With releases, pauses, operations of no length, and some that wait for several others. Some starts
/// have an offset, and some ends have a variable of their own.
fn shop(rng: &mut Rng, operations: usize, machines: usize) -> (Model, Expr) {
    let mut model = Model::new();
    let mut queues = vec![Vec::new(); machines];
    let mut ends = Vec::<Expr>::new();
    for variable in model.ints("start", operations, 0..50_000) {
        let start = if rng.bool() { variable } else { variable + rng.i64(-9..9) };
        let mut durations = Vec::new();
        for _ in 0..rng.usize(1..4) {
            durations.push((rng.usize(..machines), rng.i64(0..9)));
        }
        let flexible = model.flexible_task("machine", start, durations);
        for (machine, queue) in queues.iter_mut().enumerate() {
            queue.extend(flexible.on(&machine).cloned());
        }

        for _ in 0..rng.usize(..3).min(ends.len()) {
            let earlier_end = &ends[rng.usize(..ends.len())];
            let pause = rng.i64(0..2);
            model.require((earlier_end + pause).at_most(start));
        }
        model.require(start.at_least(rng.i64(-9..5)));

        let mut end = flexible.task().end();
        if rng.u8(..4) == 0 {
            let named = model.int("end", -9..50_000);
            model.require(named.equals(end));
            end = named.into();
        }
        ends.push(end);
    }
    for queue in queues {
        model.require(disjunctive(queue));
    }

    if rng.bool() {
        return (model, max(ends) + 3);
    }
    let finish = model.int("finish", -9..50_000);
    model.require(all(ends.iter().map(|end| end.at_most(finish))));
    (model, finish.into())
}

#[test]
fn tabu_search_finds_the_best_schedule_of_small_shops() {
    let cases = std::env::var("CASES").map_or(200, |text| text.parse().unwrap());
    let mut solved = 0;
    for seed in 0..cases {
        let (model, finish) =
            shop(&mut Rng::with_seed(seed), 4 + seed as usize % 9, 1 + seed as usize % 3);
        let mut search = tabu_search(&model, &finish, seed).unwrap();
        let greedy = length_of_proposal(&mut search, &model, &finish).unwrap();
        let solver = model.solver().unwrap().learning(Learning::Always);
        let improvements = Vec::from_iter(solver.minimize(&finish).unwrap());
        let first = &improvements[0];
        let least = improvements[improvements.len() - 1].value(&finish);

        let budget = &mut Budget::unlimited();
        let mut reached = greedy.min(first.value(&finish));
        if reached < greedy {
            search.go_on_from(&first.values, budget).unwrap();
        }
        while budget.work() < 100_000 {
            search.step(budget).unwrap();
        }
        if let Some(length) = length_of_proposal(&mut search, &model, &finish) {
            reached = reached.min(length);
        }
        assert!(reached >= least, "seed {seed}:\n{model}");
        solved += u64::from(reached == least);
    }
    assert!(100 * solved >= 97 * cases, "{solved}");
}

#[test]
fn a_large_shop_needs_no_engine() {
    let (model, finish) = shop(&mut Rng::with_seed(1), 3000, 10);
    let mut search = model.solver().unwrap().minimize(finish).unwrap();
    assert!(search.next().is_some() && search.statistics().decisions == 0);
}

#[test]
fn a_deadline_that_it_ignores_is_still_kept() {
    let mut model = Model::new();
    let start = model.ints("start", 2001, 0..9000);
    for on_one_machine in start.chunks(3) {
        model.require(disjunctive(on_one_machine.iter().map(|start| Task::new(start, 2))));
    }
    let solver =
        model.solver().unwrap().assuming([start[2].at_most(0), start[3].not_equals(0)]).unwrap();
    let finish = max(start.iter().map(|start| start + 2));
    let first = solver.minimize(finish).unwrap().next().unwrap();
    assert!(first.value(start[2]) == 0 && first.value(start[3]) > 0);
}

#[test]
fn a_schedule_that_needs_no_search_is_given_once() {
    let mut model = Model::new();
    let start = model.ints("start", 2001, 0..=2000);
    model.require(all(start.windows(2).map(|pair| pair[0].less_than(pair[1]))));
    model.require(disjunctive(start[..2].iter().map(|start| Task::new(start, 1))));
    assert_eq!(model.solver().unwrap().minimize(start[2000]).unwrap().count(), 1);
}

#[test]
fn a_long_queue_has_a_schedule_at_once_and_steps_of_linear_work() {
    const TASKS: usize = 40_000;
    let mut model = Model::new();
    let mut rng = Rng::with_seed(1);
    let mut tasks = Vec::new();
    for _ in 0..TASKS {
        let start = model.int("start", rng.i64(0..100)..1 << 30);
        tasks.push(Task::new(start, rng.i64(1..99)));
    }
    model.require(disjunctive(&tasks));
    let budget = &mut Budget::unlimited();
    let mut search = tabu_search(&model, &max(tasks.iter().map(Task::end)), 0).unwrap();

    assert!(search.propose().is_some());
    search.step(budget).unwrap();
    assert!((1..10 * TASKS as u64).contains(&budget.work()), "{}", budget.work());
}

/// Also checks that the proposal keeps the rules.
fn length_of_proposal(search: &mut TabuSearch, model: &Model, finish: &Expr) -> Option<i64> {
    let variables = model.flat_variables().unwrap();
    let mut values = vec![0; variables.len()];
    for (index, value) in search.propose()? {
        if index < values.len() {
            values[index] = value;
        }
    }
    let schedule = Solution::new(model, variables.layouts(), values.into());
    assert_eq!(
        schedule.satisfies(&model.constraints, &mut Budget::unlimited()),
        Ok(true),
        "{model}"
    );
    Some(schedule.value(finish))
}

fn tabu_search(model: &Model, finish: &Expr, seed: u64) -> Option<TabuSearch> {
    let problem = Arc::new(Problem::new(model, Arc::clone(&model.constraints)).unwrap());
    let (problem, var) = problem.with_objective(finish).unwrap();
    let budget = &mut Budget::unlimited();
    let flat = problem.presolved(&Premises::default(), Some((var, false)), budget).unwrap();
    TabuSearch::new(crate::structure::shop::read(&flat, budget).ok()?, seed)
}
