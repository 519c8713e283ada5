//! `queens count`.

use std::io::{self, Write};
use std::num::NonZero;
use std::time::Instant;

use csp_core::StopReason;
use queens::bits::{Counter, Vectors};
use queens::{Board, QueensModel};

use crate::args::{CountArguments, Engine, Simd};
use crate::exit::{Ended, Exit};
use crate::progress::Progress;
use crate::report::Report;
use crate::{input, signals};

/// What either engine found.
struct Counted {
    at_least: u64,
    stopped: Option<StopReason>,
    details: Report,
}

pub(crate) fn run(arguments: &CountArguments) -> Ended {
    let board = input::board(&arguments.board, arguments.unique)?;
    let cores = || std::thread::available_parallelism().map_or(1, NonZero::get);
    let threads = arguments.threads.unwrap_or_else(cores);

    let started = Instant::now();
    let Counted { at_least, stopped, details } = match choose_engine(arguments, &board)? {
        Engine::Bits => count_with_bits(arguments, &board, threads)?,
        Engine::Csp => count_with_csp(arguments, &board, threads),
    };
    let count = match (arguments.unique, stopped) {
        (false, _) => at_least,
        (true, None) => queens::count_up_to_symmetry(board.size(), at_least),
        // No family has more than eight members.
        (true, Some(_)) => at_least.div_ceil(8),
    };

    let report = Report::default()
        .with("n", board.size())
        .with("count", count)
        .with("complete", stopped.is_none())
        .with_seconds(started.elapsed())
        .with("unique", arguments.unique)
        .with("threads", threads)
        .and(details);
    let answer = match stopped {
        _ if arguments.json => report.to_json(),
        None => count.to_string(),
        Some(_) => format!("at least {count}"),
    };
    let written = writeln!(io::stdout(), "{answer}");
    if arguments.stats {
        report.tell();
    }
    stopped.map_or(Ok(written?), |reason| Err(Exit::Stopped(reason)))
}

fn choose_engine(arguments: &CountArguments, board: &Board) -> Result<Engine, Exit> {
    let asks_for = |engine, flag| (arguments.engine == Some(engine)).then_some(flag);
    let for_csp = asks_for(Engine::Csp, "--engine csp").or(arguments.search.csp_flag());
    let for_bits = asks_for(Engine::Bits, "--engine bits")
        .or((arguments.simd != Simd::Auto).then_some("--simd"));
    match (for_csp, for_bits) {
        (Some(csp), Some(bits)) => Err(Exit::Error(format!(
            "{csp} is for the csp engine, so it cannot be used with {bits}"
        ))),
        (Some(_), None) => Ok(Engine::Csp),
        // An empty board too large for bits is out of any engine's reach, so bits refuses it.
        (None, None) if !board.is_empty() && !Counter::suits(board) => Ok(Engine::Csp),
        (None, _) => Ok(Engine::Bits),
    }
}

fn count_with_bits(
    arguments: &CountArguments,
    board: &Board,
    threads: usize,
) -> Result<Counted, Exit> {
    let vectors = match arguments.simd {
        Simd::Auto => Vectors::Auto,
        Simd::Avx512 => Vectors::Avx512,
        Simd::Avx2 => Vectors::Avx2,
        Simd::Portable => Vectors::Portable,
    };
    let mut counter =
        Counter::new(board).and_then(|it| it.vectors(vectors)).map_err(Exit::error)?;
    if let Some(limit) = arguments.search.time_limit {
        counter = counter.time_limit(limit);
    }
    let progress = Progress::with_estimate();
    let count = counter
        .threads(threads)
        .cancel_on(signals::watch())
        .on_progress(progress.reporter())
        .count();
    let details = Report::default()
        .with("engine", "bits")
        .with("simd", count.vectors().to_string())
        .with("units", count.units())
        .with("finished_units", count.finished_units());
    Ok(Counted { at_least: count.at_least(), stopped: count.stopped(), details })
}

fn count_with_csp(arguments: &CountArguments, board: &Board, threads: usize) -> Counted {
    let (cancel, progress) = (signals::watch(), Progress::with_estimate());
    let solver = arguments.search.configure(QueensModel::new(board).solver(), board.size());
    let count = solver.threads(threads).cancel_on(cancel).on_progress(progress.reporter()).count();
    let details = Report::default().with("engine", "csp").with_search(count.statistics());
    Counted { at_least: count.at_least(), stopped: count.stopped(), details }
}
