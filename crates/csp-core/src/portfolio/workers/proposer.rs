//! A [search that needs no engine](crate::search::proposing) as a worker. Each suits models of one structure.

use std::sync::Arc;

use crate::flat::{FlatModel, Variables};
use crate::portfolio::Job;
use crate::portfolio::shared::Shared;
use crate::portfolio::worker::{Recipe, Step, Worker};
use crate::presolve::Premises;
use crate::propagation::budget::Budget;
use crate::propagation::limits::StopReason;
use crate::search::Solution;
use crate::search::column_generation::ColumnGeneration;
use crate::search::plan::LearnerRole;
use crate::search::proposing::ProposingSearch;
use crate::search::tabu::TabuSearch;
use crate::structure::{Obstacle, blocks, shop};

pub(super) const TABU_SEARCH: Recipe = Recipe {
    name: "tabu search",
    obstacle,
    delay,
    build: |job, thread, shared| {
        Proposer::build(TABU_SEARCH.name, tabu_search, job, thread.seed, shared.budget())
    },
    survey: |job| survey(tabu_search, job).map(|()| Vec::new()),
};

pub(super) const COLUMN_GENERATION: Recipe = Recipe {
    name: "column generation",
    obstacle,
    delay,
    build: |job, thread, shared| {
        Proposer::build(
            COLUMN_GENERATION.name,
            column_generation,
            job,
            thread.seed,
            shared.budget(),
        )
    },
    survey: |job| survey(column_generation, job).map(|()| Vec::new()),
};

/// Makes a search from its view of a model, and a seed.
type Maker = fn(&FlatModel, u64, &mut Budget) -> Result<Box<dyn ProposingSearch>, Obstacle>;

fn tabu_search(
    model: &FlatModel,
    seed: u64,
    budget: &mut Budget,
) -> Result<Box<dyn ProposingSearch>, Obstacle> {
    let shop = shop::read(model, budget)?;
    let search =
        TabuSearch::new(shop, seed).ok_or(Obstacle::Because("the precedences form a cycle"))?;
    Ok(Box::new(search))
}

fn column_generation(
    model: &FlatModel,
    seed: u64,
    budget: &mut Budget,
) -> Result<Box<dyn ProposingSearch>, Obstacle> {
    Ok(Box::new(ColumnGeneration::new(blocks::decompose(model, budget)?, seed)))
}

fn obstacle(job: &Job) -> Option<&'static str> {
    if !job.is_optimizing() {
        return Some("there is no objective");
    }
    match job.learner_role() {
        LearnerRole::InTurns => job.plan.shaping(),
        LearnerRole::WithoutDepthFirst => Some("the learner is set to search alone"),
        LearnerRole::LeftOut(_) => job.plan.shaping().or(Some("it runs only beside the learner")),
    }
}

/// In a large model it goes first, since building an engine may take too long.
fn delay(job: &Job) -> u64 {
    let problem = &job.problem;
    if problem.model.next_index() > problem.tuning.many_variables {
        0
    } else {
        problem.tuning.head_start
    }
}

fn survey(make: Maker, job: &Job) -> Result<(), Obstacle> {
    let mut budget = job.budget.clone();
    let model = presolved(job, &mut budget)?;
    make(&model, job.plan.seed, &mut budget).map(drop)
}

/// It has no implied constraints, since a view would have to cover those too.
fn presolved(job: &Job, budget: &mut Budget) -> Result<FlatModel, Obstacle> {
    let request = job.plan.request(None);
    let premises = Premises { wants_implied: false, ..request.premises };
    let model = job.problem.presolved(&premises, request.goal, budget)?;
    if model.is_infeasible {
        return Err(Obstacle::Because("presolve has shown that there is no solution"));
    }
    Ok(model)
}

