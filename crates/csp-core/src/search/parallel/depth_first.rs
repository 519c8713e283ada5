//! Depth-first search on several threads. Whenever one is idle, a busy one gives it its oldest open branch,
//! as a clone of itself. Together they cover the tree once.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use super::team::{AbortOnPanic, NO_COST, SLICE, Sink, Team, locked};
use crate::propagation::limits::StopReason;
use crate::search::Statistics;
use crate::search::depth_first::{DepthFirst, Pause};

/// Once the work is spread, a search makes this many decisions between splits, to pay for them.
const BETWEEN_SPLITS: u64 = 1024;

impl Team {
    /// A panic on any thread stops the others, and goes on from here.
    pub(super) fn run(&self, mut search: DepthFirst, threads: usize, sink: Option<Sink<'_>>) {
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
                Some(Pause::Solution) => {
                    match self.hand_on(|| search.checked_solution(), search.cost(), sink) {
                        Ok(true) => reported = self.report(&search, reported, sink.is_some()),
                        Ok(false) => reported.solutions += 1,
                        Err(reason) => {
                            reported.solutions += 1;
                            break Some(reason);
                        }
                    }
                }
                Some(Pause::OutOfDecisions) => {
                    let wait = self.splits.load(Relaxed).saturating_pow(2).min(BETWEEN_SPLITS);
                    if let Some(scope) = scope.filter(|_| allowed - last_split >= wait)
                        && let Some(other) = self.split_if_wanted(&mut search)
                    {
                        last_split = allowed;
                        scope.spawn(move |scope| self.work(other, sink, Some(scope)));
                    }
                    match self.take_decisions(slice) {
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
            self.stop(reason);
        }
        search.end(stopped);
        self.report(&search, reported, true);
        if self.decision_limit < u64::MAX {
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
