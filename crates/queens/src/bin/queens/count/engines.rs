//! Which engine counts, and how each divides its work into units.

use std::num::NonZero;
use std::sync::{Arc, Mutex};

use csp_core::shards::{Division, Tally};
use csp_core::{Solver, StopReason};
use queens::bits::{self, Counter};
use queens::{Board, QueensModel};

use crate::args::{CountArguments, Engine, Simd};
use crate::exit::Exit;
use crate::progress::Progress;
use crate::report::Report;
use crate::{deadline, search, signals};

/// Part of the division `row-assignments`, so fixed for good.
const MOST_UNITS: u64 = 1 << 24;

/// A flag decides, and then the engine that began the checkpoint, and then the board.
pub(super) fn choose(
    arguments: &CountArguments,
    board: &Board,
    begun_by: Option<Engine>,
) -> Result<Engine, Exit> {
    arguments.search.refuse_turns("a count")?;
    let threads_of_a_search = if counts_in_units(arguments) { 1 } else { threads(arguments) };
    arguments.search.check_on_threads(threads_of_a_search)?;
    let asks_for = |engine, flag| (arguments.engine == Some(engine)).then_some(flag);
    let for_csp = asks_for(Engine::Csp, "--engine csp")
        .or(arguments.search.search_flag())
        .or(arguments.search.seed.map(|_| "--seed"));
    let for_bits = asks_for(Engine::Bits, "--engine bits")
        .or((arguments.simd != Simd::Auto).then_some("--simd"));
    // An empty board too large for bits is out of any engine's reach, so bits refuses it.
    let usual =
        || if board.is_empty() || Counter::suits(board) { Engine::Bits } else { Engine::Csp };
    match (for_csp, for_bits) {
        (Some(csp), Some(bits)) => Err(Exit::Error(format!(
            "{csp} is for the csp engine, so it cannot be used with {bits}"
        ))),
        (Some(_), None) => Ok(Engine::Csp),
        (None, Some(_)) => Ok(Engine::Bits),
        (None, None) => Ok(begun_by.unwrap_or_else(usual)),
    }
}

/// The threads then share the units, and each unit is a search on one thread.
pub(super) fn counts_in_units(arguments: &CountArguments) -> bool {
    arguments.shard.is_some() || arguments.checkpoint.is_some()
}

/// Unless it is told otherwise, it takes every core that the search can use.
pub(super) fn threads(arguments: &CountArguments) -> usize {
    match arguments.threads {
        Some(threads) => threads,
        None if arguments.search.is_depth_first() || counts_in_units(arguments) => {
            std::thread::available_parallelism().map_or(1, NonZero::get)
        }
        None => 1,
    }
}

pub(super) fn solver(
    arguments: &CountArguments,
    board: &Arc<Board>,
    progress: &Progress,
) -> Result<(QueensModel, Solver), StopReason> {
    let (model, solver) = search::compile(board)?;
    let solver = arguments.search.configure(solver, board.size());
    Ok((model, solver.threads(threads(arguments)).on_progress(progress.reporter())))
}

/// An engine that is ready to count any of a board's units.
pub(super) enum Work {
    Bits(Counter),
    Csp(Box<Solver>, Division),
}

impl Work {
    pub(super) fn new(
        engine: Engine,
        arguments: &CountArguments,
        board: &Arc<Board>,
        progress: &Progress,
    ) -> Result<Self, Exit> {
        Ok(match engine {
            Engine::Bits => Self::Bits(counter(arguments, board)?.on_progress(progress.reporter())),
            Engine::Csp => {
                let (model, solver) = solver(arguments, board, progress)?;
                Self::Csp(solver.into(), by_rows(board, &model))
            }
        })
    }

    pub(super) fn units(&self) -> u64 {
        match self {
            Self::Bits(counter) => counter.units(),
            Self::Csp(_, division) => division.units(),
        }
    }

    /// Returns why it stopped early, if it did, and the engine's own figures.
    pub(super) fn resume(&self, tally: &Arc<Mutex<Tally>>) -> (Option<StopReason>, Report) {
        match self {
            Self::Bits(counter) => {
                let simd = counter.chosen_simd().to_string();
                // On a large board, a step can take seconds. The tally has all that was counted.
                let (counter, tally) =
                    (counter.clone().time_limit(deadline::time_left()), Arc::clone(tally));
                let stopped = deadline::within(move || counter.resume(&tally)).flatten().err();
                (stopped, Report::default().with("simd", simd))
            }
            Self::Csp(solver, division) => {
                let effort =
                    division.resume(&solver.clone().time_limit(deadline::time_left()), tally);
                (effort.stopped(), Report::default().with_search(effort.statistics()))
            }
        }
    }
}

fn counter(arguments: &CountArguments, board: &Board) -> Result<Counter, Exit> {
    let simd = match arguments.simd {
        Simd::Auto => bits::Simd::Auto,
        Simd::Avx512 => bits::Simd::Avx512,
        Simd::Avx2 => bits::Simd::Avx2,
        Simd::Portable => bits::Simd::Portable,
    };
    let counter = Counter::new(board).and_then(|it| it.simd(simd)).map_err(Exit::error)?;
    Ok(counter.threads(threads(arguments)).cancel_on(signals::watch()))
}

/// The division `row-assignments`, version 1, as `docs/clusters.md` specifies it: the first
/// quarter of the free rows, or as many of those as stay within [`MOST_UNITS`].
fn by_rows(board: &Board, model: &QueensModel) -> Division {
    let mut free: Vec<_> = model.rows().iter().copied().map(Some).collect();
    board.queens().for_each(|queen| free[queen.row] = None);
    let free: Vec<_> = free.into_iter().flatten().collect();
    (0..=free.len().div_ceil(4))
        .map_while(|rows| Division::new(model.model(), free[..rows].iter().copied()).ok())
        .take_while(|division| division.units() <= MOST_UNITS)
        .last()
        .expect("no rows make one unit")
}
