//! [Column generation](crate::search::column_generation) as a worker.
//!
//! It knows only a view of the model, which may lack some constraints and some terms of the cost. Its bound holds all the
//! same. What it finds is checked on the model, and is also a draft for the others to finish if the view lacks anything.

use std::sync::Arc;

use crate::flat::Variables;
use crate::portfolio::Job;
use crate::portfolio::payoffs::Payoff;
use crate::portfolio::presets::Thread;
use crate::portfolio::shared::{Reader, Shared};
use crate::portfolio::worker::{Method, Recipe, Step, Worker};
use crate::presolve::Premises;
use crate::propagation::budget::Budget;
use crate::propagation::limits::StopReason;
use crate::search::column_generation::ColumnGeneration;
use crate::structure::Obstacle;
use crate::structure::arc_routes::ArcRoutes;
use crate::structure::blocks::{self, Decomposition};

const NAME: &str = "column generation";
const MOSTLY_PLANS: &str = "the model is mostly tasks, routes or packing";

pub(super) const RECIPE: Recipe =
    Recipe { name: NAME, obstacle, delay, needs_a_solution: false, build, survey };

fn obstacle(job: &Job) -> Option<&'static str> {
    if !job.is_optimizing() {
        return Some("there is no objective");
    }
    job.obstacle_to_proposing()
}

/// In a large model it comes before the engines, and in a huge one even before local search has had a turn.
fn delay(job: &Job) -> u64 {
    let tuning = &job.problem.tuning;
    match job.problem.size().total() {
        size if size > tuning.huge_model => 0,
        size if size > tuning.large_model => 1,
        _ => tuning.head_start,
    }
}

/// The blocks, and the variables with their presolved domains.
fn decompose(job: &Job, budget: &mut Budget) -> Result<(Decomposition, Variables), Obstacle> {
    let size = job.problem.size();
    if size.of_plans > size.mentions {
        return Err(Obstacle::Because(MOSTLY_PLANS));
    }
    let request = job.plan.request(None);
    let premises = Premises { wants_implied: false, may_rewrite: false, ..request.premises };
    let model = job.problem.presolved(&premises, request.goal, budget)?;
    if model.is_infeasible {
        return Err(Obstacle::Because("presolve has shown that there is no solution"));
    }
    if ArcRoutes::of(&model, budget)?.is_some() {
        return Err(Obstacle::Because(MOSTLY_PLANS));
    }
    let decomposition = blocks::decompose(&model, budget)?;
    if decomposition.blocks.iter().all(|block| block.diagram.is_one_choice()) {
        return Err(Obstacle::Because(
            "each block is just one choice, which the relaxation knows as well",
        ));
    }
    Ok((decomposition, model.variables))
}

fn survey(job: &Job) -> Result<Vec<Method>, Obstacle> {
    decompose(job, &mut job.budget.clone()).map(|_| Vec::new())
}

fn build(job: &Arc<Job>, thread: Thread, shared: &Shared) -> Result<Box<dyn Worker>, Obstacle> {
    let mut budget = shared.budget();
    let (decomposition, variables) = decompose(job, &mut budget)?;
    let is_relaxed = decomposition.is_relaxed;
    let mut search = ColumnGeneration::new(decomposition, thread.seed);
    search.step(&mut budget)?;
    budget.forget_work();
    Ok(Box::new(ColumnWorker {
        job: Arc::clone(job),
        is_relaxed,
        search,
        variables,
        budget,
        known_cost: None,
        known_bound: None,
        paid_at: 0,
        next_report_at: 0,
    }))
}

#[derive(Debug)]
struct ColumnWorker {
    job: Arc<Job>,
    search: ColumnGeneration,
    /// Whether its view lacks anything.
    is_relaxed: bool,
    variables: Variables,
    budget: Budget,
    /// The cost of the best solution that it knows of.
    known_cost: Option<i64>,
    known_bound: Option<i64>,
    /// Its work when it last lowered that cost, or the cost in its own view, or raised that bound.
    paid_at: u64,
    next_report_at: u64,
}

impl ColumnWorker {
    /// Passes on the search's best values, if they are new. Returns whether they are a better solution.
    fn propose(&mut self, shared: &Shared) -> Result<bool, StopReason> {
        let Some(proposed) = self.search.propose() else { return Ok(false) };
        self.paid_at = self.work();
        let mut draft = vec![None; self.variables.first_auxiliary()];
        for (index, value) in proposed {
            if let Some(place) = draft.get_mut(index) {
                *place = Some(value);
            }
        }
        // A variable that the view does not have takes its least value.
        let mut values = Vec::new();
        for (index, value) in draft.iter().enumerate() {
            let (least, _) = self.variables.declared(index).bounds();
            values.push(value.unwrap_or(least));
        }
        if self.is_relaxed {
            shared.leave_draft(Reader::LocalSearch, draft.clone());
            shared.leave_draft(Reader::Learner, draft);
        }

        let is_taken = shared.propose(self.job.solution(values), NAME, &mut self.budget)?;
        if is_taken {
            self.known_cost = shared.best_cost();
        }
        Ok(is_taken)
    }

    fn report_bound(&mut self, shared: &Shared) {
        if let Some(bound) = self.search.bound()
            && Some(bound) > self.known_bound
        {
            self.known_bound = Some(bound);
            self.paid_at = self.work();
            shared.settle_for(bound, NAME);
        }
    }
}

impl Worker for ColumnWorker {
    fn step(&mut self, work: u64, shared: &Shared) -> Result<Step, StopReason> {
        if let Some(incumbent) = shared.incumbent_below(self.known_cost) {
            self.known_cost = Some(incumbent.cost);
            self.search.go_on_from(&incumbent.solution.values, &mut self.budget)?;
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
        self.next_report_at = self.work() + self.job.work_between_reports(self.work());
        Ok(Step::Worked)
    }

    fn work(&self) -> u64 {
        self.budget.work()
    }

    fn share(&self, _: Payoff) -> f64 {
        let tuning = &self.job.problem.tuning;
        if tuning.is_promising(self.work(), self.paid_at) {
            tuning.promising_share
        } else {
            tuning.unpromising_share
        }
    }

    /// Building the engines counts as no work, so a search that has begun well is owed its share beside that.
    fn head_start(&self) -> u64 {
        if self.search.has_solution() { self.job.head_start_of_promising() } else { 0 }
    }
}
