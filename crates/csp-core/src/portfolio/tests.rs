//! A worker that the portfolio does not have, to show what adding one takes: this file, and a line in a list.

use std::sync::{Arc, Mutex};

use super::shared::Shared;
use super::worker::{Recipe, Step, Worker};
use super::workers::RECIPES;
use super::{Advance, Job, Log, Portfolio, Question};
use crate::compile::Problem;
use crate::model::{Expr, Model, sum};
use crate::propagation::budget::Budget;
use crate::propagation::limits::{Limits, StopReason};
use crate::random::Rng;
use crate::search::Solution;
use crate::search::objective::Objective;
use crate::search::plan::Plan;
use crate::search::progress::Progress;

const GUESSING: Recipe = Recipe {
    name: "guessing",
    obstacle: |job| (!job.is_optimizing()).then_some("there is no objective"),
    delay: |_| 0,
    needs_a_solution: false,
    build: |job, thread, shared| {
        Ok(Box::new(Guesser {
            job: Arc::clone(job),
            rng: Rng::with_seed(thread.seed),
            budget: shared.budget(),
        }))
    },
    survey: |_| Ok(Vec::new()),
};

/// Proposes random values, most of which are no solution.
#[derive(Debug)]
struct Guesser {
    job: Arc<Job>,
    rng: Rng,
    budget: Budget,
}

impl Worker for Guesser {
    fn step(&mut self, work: u64, shared: &Shared) -> Result<Step, StopReason> {
        let problem = &self.job.problem;
        let variables = problem.variables();
        let until = self.budget.work() + work;
        while self.budget.work() < until {
            let mut values = Vec::new();
            for index in 0..variables.len() {
                let (least, most) = variables.declared(index).bounds();
                values.push(self.rng.i64(least..=most));
            }
            self.budget.spend(values.len())?;
            let guess = Solution::new(&problem.model, variables.layouts(), values.into());
            if shared.propose(guess, GUESSING.name, &mut self.budget)? {
                break;
            }
        }
        Ok(Step::Worked)
    }

    fn work(&self) -> u64 {
        self.budget.work()
    }
}

const WITH_GUESSING: [Recipe; RECIPES.len() + 1] = {
    let mut recipes = [GUESSING; RECIPES.len() + 1];
    recipes.split_at_mut(1).1.copy_from_slice(&RECIPES);
    recipes
};

fn maximizing(model: &Model, objective: &Expr, threads: usize, log: Log) -> Job {
    let problem = Arc::new(Problem::new(model, Arc::clone(&model.constraints)).unwrap());
    let (problem, var) = problem.with_objective(objective).unwrap();
    Job {
        problem,
        plan: Plan { objective: Some(Objective::new(var, true)), ..Plan::new() },
        question: Question::List { first: 1 },
        threads,
        limits: Limits::default(),
        budget: Budget::unlimited(),
        progress: Progress::new(None),
        log: Some(log),
    }
}

#[test]
fn a_new_worker_is_listed_gets_turns_and_has_its_solutions_checked() {
    let mut model = Model::new();
    let digits = model.ints("digit", 6, 0..10);
    for pair in digits.windows(2) {
        model.require((pair[0] + pair[1]).at_most(11));
    }
    let total = sum(&digits);

    for threads in [1, 2] {
        let finders = Arc::new(Mutex::new(Vec::new()));
        let log = Log(Arc::new({
            let finders = Arc::clone(&finders);
            move |improvement| finders.lock().unwrap().push(improvement.finder)
        }));
        let mut portfolio =
            Portfolio::with_recipes(maximizing(&model, &total, threads, log), &WITH_GUESSING);
        assert!(portfolio.workers().running().any(|name| name == "guessing"));

        let mut totals = Vec::new();
        while let Advance::Solution(solution) = portfolio.advance(u64::MAX) {
            assert!(solution.values(&digits).windows(2).all(|pair| pair[0] + pair[1] <= 11));
            totals.push(solution.value(&total));
        }
        assert!(totals.is_sorted_by(|worse, better| worse < better), "{totals:?}");
        assert_eq!((totals.last(), portfolio.stopped()), (Some(&33), None));
        // Any of several threads may be the first.
        assert!(threads > 1 || finders.lock().unwrap()[0] == "guessing");
    }
}
