//! The learner on whole random models, with restarts, deletion and forgotten reasons at every chance.
//! `CASES=1000000` tries that many small ones.

mod models;

use std::sync::Arc;

pub(crate) use models::Draft;

use super::strategies::Strategies;
use super::{Learner, Steering};
use crate::compile::Problem;
use crate::compile::learning::Request;
use crate::heuristics::orders::Orders;
use crate::heuristics::{NamedValueOrder, NamedVariableOrder};
use crate::propagation::budget::Budget;
use crate::search::Verdict;
use crate::search::objective::Objective;
use crate::search::plan::Plan;
use crate::{IntVar, Learning, Model, Restarts, any, weighted_sum};

fn stressed(draft: &mut Draft) -> Learner {
    let (model, rng, mut plan) = (&draft.model, &mut draft.rng, Plan::new());
    let problem = Arc::new(Problem::new(model, Arc::clone(&model.constraints)).unwrap());
    plan.restarts = rng.bool().then_some(Restarts::luby(1));
    if rng.u8(..4) == 0 {
        let variable = rng.choice(Vec::from_iter(NamedVariableOrder::all())).unwrap();
        let value = rng.choice(Vec::from_iter(NamedValueOrder::all())).unwrap();
        plan.orders.insert(0, Orders::new(variable, value));
        plan.phases.push(draft.vars.iter().copied().filter(|_| rng.bool()).collect());
        plan.binding_phases = rng.usize(..2);
    }
    let request = Request {
        room: rng.choice([0, 60, usize::MAX, usize::MAX]).unwrap(),
        ..Request::default()
    };
    let mut search =
        Learner::new(&problem, &plan, problem.encode(&request, Budget::unlimited()).unwrap());
    search.analysis.reduction.limit = 2;
    if rng.u8(..4) == 0 {
        search.engine.largest_level = 0;
    }
    search
}

/// With all its solutions.
fn small(seed: u64) -> (Draft, Vec<Vec<i64>>) {
    let mut draft = Draft::new(seed, 3 + seed as usize % 3, 4, 5);
    let mut expected = draft.every_assignment();
    for _ in 0..draft.rng.usize(1..6) {
        let constraint = draft.constraint(2);
        let left = draft.satisfying(&constraint, expected.clone());
        // Most would have no solution otherwise.
        if (!left.is_empty() || draft.rng.u8(..8) == 0) && draft.require(&constraint) {
            expected = left;
        }
    }
    (draft, expected)
}

#[test]
fn small_models_agree_with_brute_force() {
    let cases = std::env::var("CASES").map_or(3000, |it| it.parse().unwrap());
    let (mut solvable, mut conflicts) = (0, 0);
    for seed in 0..cases {
        let (mut draft, expected) = small(seed);
        let (mut search, mut found) = (stressed(&mut draft), Vec::new());
        while search.search(Steering::assuming(&[])) == Ok(Verdict::Solution) {
            found.push(search.values().to_vec());
            search.exclude(&search.values(), None);
        }
        found.sort_unstable();
        assert_eq!(found, expected, "seed {seed}:\n{}", draft.model);
        solvable += u64::from(!found.is_empty());
        conflicts += search.statistics().conflicts;

        let [x, y] = [1, 2].map(|at| draft.vars[at]);
        let solver = draft.model.solver().unwrap().learning(Learning::Always);
        let best = solver.maximize(2 * x - y).unwrap().last().map(|it| it.value(2 * x - y));
        assert_eq!(best, expected.iter().map(|it| 2 * it[2] - it[3]).max(), "seed {seed}");
    }
    assert!(2 * solvable > cases && conflicts > cases, "{solvable}, {conflicts}");
}

/// A hard model that has this solution, or with `flaws` may have none. Each constraint rules out some
/// of a few random assignments, so none is idle.
pub(crate) fn planted(
    seed: u64,
    variables: usize,
    density: usize,
    flaws: usize,
) -> (Draft, Vec<i64>) {
    let mut draft = Draft::new(seed, variables, 6, 8);
    let domains = Vec::from_iter(
        draft.vars.iter().map(|&it| Vec::from_iter(draft.model.domain(it).values())),
    );
    let mut samples = Vec::from_iter((0..12).map(|_| {
        let values = domains.iter().map(|it| *draft.rng.choice(it).unwrap());
        Vec::from_iter([0].into_iter().chain(values))
    }));
    let solution = samples.remove(0);
    while draft.model.constraints.len() < density * variables {
        let constraint =
            any([u32::from(draft.rng.u8(..3) == 0), 0, 0].map(|depth| draft.constraint(depth)));
        let is_flaw = draft.model.constraints.len() < flaws;
        if is_flaw == draft.satisfying(&constraint, vec![solution.clone()]).is_empty()
            && (6..samples.len()).contains(&draft.satisfying(&constraint, samples.clone()).len())
        {
            draft.require(&constraint);
        }
    }
    (draft, solution)
}

