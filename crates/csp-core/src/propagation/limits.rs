//! Stopping early. Limits live in this layer because one propagation can outlast them.

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

/// Why a search ended before it had its answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum StopReason {
    /// The [time limit](crate::Solver::time_limit) passed.
    TimeLimit,
    /// The [cancellation flag](crate::Solver::cancel_on) was set.
    Cancelled,
    /// The [limit on decisions](crate::Solver::decision_limit) was reached.
    DecisionLimit,
    /// The [limit on solutions](crate::Solver::solution_limit) was reached.
    SolutionLimit,
    /// A [local search](crate::local) made as many moves as it was allowed.
    MoveLimit,
    /// The best solution came within the [given gap](crate::Solver::gap_limit) of the bound.
    GapLimit,
}

impl fmt::Display for StopReason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::TimeLimit => "the time limit was reached",
            Self::Cancelled => "the search was cancelled",
            Self::DecisionLimit => "the limit on decisions was reached",
            Self::SolutionLimit => "the limit on solutions was reached",
            Self::MoveLimit => "the limit on moves was reached",
            Self::GapLimit => "the gap was small enough",
        })
    }
}

impl std::error::Error for StopReason {}

#[derive(Clone, Debug, Default)]
pub(crate) struct Limits {
    pub(crate) time: Option<Duration>,
    pub(crate) cancel: Option<Arc<AtomicBool>>,
}

/// Checks the limits of one search: at each step while steps are slow, and rarely while they are
/// quicker than reading the clock.
#[derive(Clone, Debug)]
pub(crate) struct Clock {
    limits: Limits,
    /// A second flag, by which one thread of a search stops the others.
    pub(crate) abort: Option<Arc<AtomicBool>>,
    /// What stopped a propagator in the middle of its run, until the engine hears of it.
    pub(super) interruption: Option<StopReason>,
    /// `None` if nobody will ask for the time.
    started: Option<Instant>,
    last_check: Duration,
    /// The steps from one check to the next, and the operations that are left of those.
    stride: usize,
    countdown: usize,
    /// The operations that will have been counted when the countdown ends.
    spent_by_next_check: u64,
    /// It stops as for a limit on decisions, once it has counted this many.
    allowance: u64,
}

impl Clock {
    /// The operations that a step of unknown length counts as.
    pub(crate) const STEP: usize = 1024;
    const LONGEST_STRIDE: usize = 64;
    const QUICK_STRIDE: Duration = Duration::from_micros(500);

    pub(crate) fn start(limits: Limits) -> Self {
        Self { limits, started: Some(Instant::now()), ..Self::unlimited() }
    }

    pub(crate) fn unlimited() -> Self {
        Self {
            limits: Limits::default(),
            abort: None,
            interruption: None,
            started: None,
            last_check: Duration::ZERO,
            stride: 1,
            countdown: 0,
            spent_by_next_check: 0,
            allowance: u64::MAX,
        }
    }

    pub(crate) fn elapsed(&self) -> Duration {
        self.started.map_or(Duration::ZERO, |it| it.elapsed())
    }

    /// Counts one step of work.
    #[inline]
    pub(crate) fn tick(&mut self) -> Result<(), StopReason> {
        self.spend(Self::STEP)
    }

    /// Counts some operations of a few nanoseconds each.
    #[inline]
    pub(crate) fn spend(&mut self, operations: usize) -> Result<(), StopReason> {
        if operations >= self.countdown {
            return self.check(operations);
        }
        self.countdown -= operations;
        Ok(())
    }

    /// For steps that may be far slower than those before them.
    pub(crate) fn shorten_stride(&mut self) {
        self.stride = 1;
        self.set_countdown(self.countdown.min(Self::STEP));
    }

    /// The operations counted so far. It does not depend on the time.
    pub(crate) fn spent(&self) -> u64 {
        self.spent_by_next_check - self.countdown as u64
    }

    /// Allows just so many more operations.
    pub(crate) fn allow(&mut self, operations: u64) {
        self.allowance = self.spent().saturating_add(operations);
        self.set_countdown(self.countdown);
    }

    fn set_countdown(&mut self, operations: usize) {
        let spent = self.spent();
        self.countdown = self.allowance.saturating_sub(spent).min(operations as u64) as usize;
        self.spent_by_next_check = spent + self.countdown as u64;
    }

    #[cold]
    fn check(&mut self, operations: usize) -> Result<(), StopReason> {
        // A heuristic cannot pass a stop on, so the very next step must meet it again.
        self.spent_by_next_check =
            self.spent() + operations.min(Self::LONGEST_STRIDE * Self::STEP) as u64;
        self.countdown = 0;
        if self.spent() >= self.allowance {
            return Err(StopReason::DecisionLimit);
        }
        let mut flags = self.limits.cancel.iter().chain(&self.abort).peekable();
        if flags.peek().is_none() && self.limits.time.is_none() {
            self.set_countdown(Self::LONGEST_STRIDE * Self::STEP);
            return Ok(());
        }
        if flags.any(|flag| flag.load(Ordering::Relaxed)) {
            return Err(StopReason::Cancelled);
        }
        let now = self.elapsed();
        if self.limits.time.is_some_and(|limit| now >= limit) {
            return Err(StopReason::TimeLimit);
        }
        let was_quick = now.saturating_sub(self.last_check) < Self::QUICK_STRIDE;
        self.stride = if was_quick { (2 * self.stride).min(Self::LONGEST_STRIDE) } else { 1 };
        self.last_check = now;
        self.set_countdown(self.stride * Self::STEP);
        Ok(())
    }
}
