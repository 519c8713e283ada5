//! What a list needs of a search, and the general solver as such a search.

use std::time::{Duration, Instant};

use csp_core::{Advance, Solutions, Statistics, StopReason};
use queens::QueensModel;

/// The solver's work between pauses: a few milliseconds.
const WORK_BETWEEN_PAUSES: u64 = 1_000_000;
/// The solver counts its work anew after each solution, so a run of them pauses by the clock.
const TIME_BETWEEN_PAUSES: Duration = Duration::from_millis(2);

pub(super) trait PlacementSource {
    /// Searches on, for a few milliseconds at most.
    fn advance(&mut self) -> Step<'_>;

    /// Why the search ended early, if it has.
    fn stopped(&self) -> Option<StopReason>;

    /// `None` if it keeps none.
    fn statistics(&self) -> Option<Statistics>;
}

pub(super) enum Step<'a> {
    /// The column of each row's queen.
    Found(&'a [usize]),
    Paused,
    Ended,
}

pub(super) struct SolverSource {
    model: QueensModel,
    solutions: Solutions,
    columns: Vec<usize>,
    last_pause: Instant,
}

impl SolverSource {
    pub(super) fn new(model: QueensModel, solutions: Solutions) -> Self {
        Self { model, solutions, columns: Vec::new(), last_pause: Instant::now() }
    }
}

impl PlacementSource for SolverSource {
    fn advance(&mut self) -> Step<'_> {
        if self.last_pause.elapsed() >= TIME_BETWEEN_PAUSES {
            self.last_pause = Instant::now();
            return Step::Paused;
        }
        match self.solutions.advance(WORK_BETWEEN_PAUSES) {
            Advance::Solution(solution) => {
                self.columns.clear();
                self.columns
                    .extend(self.model.rows().iter().map(|&row| solution.value(row) as usize));
                Step::Found(&self.columns)
            }
            Advance::Paused => Step::Paused,
            Advance::Ended => Step::Ended,
        }
    }

    fn stopped(&self) -> Option<StopReason> {
        self.solutions.stopped()
    }

    fn statistics(&self) -> Option<Statistics> {
        Some(self.solutions.statistics())
    }
}
