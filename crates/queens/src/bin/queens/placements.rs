//! `queens solve` and `queens list`.

use std::io::{self, BufWriter, IsTerminal, Write};

use queens::{Placement, QueensModel};

use crate::args::PlacementArguments;
use crate::exit::{Ended, Exit};
use crate::progress::Progress;
use crate::render::{self, Format};
use crate::report::Report;
use crate::{input, signals, svg};

/// A picture's size depends on its boards, so they are all found before any is drawn.
const MOST_IN_A_PICTURE: usize = 1000;

pub(crate) fn print(arguments: &PlacementArguments, limit: Option<usize>, unique: bool) -> Ended {
    let board = input::board(&arguments.board, unique)?;
    let format = arguments.format.unwrap_or(Format::usual_for(board.size()));
    let cancel = signals::watch();
    let model = QueensModel::new(&board);
    let mut progress = match limit {
        None => Progress::with_estimate(),
        // The part of the tree searched says nothing of when enough will have been found.
        Some(_) => Progress::without_estimate(),
    };
    let solver = arguments.search.configure(model.solver(), board.size());
    let mut solutions = solver.cancel_on(cancel).on_progress(progress.reporter()).solutions();
    let placements = (solutions.by_ref().map(|solution| model.placement(&solution)))
        .filter(|placement| !unique || arguments.search.stands_for_its_family(placement))
        .take(limit.unwrap_or(usize::MAX));

    let printed = match format {
        Format::Svg => draw(placements, &mut progress),
        _ => stream(placements, format, &mut progress),
    };
    progress.hide();
    let printed = printed?;
    if arguments.stats {
        let statistics = solutions.statistics();
        let report = Report::default().with("n", board.size()).with("placements", printed);
        report.with_seconds(statistics.elapsed).with_search(statistics).tell();
    }
    match solutions.stopped() {
        Some(reason) => Err(Exit::Stopped(reason)),
        None if printed == 0 && limit != Some(0) => Err(Exit::NoPlacement),
        None => Ok(()),
    }
}

/// Returns how many were printed.
fn stream(
    placements: impl Iterator<Item = Placement>,
    format: Format,
    progress: &mut Progress,
) -> Result<usize, Exit> {
    let shares_screen = io::stdout().is_terminal();
    let mut out = BufWriter::new(io::stdout().lock());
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
    progress: &mut Progress,
) -> Result<usize, Exit> {
    let placements: Vec<Placement> = placements.take(MOST_IN_A_PICTURE + 1).collect();
    progress.hide();
    if placements.len() > MOST_IN_A_PICTURE {
        return Err(Exit::Error(format!(
            "a picture holds at most {MOST_IN_A_PICTURE} boards: choose fewer with --limit"
        )));
    }
    if !placements.is_empty() {
        let mut out = BufWriter::new(io::stdout().lock());
        svg::write(&mut out, &placements)?;
        out.flush()?;
    }
    Ok(placements.len())
}
