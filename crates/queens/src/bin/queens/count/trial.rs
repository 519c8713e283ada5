//! A short search, to see whether a whole one would count a board sooner than the bits engine.
//!
//! That engine visits every set of columns, however few squares are open. A search may be through
//! with a crowded board a hundred times sooner, and the share of open squares does not tell.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use queens::{Board, QueensModel};

use crate::search::SearchArguments;

/// With fewer free rows, the bits engine takes a few milliseconds at most.
const FEWEST_FREE_ROWS: usize = 15;
/// With more, each set of columns builds tables of its own.
const MOST_SHARING_TABLES: usize = 19;
/// The decisions that a search makes in the least time that a set takes, by where its tables are.
const DECISIONS_FOR_A_SET: f64 = 20.0;
const DECISIONS_FOR_A_SET_AND_TABLES: f64 = 500.0;
/// The trial is a small part of the count, and takes about 20 milliseconds at most.
const PART_TRIED: f64 = 0.02;
const MOST_DECISIONS: f64 = 200_000.0;

pub(super) fn search_wins(board: &Board) -> bool {
    let free_rows = board.size() - board.queens().count();
    if free_rows < FEWEST_FREE_ROWS {
        return false;
    }
    let sets: f64 =
        (0..free_rows / 2).map(|taken| (free_rows - taken) as f64 / (taken + 1) as f64).product();
    let shares_tables = free_rows <= MOST_SHARING_TABLES;
    let for_a_set =
        if shares_tables { DECISIONS_FOR_A_SET } else { DECISIONS_FOR_A_SET_AND_TABLES };
    let break_even = sets * for_a_set;
    let decisions = (PART_TRIED * break_even).min(MOST_DECISIONS);

    let is_on_course = Arc::new(AtomicBool::new(false));
    let verdict = Arc::clone(&is_on_course);
    let solver =
        SearchArguments::default().configure(QueensModel::new(board).solver(), board.size());
    let trial = solver
        .decision_limit(decisions as u64)
        .on_progress(move |done| verdict.store(done * break_even >= decisions, Ordering::Relaxed))
        .count();
    trial.stopped().is_none() || is_on_course.load(Ordering::Relaxed)
}