#[derive(Debug)]
struct Proposer {
    name: &'static str,
    job: Arc<Job>,
    search: Box<dyn ProposingSearch>,
    /// With their presolved domains.
    variables: Variables,
    budget: Budget,
    /// The cost of the best solution that it knows of.
    known_cost: Option<i64>,
    known_bound: Option<i64>,
    /// Its work when it last lowered that cost or raised that bound.
    paid_at: u64,
    next_report_at: u64,
}

impl Proposer {
    fn build(
        name: &'static str,
        make: Maker,
        job: &Arc<Job>,
        seed: u64,
        mut budget: Budget,
    ) -> Result<Box<dyn Worker>, Obstacle> {
        let model = presolved(job, &mut budget)?;
        let search = make(&model, seed, &mut budget)?;
        budget.forget_work();
        Ok(Box::new(Self {
            name,
            job: Arc::clone(job),
            search,
            variables: model.variables,
            budget,
            known_cost: None,
            known_bound: None,
            paid_at: 0,
            next_report_at: 0,
        }))
    }

    /// Passes on the search's best values, if they are new. Returns whether they are a better solution.
    fn propose(&mut self, shared: &Shared) -> Result<bool, StopReason> {
        let Some(proposed) = self.search.propose() else { return Ok(false) };
        // A variable that the view does not have takes its least value.
        let mut values = Vec::new();
        for index in 0..self.variables.first_auxiliary() {
            let (least, _) = self.variables.declared(index).bounds();
            values.push(least);
        }
        for (index, value) in proposed {
            if let Some(place) = values.get_mut(index) {
                *place = value;
            }
        }

        let problem = &self.job.problem;
        let proposal = Solution::new(&problem.model, problem.variables().layouts(), values.into());
        let Some(cost) = shared.propose(proposal, self.name, &mut self.budget)? else {
            return Ok(false);
        };
        self.known_cost = Some(cost);
        self.paid_at = self.work();
        Ok(true)
    }

    fn report_bound(&mut self, shared: &Shared) {
        if let Some(bound) = self.search.bound()
            && Some(bound) > self.known_bound
        {
            self.known_bound = Some(bound);
            self.paid_at = self.work();
            shared.note_bound(bound, self.name);
        }
    }

    /// A proposal costs a check of the whole model, so it searches for at least as long between two.
    fn work_between_reports(&self) -> u64 {
        let turn = self.job.problem.tuning.whole_turn(self.work());
        turn.max(self.job.work_to_check())
    }
}

impl Worker for Proposer {
    fn step(&mut self, work: u64, shared: &Shared) -> Result<Step, StopReason> {
        if let Some(incumbent) = shared.incumbent_below(self.known_cost) {
            self.known_cost = Some(incumbent.cost);
            self.search.go_on_from(&incumbent.solution.values, &mut self.budget)?;
        }
        if self.known_cost.zip(self.known_bound).is_some_and(|(cost, bound)| cost <= bound) {
            return Ok(Step::Exhausted);
        }
        // With no solution yet, a limit must not find it polishing one that nobody has seen.
        if self.known_cost.is_none() && self.propose(shared)? {
            return Ok(Step::Worked);
        }

        let until = self.work() + work;
        while self.work() < until {
            self.search.step(&mut self.budget)?;
        }
        if self.work() < self.next_report_at {
            return Ok(Step::Midway);
        }
        self.report_bound(shared);
        self.propose(shared)?;
        self.next_report_at = self.work() + self.work_between_reports();
        Ok(Step::Worked)
    }

    fn work(&self) -> u64 {
        self.budget.work()
    }

    fn share(&self) -> f64 {
        let tuning = &self.job.problem.tuning;
        let is_promising =
            self.work() < tuning.proposer_first_work + tuning.proposer_patience * self.paid_at;
        if is_promising { tuning.promising_share } else { tuning.unpromising_share }
    }

    /// Building the engines counts as no work, so the search is owed its share beside that.
    fn head_start(&self) -> u64 {
        let others_share = 1.0 - self.job.problem.tuning.promising_share;
        (self.search.head_start() as f64 / others_share) as u64
    }
}
