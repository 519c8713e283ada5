//! What the threads of one search share: its limits, its totals, and the turn to hand on a solution.

use std::sync::atomic::{AtomicBool, AtomicI64, AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::ScopedJoinHandle;

use crate::propagation::limits::StopReason;
use crate::search::objective::Minimand;
use crate::search::plan::Plan;
use crate::search::{Solution, Statistics};

/// A thread looks up from its search after this many decisions.
pub(super) const SLICE: u64 = 64;
pub(super) const NO_COST: Minimand = Minimand::MAX;

/// Takes a solution, and returns whether more are wanted.
pub(super) type Sink<'a> = &'a (dyn Fn(Solution) -> bool + Sync);

#[derive(Debug, Default)]
pub(super) struct Team {
    pub(super) decision_limit: u64,
    pub(super) solution_limit: u64,
    pub(super) abort: Arc<AtomicBool>,
    pub(super) idle: AtomicUsize,
    pub(super) splits: AtomicU64,
    pub(super) decisions_left: AtomicU64,
    pub(super) best: AtomicI64,
    pub(super) totals: Mutex<Totals>,
    /// Held while a solution is handed on, so that better ones always come later.
    pub(super) turn: Mutex<Handed>,
    /// Stops the learners that race, which are of no use once a list has its first solution.
    pub(super) dismissal: Arc<AtomicBool>,
}

#[derive(Debug, Default)]
pub(super) struct Handed {
    pub(super) count: u64,
    /// The first of a list if a race found it, and the projection that tells others from it.
    pub(super) learnt: Option<(Solution, Option<Arc<[bool]>>)>,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Totals {
    pub(super) statistics: Statistics,
    pub(super) stopped: Option<StopReason>,
}

impl Team {
    pub(super) fn new(plan: &Plan) -> Self {
        Self {
            decision_limit: plan.decision_limit,
            solution_limit: plan.solution_limit,
            decisions_left: plan.decision_limit.into(),
            best: NO_COST.into(),
            ..Self::default()
        }
    }

    /// Stops every thread. The first reason stands.
    pub(super) fn stop(&self, reason: StopReason) {
        locked(&self.totals).stopped.get_or_insert(reason);
        self.abort.store(true, Relaxed);
    }

    /// Returns how many of them the limit leaves.
    pub(super) fn take_decisions(&self, wanted: u64) -> u64 {
        if self.decision_limit == u64::MAX {
            return wanted;
        }
        let take = |left: u64| Some(left.saturating_sub(wanted));
        self.decisions_left.fetch_update(Relaxed, Relaxed, take).map_or(0, |left| left.min(wanted))
    }

    /// Returns whether the solution counts: a race may have found it already, or another thread a better
    /// one. A plain count never asks for it.
    pub(super) fn hand_on(
        &self,
        solution: impl Fn() -> Solution,
        cost: Option<Minimand>,
        sink: Option<Sink<'_>>,
    ) -> Result<bool, StopReason> {
        if sink.is_none() && self.solution_limit == u64::MAX {
            return Ok(true);
        }
        let mut handed = locked(&self.turn);
        if let Some((learnt, projection)) = &handed.learnt
            && learnt.agrees_with(&solution(), projection.as_deref())
        {
            return Ok(false);
        }
        self.deliver(&mut handed, cost, || sink.is_none_or(|send| send(solution())))
    }

    /// `send` returns whether more are wanted.
    pub(super) fn deliver(
        &self,
        handed: &mut Handed,
        cost: Option<Minimand>,
        send: impl FnOnce() -> bool,
    ) -> Result<bool, StopReason> {
        if handed.count == self.solution_limit {
            return Err(StopReason::SolutionLimit);
        }
        match cost {
            Some(cost) if self.best.fetch_min(cost, Relaxed) <= cost && handed.count > 0 => {
                return Ok(false);
            }
            Some(_) => {}
            None => self.dismissal.store(true, Relaxed),
        }
        if !send() {
            return Err(StopReason::Cancelled);
        }
        handed.count += 1;
        if handed.count == self.solution_limit {
            self.stop(StopReason::SolutionLimit);
        }
        Ok(true)
    }
}

pub(super) fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Waits for a thread, and passes on its panic.
pub(super) fn join<T>(thread: ScopedJoinHandle<'_, T>) -> T {
    thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}

pub(super) struct AbortOnPanic<'a>(pub(super) &'a AtomicBool);

impl Drop for AbortOnPanic<'_> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            self.0.store(true, Relaxed);
        }
    }
}
