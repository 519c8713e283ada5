//! `queens solve`: by local search where that is quicker, and by a tree search for a sure answer.

use std::io::Write;
use std::sync::Arc;
use std::time::Instant;

use csp_core::StopReason;
use queens::{Board, Placement, QueensModel};

use crate::args::{Method, PlacementArguments, SolveArguments};
use crate::exit::{Ended, Exit};
use crate::progress::Progress;
use crate::render::Format;
use crate::report::Report;
use crate::search::LARGEST_PLAIN;
use crate::{board, deadline, output, placements, render, signals};

/// Local search cannot tell that a board has no solution, so it needs a point at which to give up:
/// this many moves, and one more for each row.
const PATIENCE: u64 = 200_000;
/// The moves that it gets if a tree search can take over.
const PATIENCE_BEFORE_A_SEARCH: u64 = 10_000;

pub(crate) fn run(SolveArguments { method, placements: arguments }: &SolveArguments) -> Ended {
    let board = board::of_any_size(&arguments.board)?;
    let search = || {
        board::check_searchable(&board)?;
        placements::print(arguments, &board, Some(1), false)
    };
    let threads_flag = arguments.threads.filter(|&threads| threads > 1).map(|_| "--threads");
    let search_flag = arguments.search.search_flag().or(threads_flag);
    let can_search = board.size() <= QueensModel::MAX_SEARCH_SIZE;
    match (method, search_flag) {
        (Some(Method::Local), Some(flag)) => Err(Exit::Error(format!(
            "{flag} is for a tree search, so it cannot be used with --method local"
        ))),
        (Some(Method::Search), _) => search(),
        (None, _) if search_flag.is_some() || board.size() <= LARGEST_PLAIN => search(),
        (None, _) if can_search => match repair(arguments, &board, PATIENCE_BEFORE_A_SEARCH) {
            Err(Exit::GaveUp) => search(),
            ended => ended,
        },
        (None | Some(Method::Local), _) => {
            let patience = PATIENCE + board.size() as u64;
            let move_limit = arguments.search.time_limit.map_or(patience, |_| u64::MAX);
            repair(arguments, &board, move_limit)
        }
    }
}

fn repair(arguments: &PlacementArguments, board: &Arc<Board>, move_limit: u64) -> Ended {
    let format = Format::for_board(arguments.format, board.size())?;
    if board.has_a_blocked_line() {
        return Err(Exit::NoPlacement);
    }
    let (started, mut progress) = (Instant::now(), Progress::without_estimate());
    let seed = arguments.search.seed.unwrap_or(0);
    let (result, moves) = search_locally(Arc::clone(board), seed, move_limit);
    let elapsed = started.elapsed();
    progress.hide();

    let ended = match result {
        Ok(placement) => {
            let mut out = output::buffered();
            render::write(&mut out, &placement, format)?;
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

/// Also returns the number of moves, unless the search was too slow to stop and tell it.
fn search_locally(
    board: Arc<Board>,
    seed: u64,
    move_limit: u64,
) -> (Result<Placement, StopReason>, Option<u64>) {
    let set_up = deadline::within(move || {
        // Freeing a model of millions of rows would hold up the answer.
        let model: &QueensModel = Box::leak(Box::new(QueensModel::new(&board)));
        (model, model.model().local_search().expect("no board makes an invalid model"))
    });
    let (model, search) = match set_up {
        Ok(set_up) => set_up,
        Err(reason) => return (Err(reason), Some(0)),
    };
    let search = (search.seed(seed).move_limit(move_limit))
        .time_limit(deadline::time_left())
        .cancel_on(signals::watch());
    match deadline::within(move || search.solve()) {
        Ok(attempt) => (attempt.result.map(|it| model.placement(&it)), Some(attempt.moves)),
        Err(reason) => (Err(reason), None),
    }
}
