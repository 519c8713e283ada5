//! The one measure of a search's work, and the check of its limits.
//!
//! A unit of work is a step of a few nanoseconds. Work is counted and never timed, so whatever is
//! scheduled by it repeats exactly under one seed. Only the [limits](super::limits) read the clock.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use super::limits::{Limits, Reserve, StopReason};
use crate::domain::bitmap;

/// What a step of unknown length counts as. It is about what a run of a small propagator takes.
const WORK_OF_A_STEP: u64 = 20;
/// The limits are checked after this much work, or one step of unknown length, while steps are
/// slow.
const SHORTEST_STRIDE: u64 = 1024;
/// While steps are quick, the stride doubles up to this, so that reading the clock costs nothing.
const LONGEST_STRIDE: u64 = 64 * SHORTEST_STRIDE;
/// A stride that takes less than this is quick. Twice as long is still too short a delay to notice.
const QUICK_STRIDE: Duration = Duration::from_micros(500);

/// Each engine and each worker has a clone, which counts its own work. Clones share the start, the
/// limits and the decisions that are left.
#[derive(Clone, Debug)]
pub(crate) struct Budget {
    work: u64,
    /// The work at which the limits are checked next.
    next_check: u64,
    stride: u64,
    /// `None` if nobody will ask for the time.
    started: Option<Instant>,
    last_check: Duration,
    /// The address of the closure that was called last, unless a stride has been slow since.
    quick_closure: Option<usize>,
    time_limit: Option<Duration>,
    /// The user's flag.
    cancel: Option<Arc<AtomicBool>>,
    /// The flag by which one thread of a search stops the others.
    abort: Option<Arc<AtomicBool>>,
    /// `None` if there is no limit on decisions.
    decisions_left: Option<Arc<AtomicU64>>,
    reserve: Option<Arc<OnceLock<Reserve>>>,
    /// What stopped a propagator in the middle of its run, until the engine hears of it.
    pub(super) interruption: Option<StopReason>,
}

impl Budget {
    pub(crate) fn start(limits: &Limits) -> Self {
        let mut budget = Self::unlimited();
        budget.started = Some(Instant::now());
        budget.time_limit = limits.time;
        budget.cancel = limits.cancel.clone();
        budget.reserve = limits.reserve.clone();
        budget.limit_decisions(limits.decisions);
        budget
    }

    pub(crate) fn unlimited() -> Self {
        Self {
            work: 0,
            next_check: 0,
            stride: SHORTEST_STRIDE,
            started: None,
            last_check: Duration::ZERO,
            quick_closure: None,
            time_limit: None,
            cancel: None,
            abort: None,
            decisions_left: None,
            reserve: None,
            interruption: None,
        }
    }

    /// From now on, this budget and its later clones may make so many decisions in all.
    pub(crate) fn limit_decisions(&mut self, limit: Option<u64>) {
        self.decisions_left = limit.map(|limit| Arc::new(AtomicU64::new(limit)));
    }

    pub(crate) fn limits_decisions(&self) -> bool {
        self.decisions_left.is_some()
    }

    /// From now on, this budget and its later clones also stop once the flag is set.
    pub(crate) fn abort_on(&mut self, flag: Arc<AtomicBool>) {
        self.abort = Some(flag);
    }

    pub(crate) fn elapsed(&self) -> Duration {
        self.started.map_or(Duration::ZERO, |started| started.elapsed())
    }

    #[inline]
    pub(crate) fn work(&self) -> u64 {
        self.work
    }

    /// Counts from 0 again. Building an engine is no part of the work by which turns are shared.
    pub(crate) fn forget_work(&mut self) {
        self.work = 0;
        self.next_check = 0;
    }

    /// Counts work, and leaves the limits to a later call.
    #[inline]
    pub(crate) fn charge(&mut self, work: usize) {
        self.work += work as u64;
    }

    /// Counts work, and checks the limits if that is due.
    #[inline]
    pub(crate) fn spend(&mut self, work: usize) -> Result<(), StopReason> {
        self.charge(work);
        self.check_if_due()
    }

    /// Counts a step of unknown length, which brings the next check much nearer.
    #[inline]
    pub(crate) fn tick(&mut self) -> Result<(), StopReason> {
        self.work += WORK_OF_A_STEP;
        self.next_check = self.next_check.saturating_sub(SHORTEST_STRIDE);
        self.check_if_due()
    }

    /// As [`tick`](Self::tick), for one of many calls of a closure. Most take a nanosecond or two.
    #[inline]
    pub(crate) fn tick_closure(&mut self) -> Result<(), StopReason> {
        self.next_check = self.next_check.saturating_sub(SHORTEST_STRIDE);
        self.spend(1)
    }

