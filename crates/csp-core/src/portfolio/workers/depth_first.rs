//! [Depth-first search](crate::search::depth_first) as a worker. On several threads each has one, and whenever
//! one is idle, a busy one gives it its oldest open branch.

use std::sync::Arc;

use crate::portfolio::presets::Thread;
use crate::portfolio::shared::{Checking, Find, Piece, Shared};
use crate::portfolio::worker::{Method, Recipe, Step, Worker};
use crate::portfolio::{Job, Question};
use crate::propagation::limits::StopReason;
use crate::search::depth_first::DepthFirst;
use crate::search::plan::LearnerRole;
use crate::search::{Statistics, Verdict};
use crate::structure::Obstacle;

const NAME: &str = "depth-first";

pub(super) const RECIPE: Recipe =
    Recipe { name: NAME, obstacle, delay: |_| 0, needs_a_solution: false, build, survey };

/// The search is stuck if so many decisions take more calls of propagators than a million, and a thousand for
/// each constraint. Its bounds are then moving by tiny steps, which the learner can cut short.
const DECISIONS_OF_A_SAMPLE: u64 = 32;
const MOST_CALLS: u64 = 1_000_000;
const MOST_CALLS_PER_CONSTRAINT: u64 = 1000;
/// A split clones the search. The first come at once, to spread the work, and later ones after this many decisions.
const MOST_DECISIONS_BETWEEN_SPLITS: u64 = 1024;
/// Of a list, the solutions that `solve` and `uniqueness` return are always checked.
const ALWAYS_CHECKED: u64 = 2;
/// Another is checked once the search has done this many times the work of a check. Finding one can take far
/// less than checking it.
const WORK_PER_CHECK: u64 = 32;

fn obstacle(job: &Job) -> Option<&'static str> {
    (job.learner_role() == LearnerRole::WithoutDepthFirst)
        .then_some("the learner is set to search alone")
}

fn build(job: &Arc<Job>, _: Thread, _: &Shared) -> Result<Box<dyn Worker>, Obstacle> {
    Ok(Box::new(DepthFirstWorker {
        job: Arc::clone(job),
        search: None,
        work_of_finished: 0,
        statistics_of_finished: Statistics::default(),
        sample_start: Statistics::default(),
        decisions_at_split: 0,
        listed: 0,
        next_check_at: 0,
    }))
}

fn survey(job: &Job) -> Result<Vec<Method>, Obstacle> {
    let mut obstacle = job.plan.obstacle_to_covering();
    if obstacle.is_none() && job.problem.compiled(None, &mut job.budget.clone())?.items.is_none() {
        obstacle =
            Some("some constraint does not say that one of some Booleans is true, or at most one");
    }
    Ok(vec![Method { name: "exact cover", obstacle }])
}

#[derive(Debug)]
struct DepthFirstWorker {
    job: Arc<Job>,
    /// The search of its current subtree.
    search: Option<Box<DepthFirst>>,
    work_of_finished: u64,
    statistics_of_finished: Statistics,
    /// The search's statistics when the current sample of decisions began.
    sample_start: Statistics,
    decisions_at_split: u64,
    /// How many solutions of a list it has offered, and the work from which the next is to be checked.
    listed: u64,
    next_check_at: u64,
}

impl Worker for DepthFirstWorker {
    fn step(&mut self, work: u64, shared: &Shared) -> Result<Step, StopReason> {
        let mut search = match self.search.take() {
            Some(search) => search,
            None => self.take_subtree(shared)?,
        };
        let step = self.search_subtree(&mut search, work, shared);
        if step != Ok(Step::Exhausted) {
            self.search = Some(search);
            return step;
        }

        search.finish();
        self.work_of_finished += search.work();
        self.statistics_of_finished.add_work(&search.statistics());
        let was_last = shared.subtrees.finish_one();
        Ok(if was_last { Step::Exhausted } else { Step::Worked })
    }

    fn work(&self) -> u64 {
        self.work_of_finished + self.search.as_ref().map_or(0, |search| search.work())
    }

    fn brief_newcomer(&self, shared: &Shared) {
        // On several threads it has only a part of the tree.
        if let (Some(search), 1) = (&self.search, self.job.threads) {
            shared.note_root(search.root());
        }
    }

    fn statistics(&self) -> Statistics {
        let mut total = self.statistics_of_finished;
        if let Some(search) = &self.search {
            total.add_work(&search.statistics());
        }
        total
    }

    fn finish(&mut self) {
        if let Some(search) = &mut self.search {
            search.finish();
        }
    }
}

