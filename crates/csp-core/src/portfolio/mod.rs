//! The *portfolio*: the workers that answer one question together.
//!
//! | File | Has |
//! |---|---|
//! | `job.rs` | The question, with its settings and limits |
//! | `worker.rs`, `workers/` | What a worker is, and the list of them all |
//! | `presets.rs`, `lineup.rs` | Which of them each thread runs, and the report that users read |
//! | `turns.rs`, `payoffs.rs` | How the workers of one thread take turns, and what each has gained |
//! | `shared/` | All that workers tell one another, and the one place where a solution is checked |
//! | `threads.rs` | The loop on several threads. The loop on one is below |

mod advance;
mod improvement;
mod job;
mod lineup;
mod payoffs;
mod presets;
mod shared;
#[cfg(test)]
mod tests;
#[cfg(any(test, feature = "parallel"))]
mod threads;
mod turns;
mod worker;
mod workers;

use std::sync::Arc;

pub use advance::Advance;
pub use improvement::Improvement;
pub(crate) use improvement::Log;
pub(crate) use job::{Job, Question};
pub use lineup::Workers;
use shared::{Ending, Shared};
#[cfg(any(test, feature = "parallel"))]
use threads::Threads;
use turns::Turns;
use worker::Recipe;

use crate::propagation::limits::StopReason;
use crate::search::Statistics;

#[derive(Debug)]
pub(crate) struct Portfolio {
    job: Arc<Job>,
    recipes: &'static [Recipe],
    shared: Arc<Shared>,
    phase: Phase,
    /// The solutions that the caller has had.
    delivered: u64,
}

#[derive(Debug)]
enum Phase {
    Unstarted,
    /// The workers run on the caller's thread. `delivered_at` is their work when it last had a solution.
    Sequential {
        turns: Box<Turns>,
        delivered_at: Option<u64>,
    },
    #[cfg(any(test, feature = "parallel"))]
    Threaded(Threads),
    /// The caller has been told of the end.
    Over(Statistics),
}

impl Portfolio {
    pub(crate) fn new(job: Job) -> Self {
        Self::with_recipes(job, &workers::RECIPES)
    }

    fn with_recipes(job: Job, recipes: &'static [Recipe]) -> Self {
        let job = Arc::new(job);
        let shared = Arc::new(Shared::new(&job));
        Self { job, recipes, shared, phase: Phase::Unstarted, delivered: 0 }
    }

    /// Runs to the next solution, or for at least so much work.
    pub(crate) fn advance(&mut self, work: u64) -> Advance {
        if matches!(self.phase, Phase::Unstarted) {
            self.start();
        }
        let advance = match &mut self.phase {
            Phase::Sequential { turns, delivered_at } => {
                advance_sequentially(turns, delivered_at, &self.shared, work)
            }
            #[cfg(any(test, feature = "parallel"))]
            Phase::Threaded(threads) => threads.advance(work),
            Phase::Unstarted | Phase::Over(_) => return Advance::Ended,
        };
        match advance {
            Advance::Solution(_) => self.delivered += 1,
            Advance::Paused => {}
            Advance::Ended => self.finish(),
        }
        advance
    }

    fn start(&mut self) {
        let Job { problem, plan, .. } = &*self.job;
        if let Some(observer) = &plan.observer {
            let goal = plan.objective.map(|objective| objective.goal(&problem.model));
            observer.lock().on_start(goal.as_ref());
        }

        #[cfg(any(test, feature = "parallel"))]
        if self.job.threads > 1 {
            self.phase = Phase::Threaded(Threads::start(&self.job, self.recipes, &self.shared));
            return;
        }
        let turns = Box::new(Turns::new(&self.job, self.recipes, 0));
        self.phase = Phase::Sequential { turns, delivered_at: None };
    }

    /// Keeps the statistics, frees the workers, and tells whoever follows the search.
    fn finish(&mut self) {
        match &mut self.phase {
            Phase::Sequential { turns, .. } => turns.finish(),
            #[cfg(any(test, feature = "parallel"))]
            Phase::Threaded(threads) => threads.join(),
            Phase::Unstarted | Phase::Over(_) => {}
        }
        self.phase = Phase::Over(self.statistics());

        let stopped = self.stopped();
        if stopped.is_none() {
            self.job.progress.clone().complete();
        }
        if let Some(observer) = &self.job.plan.observer {
            observer.lock().on_end(stopped);
        }
    }

    /// Why the search has ended early, once the caller has had all its solutions.
    pub(crate) fn stopped(&self) -> Option<StopReason> {
        match (&self.phase, self.shared.ending()) {
            (Phase::Over(_), Some(Ending::Stopped(reason))) => Some(reason),
            _ => None,
        }
    }

    pub(crate) fn statistics(&self) -> Statistics {
        let mut statistics = match &self.phase {
            Phase::Unstarted => Statistics::default(),
            Phase::Sequential { turns, .. } => turns.statistics(),
            #[cfg(any(test, feature = "parallel"))]
            Phase::Threaded(threads) => threads.statistics(),
            Phase::Over(statistics) => return *statistics,
        };
        statistics.solutions = match self.job.question {
            Question::Count => self.shared.solution_count(),
            Question::List { .. } => self.delivered,
        };
        statistics.elapsed = self.job.budget.elapsed();
        statistics
    }

    /// The best value and the bound of an optimisation.
    pub(crate) fn standing(&self) -> Option<Improvement> {
        self.shared.standing()
    }

    /// An earlier search has found a solution of this cost, which the model now rules out.
    pub(crate) fn note_earlier_solution(&self, cost: i64, finder: &'static str) {
        self.shared.note_earlier_solution(cost, finder);
    }

    pub(crate) fn workers(&self) -> Workers {
        Workers::of(&self.job, self.recipes)
    }
}

/// The loop on one thread. It pauses only between steps, whose lengths do not depend on `work`. So a search
/// that is paused is the same search.
fn advance_sequentially(
    turns: &mut Turns,
    delivered_at: &mut Option<u64>,
    shared: &Shared,
    work: u64,
) -> Advance {
    let _guard = EndOnPanic { shared, was_panicking: std::thread::panicking() };
    let pause_at = turns.work().saturating_add(work);
    loop {
        let has_ended = shared.has_ended();
        let is_due =
            delivered_at.is_none_or(|then| turns.work() - then >= shared.work_between_solutions());
        if (is_due || has_ended)
            && let Some(solution) = shared.next_solution()
        {
            *delivered_at = Some(turns.work());
            return Advance::Solution(solution);
        }
        if has_ended {
            return Advance::Ended;
        }
        if turns.work() >= pause_at {
            return Advance::Paused;
        }
        turns.step(shared);
    }
}

/// A panic in a user's closure leaves its worker in the middle of a step. If the caller catches it, the
/// search must not go on from there.
struct EndOnPanic<'a> {
    shared: &'a Shared,
    /// A search may also run within a destructor, during another panic.
    was_panicking: bool,
}

impl Drop for EndOnPanic<'_> {
    fn drop(&mut self) {
        if std::thread::panicking() && !self.was_panicking {
            self.shared.end(Ending::Stopped(StopReason::Cancelled));
        }
    }
}
