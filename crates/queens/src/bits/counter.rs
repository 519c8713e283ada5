//! The engine's public face: its settings, and its answer.

use std::fmt;
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use csp_core::StopReason;
use csp_core::shards::{Shard, Tally};
use fearless_simd::Level;

use super::Simd;
use super::batch::lock;
use super::control::Control;
use super::encoding::MaskShape;
use super::plan::{self, Case, Symmetry};
use super::run::{self, CountMethod};
use crate::Board;

/// With more free columns than this, tables over all of them would outgrow the caches, and units
/// are large enough to pay for their own.
const WIDEST_SHARED: usize = 19;

/// Why the bits engine cannot count as asked.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// N is above [`Counter::MAX_SIZE`].
    #[error("N={0} is above the bits engine's limit of {limit}", limit = Counter::MAX_SIZE)]
    TooLarge(usize),
    /// The processor lacks the instructions asked for.
    #[error("this processor lacks the instructions of the {0} path")]
    Unavailable(Simd),
}

/// Counts the solutions of one [`Board`].
///
/// ```
/// use queens::Board;
/// use queens::bits::{Counter, Simd};
///
/// let counter = Counter::new(&Board::new(12)?)?.threads(2).simd(Simd::Portable)?;
/// assert_eq!(counter.count().exact(), Some(14_200));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
#[must_use]
pub struct Counter {
    cases: Vec<Case>,
    /// The number of units in each case.
    sizes: Vec<u64>,
    pub(super) method: CountMethod,
    simd: Simd,
    time_limit: Option<Duration>,
    cancel: Option<Arc<AtomicBool>>,
    on_progress: Option<Arc<dyn Fn(f64) + Send + Sync>>,
}

impl Counter {
    /// The greatest N, which is also the greatest that anyone has counted.
    pub const MAX_SIZE: usize = 27;

    /// A counter that uses every core and the widest vectors.
    ///
    /// # Errors
    ///
    /// If the board is larger than [`MAX_SIZE`](Self::MAX_SIZE).
    pub fn new(board: &Board) -> Result<Self, Error> {
        if board.size() > Self::MAX_SIZE {
            return Err(Error::TooLarge(board.size()));
        }
        let cases = plan::cases(board);
        let sizes = cases.iter().map(Case::units).collect();
        let method = CountMethod {
            level: Level::baseline(),
            shape: cases.iter().map(MaskShape::of).max().unwrap_or(MaskShape::Narrow),
            threads: 0,
            shares_tables: cases.iter().all(|case| case.columns.len() <= WIDEST_SHARED),
        };
        let simd = Simd::Auto;
        Self { cases, sizes, method, simd, time_limit: None, cancel: None, on_progress: None }
            .simd(simd)
    }

    /// Whether this engine is likely to count the board sooner than a search would.
    ///
    /// It visits every set of columns however few squares are open, so a search wins on a large
    /// board with most of them closed.
    pub fn suits(board: &Board) -> bool {
        board.size() <= Self::MAX_SIZE && {
            let case = Case::new(board, Symmetry::None);
            let width = case.columns.len();
            let open: u32 = case.halves.iter().flatten().map(|row| row.open.count_ones()).sum();
            width <= WIDEST_SHARED || 2 * open as usize >= width * width
        }
    }

    /// Sets the vector instructions.
    ///
    /// # Errors
    ///
    /// If this processor lacks them.
    pub fn simd(mut self, simd: Simd) -> Result<Self, Error> {
        self.method.level = simd.level().ok_or(Error::Unavailable(simd))?;
        self.simd = simd.resolved();
        Ok(self)
    }

    /// Sets the number of threads, or 0 for one a core.
    pub fn threads(mut self, threads: usize) -> Self {
        self.method.threads = threads;
        self
    }

    /// Stops a count this long after it starts, by the wall clock.
    pub fn time_limit(mut self, limit: Duration) -> Self {
        self.time_limit = Some(limit);
        self
    }

    /// Stops a count once `flag` is true. Another thread or a signal handler may set it.
    pub fn cancel_on(mut self, flag: Arc<AtomicBool>) -> Self {
        self.cancel = Some(flag);
        self
    }

    /// Calls `report` with the part of the units that is finished, as that rises to 1.
    pub fn on_progress(mut self, report: impl Fn(f64) + Send + Sync + 'static) -> Self {
        self.on_progress = Some(Arc::new(report));
        self
    }

    /// The number of units that the work is divided into. It depends on the board alone.
    pub fn units(&self) -> u64 {
        self.sizes.iter().sum()
    }

    /// Counts.
    pub fn count(&self) -> Count {
        let tally = Mutex::new(Tally::new(Shard::WHOLE, self.units()));
        let stopped = self.resume(&tally).err();
        Count { solutions: lock(&tally).solutions(), stopped }
    }

    /// Counts the units that a shard's tally has pending, and records each in it. Meanwhile
    /// another thread may lock the tally, to save it.
    ///
    /// A board's units and their numbers are the same for all settings, machines and releases.
    ///
    /// ```
    /// use std::sync::Mutex;
    /// use csp_core::shards::{Shard, Tally, merge};
    /// use queens::{Board, bits::Counter};
    ///
    /// let counter = Counter::new(&Board::new(12)?)?;
    /// let mut tallies = Vec::new();
    /// for number in 1..=3 {
    ///     let tally = Mutex::new(Tally::new(Shard::new(number, 3)?, counter.units()));
    ///     assert_eq!(counter.resume(&tally), Ok(()));
    ///     tallies.push(tally.into_inner()?);
    /// }
    /// assert_eq!(merge(&tallies)?, 14_200);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// Why the count was stopped, if the tally is not complete.
    ///
    /// # Panics
    ///
    /// If the tally has another number of [`units`](Self::units), or if something else records
    /// in it meanwhile.
    pub fn resume(&self, tally: &Mutex<Tally>) -> Result<(), StopReason> {
        assert_eq!(lock(tally).units(), self.units(), "the tally is of other work");
        let control = Control {
            deadline: self.time_limit.and_then(|limit| Instant::now().checked_add(limit)),
            cancel: self.cancel.as_deref(),
            on_progress: self.on_progress.as_deref(),
        };
        run::count(&self.cases, &self.sizes, self.method, &control, tally)
    }

    /// The instructions that it counts with. It is never [`Simd::Auto`].
    pub fn chosen_simd(&self) -> Simd {
        self.simd
    }
}

impl fmt::Debug for Counter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Counter").field("method", &self.method).finish_non_exhaustive()
    }
}

/// The number of solutions: exact if the count finished, and a lower bound if it was stopped.
///
/// It prints as `92` or as `at least 17`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use]
pub struct Count {
    solutions: u64,
    stopped: Option<StopReason>,
}

impl Count {
    /// The number of solutions, unless the count was stopped.
    pub fn exact(&self) -> Option<u64> {
        self.stopped().is_none().then_some(self.at_least())
    }

    /// The solutions that the finished units stand for.
    pub fn at_least(&self) -> u64 {
        self.solutions
    }

    /// Why the count ended early, if it did.
    pub fn stopped(&self) -> Option<StopReason> {
        self.stopped
    }
}

impl fmt::Display for Count {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.exact() {
            Some(count) => count.fmt(f),
            None => f.pad(&format!("at least {}", self.solutions)),
        }
    }
}
