//! Shares a board's units among threads, a case at a time.

use std::sync::{Mutex, MutexGuard, PoisonError};

use csp_core::StopReason;
use fearless_simd::{Level, Simd, dispatch};
use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use super::columns::Ranks;
use super::control::Control;
use super::encoding::Encoding;
use super::generate::HalfTables;
use super::lanes::Word;
use super::plan::{Case, Unit};
use super::unit::{Prepared, Worker};

/// The choices that change how a count is computed, and never its result.
#[derive(Clone, Copy, Debug)]
pub(super) struct Method {
    pub(super) level: Level,
    pub(super) threads: usize,
    pub(super) signature_bytes: usize,
    pub(super) shares_tables: bool,
}

/// What the finished units add up to.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Tally {
    pub(super) solutions: u64,
    pub(super) finished_units: u64,
    pub(super) units: u64,
    pub(super) stopped: Option<StopReason>,
}

pub(super) fn count(cases: &[Case], method: Method, control: &Control<'_>) -> Tally {
    // If the system refuses the threads, the calling one does all the work.
    let pool = (method.threads != 1)
        .then(|| ThreadPoolBuilder::new().num_threads(method.threads).build().ok());
    let run = Run { cases, pool: pool.flatten(), shares_tables: method.shares_tables, control };
    dispatch!(method.level, simd => match method.signature_bytes {
        4 => run.count::<u32, _, 4>(simd),
        5 => run.count::<u64, _, 5>(simd),
        6 => run.count::<u64, _, 6>(simd),
        7 => run.count::<u64, _, 7>(simd),
        bytes => unreachable!("no board within the limit needs signatures of {bytes} bytes"),
    })
}

struct Run<'a> {
    cases: &'a [Case],
    pool: Option<ThreadPool>,
    shares_tables: bool,
    control: &'a Control<'a>,
}

impl Run<'_> {
    fn count<W: Word, S: Simd, const BYTES: usize>(&self, simd: S) -> Tally {
        let Self { cases, control, .. } = *self;
        let mut sizes = vec![0; cases.len()];
        // On the largest boards even this takes long enough to need a check.
        self.for_each(&mut sizes, |case, size| {
            *size = control.check().map_or(0, |()| cases[case].units().count() as u64);
        });
        let (units, stopped) = (sizes.iter().sum(), control.check().err());
        if stopped.is_some() {
            return Tally { units, stopped, ..Tally::default() };
        }
        let tally = Mutex::new(Tally { units, ..Tally::default() });

        let width = cases.first().map_or(0, |case| case.columns.len());
        let ranks = &Ranks::new(if self.shares_tables { width } else { width.div_ceil(2) });
        let mut tables = [HalfTables::<W, S>::new(), HalfTables::new()];
        let threads = self.pool.as_ref().map_or(1, ThreadPool::current_num_threads);
        let mut workers: Vec<_> = (0..threads).map(|_| Worker::<W, S, BYTES>::new(simd)).collect();

        for (case, _) in cases.iter().zip(sizes).filter(|&(_, units)| units > 0) {
            let encoding = Encoding::new(case, BYTES);
            if self.shares_tables {
                self.for_each(&mut tables, |half, it| {
                    it.build(simd, &encoding.halves[half], ranks);
                });
            }
            let tables = self.shares_tables.then_some(&tables);
            let prepared = Prepared { encoding, width, ranks, tables, control };
            let (units, batch_size) = self.schedule(case);
            let queue = Mutex::new(units.chunks(batch_size));
            self.for_each(&mut workers, |_, worker| {
                for batch in std::iter::from_fn(|| lock(&queue).next()) {
                    let found = batch.iter().map(|&unit| worker.count(simd, &prepared, unit)).sum();
                    if !self.record(&mut lock(&tally), batch.len(), found) {
                        break;
                    }
                }
            });
            if lock(&tally).stopped.is_some() {
                break;
            }
        }
        *lock(&tally)
    }

    /// The case's units in the order to take them, and how many a thread takes at once.
    fn schedule(&self, case: &Case) -> (Vec<Unit>, usize) {
        let mut units: Vec<Unit> = case.units().collect();
        if self.shares_tables {
            // These take microseconds, and neighbours read the same parts of the tables.
            return (units, 16);
        }
        // The first sets of columns are by far the cheapest, which would mislead an estimate of
        // the time left. Multiplying by the golden ratio scatters them.
        units.sort_unstable_by_key(|unit| unit.top_columns.wrapping_mul(0x9e37_79b9));
        (units, 1)
    }

    /// Adds a batch of units to the tally. Returns whether to go on.
    fn record(&self, tally: &mut Tally, units: usize, found: Result<u64, StopReason>) -> bool {
        match found {
            Err(reason) => tally.stopped = Some(reason),
            Ok(solutions) => {
                tally.solutions += solutions;
                tally.finished_units += units as u64;
                if let Some(report) = self.control.on_progress {
                    report(tally.finished_units as f64 / tally.units as f64);
                }
            }
        }
        tally.stopped.is_none()
    }

    fn for_each<T: Send>(&self, items: &mut [T], work: impl Fn(usize, &mut T) + Sync) {
        let work = |(index, item): (usize, &mut T)| work(index, item);
        match &self.pool {
            Some(pool) => {
                pool.install(|| items.par_iter_mut().with_max_len(1).enumerate().for_each(work));
            }
            None => items.iter_mut().enumerate().for_each(work),
        }
    }
}

/// A panic on one thread reaches the caller anyway, so poison has nothing to add.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