#[test]
fn no_clause_cuts_off_a_planted_solution() {
    let mut conflicts = 0;
    for seed in 0..8 {
        let (mut draft, solution) = planted(seed, 40, 6, 0);
        let mut search = stressed(&mut draft);
        let each = search.variables.iter().zip(&solution);
        let facts =
            Vec::from_iter(each.flat_map(|(it, &v)| [it.at_least(v.into()), it.at_most(v.into())]));
        for turn in 0..40 {
            // Another value for one variable keeps it from just finding that solution again.
            let other = !facts[2 + 2 * turn + usize::from(draft.rng.bool())];
            for _ in 0..4 {
                if search.try_briefly(Steering::assuming(&[other]).for_conflicts(20))
                    == Ok(Verdict::Solution)
                {
                    search.exclude(&search.values(), None);
                }
            }
            assert_eq!(
                search.search(Steering::assuming(&facts)),
                Ok(Verdict::Solution),
                "seed {seed}, turn {turn}"
            );
        }
        conflicts += search.statistics().conflicts;
    }
    assert!(conflicts > 2000, "{conflicts}");
}

#[test]
fn larger_models_agree_with_depth_first_search() {
    let mut conflicts = 0;
    for seed in 0..30 {
        let (mut draft, _) = planted(seed, 16, 6, seed as usize % 3);
        let solver = draft.model.solver().unwrap().learning(Learning::Never);
        let mut expected = Vec::from_iter(solver.solutions().take(3000).map(|it| it.values));
        if expected.len() == 3000 {
            continue;
        }
        let (mut search, mut found) = (stressed(&mut draft), Vec::new());
        while search.search(Steering::assuming(&[])) == Ok(Verdict::Solution) {
            found.push(search.values());
            search.exclude(&search.values(), None);
        }
        found.sort_unstable();
        expected.sort_unstable();
        assert!(found == expected, "seed {seed}");
        conflicts += search.statistics().conflicts;
    }
    assert!(conflicts > 2000, "{conflicts}");
}

const STRATEGIES: [&str; 6] =
    ["activity", "probing", "cores", "neighbourhoods", "sums", "relaxation"];

/// A variable for a random sum of the narrow ones, and the weight of each.
fn total(draft: &mut Draft) -> (IntVar, Vec<i64>) {
    let is_narrow = |&var: &IntVar| draft.model.domain(var).values().all(|it| it.abs() < 1000);
    let weights = Vec::from_iter(
        draft.vars.iter().map(|it| i64::from(is_narrow(it)) * draft.rng.i64(-9..10)),
    );
    let total = draft.model.int("total", -200_000..200_000);
    draft.model.require(weighted_sum(weights.clone(), &draft.vars).equals(total));
    (total, weights)
}

/// Checks that a search that starts with the strategy ends at this value, and claims no bound that it beats.
/// Returns how many solutions it took.
#[track_caller]
fn check_optimum(
    model: &Model,
    total: IntVar,
    strategy: &str,
    wants_implied: bool,
    best: Option<i64>,
) -> u64 {
    let problem = Arc::new(Problem::new(model, Arc::clone(&model.constraints)).unwrap());
    let plan = Plan { objective: Some(Objective::new(total, false)), ..Plan::new() };
    let mut request = plan.request(None);
    request.premises.wants_implied = wants_implied;
    let mut learner =
        Learner::new(&problem, &plan, problem.encode(&request, Budget::unlimited()).unwrap());
    let mut strategies = Strategies::new(&mut learner, &plan, &[]);
    strategies.start_with(strategy, &mut learner);

    let mut found = Vec::new();
    let mut incumbent = None;
    while strategies.advance_through_turns(&mut learner, &[], incumbent.as_ref(), u64::MAX)
        == Ok(Verdict::Solution)
    {
        let solution = learner.solution();
        assert!(Some(learner.root_costs().unwrap().least) <= best, "{strategy}:\n{model}");
        found.push(solution.value(total));
        learner.beat(learner.costs().unwrap().least);
        incumbent = Some(solution);
    }
    assert!(
        found.is_sorted_by(|a, b| a > b) && found.last() == best.as_ref(),
        "{strategy}, {found:?}:\n{model}"
    );
    found.len() as u64
}

#[test]
fn each_strategy_agrees_with_brute_force() {
    let cases = std::env::var("CASES").map_or(1200, |it| it.parse().unwrap());
    let mut solutions = 0;
    for seed in 0..cases {
        let (mut draft, expected) = small(seed);
        let (total, weights) = total(&mut draft);
        let costs = expected
            .iter()
            .map(|values| weights.iter().zip(&values[1..]).map(|(weight, it)| weight * it).sum());
        let strategy = STRATEGIES[seed as usize / 3 % 6];
        let wants_implied = seed / 18 % 2 == 0;
        solutions += check_optimum(&draft.model, total, strategy, wants_implied, costs.min());
    }
    assert!(solutions > cases / 2, "{solutions}");
}

#[test]
fn each_strategy_agrees_with_depth_first_search() {
    let mut solutions = [0; 6];
    for seed in 0..30 {
        let (mut draft, _) = planted(seed, 14, 2, 0);
        let (total, _) = total(&mut draft);
        let solver = draft.model.solver().unwrap().learning(Learning::Never);
        let best = solver.minimize(total).unwrap().last().map(|it| it.value(total));
        for (strategy, solutions) in STRATEGIES.into_iter().zip(&mut solutions) {
            *solutions += check_optimum(&draft.model, total, strategy, true, best);
        }
    }
    assert!(
        solutions.is_sorted_by(|a, b| a != b),
        "they should take different paths: {solutions:?}"
    );
}