    /// The bits that a user's closure accepts, among some. Each call counts as in
    /// [`tick_closure`](Self::tick_closure), but the loop keeps that count in a register.
    #[inline(always)]
    pub(crate) fn filter_by_closure(
        &mut self,
        bits: u64,
        mut accepts: impl FnMut(usize) -> bool,
    ) -> Result<u64, StopReason> {
        self.charge(bitmap::size(bits) as usize);
        let mut next_check = self.next_check;
        let mut accepted = 0;
        for bit in bitmap::ones(bits) {
            accepted |= u64::from(accepts(bit)) << bit;
            next_check = next_check.saturating_sub(SHORTEST_STRIDE);
            if self.work >= next_check {
                self.check()?;
                next_check = self.next_check;
            }
        }
        self.next_check = next_check;
        Ok(accepted)
    }

    /// Counts a call of a user's closure or propagator. That may take any time, so the clock is
    /// read.
    pub(crate) fn tick_users_code(&mut self) -> Result<(), StopReason> {
        self.work += WORK_OF_A_STEP;
        self.check()
    }

    /// Before steps that may be far slower than those so far.
    pub(crate) fn shorten_stride(&mut self) {
        self.stride = SHORTEST_STRIDE;
        self.next_check = self.next_check.min(self.work + SHORTEST_STRIDE);
    }

    /// Before calls of a user's closure, which may be slow unless it has just been seen to be quick.
    #[inline]
    pub(crate) fn expect_calls_of<Closure: ?Sized>(&mut self, closure: &Arc<Closure>) {
        let address = Some(Arc::as_ptr(closure).addr());
        if self.quick_closure != address {
            self.quick_closure = address;
            self.shorten_stride();
        }
    }

    /// Comes before each decision of a search.
    #[inline]
    pub(crate) fn take_decision(&mut self) -> Result<(), StopReason> {
        let Some(decisions_left) = &self.decisions_left else { return Ok(()) };
        let reserved = self.reserve().decisions;
        let take_one = |left: u64| (left > reserved).then(|| left - 1);
        match decisions_left.fetch_update(Relaxed, Relaxed, take_one) {
            Ok(_) => Ok(()),
            Err(_) => Err(StopReason::DecisionLimit),
        }
    }

    fn reserve(&self) -> Reserve {
        self.reserve.as_deref().and_then(OnceLock::get).copied().unwrap_or_default()
    }

    #[inline]
    pub(crate) fn check_if_due(&mut self) -> Result<(), StopReason> {
        if self.work >= self.next_check { self.check() } else { Ok(()) }
    }

    #[cold]
    fn check(&mut self) -> Result<(), StopReason> {
        // A heuristic cannot pass a stop on, so the very next step must meet it again.
        self.next_check = 0;
        if self.time_limit.is_none() && self.cancel.is_none() && self.abort.is_none() {
            self.next_check = self.work + LONGEST_STRIDE;
            return Ok(());
        }
        if self.cancel.iter().chain(&self.abort).any(|flag| flag.load(Relaxed)) {
            return Err(StopReason::Cancelled);
        }
        let now = self.elapsed();
        if self.time_limit.is_some_and(|limit| now >= limit.saturating_sub(self.reserve().time)) {
            return Err(StopReason::TimeLimit);
        }

        if now.saturating_sub(self.last_check) < QUICK_STRIDE {
            self.stride = LONGEST_STRIDE.min(2 * self.stride);
        } else {
            self.stride = SHORTEST_STRIDE;
            self.quick_closure = None;
        }
        self.last_check = now;
        self.next_check = self.work + self.stride;
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Whether a stop is met at the first call of a closure, after quick work has lengthened the stride.
    fn stops_at_once(first_call: Duration, is_the_same_closure: bool) -> bool {
        let flag = Arc::new(AtomicBool::new(false));
        let mut budget = Budget::start(&Limits { cancel: Some(flag.clone()), ..Limits::default() });
        let closures = [Arc::new(0), Arc::new(1)];
        budget.expect_calls_of(&closures[0]);
        std::thread::sleep(first_call);
        budget.tick_closure().unwrap();
        while budget.stride < LONGEST_STRIDE {
            budget.spend(LONGEST_STRIDE as usize).unwrap();
        }

        budget.expect_calls_of(&closures[usize::from(!is_the_same_closure)]);
        flag.store(true, Relaxed);
        budget.tick_closure().is_err()
    }

    #[test]
    fn the_limits_are_checked_after_each_call_of_a_slow_closure_or_a_new_one() {
        assert!(stops_at_once(2 * QUICK_STRIDE, true));
        assert!(stops_at_once(Duration::ZERO, false));
    }
}
