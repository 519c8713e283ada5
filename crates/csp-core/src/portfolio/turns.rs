//! The workers of one thread, in turns. A *turn* is some calls of one worker's `step`. Turns are
//! measured in counted [work](crate::propagation::budget) and never by the clock, so a seed repeats
//! the search.
//!
//! The *lineup* runs from the most special worker to the most general: say local search, the learner,
//! depth-first search. The last starts at once. Each of the others joins when those after it have
//! done some work and not finished, and then takes its share of the work before they do.
//!
//! Before each turn:
//! 1. Workers join, or come back, if that is due.
//! 2. Each active worker gets a weight, and the [scheduler](crate::scheduler) picks the one whose
//!    work is furthest behind its weight.
//! 3. If that worker is not built yet, it is built now, or retires if the model does not suit it.
//!    That changes the weights, so the picking starts again.

use std::sync::Arc;

use super::Job;
use super::lineup::lineup;
use super::payoffs::Payoffs;
use super::presets::Thread;
use super::shared::{Ending, Shared};
use super::worker::{Recipe, Step, Worker};
use crate::propagation::limits::StopReason;
use crate::scheduler::Scheduler;
use crate::search::Statistics;
use crate::structure::Obstacle;

/// A worker with little weight has shorter turns, down to this part of a whole one, so that the
/// others do not wait long for it.
const LEAST_PART_OF_A_TURN: f64 = 0.25;

#[derive(Debug)]
pub(super) struct Turns {
    job: Arc<Job>,
    thread: Thread,
    /// The scheduler knows each by its position here.
    lineup: Vec<ScheduledWorker>,
    scheduler: Scheduler,
    payoffs: Payoffs,
    /// `None` between turns.
    turn: Option<WorkersTurn>,
    /// The work of all the workers.
    work: u64,
    statistics_of_retired: Statistics,
}

#[derive(Debug)]
struct ScheduledWorker {
    recipe: &'static Recipe,
    status: WorkerStatus,
    /// There from its first turn until it retires.
    worker: Option<Box<dyn Worker>>,
    work: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum WorkerStatus {
    /// For its delay to pass.
    Waiting,
    Active,
    /// The thread's preset holds it back until no other worker is active.
    InReserve,
    /// It has said that it is getting nowhere, and likewise gets no turn while another is active.
    Stuck,
    Retired,
}

/// Whose turn it is, and that worker's work at its start and its end.
#[derive(Clone, Copy, Debug)]
struct WorkersTurn {
    position: usize,
    began_at: u64,
    ends_at: u64,
}

impl Turns {
    pub(super) fn new(job: &Arc<Job>, recipes: &'static [Recipe], thread_index: usize) -> Self {
        let thread = Thread::of(job, thread_index);
        let mut all_scheduled = Vec::new();
        for recipe in lineup(job, recipes, thread) {
            let status = if thread.keeps_in_reserve(recipe.name) {
                WorkerStatus::InReserve
            } else {
                WorkerStatus::Waiting
            };
            all_scheduled.push(ScheduledWorker { recipe, status, worker: None, work: 0 });
        }
        Self {
            job: Arc::clone(job),
            thread,
            scheduler: Scheduler::new(all_scheduled.iter().map(|_| 0.0)),
            payoffs: Payoffs::new(all_scheduled.len()),
            lineup: all_scheduled,
            turn: None,
            work: 0,
            statistics_of_retired: Statistics::default(),
        }
    }

    pub(super) fn work(&self) -> u64 {
        self.work
    }

    pub(super) fn statistics(&self) -> Statistics {
        let mut total = self.statistics_of_retired;
        for worker in self.workers() {
            total.add_work(&worker.statistics());
        }
        total
    }

    fn workers(&self) -> impl Iterator<Item = &dyn Worker> {
        self.lineup.iter().filter_map(|scheduled| scheduled.worker.as_deref())
    }

    /// Gives one step to the worker whose turn it is. If that ends the search, `shared` is told.
    pub(super) fn step(&mut self, shared: &Shared) {
        if let Err(reason) = self.try_step(shared) {
            shared.end(Ending::Stopped(reason));
        }
    }

    fn try_step(&mut self, shared: &Shared) -> Result<(), StopReason> {
        let turn = match self.turn {
            Some(turn) => turn,
            None => self.begin_turn(shared)?,
        };
        let scheduled = &mut self.lineup[turn.position];
        let worker = scheduled.worker.as_mut().expect("it was built for its turn");
        let step = worker.step(self.job.problem.tuning.step, shared)?;
        if self.job.is_optimizing() {
            self.payoffs.record(turn.position, worker.work() - scheduled.work, shared.best_cost());
        }
        self.work += worker.work() - scheduled.work;
        scheduled.work = worker.work();

        match step {
            Step::Worked if scheduled.work >= turn.ends_at => self.end_turn(turn),
            // A worker that is midway keeps the turn, even past its end.
            Step::Worked | Step::Midway => {}
            Step::Exhausted => shared.end(Ending::Complete),
            Step::Stuck => {
                scheduled.status = WorkerStatus::Stuck;
                self.end_turn(turn);
            }
            Step::Outdated => {
                self.end_turn(turn);
                self.retire(turn.position);
                let scheduled = &mut self.lineup[turn.position];
                scheduled.status = WorkerStatus::Active;
                scheduled.work = 0;
            }
            Step::Retired => {
                self.retire(turn.position);
                self.end_turn(turn);
            }
        }
        Ok(())
    }

