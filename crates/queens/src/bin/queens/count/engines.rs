//! Which engine counts, and how each divides its work into units.

use std::num::NonZero;
use std::sync::{Arc, Mutex};

use csp_core::shards::{Division, Tally};
use csp_core::{Solver, StopReason};
use queens::bits::{self, Counter};
use queens::{Board, QueensModel};

use super::trial;
use crate::args::{CountArguments, CountEngine, SimdChoice};
use crate::exit::Exit;
use crate::progress::ProgressDisplay;
use crate::report::Report;
use crate::search::CompiledBoard;
use crate::{deadline, search, signals};

/// Part of the division `row-assignments`, so fixed for good.
const MOST_UNITS: u64 = 1 << 24;

/// A flag decides, and then the engine that began the checkpoint, and then the board.
pub(super) fn choose(
    arguments: &CountArguments,
    board: &Board,
    begun_by: Option<CountEngine>,
) -> Result<CountEngine, Exit> {
    arguments.search.refuse_turns("a count")?;
    let threads_of_a_search = if counts_in_units(arguments) { 1 } else { threads(arguments) };
    arguments.search.check_on_threads(threads_of_a_search)?;

    let asks_for = |engine, flag| (arguments.engine == Some(engine)).then_some(flag);
    let for_csp = asks_for(CountEngine::Csp, "--engine csp")
        .or(arguments.search.search_flag())
        .or(arguments.search.seed.map(|_| "--seed"));
    let for_bits = asks_for(CountEngine::Bits, "--engine bits")
        .or((arguments.simd != SimdChoice::Auto).then_some("--simd"));

    // An empty board too large for bits is out of any engine's reach, so bits refuses it.
    let usual = || {
        // Shards must agree on their engine, whichever release counts them, so they get no trial.
        let is_for_bits = board.is_empty()
            || (Counter::suits(board)
                && (counts_in_units(arguments) || !trial::search_wins(board)));
        if is_for_bits { CountEngine::Bits } else { CountEngine::Csp }
    };
    match (for_csp, for_bits) {
        (Some(csp), Some(bits)) => Err(Exit::Error(format!(
            "{csp} is for the csp engine, so it cannot be used with {bits}"
        ))),
        (Some(_), None) => Ok(CountEngine::Csp),
        (None, Some(_)) => Ok(CountEngine::Bits),
        (None, None) => Ok(begun_by.unwrap_or_else(usual)),
    }
}

/// In such a count the threads share the units, and each unit is a search on one thread.
pub(super) fn counts_in_units(arguments: &CountArguments) -> bool {
    arguments.shard.is_some() || arguments.checkpoint.is_some()
}

/// Unless it is told otherwise, a count takes every core that the search can use.
pub(super) fn threads(arguments: &CountArguments) -> usize {
    match arguments.threads {
        Some(threads) => threads,
        None if arguments.search.is_depth_first() || counts_in_units(arguments) => {
            std::thread::available_parallelism().map_or(1, NonZero::get)
        }
        None => 1,
    }
}

/// The board's model, and a solver that is set up as the flags say.
pub(super) fn compile(
    arguments: &CountArguments,
    board: &Arc<Board>,
    progress: &ProgressDisplay,
) -> Result<CompiledBoard, StopReason> {
    let CompiledBoard { model, solver } = search::compile(board)?;
    let solver = arguments.search.configure(solver, board.size());
    let solver = solver.threads(threads(arguments)).on_progress(progress.reporter());
    Ok(CompiledBoard { model, solver })
}

/// An engine that is ready to count any of a board's units.
pub(super) enum Work {
    Bits(Counter),
    Csp(Box<Solver>, Division),
}

/// How a run of an engine has ended.
pub(super) struct EngineOutcome {
    pub(super) stopped: Option<StopReason>,
    /// The engine's own figures.
    pub(super) details: Report,
}

impl Work {
    pub(super) fn new(
        engine: CountEngine,
        arguments: &CountArguments,
        board: &Arc<Board>,
        progress: &ProgressDisplay,
    ) -> Result<Self, Exit> {
        Ok(match engine {
            CountEngine::Bits => {
                Self::Bits(counter(arguments, board)?.on_progress(progress.reporter()))
            }
            CountEngine::Csp => {
                let CompiledBoard { model, solver } = compile(arguments, board, progress)?;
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

    /// Counts the units that the tally has pending.
    pub(super) fn resume(&self, tally: &Arc<Mutex<Tally>>) -> EngineOutcome {
        match self {
            Self::Bits(counter) => {
                let simd = counter.chosen_simd().to_string();
                // On a large board, a step can take seconds. The tally has all that was counted.
                let counter = counter.clone().time_limit(deadline::time_left());
                let tally = Arc::clone(tally);
                let stopped = deadline::within(move || counter.resume(&tally)).flatten().err();
                EngineOutcome { stopped, details: Report::default().with("simd", simd) }
            }
            Self::Csp(solver, division) => {
                let solver = solver.clone().time_limit(deadline::time_left());
                let effort = division.resume(&solver, tally);
                let details = Report::default().with_search(effort.statistics());
                EngineOutcome { stopped: effort.stopped(), details }
            }
        }
    }
}

fn counter(arguments: &CountArguments, board: &Board) -> Result<Counter, Exit> {
    let simd = match arguments.simd {
        SimdChoice::Auto => bits::Simd::Auto,
        SimdChoice::Avx512 => bits::Simd::Avx512,
        SimdChoice::Avx2 => bits::Simd::Avx2,
        SimdChoice::Portable => bits::Simd::Portable,
    };
    let counter =
        Counter::new(board).and_then(|counter| counter.simd(simd)).map_err(Exit::error)?;
    Ok(counter.threads(threads(arguments)).cancel_on(signals::watch()))
}

/// The division `row-assignments`, version 1, as `docs/clusters.md` specifies it: the first
/// quarter of the free rows, or as many of those as stay within [`MOST_UNITS`].
fn by_rows(board: &Board, model: &QueensModel) -> Division {
    let mut free: Vec<_> = model.rows().iter().copied().map(Some).collect();
    for queen in board.queens() {
        free[queen.row] = None;
    }
    let free: Vec<_> = free.into_iter().flatten().collect();

    (0..=free.len().div_ceil(4))
        .map_while(|rows| Division::new(model.model(), free[..rows].iter().copied()).ok())
        .take_while(|division| division.units() <= MOST_UNITS)
        .last()
        .expect("no rows make one unit")
}
