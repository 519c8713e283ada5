//! Counts a shard's pending units, each on one thread.

use std::ops::Range;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Instant;

use super::dealer::{Deal, Dealer};
use super::{Division, Shard, Tally};
use crate::propagation::limits::{Clock, Limits, StopReason};
use crate::questions::{Count, Solver};
use crate::search::Statistics;
use crate::search::progress::Callback;

/// What one call of [`Division::resume`] did. The solutions that count are in the tally.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[must_use]
pub struct Effort {
    statistics: Statistics,
    stopped: Option<StopReason>,
}

impl Effort {
    /// Why the tally is not complete, if it is not.
    pub fn stopped(&self) -> Option<StopReason> {
        self.stopped
    }

    /// The searches below the units' assignments, the unfinished ones too.
    pub fn statistics(&self) -> Statistics {
        self.statistics
    }
}

impl Division {
    /// Counts a shard. The tally is complete, unless one of the solver's limits is reached.
    ///
    /// # Panics
    ///
    /// As [`solvers`](Self::solvers) does.
    pub fn count(&self, solver: &Solver, shard: Shard) -> Tally {
        let tally = Mutex::new(Tally::new(shard, self.units()));
        let _ = self.resume(solver, &tally);
        lock(&tally).clone()
    }

    /// Counts the units that a tally has pending, and records each in it once it is finished.
    /// Meanwhile another thread may lock the tally, to save it.
    ///
    /// The solver's threads share the units. Its limits and its progress are for the whole call,
    /// but each thread may spend all that was left of the decisions and the solutions when its
    /// unit began. A unit that is stopped starts afresh, so a limit must leave room for a whole one.
    ///
    /// ```
    /// use std::sync::Mutex;
    /// use csp_core::shards::{Division, Shard, Tally};
    /// use csp_core::{Model, all_different};
    ///
    /// let mut model = Model::new();
    /// let seat = model.ints("seat", 6, 0..6);
    /// model.require(all_different(&seat));
    /// let division = Division::with_at_least(&model, 100)?;
    /// let tally = Mutex::new(Tally::new(Shard::WHOLE, division.units()));
    ///
    /// let hasty = model.solver()?.decision_limit(50);
    /// while division.resume(&hasty, &tally).stopped().is_some() {}
    /// assert_eq!(tally.into_inner()?.solutions(), 720);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Panics
    ///
    /// As [`solvers`](Self::solvers) does; if the tally has another number of
    /// [`units`](Self::units); or if something else records in it meanwhile.
    pub fn resume(&self, solver: &Solver, tally: &Mutex<Tally>) -> Effort {
        self.assert_fits(solver);
        assert_eq!(lock(tally).units(), self.units(), "the tally is of other work");
        let dealer = Dealer::new(self, &lock(tally));
        let job = Job {
            division: self,
            solver,
            tally,
            started: Instant::now(),
            dealer: Mutex::new(dealer),
            effort: Mutex::default(),
        };
        job.on_each_thread();
        let mut effort = *lock(&job.effort);
        effort.statistics.elapsed = job.started.elapsed();
        effort.stopped.take_if(|_| lock(tally).is_complete());
        effort
    }
}

struct Job<'a> {
    division: &'a Division,
    solver: &'a Solver,
    tally: &'a Mutex<Tally>,
    started: Instant,
    dealer: Mutex<Dealer<'a>>,
    effort: Mutex<Effort>,
}

impl Job<'_> {
    fn on_each_thread(&self) {
        #[cfg(feature = "parallel")]
        if self.solver.threads != 1
            && self.solver.plan.observer.is_none()
            && let Ok(pool) =
                rayon::ThreadPoolBuilder::new().num_threads(self.solver.threads).build()
        {
            pool.broadcast(|_| self.work());
            return;
        }
        self.work();
    }

    fn work(&self) {
        let _guard = StopOnPanic(&self.effort);
        if let Err(reason) = self.count_units() {
            lock(&self.effort).stopped.get_or_insert(reason);
        }
    }

    fn count_units(&self) -> Result<(), StopReason> {
        let shard = lock(self.tally).shard();
        loop {
            match self.deal()? {
                None => return Ok(()),
                Some(Deal::Refuted(rounds)) => self.record(rounds, 0),
                Some(Deal::Open(round)) => {
                    let depth = self.division.digits.len();
                    let count = self.narrowed(shard.unit(round), depth)?.count();
                    self.spend(count)?;
                    self.record(round..round + 1, count.at_least());
                }
            }
        }
    }

    fn deal(&self) -> Result<Option<Deal>, StopReason> {
        // Whoever holds the lock stops at the limits, so the wait for it ends with them too.
        let mut dealer = lock(&self.dealer);
        lock(&self.effort).stopped.map_or(Ok(()), Err)?;
        // A unit may be too small for its search ever to look at the clock.
        Clock::start(self.limits_left()).tick()?;
        dealer.deal(&|unit, depth| self.narrowed(unit, depth))
    }

    /// A solver for one more piece of the work, which must start at once.
    fn narrowed(&self, unit: u64, depth: usize) -> Result<Solver, StopReason> {
        let mut solver = self.division.narrowed(self.solver, unit, depth);
        solver.on_progress = None;
        #[cfg(feature = "parallel")]
        {
            solver.threads = 1;
        }
        let (spent, plan) = (lock(&self.effort).statistics, &mut solver.plan);
        plan.decision_limit = plan.decision_limit.saturating_sub(spent.decisions);
        plan.solution_limit = plan.solution_limit.saturating_sub(spent.solutions);
        solver.limits = self.limits_left();
        solver.start_clock().tick()?;
        Ok(solver)
    }

    fn limits_left(&self) -> Limits {
        let mut limits = self.solver.limits.clone();
        limits.time = limits.time.map(|limit| limit.saturating_sub(self.started.elapsed()));
        limits
    }

    fn spend(&self, count: Count) -> Result<(), StopReason> {
        let (total, part) = (&mut lock(&self.effort).statistics, count.statistics());
        total.add_work(&part);
        total.solutions += part.solutions;
        count.stopped().map_or(Ok(()), Err)
    }

    fn record(&self, rounds: Range<u64>, solutions: u64) {
        let mut tally = lock(self.tally);
        tally.record(rounds, solutions).expect("nothing else works on this tally");
        if let Some(Callback(report)) = &self.solver.on_progress {
            report(tally.progress());
        }
    }
}

/// Without it, the other threads would finish the shard before the caller heard of a panic.
struct StopOnPanic<'a>(&'a Mutex<Effort>);

impl Drop for StopOnPanic<'_> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            lock(self.0).stopped = Some(StopReason::Cancelled);
        }
    }
}

/// A panic on one thread reaches the caller anyway, so poison has nothing to add.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
