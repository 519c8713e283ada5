//! Placements from a tree search: `queens list`, and the sure way to `queens solve`.

use std::io::{self, IsTerminal, Write};
use std::sync::Arc;

use queens::{Board, Placement};

use crate::args::PlacementArguments;
use crate::exit::{Ended, Exit};
use crate::progress::ProgressDisplay;
use crate::render::{self, PlacementFormat};
use crate::report::Report;
use crate::search::CompiledBoard;
use crate::{board, output, search, svg};

/// A picture's size depends on its boards, so they are all found before any is drawn.
const MOST_IN_A_PICTURE: usize = 1000;

/// Up to this N a whole list takes a moment, whatever a search has to pass over.
const LARGEST_QUICK_LIST: usize = 12;

pub(crate) fn list(arguments: &PlacementArguments, limit: Option<usize>, unique: bool) -> Ended {
    print(arguments, &board::searchable(&arguments.board, unique)?, limit, unique)
}

pub(crate) fn print(
    arguments: &PlacementArguments,
    board: &Arc<Board>,
    limit: Option<usize>,
    unique: bool,
) -> Ended {
    let threads = arguments.threads.unwrap_or(1);
    arguments.search.check_on_threads(threads)?;
    let format = PlacementFormat::for_board(arguments.format, board.size())?;
    let CompiledBoard { model, solver } = search::compile(board)?;
    let mut progress = match limit {
        None => ProgressDisplay::with_estimate(),
        // The part of the tree searched says nothing of when enough will have been found.
        Some(_) => ProgressDisplay::without_estimate(),
    };
    let mut solutions = (arguments.search.configure(solver, board.size()))
        .threads(threads)
        .on_progress(progress.reporter())
        .solutions();
    let placements = (solutions.by_ref().map(|solution| model.placement(&solution)))
        .filter(|placement| !unique || stands_for_its_family(placement))
        .take(limit.unwrap_or(usize::MAX));

    let printed = match format {
        PlacementFormat::Svg => draw(placements, &mut progress),
        _ => stream(placements, format, &mut progress),
    };
    progress.hide();
    let printed = printed?;
    if arguments.stats {
        let statistics = solutions.statistics();
        let report = Report::default().with("n", board.size()).with("method", "search");
        let report = report.with("placements", printed);
        report.with_seconds(statistics.elapsed).with_search(statistics).tell();
    }
    // Another thread may have met a limit after enough were found.
    match solutions.stopped().filter(|_| limit != Some(printed)) {
        Some(reason) => Err(Exit::Stopped(reason)),
        None if printed == 0 && limit != Some(0) => Err(Exit::NoPlacement),
        None => Ok(()),
    }
}

/// A search of a large board could go for ages without meeting the least of any family. The one
/// with the least hash is every eighth placement or so, in any order.
fn stands_for_its_family(placement: &Placement) -> bool {
    let is_large = placement.size() > LARGEST_QUICK_LIST;
    let rank = |member: &Placement| if is_large { hash_of(member) } else { 0 };
    let own = (rank(placement), placement);
    placement.images().all(|image| own <= (rank(&image), &image))
}

fn hash_of(placement: &Placement) -> u64 {
    /// 2⁶⁴ over the golden ratio, whose multiples are spread evenly.
    const MULTIPLIER: u64 = 0x9e37_79b9_7f4a_7c15;

    let mut hash = 0_u64;
    for &column in placement.columns() {
        hash = (hash.rotate_left(32) ^ column as u64).wrapping_mul(MULTIPLIER);
    }
    hash
}

/// Returns how many were printed.
fn stream(
    placements: impl Iterator<Item = Placement>,
    format: PlacementFormat,
    progress: &mut ProgressDisplay,
) -> Result<usize, Exit> {
    let shares_screen = io::stdout().is_terminal();
    let mut out = output::buffered();
    let mut printed = 0;
    for placement in placements {
        if shares_screen {
            progress.hide();
        }
        if printed > 0 && format.takes_several_lines() {
            writeln!(out)?;
        }
        render::write(&mut out, &placement, format)?;
        // The next one may be a long time coming.
        out.flush()?;
        printed += 1;
    }
    Ok(printed)
}

/// Returns how many were drawn.
fn draw(
    placements: impl Iterator<Item = Placement>,
    progress: &mut ProgressDisplay,
) -> Result<usize, Exit> {
    let placements: Vec<Placement> = placements.take(MOST_IN_A_PICTURE + 1).collect();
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
