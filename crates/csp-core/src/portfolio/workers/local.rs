//! [Local search](crate::search::local) as a worker. It takes any model, and needs no engine.

use std::sync::Arc;

use crate::flat::{Flat, Global, Statement};
use crate::portfolio::payoffs::Payoff;
use crate::portfolio::presets::Thread;
use crate::portfolio::shared::{Reader, Shared};
use crate::portfolio::worker::{Method, Recipe, Step, Worker};
use crate::portfolio::{Job, Question};
use crate::propagation::budget::Budget;
use crate::propagation::limits::StopReason;
use crate::search::local::{Structures, Walk};
use crate::structure::Obstacle;
use crate::structure::dataflow::Dataflow;

const NAME: &str = "local search";

/// To score a word takes some milliseconds with this many, and the other workers would wait for minutes for one greedy start.
const MOST_UNROLLED_STEPS: usize = 1 << 20;

pub(super) const RECIPE: Recipe =
    Recipe { name: NAME, obstacle, delay, needs_a_solution: false, build, survey };

fn obstacle(job: &Job) -> Option<&'static str> {
    if job.question == Question::Count {
        return Some("this is a count");
    }
    job.obstacle_to_proposing()
}

/// It goes first where building an engine would take long.
fn delay(job: &Job) -> u64 {
    let problem = &job.problem;
    let tuning = &problem.tuning;
    let size = problem.size();
    let is_large = size.of_plans > tuning.large_plan
        || (job.is_optimizing() && size.total() > tuning.large_model);
    if is_large {
        0
    } else if job.is_optimizing() && size.of_plans > 0 {
        tuning.wait_for_moves * tuning.head_start
    } else {
        tuning.wait_for_local_search * (tuning.head_start + job.work_to_build())
    }
}

fn is_too_slow_to_score(flat: &Flat) -> bool {
    let Statement::Global(Global::Regular { word, automaton }) = &flat.statement else {
        return false;
    };
    word.len().saturating_mul(automaton.steps.len()) > MOST_UNROLLED_STEPS
}

fn start(job: &Job, seed: u64, mut budget: Budget) -> Result<Walk, Obstacle> {
    let model = job.whole_model(&mut budget)?;
    if model.is_infeasible {
        return Err(Obstacle::Because("presolve has shown that there is no solution"));
    }
    if model.constraints.iter().any(is_too_slow_to_score) {
        return Err(Obstacle::Because("an automaton is too large to score at each move"));
    }
    let dataflow = Dataflow::of(model, &mut budget)?;
    let hint = job.plan.hint.as_deref().unwrap_or_default();
    budget.forget_work();
    Ok(Walk::start(dataflow, Structures::Used, hint, seed, budget)?)
}

fn build(job: &Arc<Job>, thread: Thread, shared: &Shared) -> Result<Box<dyn Worker>, Obstacle> {
    if shared.is_race_over() {
        return Err(Obstacle::Because("the rest of a list is left to depth-first search"));
    }
    // The moves of a structure would not keep a whole hint just as it is, though it be a solution.
    let hint = job
        .plan
        .hint
        .as_deref()
        .and_then(|hint| hint[1..].iter().copied().collect::<Option<Vec<i64>>>());
    if let Some(values) = hint {
        shared.propose(
            job.solution([vec![0], values].concat()),
            "the hint",
            &mut shared.budget(),
        )?;
    }
    let walk = start(job, thread.seed, shared.budget())?;
    let is_needed = shared.best_cost().is_none() && walk.best_cost().is_none();
    Ok(Box::new(LocalWorker {
        job: Arc::clone(job),
        is_needed,
        began_at: walk.work(),
        walk,
        known_cost: None,
        paid_at: 0,
        next_report_at: 0,
        promise_of_relaxation: 0.0,
    }))
}

fn survey(job: &Job) -> Result<Vec<Method>, Obstacle> {
    let mut methods = Vec::<Method>::new();
    for name in start(job, job.plan.seed, job.budget.clone())?.sources() {
        if methods.iter().all(|method| method.name != name) {
            methods.push(Method { name, obstacle: None });
        }
    }
    Ok(methods)
}

#[derive(Debug)]
struct LocalWorker {
    job: Arc<Job>,
    walk: Walk,
    /// Whether no worker had a solution when it was built.
    is_needed: bool,
    /// The walk's work when it had been built.
    began_at: u64,
    /// The cost of the best solution that it knows of.
    known_cost: Option<i64>,
    /// Its work when it last lowered that cost.
    paid_at: u64,
    next_report_at: u64,
    promise_of_relaxation: f64,
}

impl LocalWorker {
    fn has_news(&self) -> bool {
        self.walk.best_cost().is_some_and(|best| self.known_cost.is_none_or(|known| best < known))
    }

    fn propose(&mut self, shared: &Shared) -> Result<(), StopReason> {
        let proposal = self.job.solution(self.walk.best_values()?);
        self.known_cost = self.walk.best_cost();
        // The check is no work of the search, so it must not shorten a cooling.
        let is_taken = shared.propose(proposal, NAME, &mut self.walk.budget().clone())?;
        if is_taken {
            self.paid_at = self.work();
        }
        Ok(())
    }
}

impl Worker for LocalWorker {
    fn step(&mut self, work: u64, shared: &Shared) -> Result<Step, StopReason> {
        if shared.is_race_over() {
            return Ok(Step::Retired);
        }
        if let Some(incumbent) = shared.incumbent_below(self.known_cost) {
            self.known_cost = Some(incumbent.cost);
            let values = Vec::from_iter(incumbent.solution.values.iter().copied().map(Some));
            self.walk.go_on_from(&values, self.known_cost);
        }

        self.promise_of_relaxation = shared.leanings().map_or(0.0, |leanings| leanings.promise);
        if let Some(draft) = shared.take_draft(Reader::LocalSearch) {
            self.walk.go_on_from(&draft, None);
        }

        // With no solution yet, a limit must not find it polishing one that nobody has seen.
        let until = self.work() + work;
        while self.work() < until && !(self.known_cost.is_none() && self.has_news()) {
            self.walk.step()?;
        }
        if let Some(draft) = self.walk.take_draft() {
            shared.leave_draft(Reader::Learner, draft);
        }
        if self.has_news() && (self.known_cost.is_none() || self.work() >= self.next_report_at) {
            self.propose(shared)?;
            if !self.job.is_optimizing() {
                return Ok(Step::Retired);
            }
            self.next_report_at = self.work() + self.job.work_between_reports(self.work());
        }
        Ok(if self.has_news() { Step::Midway } else { Step::Worked })
    }

    fn work(&self) -> u64 {
        self.walk.work() - self.began_at
    }

    /// Moves that suit a structure may anneal for long before they pay, so those are not judged by their gains alone.
    fn share(&self, payoff: Payoff) -> f64 {
        let tuning = &self.job.problem.tuning;
        let earned = tuning.share_for_gains * payoff.freshness * payoff.part;
        if !self.walk.is_mostly_structure() {
            tuning.least_local_share + earned
        } else if tuning.is_promising(self.work(), self.paid_at) {
            tuning.promising_share
        } else {
            (tuning.unpromising_local_share
                * (1.0 - tuning.part_ceded_to_relaxation * self.promise_of_relaxation))
                .max(earned)
        }
    }

    /// Building the engines counts as no work, so a walk that is likely to pay is owed its share beside that.
    fn head_start(&self) -> u64 {
        if self.walk.is_mostly_structure() {
            self.job.head_start_of_promising()
        } else if self.is_needed {
            self.job.work_to_build()
        } else {
            0
        }
    }
}
