//! One search on several threads. Whenever a thread is idle, a busy one gives it its oldest open
//! branch, as a clone of itself. Together they cover the tree once. Learners may have threads beside
//! them, or before them.

mod learner;
mod stream;

use std::sync::atomic::{AtomicBool, AtomicI64, AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

pub(crate) use learner::Learner;
pub(crate) use stream::Stream;

use super::depth_first::{DepthFirst, Pause};
use super::objective::Minimand;
use super::{Solution, Statistics};
use crate::propagation::limits::StopReason;

/// A thread looks up from its search after this many decisions.
const SLICE: u64 = 64;
/// Once the work is spread, a search makes this many decisions between splits, to pay for them.
const BETWEEN_SPLITS: u64 = 1024;
const NO_COST: Minimand = Minimand::MAX;

/// Takes a solution, and returns whether more are wanted.
type Sink<'a> = &'a (dyn Fn(Solution) -> bool + Sync);

/// What the threads of one search share.
#[derive(Debug, Default)]
struct Team {
    abort: Arc<AtomicBool>,
    idle: AtomicUsize,
    splits: AtomicU64,
    decisions_left: AtomicU64,
    best: AtomicI64,
    totals: Mutex<Totals>,
    /// Held while a solution is handed on, so that better ones always come later.
    turn: Mutex<Handed>,
    /// Stops the learners, which are of no use once a list has its first solution.
    dismissal: Arc<AtomicBool>,
}

#[derive(Debug, Default)]
struct Handed {
    count: u64,
    /// The first of a list if the learner found it, and the projection that tells others from it.
    learnt: Option<(Solution, Option<Arc<[bool]>>)>,
}

#[derive(Clone, Copy, Debug, Default)]
struct Totals {
    statistics: Statistics,
    stopped: Option<StopReason>,
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

pub(crate) fn count(search: DepthFirst, threads: usize) -> (Statistics, Option<StopReason>) {
    let team = Team::new(&search);
    team.run(search, threads, None);
    let Totals { statistics, stopped } = *locked(&team.totals);
    (statistics, stopped)
}

impl Team {
    fn new(search: &DepthFirst) -> Self {
        Self { decisions_left: search.quotas().0.into(), best: NO_COST.into(), ..Self::default() }
    }

    /// A panic on any thread stops the others, and goes on from here.
    fn run(&self, mut search: DepthFirst, threads: usize, sink: Option<Sink<'_>>) {
        search.abort_on(Arc::clone(&self.abort));
        match rayon::ThreadPoolBuilder::new().num_threads(threads).build() {
            Ok(pool) => {
                self.idle.store(pool.current_num_threads() - 1, Relaxed);
                pool.scope(|scope| self.work(search, sink, Some(scope)));
            }
            Err(_) => self.work(search, sink, None),
        }
    }

    fn work<'a>(
        &'a self,
        mut search: DepthFirst,
        sink: Option<Sink<'a>>,
        scope: Option<&rayon::Scope<'a>>,
    ) {
        let _guard = AbortOnPanic(&self.abort);
        let (mut reported, mut last_split) = (Statistics::default(), 0);
        let (mut allowed, mut slice) = (0, 1);
        let stopped = loop {
            match search.advance(allowed) {
                Some(Pause::Solution) => match self.hand_on(&search, sink) {
                    Ok(true) => reported = self.report(&search, reported, sink.is_some()),
                    Ok(false) => reported.solutions += 1,
                    Err(reason) => {
                        reported.solutions += 1;
                        break Some(reason);
                    }
                },
                Some(Pause::OutOfDecisions) => {
                    let wait = self.splits.load(Relaxed).saturating_pow(2).min(BETWEEN_SPLITS);
                    if let Some(scope) = scope.filter(|_| allowed - last_split >= wait)
                        && let Some(other) = self.split_if_wanted(&mut search)
                    {
                        last_split = allowed;
                        scope.spawn(move |scope| self.work(other, sink, Some(scope)));
                    }
                    match self.take_decisions(slice, search.quotas().0) {
                        0 => break Some(StopReason::DecisionLimit),
                        taken => (allowed, slice) = (allowed + taken, SLICE.min(slice + 1)),
                    }
                }
                None => break search.stopped(),
            }
            let best = self.best.load(Relaxed);
            if best != NO_COST {
                search.beat(best);
            }
        };
        if let Some(reason) = stopped {
            locked(&self.totals).stopped.get_or_insert(reason);
            self.abort.store(true, Relaxed);
        }
        search.end(stopped);
        self.report(&search, reported, true);
        if search.quotas().0 < u64::MAX {
            self.decisions_left.fetch_add(allowed - search.decisions(), Relaxed);
        }
        self.idle.fetch_add(1, Relaxed);
    }

    fn split_if_wanted(&self, search: &mut DepthFirst) -> Option<DepthFirst> {
        self.idle.fetch_update(Relaxed, Relaxed, |idle| idle.checked_sub(1)).ok()?;
        let other = search.split();
        self.splits.fetch_add(other.is_some().into(), Relaxed);
        self.idle.fetch_add(other.is_none().into(), Relaxed);
        other
    }

    fn take_decisions(&self, wanted: u64, limit: u64) -> u64 {
        if limit == u64::MAX {
            return wanted;
        }
        let take = |left: u64| Some(left.saturating_sub(wanted));
        self.decisions_left.fetch_update(Relaxed, Relaxed, take).map_or(0, |left| left.min(wanted))
    }

    /// Returns whether the solution counts: another thread may have just found a better one.
    fn hand_on(&self, search: &DepthFirst, sink: Option<Sink<'_>>) -> Result<bool, StopReason> {
        let limit = search.quotas().1;
        if sink.is_none() && limit == u64::MAX {
            return Ok(true);
        }
        let mut handed = locked(&self.turn);
        if let Some((learnt, projection)) = &handed.learnt
            && learnt.agrees_with(&search.solution(), projection.as_deref())
        {
            return Ok(false);
        }
        self.deliver(&mut handed, search.cost(), limit, || {
            sink.is_none_or(|it| it(search.solution()))
        })
    }

    /// `send` returns whether more are wanted.
    fn deliver(
        &self,
        handed: &mut Handed,
        cost: Option<Minimand>,
        limit: u64,
        send: impl FnOnce() -> bool,
    ) -> Result<bool, StopReason> {
        if handed.count == limit {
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
        if handed.count == limit {
            locked(&self.totals).stopped.get_or_insert(StopReason::SolutionLimit);
            self.abort.store(true, Relaxed);
        }
        Ok(true)
    }

    /// Adds the work done since `before` to the totals, if that is due. Returns what is in it then.
    fn report(&self, search: &DepthFirst, before: Statistics, is_due: bool) -> Statistics {
        if !is_due {
            return before;
        }
        let (now, total) = (search.statistics(), &mut locked(&self.totals).statistics);
        total.decisions += now.decisions - before.decisions;
        total.failures += now.failures - before.failures;
        total.solutions += now.solutions - before.solutions;
        total.restarts += now.restarts - before.restarts;
        total.propagations += now.propagations - before.propagations;
        total.peak_depth = total.peak_depth.max(now.peak_depth);
        // Every part's clock started with the whole search.
        total.elapsed = total.elapsed.max(now.elapsed);
        now
    }
}

struct AbortOnPanic<'a>(&'a AtomicBool);

impl Drop for AbortOnPanic<'_> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            self.0.store(true, Relaxed);
        }
    }
}