impl DepthFirstWorker {
    /// Waits until another thread gives one away, unless the whole tree is still to be had.
    fn take_subtree(&mut self, shared: &Shared) -> Result<Box<DepthFirst>, StopReason> {
        self.sample_start = Statistics::default();
        self.decisions_at_split = 0;
        if let Piece::Given(subtree) = shared.subtrees.take().ok_or(StopReason::Cancelled)? {
            return Ok(subtree);
        }

        let job = &self.job;
        let mut budget = shared.budget();
        // A huge model can be compiled as it is flattened, to save memory. That is no saving if the learner follows.
        if job.learner_role() == LearnerRole::InTurns && (job.is_optimizing() || job.threads > 1) {
            job.problem.flattening(&mut budget)?;
        }
        Ok(Box::new(DepthFirst::new(&job.problem, job.plan.clone(), budget, job.progress.clone())?))
    }

    /// As a step, but `Exhausted` is about this subtree alone.
    fn search_subtree(
        &mut self,
        search: &mut DepthFirst,
        work: u64,
        shared: &Shared,
    ) -> Result<Step, StopReason> {
        if self.job.is_optimizing()
            && let Some(cost) = shared.best_cost()
        {
            search.beat(cost);
        }

        // Threads can split the search only between steps, so its first steps are short.
        let is_young = self.job.threads > 1 && search.work() < work;
        let until = search.work() + if is_young { 1 + search.work() / 4 } else { work };
        let verdict = match self.job.question {
            Question::Count => self.count(search, until, shared),
            Question::List { .. } => search.advance(until),
        };
        if let Some(least) = search.take_least_cost() {
            shared.note_bound(least, NAME);
        }
        match verdict? {
            Verdict::Refuted => return Ok(Step::Exhausted),
            Verdict::Solution => self.offer(search, shared),
            Verdict::Paused if self.is_stuck(search) => return Ok(Step::Stuck),
            Verdict::Paused if search.is_starting() => return Ok(Step::Midway),
            Verdict::Paused => {}
        }
        if self.job.threads > 1 {
            self.split_if_wanted(search, shared);
        }
        Ok(Step::Worked)
    }

    /// Counts solutions, and does not stop at one.
    fn count(
        &self,
        search: &mut DepthFirst,
        until: u64,
        shared: &Shared,
    ) -> Result<Verdict, StopReason> {
        let mut count = 0;
        let mut verdict = search.advance(until);
        while verdict == Ok(Verdict::Solution) {
            if self.job.limits.solutions.is_some() {
                shared.count_solutions(1, self.is_last(search));
                return Ok(Verdict::Paused);
            }
            count += 1;
            verdict = search.advance(until);
        }
        shared.count_solutions(count, false);
        verdict
    }

    /// At a solution.
    fn is_last(&self, search: &DepthFirst) -> bool {
        self.job.threads == 1 && !search.has_more()
    }

    fn offer(&mut self, search: &DepthFirst, shared: &Shared) {
        let mut find = Find::new(search.solution(), search.cost(), NAME);
        find.is_last = self.is_last(search);
        if !self.job.is_optimizing() {
            self.listed += 1;
            let work = self.work_of_finished + search.work();
            if self.listed <= ALWAYS_CHECKED || work >= self.next_check_at {
                self.next_check_at = work + WORK_PER_CHECK * self.job.work_to_check();
            } else {
                find.checking = Checking::Waived;
            }
        }
        shared.offer(find);
    }

    fn is_stuck(&mut self, search: &DepthFirst) -> bool {
        let now = search.statistics();
        let calls = now.propagations - self.sample_start.propagations;
        let most_calls =
            MOST_CALLS + MOST_CALLS_PER_CONSTRAINT * self.job.problem.constraints.len() as u64;
        if now.decisions >= self.sample_start.decisions + DECISIONS_OF_A_SAMPLE {
            self.sample_start = now;
            return false;
        }
        calls > most_calls
    }

    fn split_if_wanted(&mut self, search: &mut DepthFirst, shared: &Shared) {
        if !shared.subtrees.is_wanted() {
            return;
        }
        let decisions = search.statistics().decisions;
        let wait =
            shared.subtrees.given_count().saturating_pow(2).min(MOST_DECISIONS_BETWEEN_SPLITS);
        if decisions >= self.decisions_at_split + wait
            && let Some(subtree) = search.split()
        {
            self.decisions_at_split = decisions;
            shared.subtrees.give(Box::new(subtree));
        }
    }
}
