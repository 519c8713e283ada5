//! Shares a board's units among threads, a case at a time.

use std::ops::Range;
use std::sync::Mutex;

use csp_core::StopReason;
use csp_core::shards::Tally;
use fearless_simd::{Level, Simd, dispatch};
use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use super::batch::{Batch, lock};
use super::columns::{ColumnBits, Ranks};
use super::control::Control;
use super::encoding::{Encoding, MaskShape};
use super::lanes::Word;
use super::plan::{Case, ColumnSet, TOP};
use super::tables::HalfTables;
use super::unit::{PreparedCase, UnitWorker};

/// More units than this need nearly all of the tables.
const MOST_WANTED: usize = 6;

/// The choices that change how a count is computed, and never its result.
#[derive(Clone, Copy, Debug)]
pub(super) struct CountMethod {
    pub(super) level: Level,
    pub(super) threads: usize,
    pub(super) shape: MaskShape,
    pub(super) shares_tables: bool,
}

/// Counts the tally's pending units. `sizes` holds each case's number of units.
pub(super) fn count(
    cases: &[Case],
    sizes: &[u64],
    method: CountMethod,
    control: &Control<'_>,
    tally: &Mutex<Tally>,
) -> Result<(), StopReason> {
    // If the system refuses the threads, the calling one does all the work.
    let pool = match method.threads {
        1 => None,
        threads => ThreadPoolBuilder::new().num_threads(threads).build().ok(),
    };
    let run = CountRun { cases, sizes, pool, shares_tables: method.shares_tables, control, tally };
    dispatch!(method.level, simd => match method.shape {
        MaskShape::Narrow => run.count::<u32, _, 2>(simd),
        MaskShape::Single => run.count::<u64, _, 1>(simd),
        MaskShape::Wide => run.count::<u64, _, 2>(simd),
    })
}

struct CountRun<'a> {
    cases: &'a [Case],
    sizes: &'a [u64],
    pool: Option<ThreadPool>,
    shares_tables: bool,
    control: &'a Control<'a>,
    tally: &'a Mutex<Tally>,
}

impl CountRun<'_> {
    fn count<W: Word, S: Simd, const WORDS: usize>(&self, simd: S) -> Result<(), StopReason> {
        let Self { cases, control, .. } = *self;
        let width = cases.first().map_or(0, |case| case.columns.len());
        let ranks = &Ranks::new(if self.shares_tables { width } else { width.div_ceil(2) });
        let mut tables = [HalfTables::<W, WORDS>::new(), HalfTables::new()];
        let threads = self.pool.as_ref().map_or(1, ThreadPool::current_num_threads);
        let mut workers: Vec<_> =
            (0..threads).map(|_| (UnitWorker::<W, S, WORDS>::new(simd), Ok(()))).collect();

        let shard = lock(self.tally).shard();
        let mut end = 0;
        for (case, size) in cases.iter().zip(self.sizes) {
            let first = end;
            end += size;
            let rounds = shard.rounds(first)..shard.rounds(end);
            if self.pending(rounds.clone()).next().is_none() {
                continue;
            }
            control.check()?;

            let encoding = Encoding::new(case);
            let sets = case.sets();
            let unit = |round| {
                let from = &sets[(shard.unit(round) - first) as usize * case.unit_len()..];
                (round, &from[..from.len().min(case.unit_len())])
            };
            let units = || self.pending(rounds.clone()).map(unit);
            if self.shares_tables {
                self.share_out(&mut tables, |half, tables| {
                    tables.build(simd, &encoding.halves[half], &wanted(units(), half), ranks);
                });
            }

            let tables = self.shares_tables.then_some(&tables);
            let prepared = PreparedCase { encoding, width, ranks, tables, control };
            let queue = Mutex::new(units().flat_map(|(round, sets)| Batch::of_unit(round, sets)));
            self.share_out(&mut workers, |_, (worker, outcome)| {
                *outcome = self.count_batches(simd, worker, &prepared, &queue);
            });
            for &(_, outcome) in &workers {
                outcome?;
            }
        }
        Ok(())
    }

    /// One thread's work: takes batches until none is left.
    fn count_batches<'b, W: Word, S: Simd, const WORDS: usize>(
        &self,
        simd: S,
        worker: &mut UnitWorker<W, S, WORDS>,
        case: &PreparedCase<'_, W, WORDS>,
        queue: &Mutex<impl Iterator<Item = Batch<'b>>>,
    ) -> Result<(), StopReason> {
        loop {
            let Some(batch) = lock(queue).next() else { return Ok(()) };
            let mut solutions = 0;
            for &set in batch.sets {
                solutions += worker.count(simd, case, set)?;
            }
            self.record(batch, solutions);
        }
    }

    /// The rounds in this range that are not finished.
    fn pending(&self, within: Range<u64>) -> impl Iterator<Item = u64> + Send {
        let gaps = lock(self.tally).pending();
        gaps.into_iter().flat_map(move |gap| gap.start.max(within.start)..gap.end.min(within.end))
    }

    /// Only a whole unit goes into the tally.
    fn record(&self, batch: Batch<'_>, solutions: u64) {
        let Some((round, solutions)) = batch.finish(solutions) else { return };
        let mut tally = lock(self.tally);
        tally.record(round..round + 1, solutions).expect("nothing else works on this tally");
        if let Some(report) = self.control.on_progress {
            report(tally.progress());
        }
    }

    /// Does the work on each item with its index, on the pool if there is one.
    fn share_out<T: Send>(&self, items: &mut [T], work: impl Fn(usize, &mut T) + Sync) {
        let Some(pool) = &self.pool else {
            for (index, item) in items.iter_mut().enumerate() {
                work(index, item);
            }
            return;
        };
        let tasks = items.par_iter_mut().with_max_len(1).enumerate();
        pool.install(|| tasks.for_each(|(index, item)| work(index, item)));
    }
}

/// Sets of columns that between them hold every set that a half needs for these units. A shard has
/// only a few units of each case, and whole tables would cost it a tenth of its time.
fn wanted<'a>(units: impl Iterator<Item = (u64, &'a [ColumnSet])>, half: usize) -> Vec<ColumnBits> {
    let used = |set: &ColumnSet| if half == TOP { set.top_columns } else { !set.top_columns };
    let unions = units.map(|(_, sets)| sets.iter().fold(0, |union, set| union | used(set)));
    let unions: Vec<ColumnBits> = unions.take(MOST_WANTED + 1).collect();
    if unions.len() > MOST_WANTED { vec![ColumnBits::MAX] } else { unions }
}
