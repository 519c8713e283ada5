//! A count's progress, as it is kept between runs. `docs/clusters.md` specifies the file.

mod file;
mod format;
mod keeper;

use csp_core::shards::Tally;
use queens::{Board, Square};
use serde::{Deserialize, Serialize};

pub(crate) use file::CheckpointFile;
pub(crate) use keeper::{Kept, keep};

use crate::args::CountEngine;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Checkpoint {
    pub(crate) problem: CountedProblem,
    /// Each engine divides the work in its own way.
    pub(crate) engine: CountEngine,
    pub(crate) tally: Tally,
}

/// What is being counted.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct CountedProblem {
    pub(crate) n: usize,
    /// Rows of `Q`, `x` and `.`.
    board: Vec<String>,
    /// Whether the total is wanted up to symmetry. A tally holds all solutions either way.
    pub(crate) unique: bool,
}

impl CountedProblem {
    pub(crate) fn new(board: &Board, unique: bool) -> Self {
        let n = board.size();
        let symbol = |row, column| if board.is_blocked(Square { row, column }) { 'x' } else { '.' };
        let row = |row| (0..n).map(|column| symbol(row, column)).collect();
        let mut rows: Vec<String> = (0..n).map(row).collect();
        for Square { row, column } in board.queens() {
            rows[row].replace_range(column..=column, "Q");
        }
        Self { n, board: rows, unique }
    }

    pub(crate) fn is_an_empty_board(&self) -> bool {
        self.board.iter().all(|row| row.bytes().all(|symbol| symbol == b'.'))
    }

    /// How this differs from `wanted`, if it does.
    fn difference(&self, wanted: &Self) -> Option<String> {
        if self.n != wanted.n {
            Some(format!("N={}, not N={}", self.n, wanted.n))
        } else if let Some(row) = (0..self.n).find(|&row| self.board[row] != wanted.board[row]) {
            Some(format!("other given queens or blocked squares in row {row}"))
        } else {
            let with = if self.unique { "with" } else { "without" };
            (self.unique != wanted.unique).then(|| format!("counted {with} --unique"))
        }
    }
}

impl Checkpoint {
    /// Why this is no part of the same count as `wanted`, if it is not.
    pub(crate) fn difference(&self, wanted: &Self) -> Option<String> {
        let [shards, wanted_shards] =
            [self, wanted].map(|checkpoint| checkpoint.tally.shard().count());
        let [units, wanted_units] = [self, wanted].map(|checkpoint| checkpoint.tally.units());
        let division = if let Some(difference) = self.problem.difference(&wanted.problem) {
            return Some(format!("another problem ({difference})"));
        } else if self.engine != wanted.engine {
            format!("for the {} engine, not {}", self.engine.name(), wanted.engine.name())
        } else if shards != wanted_shards {
            format!("K={shards}, not K={wanted_shards}")
        } else if units != wanted_units {
            format!("{units} units, not {wanted_units}")
        } else {
            return None;
        };
        Some(format!("another division of the work ({division})"))
    }
}
