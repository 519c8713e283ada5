//! Placements from a tree search: `queens list`, and the sure way to `queens solve`.

mod families;
mod masks;
mod order;
mod source;

use std::io::{self, IsTerminal, Write};
use std::sync::Arc;

use queens::Board;

use crate::args::PlacementArguments;
use crate::exit::{Ended, Exit};
use crate::progress::ProgressDisplay;
use crate::render::{PlacementFormat, Renderer};
use crate::report::Report;
use crate::search::CompiledBoard;
use crate::{board, output, search, svg};
use families::stands_for_its_family;
use order::Order;
use source::{PlacementSource, SolverSource, Step};

/// A picture's size depends on its boards, so they are all found before any is drawn.
const MOST_IN_A_PICTURE: usize = 1000;

/// The search on bit masks takes one thread, and is as quick as the solver could be on this many.
const MOST_THREADS_OUTRUN: usize = 4;

pub(crate) fn run(arguments: &PlacementArguments, limit: Option<usize>, unique: bool) -> Ended {
    print(arguments, &board::searchable(&arguments.board, unique)?, limit, unique)
}

pub(crate) fn print(
    arguments: &PlacementArguments,
    board: &Arc<Board>,
    limit: Option<usize>,
    unique: bool,
) -> Ended {
    arguments.search.check_on_threads(arguments.threads.unwrap_or(1))?;
    let format = PlacementFormat::for_board(arguments.format, board.size())?;
    let mut progress = match limit {
        None => ProgressDisplay::with_estimate(),
        // The part of the tree searched says nothing of when enough will have been found.
        Some(_) => ProgressDisplay::without_estimate(),
    };
    let mut source = start_search(arguments, board, &progress)?;
    let wanted = Wanted { source: &mut *source, unique, limit: limit.unwrap_or(usize::MAX) };

    let printed = match format {
        PlacementFormat::Svg => draw(wanted, &mut progress),
        _ => stream(wanted, format, &mut progress),
    };
    progress.hide();
    let printed = printed?;
    if arguments.stats
        && let Some(statistics) = source.statistics()
    {
        let report = Report::default().with("n", board.size()).with("method", "search");
        let report = report.with("placements", printed);
        report.with_seconds(statistics.elapsed).with_search(statistics).tell();
    }
    // Another thread may have met a limit after enough were found.
    match source.stopped().filter(|_| limit != Some(printed)) {
        Some(reason) => Err(Exit::Stopped(reason)),
        None if printed == 0 && limit != Some(0) => Err(Exit::NoPlacement),
        None => Ok(()),
    }
}

fn start_search(
    arguments: &PlacementArguments,
    board: &Arc<Board>,
    progress: &ProgressDisplay,
) -> Result<Box<dyn PlacementSource>, Exit> {
    let threads = arguments.threads.unwrap_or(1);
    // The solver keeps the statistics, and sees at once that a whole column is blocked.
    if (1..=masks::LARGEST).contains(&board.size())
        && !arguments.stats
        && threads <= MOST_THREADS_OUTRUN
        && !board.has_a_blocked_line()
        && let Some(order) = Order::asked_for(&arguments.search)
    {
        return Ok(masks::search(board, order, Box::new(progress.reporter())));
    }
    let CompiledBoard { model, solver } = search::compile(board)?;
    let solver = arguments.search.configure(solver, board.size());
    let solutions = solver.threads(threads).on_progress(progress.reporter()).solutions();
    Ok(Box::new(SolverSource::new(model, solutions)))
}

/// The placements that are to be printed.
struct Wanted<'a> {
    source: &'a mut dyn PlacementSource,
    unique: bool,
    limit: usize,
}

impl Wanted<'_> {
    /// Calls `take` with each, and with `None` at each pause. Returns how many they were.
    fn visit(self, mut take: impl FnMut(Option<&[usize]>) -> io::Result<()>) -> io::Result<usize> {
        let mut found = 0;
        while found < self.limit {
            match self.source.advance() {
                Step::Found(columns) if self.unique && !stands_for_its_family(columns) => {}
                Step::Found(columns) => {
                    take(Some(columns))?;
                    found += 1;
                }
                Step::Paused => take(None)?,
                Step::Ended => break,
            }
        }
        Ok(found)
    }
}

/// Returns how many were printed.
fn stream(
    wanted: Wanted<'_>,
    format: PlacementFormat,
    progress: &mut ProgressDisplay,
) -> Result<usize, Exit> {
    let shares_screen = io::stdout().is_terminal();
    let mut out = output::buffered();
    let mut renderer = Renderer::new(format);
    let printed = wanted.visit(|found| {
        // After a pause, the next one may be a long time coming.
        let Some(columns) = found else { return out.flush() };
        if shares_screen {
            progress.hide();
        }
        renderer.write(&mut out, columns)
    })?;
    out.flush()?;
    Ok(printed)
}

/// Returns how many were drawn.
fn draw(wanted: Wanted<'_>, progress: &mut ProgressDisplay) -> Result<usize, Exit> {
    let mut placements = Vec::new();
    Wanted { limit: wanted.limit.min(MOST_IN_A_PICTURE + 1), ..wanted }.visit(|found| {
        placements.extend(found.map(<[usize]>::to_vec));
        Ok(())
    })?;
    progress.hide();
    if placements.len() > MOST_IN_A_PICTURE {
        return Err(Exit::Error(format!(
            "a picture holds at most {MOST_IN_A_PICTURE} boards: choose fewer with --limit"
        )));
    }
    if !placements.is_empty() {
        let mut out = output::buffered();
        svg::write(&mut out, &placements)?;
        out.flush()?;
    }
    Ok(placements.len())
}
