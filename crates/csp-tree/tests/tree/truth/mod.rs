//! Trees of searches that learn, jump or go in rounds are true, for random models and for N-Queens.

mod audit;
pub(crate) mod models;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Duration;

use csp_core::heuristics::{DomWdeg, FirstFail, InputOrder, MaxValue, Random, SplitHigh, SplitLow};
use csp_core::{Expr, IntVar, Learning, Model, Restarts, Solver, Statistics, Traversal};
use csp_tree::{Format, Recorder};
use fastrand::Rng;

use crate::{STRENGTHS, written};
use audit::{Answer, Audit, Tally};

/// The rounds of a discrepancy search by backtracking can make a tree that takes long to check.
const MOST_NODES: usize = 2000;

/// Each node is checked against every solution, so a model with more is left out.
const MOST_ANSWERS: usize = 300;

enum Question {
    List,
    ListOnly(Vec<IntVar>),
    Minimize(Expr),
}

impl Question {
    fn ask(&self, solver: &Solver) -> Statistics {
        let mut statistics = match self {
            Self::List => solver.count().statistics(),
            Self::ListOnly(shown) => solver.clone().projected_on(shown).count().statistics(),
            Self::Minimize(cost) => {
                let mut improvements = solver.minimize(cost).unwrap();
                while improvements.next().is_some() {}
                improvements.statistics()
            }
        };
        statistics.elapsed = Duration::ZERO;
        statistics
    }

    /// Every solution, by plain depth-first search.
    fn answers(&self, model: &Model) -> Vec<Answer> {
        let vars = Vec::from_iter(model.variables());
        let shown = if let Self::ListOnly(shown) = self { shown } else { &vars };
        let solutions = model.solver().unwrap().learning(Learning::Never).solutions();
        let answers = solutions.map(|solution| Answer {
            values: solution.values(&vars),
            shown: solution.values(shown),
            cost: if let Self::Minimize(cost) = self { Some(solution.value(cost)) } else { None },
        });
        answers.collect()
    }
}

fn searches(model: &Model, rng: &mut Rng) -> Vec<Solver> {
    let solver = model.solver().unwrap().threads(1).seed(rng.u64(..));
    let solver = match rng.u8(..5) {
        0 => solver.variable_order(FirstFail).value_order(MaxValue),
        1 => solver.variable_order(DomWdeg).value_order(SplitLow),
        2 => solver.variable_order(Random).value_order(Random),
        3 => solver.variable_order(InputOrder).value_order(SplitHigh),
        _ => solver.variable_order(InputOrder),
    };
    let learner = solver.clone().learning(Learning::Always);
    let mut searches = vec![learner.clone(), learner.restarts(Restarts::luby(2))];
    for strength in STRENGTHS {
        for traversal in [Traversal::Backjumping, Traversal::LimitedDiscrepancy] {
            searches.push(solver.clone().propagation(strength).traversal(traversal));
        }
    }
    searches
}

/// Returns the statistics of the recorded search, or `None` if its tree has more nodes than the limit.
fn audit(
    solver: &Solver,
    limit: usize,
    question: &Question,
    answers: &[Answer],
    total: &mut Tally,
) -> Option<Statistics> {
    let (observed, recorder) = Recorder::attach(solver.clone().decision_limit(limit as u64), limit);
    let statistics = question.ask(&observed);
    let tree = recorder.finish(None);
    if tree.is_cut() || tree.stopped().is_some() {
        return None;
    }
    let check = || Audit::of(&tree, solver.model(), answers, statistics);
    let Ok(tally) = catch_unwind(AssertUnwindSafe(check)) else {
        panic!("this tree by {:?} is untrue:\n{}", tree.method(), written(&tree, Format::Text));
    };
    for (event, count) in tally {
        *total.entry(event).or_default() += count;
    }
    Some(statistics)
}

fn audit_every_search(model: &Model, question: &Question, rng: &mut Rng, total: &mut Tally) {
    let answers = question.answers(model);
    if answers.len() <= MOST_ANSWERS {
        for solver in searches(model, rng) {
            if let Some(recorded) = audit(&solver, MOST_NODES, question, &answers, total) {
                assert_eq!(recorded, question.ask(&solver), "recording changes the search");
            }
        }
        // With no orders of the user's, a learner that is recorded decides otherwise than one that is not.
        let free = model.solver().unwrap().learning(Learning::Always);
        audit(&free, MOST_NODES, question, &answers, total);
    }
}

#[track_caller]
fn assert_happened(total: &Tally, events: &[&str]) {
    for event in events {
        assert!(total.get(event) >= Some(&5), "too few of `{event}` in {total:?}");
    }
}

const EVENTS: [&str; 9] = [
    "clause",
    "failure by a learnt clause",
    "fork on several variables",
    "jump by the learner",
    "jump to a value",
    "jump to no value",
    "node left with a solution in it",
    "repeat by the learner",
    "repeat in a later round",
];

// Two tests, so that two cores can share the seeds.
#[test]
fn trees_of_random_models_are_true() {
    audit_random_models(0..200);
}

#[test]
fn trees_of_more_random_models_are_true() {
    audit_random_models(200..400);
}

fn audit_random_models(seeds: std::ops::Range<u64>) {
    let mut total = Tally::new();
    for seed in seeds {
        let rng = &mut Rng::with_seed(seed);
        let model = models::random(rng);
        let vars = Vec::from_iter(model.variables());
        let question = match seed % 5 {
            0 => Question::Minimize(models::expression(&vars, rng)),
            1 => Question::Minimize((5 - vars[3]).into()),
            2 => Question::ListOnly(vars[1..4].to_vec()),
            _ => Question::List,
        };
        audit_every_search(&model, &question, rng, &mut total);
    }
    assert_happened(&total, &EVENTS);
    assert_happened(&total, &["assertion about an auxiliary", "several jumps from one failure"]);
}

#[test]
fn trees_of_queens_are_true() {
    let mut total = Tally::new();
    let rng = &mut Rng::with_seed(0);
    for size in [1, 2, 3, 4, 4, 5, 5, 6, 6, 7, 7, 8] {
        audit_every_search(&models::queens(size), &Question::List, rng, &mut total);
    }
    assert_happened(&total, &EVENTS);
}

#[test]
fn a_learner_that_goes_to_its_root_to_delete_clauses_shows_a_restart() {
    let model = models::queens(10);
    let solver = model.solver().unwrap().learning(Learning::Always).variable_order(InputOrder);
    let mut total = Tally::new();
    audit(&solver, 100_000, &Question::List, &Question::List.answers(&model), &mut total);
    assert!(total["restart"] > 0 && total["solution"] == 724, "{total:?}");
}
