use std::sync::Arc;

use super::arms::Method;
use super::{NeighbourhoodSearch, Progress, Surroundings};
use crate::compile::Problem;
use crate::propagation::budget::Budget;
use crate::random::Rng;
use crate::search::Verdict;
use crate::search::conflict_driven::strategies::{Mix, Strategies};
use crate::search::conflict_driven::tests::{planted, sorted_solutions, total};
use crate::search::conflict_driven::{Learner, Steering};
use crate::search::objective::Objective;
use crate::search::plan::Plan;
use crate::{IntVar, Learning, Model, sum, weighted_sum};

fn minimizing(model: &Model, cost: IntVar) -> (Arc<Problem>, Plan) {
    let problem = Arc::new(Problem::new(model, Arc::clone(&model.constraints)).unwrap());
    (problem, Plan { objective: Some(Objective::new(cost, false)), ..Plan::new() })
}

#[test]
fn what_is_left_of_a_model_has_the_solutions_that_keep_the_other_values() {
    let mut solutions = 0;
    for seed in 0..150 {
        let (mut draft, planted_values) = planted(seed, 10, 2, 0);
        let (cost, _) = total(&mut draft);
        let (problem, plan) = minimizing(&draft.model, cost);
        let encoded = problem.encode(&plan.request(None), Budget::unlimited()).unwrap();
        let source = encoded.source.clone().unwrap();
        let mut whole = Learner::new(&problem, &plan, encoded);

        let mut kept = Vec::from_iter(draft.vars.iter().zip(&planted_values[1..]));
        Rng::with_seed(seed).shuffle(&mut kept);
        kept.truncate(6);
        let facts = Vec::from_iter(
            kept.iter().flat_map(|&(var, &value)| whole.facts_for_value(var.index(), value)),
        );
        assert_ne!(whole.search(Steering::assuming(&facts).for_conflicts(0)), Ok(Verdict::Refuted));
        let left = source.encode_what_is_left(&whole.engine).unwrap();
        let found = sorted_solutions(&mut Learner::new(&problem, &plan, left));

        let solver = draft.model.solver().unwrap().learning(Learning::Never);
        let solver = solver.assuming(kept.iter().map(|&(var, &value)| var.equals(value))).unwrap();
        let mut expected =
            Vec::from_iter(solver.solutions().map(|solution| solution.values.into_vec()));
        expected.sort_unstable();
        assert!(found == expected, "seed {seed}:\n{}", draft.model);
        solutions += found.len();
    }
    assert!(solutions > 2000, "{solutions}");
}

/// Each of 30 jobs goes to one of 5 agents, whose capacities are tight.
fn assignment(rng: &mut Rng) -> (Model, IntVar) {
    let mut model = Model::new();
    let does = model.bool_grid("does", 5, 30);
    for job in does.columns() {
        model.require(sum(job).equals(1));
    }
    let mut prices = Vec::new();
    for agent in does.rows() {
        let sizes = Vec::from_iter(agent.iter().map(|_| rng.i64(1..100)));
        prices.extend(sizes.iter().map(|size| 110 - size + rng.i64(-10..10)));
        model.require(weighted_sum(sizes, agent).at_most(260));
    }
    let cost = model.int("cost", 0..10_000);
    model.require(weighted_sum(prices, does.iter()).equals(cost));
    (model, cost)
}

#[test]
fn every_method_improves_a_solution_and_a_stalled_search_can_leave_one() {
    let mut improvers = Vec::new();
    let mut uphill_moves = 0;
    for seed in 0..6 {
        let (model, cost) = assignment(&mut Rng::with_seed(seed));
        let (problem, plan) = minimizing(&model, cost);
        let encoded = problem.encode(&plan.request(None), Budget::unlimited()).unwrap();
        let mut learner = Learner::new(&problem, &plan, encoded.clone());
        assert_eq!(learner.search(Steering::assuming(&[])), Ok(Verdict::Solution));
        let first = learner.solution();

        let mix = Mix { favourite: Some("relaxation"), ..Mix::ALL };
        let mut strategies = Strategies::new(&mut learner, &plan, mix);
        while learner.leanings.is_none() {
            strategies.advance(&mut learner, &[], u64::MAX).unwrap();
        }
        let surroundings = Surroundings {
            leanings: learner.leanings.take().map(Arc::new),
            partner: Some(first.clone()),
        };
        let mut search = NeighbourhoodSearch::new(&problem, &plan, encoded).unwrap().unwrap();
        search.go_on_from(&first, first.value(cost), false).unwrap();

        while search.learner.work() < 60_000_000 {
            let before = search.current().unwrap().cost;
            let progress = search.step(u64::MAX, &surroundings).unwrap();
            let current = search.current().unwrap().clone();
            current.solution.check(&problem, &plan, Some(current.cost));
            if current.cost < before {
                improvers.push(search.arms.latest_method);
            }
            uphill_moves += u32::from(current.cost > before);
            if current.cost < before && improvers.len() % 8 == 0
                || matches!(progress, Progress::Stalled)
            {
                search.go_on_from(&current.solution, current.cost, true).unwrap();
            }
        }
    }
    for method in [Method::Greedy, Method::Near, Method::Blaming, Method::OnCopy, Method::Rins] {
        assert!(improvers.contains(&Some(method)), "{method:?} in {improvers:?}");
    }
    assert!(uphill_moves > 0);
}

#[test]
fn tightening_lowers_slacks_that_rest_on_slacks_and_keeps_the_choices() {
    // Pipe is sold in lengths of 10.
    let mut model = Model::new();
    let place = model.ints("place", 9, 0..100);
    let span = model.ints("span", 9, 0..200);
    let lengths = model.ints("lengths", 9, 0..20);
    for pipe in 0..8 {
        model.require(span[pipe].at_least(place[pipe] - place[pipe + 1]));
        model.require(span[pipe].at_least(place[pipe + 1] - place[pipe]));
    }
    // The last pipe joins two fixed points, so only its domain holds it.
    model.require(span[8].at_least(15));
    for pipe in 0..9 {
        model.require(span[pipe].at_most(10 * lengths[pipe]));
    }
    let cost = model.int("cost", 0..1000);
    model.require(sum(&lengths).equals(cost));

    let places = [0, 25, 20, 60, 61, 61, 99, 9, 19];
    let mut wasteful = Vec::from_iter(place.iter().zip(places).map(|(var, at)| var.equals(at)));
    wasteful.extend(span.iter().map(|var| var.equals(120)));
    wasteful.extend(lengths.iter().map(|var| var.equals(15)));
    let first = model.solver().unwrap().assuming(wasteful).unwrap().solve().into_result().unwrap();

    let (problem, plan) = minimizing(&model, cost);
    let encoded = problem.encode(&plan.request(None), Budget::unlimited()).unwrap();
    let mut search = NeighbourhoodSearch::new(&problem, &plan, encoded).unwrap().unwrap();
    search.go_on_from(&first, 135, false).unwrap();
    search.tighten().unwrap();

    let tight = search.current().unwrap();
    tight.solution.check(&problem, &plan, Some(25));
    assert_eq!(tight.solution.values(&place), places);
    assert_eq!(tight.solution.values(&lengths), [3, 1, 4, 1, 0, 4, 9, 1, 2]);
}