    fn begin_turn(&mut self, shared: &Shared) -> Result<WorkersTurn, StopReason> {
        let position = loop {
            self.admit(shared);
            self.set_weights();
            let position =
                self.scheduler.next().expect("each thread has a worker that never retires");
            if self.lineup[position].worker.is_some() {
                break position;
            }
            self.build(position, shared)?;
        };

        let whole_turn = self.job.problem.tuning.whole_turn(self.work);
        let began_at = self.lineup[position].work;
        // A first turn is a whole one, since the worker's share rests on how it fares there.
        let part = if began_at == 0 { 1.0 } else { self.scheduler.weight(position) };
        let length = whole_turn as f64 * part.max(LEAST_PART_OF_A_TURN);
        Ok(*self.turn.insert(WorkersTurn { position, began_at, ends_at: began_at + length as u64 }))
    }

    /// The turn is charged at the weight that the worker has earned in it.
    fn end_turn(&mut self, turn: WorkersTurn) {
        self.set_weights();
        self.scheduler.charge(turn.position, self.lineup[turn.position].work - turn.began_at);
        self.turn = None;
    }

    /// Point 1 above. A waiting worker joins once those after it have done the work of its delay, or
    /// at once if none of those is active, one is stuck, or it is the thread's favourite. If then no worker is active, those that
    /// are in reserve or stuck come back.
    fn admit(&mut self, shared: &Shared) {
        let has_solution = shared.best_cost().is_some();
        let mut later_work = 0;
        let mut is_any_active = false;
        let mut is_any_stuck = false;
        for scheduled in self.lineup.iter_mut().rev() {
            if scheduled.status == WorkerStatus::Waiting
                && (has_solution || !scheduled.recipe.needs_a_solution)
                && (!is_any_active
                    || is_any_stuck
                    || self.thread.favours(scheduled.recipe.name)
                    || later_work >= (scheduled.recipe.delay)(&self.job))
            {
                scheduled.status = WorkerStatus::Active;
            }
            later_work += scheduled.work;
            is_any_active |= scheduled.status == WorkerStatus::Active;
            is_any_stuck |= scheduled.status == WorkerStatus::Stuck;
        }

        if !is_any_active {
            for scheduled in &mut self.lineup {
                if matches!(scheduled.status, WorkerStatus::InReserve | WorkerStatus::Stuck) {
                    scheduled.status = WorkerStatus::Active;
                }
            }
        }
    }

    /// Point 2. A worker's weight is its part of all the work. Each active one takes its share of
    /// what those before it leave, and the last takes the rest.
    fn set_weights(&mut self) {
        let last_active =
            self.lineup.iter().rposition(|scheduled| scheduled.status == WorkerStatus::Active);
        let mut left = 1.0;
        for (position, scheduled) in self.lineup.iter().enumerate() {
            let payoff = self.payoffs.of(position);
            let share = match &scheduled.worker {
                _ if scheduled.status != WorkerStatus::Active => 0.0,
                _ if Some(position) == last_active => 1.0,
                Some(worker) if self.thread.favours(scheduled.recipe.name) => {
                    1.0 - self.job.problem.tuning.part_left_by_a_favourite
                        * (1.0 - worker.share(payoff))
                }
                Some(worker) => worker.share(payoff),
                // It has no share yet. With any weight it is picked next, since it has had no work.
                None => 0.5,
            };
            self.scheduler.set_weight(position, left * share);
            left *= 1.0 - share;
        }
    }

    /// Point 3.
    fn build(&mut self, position: usize, shared: &Shared) -> Result<(), StopReason> {
        // The others first tell `shared` whatever the new worker may be built from.
        for worker in self.workers() {
            worker.brief_newcomer(shared);
        }
        match (self.lineup[position].recipe.build)(&self.job, self.thread, shared) {
            Ok(worker) => {
                // A worker with a head start has the next turns to itself, until it has had that.
                self.scheduler.credit(position, worker.head_start());
                self.lineup[position].worker = Some(worker);
            }
            Err(Obstacle::Stopped(reason)) => return Err(reason),
            Err(_) => self.retire(position),
        }
        Ok(())
    }

    fn retire(&mut self, position: usize) {
        let scheduled = &mut self.lineup[position];
        scheduled.status = WorkerStatus::Retired;
        if let Some(mut worker) = scheduled.worker.take() {
            worker.finish();
            self.statistics_of_retired.add_work(&worker.statistics());
        }
    }

    /// Once the search is over.
    pub(super) fn finish(&mut self) {
        for position in 0..self.lineup.len() {
            self.retire(position);
        }
    }
}
