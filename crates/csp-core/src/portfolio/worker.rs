//! What a worker is. `CONTRIBUTING.md` says how to add one.

use std::fmt::Debug;
use std::sync::Arc;

use super::Job;
use super::payoffs::Payoff;
use super::presets::Thread;
use super::shared::Shared;
use crate::propagation::limits::StopReason;
use crate::search::Statistics;
use crate::structure::Obstacle;

/// A search that can be run in steps. It tells other workers nothing, except through [`Shared`].
pub(super) trait Worker: Debug + Send + Sync {
    /// Takes in what is new in `shared`, and searches for about so much work. It returns early once it has
    /// offered a solution, so that the caller has that at once.
    fn step(&mut self, work: u64, shared: &Shared) -> Result<Step, StopReason>;

    /// All that it has done, in the units of a [budget](crate::propagation::budget).
    fn work(&self) -> u64;

    /// The part that it asks for, of the work that those before it in the list leave. The last gets the rest.
    fn share(&self, _payoff: Payoff) -> f64 {
        0.5
    }

    /// The work by all of which it is owed its share from the start.
    fn head_start(&self) -> u64 {
        0
    }

    /// Another worker is about to be built on this thread, and may start from what this one knows.
    fn brief_newcomer(&self, _shared: &Shared) {}

    /// Its solutions and its time are not read.
    fn statistics(&self) -> Statistics {
        Statistics::default()
    }

    /// The whole search is over, or this worker's part in it.
    fn finish(&mut self) {}
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Step {
    Worked,
    /// It is in the middle of something that others would only repeat, so its turn goes on.
    Midway,
    /// It has proved that no solution is left to find, for any worker.
    Exhausted,
    /// It is getting nowhere, and wants no turn while another worker is left on its thread.
    Stuck,
    /// It was built for a question that has since changed, and is to be built again.
    Outdated,
    /// It has nothing more to do.
    Retired,
}

/// A worker before it is built.
#[derive(Clone, Copy, Debug)]
pub(super) struct Recipe {
    /// What users know it by, in logs and lists of workers.
    pub(super) name: &'static str,
    /// Why the question or the settings leave it out, if they do. It must be quick.
    pub(super) obstacle: fn(&Job) -> Option<&'static str>,
    /// It waits until those after it in the list have done so much work. An easy problem never pays to build it.
    pub(super) delay: fn(&Job) -> u64,
    /// Whether it also waits until some worker has a solution.
    pub(super) needs_a_solution: bool,
    /// Makes it, for its first turn. The error says why the model does not suit it.
    pub(super) build: Builder,
    /// For the list that users read: whether the model suits it, and which of its methods will run.
    pub(super) survey: fn(&Job) -> Result<Vec<Method>, Obstacle>,
}

type Builder = fn(&Arc<Job>, Thread, &Shared) -> Result<Box<dyn Worker>, Obstacle>;

/// One of a worker's ways to search, such as a strategy of the learner.
#[derive(Clone, Copy, Debug)]
pub(super) struct Method {
    pub(super) name: &'static str,
    /// Why it is left out, if it is.
    pub(super) obstacle: Option<&'static str>,
}
