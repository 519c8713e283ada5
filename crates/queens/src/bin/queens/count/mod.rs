//! `queens count`.

mod engines;
mod trial;

use std::io::{self, Write};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use csp_core::StopReason;
use csp_core::shards::{Shard, Tally};
use queens::Board;
use queens::bits::Counter;

use crate::args::{CountArguments, CountEngine};
use crate::checkpoint::{self, Checkpoint, CheckpointFile, CountedProblem, Kept};
use crate::exit::{Ended, Exit};
use crate::progress::ProgressDisplay;
use crate::report::Report;
use crate::{board, deadline};
use engines::{EngineOutcome, Work};

/// The default of `--save-every`, and so the most finished work that a crash loses.
const SAVE_EVERY: Duration = Duration::from_secs(3);

/// Up to this N, the solutions that a turn leaves unchanged take a moment to count.
const LARGEST_QUICK_SYMMETRY: usize = 18;

/// What either engine found.
struct Counted {
    at_least: u64,
    stopped: Option<StopReason>,
    details: Report,
    /// Whether the last save, if there is a file, succeeded.
    saved: Ended,
}

/// What the report says of a count, as far as that is known. It may be stopped before it has a board.
struct CountSetup {
    size: Option<usize>,
    engine: Option<CountEngine>,
    started: Instant,
}

pub(crate) fn run(arguments: &CountArguments) -> Ended {
    let mut setup =
        CountSetup { size: arguments.board.size, engine: None, started: Instant::now() };
    let Counted { at_least: found, stopped, details, saved } =
        match set_up_and_count(arguments, &mut setup) {
            Ok(counted) => counted,
            Err(Exit::Stopped(reason)) => Counted {
                at_least: 0,
                stopped: Some(reason),
                details: Report::default(),
                saved: Ok(()),
            },
            Err(exit) => return Err(exit),
        };

    let report = Report::default().with("n", setup.size);
    let report = match arguments.shard {
        None => report.with("count", found),
        Some(shard) => report.with("shard", shard.to_string()).with("part", found),
    };
    let report = (report.with("complete", stopped.is_none()))
        .with_seconds(setup.started.elapsed())
        .with("unique", arguments.unique)
        .with("threads", engines::threads(arguments))
        .with("engine", setup.engine.map(CountEngine::name))
        .and(details);

    let at_least = if stopped.is_some() { "at least " } else { "" };
    let written = match arguments.shard {
        _ if arguments.json => writeln!(io::stdout(), "{}", report.to_json()),
        None => writeln!(io::stdout(), "{at_least}{found}"),
        Some(shard) => {
            writeln!(io::stdout(), "shard {shard}, a part of the count: {at_least}{found}")
        }
    };
    if arguments.stats {
        report.tell();
    }

    saved?;
    written?;
    match stopped {
        Some(reason) => Err(Exit::Stopped(reason)),
        None => Ok(()),
    }
}

fn set_up_and_count(arguments: &CountArguments, setup: &mut CountSetup) -> Result<Counted, Exit> {
    let board = board::searchable(&arguments.board, arguments.unique)?;
    let file = arguments.checkpoint.as_deref().map(CheckpointFile::at).transpose()?;
    let begun_by = match &file {
        Some(file) => file.read()?.map(|checkpoint| checkpoint.engine),
        None => None,
    };
    let engine = engines::choose(arguments, &board, begun_by)?;
    *setup = CountSetup { size: Some(board.size()), engine: Some(engine), started: Instant::now() };

    let all = count(arguments, &board, engine, file.as_ref())?;
    let is_unique = arguments.unique && arguments.shard.is_none();
    if is_unique { families(board.size(), all) } else { Ok(all) }
}

/// Counts with no regard to symmetry.
fn count(
    arguments: &CountArguments,
    board: &Arc<Board>,
    engine: CountEngine,
    file: Option<&CheckpointFile>,
) -> Result<Counted, Exit> {
    let progress = ProgressDisplay::with_estimate();
    if engine == CountEngine::Csp && !engines::counts_in_units(arguments) {
        let count = engines::compile(arguments, board, &progress)?.solver.count();
        let details = Report::default().with_search(count.statistics());
        return Ok(Counted {
            at_least: count.at_least(),
            stopped: count.stopped(),
            details,
            saved: Ok(()),
        });
    }

    let work = Work::new(engine, arguments, board, &progress)?;
    let copy = |tally: &Mutex<Tally>| tally.lock().unwrap_or_else(PoisonError::into_inner).clone();
    let resume = |tally: &Arc<Mutex<Tally>>| {
        progress.resume_from(copy(tally).progress());
        work.resume(tally)
    };
    let tally = Tally::new(arguments.shard.unwrap_or(Shard::WHOLE), work.units());

    let Kept { outcome, tally, saved } = match file {
        Some(file) => {
            let fresh =
                Checkpoint { problem: CountedProblem::new(board, arguments.unique), engine, tally };
            let interval = arguments.save_every.unwrap_or(SAVE_EVERY);
            checkpoint::keep(file, &fresh, interval, resume)?
        }
        None => {
            let tally = Arc::new(Mutex::new(tally));
            let outcome = resume(&tally);
            Kept { outcome, tally: copy(&tally), saved: Ok(()) }
        }
    };

    let EngineOutcome { stopped, details } = outcome;
    let details =
        details.with("units", tally.rounds()).with("finished_units", tally.finished_rounds());
    let stopped = stopped.filter(|_| !tally.is_complete());
    Ok(Counted { at_least: tally.solutions(), stopped, details, saved })
}

/// Counts turned and reflected placements once.
fn families(size: usize, all: Counted) -> Result<Counted, Exit> {
    let exactly = move || up_to_symmetry(size, all.at_least);
    let exact = match all.stopped {
        Some(reason) => Err(reason),
        None if size <= LARGEST_QUICK_SYMMETRY => Ok(exactly()),
        None => deadline::within(exactly),
    };
    Ok(match exact {
        Ok(exact) => Counted { at_least: exact?, ..all },
        // No family has more than eight members.
        Err(reason) => Counted { at_least: all.at_least.div_ceil(8), stopped: Some(reason), ..all },
    })
}

/// The number of families, from the number of all solutions on an empty board.
pub(crate) fn up_to_symmetry(size: usize, all: u64) -> Result<u64, Exit> {
    if size > Counter::MAX_SIZE {
        return Err(Exit::Error(format!("--unique counts up to N={}", Counter::MAX_SIZE)));
    }
    Ok(queens::count_up_to_symmetry(size, all))
}
