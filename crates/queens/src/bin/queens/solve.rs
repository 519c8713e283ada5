//! `queens solve`: by local search where that is quicker, and by a tree search for a sure answer.

use std::io::Write;
use std::sync::Arc;
use std::time::Instant;

use csp_core::StopReason;
use queens::{Board, Placement, QueensModel};

use crate::args::{PlacementArguments, SolveArguments, SolveMethod};
use crate::exit::{Ended, Exit};
use crate::progress::ProgressDisplay;
use crate::render::{PlacementFormat, Renderer};
use crate::report::Report;
use crate::search::LARGEST_PLAIN;
use crate::{board, deadline, list, output, signals};

/// Local search cannot tell that a board has no solution, so it needs a point at which to give up:
/// this many moves, and one more for each row.
const PATIENCE: u64 = 200_000;
/// The moves that local search gets if a tree search can take over.
const PATIENCE_BEFORE_A_SEARCH: u64 = 10_000;

pub(crate) fn run(SolveArguments { method, placements: arguments }: &SolveArguments) -> Ended {
    let board = board::of_any_size(&arguments.board)?;
    let search = || {
        board::check_searchable(&board)?;
        list::print(arguments, &board, Some(1), false)
    };
    let has_threads = arguments.threads.is_some_and(|threads| threads > 1);
    let threads_flag = has_threads.then_some("--threads");
    let search_flag = arguments.search.search_flag().or(threads_flag);
    let can_search = board.size() <= QueensModel::MAX_SEARCH_SIZE;

    match (method, search_flag) {
        (Some(SolveMethod::Local), Some(flag)) => Err(Exit::Error(format!(
            "{flag} is for a tree search, so it cannot be used with --method local"
        ))),
        (Some(SolveMethod::Search), _) => search(),
        (None, _) if search_flag.is_some() || board.size() <= LARGEST_PLAIN => search(),
        (None, _) if can_search => match repair(arguments, &board, PATIENCE_BEFORE_A_SEARCH) {
            Err(Exit::GaveUp) => search(),
            ended => ended,
        },
        (None | Some(SolveMethod::Local), _) => {
            let patience = PATIENCE + board.size() as u64;
            let has_time_limit = arguments.search.time_limit.is_some();
            let move_limit = if has_time_limit { u64::MAX } else { patience };
            repair(arguments, &board, move_limit)
        }
    }
}

fn repair(arguments: &PlacementArguments, board: &Arc<Board>, move_limit: u64) -> Ended {
    let format = PlacementFormat::for_board(arguments.format, board.size())?;
    if board.has_a_blocked_line() {
        return Err(Exit::NoPlacement);
    }

    let started = Instant::now();
    let mut progress = ProgressDisplay::without_estimate();
    let seed = arguments.search.seed.unwrap_or(0);
    let LocalOutcome { result, moves } = search_locally(Arc::clone(board), seed, move_limit);
    let elapsed = started.elapsed();
    progress.hide();

    let ended = match result {
        Ok(placement) => {
            let mut out = output::buffered();
            Renderer::new(format).write(&mut out, placement.columns())?;
            Ok(out.flush()?)
        }
        Err(StopReason::MoveLimit) => Err(Exit::GaveUp),
        Err(reason) => Err(Exit::Stopped(reason)),
    };
    if arguments.stats {
        let report = Report::default().with("n", board.size()).with("method", "local");
        let report = report.with("placements", u8::from(ended.is_ok()));
        report.with_seconds(elapsed).with("moves", moves).tell();
    }
    ended
}

struct LocalOutcome {
    result: Result<Placement, StopReason>,
    /// `None` if the search was too slow to stop and tell its moves.
    moves: Option<u64>,
}

fn search_locally(board: Arc<Board>, seed: u64, move_limit: u64) -> LocalOutcome {
    let set_up = deadline::within(move || {
        // Freeing a model of millions of rows would hold up the answer.
        let model: &QueensModel = Box::leak(Box::new(QueensModel::new(&board)));
        (model, model.model().local_search().expect("no board makes an invalid model"))
    });
    let (model, search) = match set_up {
        Ok(set_up) => set_up,
        Err(reason) => return LocalOutcome { result: Err(reason), moves: Some(0) },
    };

    let search = (search.seed(seed).move_limit(move_limit))
        .time_limit(deadline::time_left())
        .cancel_on(signals::watch());
    match deadline::within(move || search.solve()) {
        Ok(attempt) => LocalOutcome {
            result: attempt.result.map(|solution| model.placement(&solution)),
            moves: Some(attempt.moves),
        },
        Err(reason) => LocalOutcome { result: Err(reason), moves: None },
    }
}
