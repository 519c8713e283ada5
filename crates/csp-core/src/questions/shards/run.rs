//! Counts a shard's pending units, each on one thread.

use std::ops::Range;
use std::sync::Mutex;
use std::thread;
use std::time::Instant;

use super::dealer::{Deal, Dealer};
use super::{Division, Shard, Tally};
use crate::locks::locked;
use crate::propagation::budget::Budget;
use crate::propagation::limits::{Limits, StopReason};
use crate::questions::Solver;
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
        locked(&tally).clone()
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
    /// while division.resume(&hasty, &tally).stopped().is_some() {
    ///     // Here the tally could be saved, for another process to resume.
    /// }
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
        assert_eq!(locked(tally).units(), self.units(), "the tally is of other work");

        let dealer = Dealer::new(self, &locked(tally));
        let run = ShardRun {
            division: self,
            solver,
            tally,
            started: Instant::now(),
            dealer: Mutex::new(dealer),
            effort: Mutex::default(),
        };
        run.on_each_thread();

        let mut effort = *locked(&run.effort);
        effort.statistics.elapsed = run.started.elapsed();
        if locked(tally).is_complete() {
            effort.stopped = None;
        }
        effort
    }
}

/// What the threads of one call of [`Division::resume`] share.
struct ShardRun<'a> {
    division: &'a Division,
    solver: &'a Solver,
    tally: &'a Mutex<Tally>,
    started: Instant,
    dealer: Mutex<Dealer<'a>>,
    effort: Mutex<Effort>,
}

impl ShardRun<'_> {
    fn on_each_thread(&self) {
        thread::scope(|scope| {
            let mut handles = Vec::new();
            for _ in 1..self.solver.thread_count() {
                // If a thread cannot be started, the others take its units.
                if let Ok(handle) = thread::Builder::new().spawn_scoped(scope, || self.work()) {
                    handles.push(handle);
                }
            }
            self.work();
            for handle in handles {
                if let Err(panic) = handle.join() {
                    std::panic::resume_unwind(panic);
                }
            }
        });
    }

    fn work(&self) {
        let _guard = StopOnPanic(&self.effort);
        if let Err(reason) = self.count_units() {
            locked(&self.effort).stopped.get_or_insert(reason);
        }
    }

    fn count_units(&self) -> Result<(), StopReason> {
        let shard = locked(self.tally).shard();
        loop {
            match self.deal()? {
                None => return Ok(()),
                Some(Deal::Refuted(rounds)) => self.record(rounds, 0),
                Some(Deal::Open(round)) => {
                    let depth = self.division.digits.len();
                    let count = self.narrowed(shard.unit(round), depth)?.count();
                    self.add_effort(count.statistics());
                    if let Some(reason) = count.stopped() {
                        return Err(reason);
                    }
                    self.record(round..round + 1, count.at_least());
                }
            }
        }
    }

    fn deal(&self) -> Result<Option<Deal>, StopReason> {
        // Whoever holds the lock stops at the limits, so the wait for it ends with them too.
        let mut dealer = locked(&self.dealer);
        if let Some(reason) = locked(&self.effort).stopped {
            return Err(reason);
        }
        // A unit may be too small for its search ever to look at the clock.
        Budget::start(&self.limits_left()).tick()?;
        dealer.deal(&|unit, depth| self.narrowed(unit, depth))
    }

    /// A solver for one more piece of the work, which must start at once.
    fn narrowed(&self, unit: u64, depth: usize) -> Result<Solver, StopReason> {
        let mut solver = self.division.narrowed(self.solver, unit, depth);
        solver.on_progress = None;
        solver.threads = 1;
        solver.limits = self.limits_left();
        solver.start_budget().tick()?;
        Ok(solver)
    }

    fn limits_left(&self) -> Limits {
        let mut limits = self.solver.limits.clone();
        let spent = locked(&self.effort).statistics;
        limits.deduct(self.started.elapsed(), spent.decisions, spent.solutions);
        limits
    }

    fn add_effort(&self, part: Statistics) {
        let total = &mut locked(&self.effort).statistics;
        total.add_work(&part);
        total.solutions += part.solutions;
    }

    fn record(&self, rounds: Range<u64>, solutions: u64) {
        let mut tally = locked(self.tally);
        tally.record(rounds, solutions).expect("nothing else works on this tally");
        if let Some(Callback(report)) = &self.solver.on_progress {
            report(tally.progress());
        }
    }
}

/// Stops the other threads, which would otherwise finish the shard before the caller heard of a panic.
struct StopOnPanic<'a>(&'a Mutex<Effort>);

impl Drop for StopOnPanic<'_> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            locked(self.0).stopped = Some(StopReason::Cancelled);
        }
    }
}
