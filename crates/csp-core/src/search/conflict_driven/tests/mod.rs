//! The learner on whole random models, with restarts, deletion and forgotten reasons at every
//! chance. `CASES=1000000` tries that many small ones.

mod models;

use std::sync::Arc;

pub(crate) use models::RandomModel;

use super::strategies::{Mix, Strategies};
use super::{Learner, Steering};
use crate::compile::Problem;
use crate::compile::learning::Request;
use crate::heuristics::orders::Orders;
use crate::heuristics::{NamedValueOrder, NamedVariableOrder};
use crate::propagation::budget::Budget;
use crate::random::Rng;
use crate::search::RestartPolicy;
use crate::search::Verdict;
use crate::search::objective::Objective;
use crate::search::plan::Plan;
use crate::{IntVar, Learning, Model, Restarts, any, weighted_sum};

fn draw<T>(mut items: Vec<T>, rng: &mut Rng) -> T {
    items.swap_remove(rng.usize(..items.len()))
}

/// A learner with random settings, which deletes clauses at every chance.
fn stressed(draft: &mut RandomModel) -> Learner {
    let model = &draft.model;
    let rng = &mut draft.rng;
    let mut plan = Plan::new();
    let problem = Arc::new(Problem::new(model, Arc::clone(&model.constraints)).unwrap());
    plan.restarts = rng.bool().then_some(RestartPolicy::BuiltIn(Restarts::luby(1)));
    if rng.u8(..4) == 0 {
        let variable = draw(Vec::from_iter(NamedVariableOrder::all()), rng);
        let value = draw(Vec::from_iter(NamedValueOrder::all()), rng);
        plan.orders.insert(0, Orders::new(variable, value));
        plan.phases.push(draft.vars.iter().copied().filter(|_| rng.bool()).collect());
        plan.binding_phases = rng.usize(..2);
    }
    let request = Request {
        room: rng.one_of(&[0, 60, usize::MAX, usize::MAX]).unwrap(),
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

/// The number of cases to try, which `CASES` overrides.
fn cases(default: u64) -> u64 {
    std::env::var("CASES").map_or(default, |text| text.parse().unwrap())
}

/// Every solution that the learner finds, in ascending order.
pub(super) fn sorted_solutions(learner: &mut Learner) -> Vec<Vec<i64>> {
    let mut found = Vec::new();
    while learner.search(Steering::assuming(&[])) == Ok(Verdict::Solution) {
        let values = learner.values();
        learner.exclude(&values, None);
        found.push(values.into_vec());
    }
    found.sort_unstable();
    found
}

/// A small model, with all its solutions.
fn small(seed: u64) -> (RandomModel, Vec<Vec<i64>>) {
    let mut draft = RandomModel::new(seed, 3 + seed as usize % 3, 4, 5);
    let mut expected = draft.every_assignment();
    for _ in 0..draft.rng.usize(1..6) {
        let constraint = draft.constraint(2);
        let left = draft.satisfying(&constraint, expected.clone());
        // Most models would have no solution otherwise.
        let is_wanted = !left.is_empty() || draft.rng.u8(..8) == 0;
        if !is_wanted {
            continue;
        }
        let is_required = draft.require(&constraint);
        if is_required {
            expected = left;
        }
    }
    (draft, expected)
}

#[test]
fn small_models_agree_with_brute_force() {
    let cases = cases(3000);
    let mut solvable = 0;
    let mut conflicts = 0;
    for seed in 0..cases {
        let (mut draft, expected) = small(seed);
        let mut search = stressed(&mut draft);
        let found = sorted_solutions(&mut search);
        assert_eq!(found, expected, "seed {seed}:\n{}", draft.model);
        solvable += u64::from(!found.is_empty());
        conflicts += search.statistics().conflicts;

        let objective = 2 * draft.vars[1] - draft.vars[2];
        let solver = draft.model.solver().unwrap().learning(Learning::Always);
        let best = solver.maximize(&objective).unwrap().last().map(|best| best.value(&objective));
        let expected_best = expected.iter().map(|values| 2 * values[2] - values[3]).max();
        assert_eq!(best, expected_best, "seed {seed}");
    }
    assert!(2 * solvable > cases && conflicts > cases, "{solvable}, {conflicts}");
}

/// A hard model that has this solution, or with `flaws` may have none. Each constraint rules out
/// some of a few random assignments, so none is idle.
pub(crate) fn planted(
    seed: u64,
    variables: usize,
    density: usize,
    flaws: usize,
) -> (RandomModel, Vec<i64>) {
    let mut draft = RandomModel::new(seed, variables, 6, 8);
    let mut samples = vec![vec![0]; 12];
    for sample in &mut samples {
        for &var in &draft.vars {
            let values = Vec::from_iter(draft.model.domain(var).values());
            sample.push(draft.rng.one_of(&values).unwrap());
        }
    }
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
        let mut facts = Vec::new();
        for (variable, &value) in search.variables.iter().zip(&solution) {
            facts.extend([variable.at_least(value.into()), variable.at_most(value.into())]);
        }
        for turn in 0..40 {
            // Another value for one variable keeps the search from just finding that solution
            // again.
            let other = !facts[2 + 2 * turn + usize::from(draft.rng.bool())];
            for _ in 0..4 {
                let verdict = search.try_briefly(Steering::assuming(&[other]).for_conflicts(20));
                if verdict == Ok(Verdict::Solution) {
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
        let listed = solver.solutions().take(3000);
        let mut expected = Vec::from_iter(listed.map(|solution| solution.values.into_vec()));
        if expected.len() == 3000 {
            continue;
        }
        let mut search = stressed(&mut draft);
        let found = sorted_solutions(&mut search);
        expected.sort_unstable();
        assert!(found == expected, "seed {seed}");
        conflicts += search.statistics().conflicts;
    }
    assert!(conflicts > 2000, "{conflicts}");
}

const STRATEGIES: [&str; 6] = ["activity", "probing", "cores", "shaving", "sums", "relaxation"];

/// A variable for a random sum of the narrow ones, and the weight of each.
pub(super) fn total(draft: &mut RandomModel) -> (IntVar, Vec<i64>) {
    let mut weights = Vec::new();
    for &var in &draft.vars {
        let is_narrow = draft.model.domain(var).values().all(|value| value.abs() < 1000);
        weights.push(i64::from(is_narrow) * draft.rng.i64(-9..10));
    }
    let total = draft.model.int("total", -200_000..200_000);
    draft.model.require(weighted_sum(weights.clone(), &draft.vars).equals(total));
    (total, weights)
}

/// Checks that a search that starts with the strategy ends at this value, and claims no bound that
/// it beats. Returns how many solutions it took.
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
    let mut strategies = Strategies::new(&mut learner, &plan, Mix::ALL);
    strategies.start_with(strategy, &mut learner);

    let mut found = Vec::new();
    while strategies.advance_through_turns(&mut learner, &[], u64::MAX) == Ok(Verdict::Solution) {
        let solution = learner.solution();
        assert!(Some(learner.root_costs().unwrap().least) <= best, "{strategy}:\n{model}");
        found.push(solution.value(total));
        learner.beat(learner.costs().unwrap().least);
    }
    assert!(
        found.is_sorted_by(|earlier, later| earlier > later) && found.last() == best.as_ref(),
        "{strategy}, {found:?}:\n{model}"
    );
    found.len() as u64
}

#[test]
fn each_strategy_agrees_with_brute_force() {
    let cases = cases(1200);
    let mut solutions = 0;
    for seed in 0..cases {
        let (mut draft, expected) = small(seed);
        let (total, weights) = total(&mut draft);
        let costs = expected.iter().map(|values| {
            weights.iter().zip(&values[1..]).map(|(weight, value)| weight * value).sum()
        });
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
        let best = solver.minimize(total).unwrap().last().map(|best| best.value(total));
        for (strategy, solutions) in STRATEGIES.into_iter().zip(&mut solutions) {
            *solutions += check_optimum(&draft.model, total, strategy, true, best);
        }
    }
    assert!(
        solutions.is_sorted_by(|one, next| one != next),
        "they should take different paths: {solutions:?}"
    );
}

/// Depth-first search narrows the root to beat its solution, which may leave only costs that are far apart.
#[test]
fn beating_a_cost_that_the_root_has_ruled_out_skips_no_solution() {
    for seed in 0..200 {
        let mut rng = Rng::with_seed(seed);
        let mut model = Model::new();
        let [a, b, c] = ["a", "b", "c"].map(|name| model.int(name, -1..=2));
        let total = model.int("total", -200..200);
        let step = rng.i64(2..8);
        model.require(
            (weighted_sum([step, -2 * step, 23], [a, b, c]) + rng.i64(-5..5)).equals(total),
        );
        let var = if rng.bool() { total + rng.i64(-5..5) } else { rng.i64(-5..5) - total };
        let is_maximized = rng.bool();
        let cost_of = |value: i64| if is_maximized { !value } else { value };
        let narrowed =
            model.solver().unwrap().learning(Learning::Never).assuming([c.equals(1)]).unwrap();
        let costs =
            Vec::from_iter(narrowed.solutions().map(|solution| cost_of(solution.value(var))));

        let problem = Arc::new(Problem::new(&model, Arc::clone(&model.constraints)).unwrap());
        let plan = Plan { objective: Some(Objective::new(var, is_maximized)), ..Plan::new() };
        let mut request = plan.request(None);
        let restrictions = [(c, [1].into())];
        request.premises.restrictions = &restrictions;
        let encoded = problem.encode(&request, Budget::unlimited()).unwrap();

        let least = *costs.iter().min().unwrap();
        for beaten in least..=least + step {
            let mut learner = Learner::new(&problem, &plan, encoded.clone());
            learner.beat(beaten);
            let expected = if beaten > least { Verdict::Solution } else { Verdict::Refuted };
            assert_eq!(learner.search(Steering::assuming(&[])), Ok(expected), "seed {seed}");
        }
        assert_eq!(encoded.structure.ladder.next_below(least + step), Some(least), "seed {seed}");
    }
}
