//! Divides a board's solutions into cases, and each case into units of weighted column sets.
//!
//! Checkpoints refer to units by number, so the cases, the sets, their order and their weights
//! are fixed for good. `docs/clusters.md` specifies them. A better plan needs a new version there.

use super::columns::{self, ColumnBits};
use crate::{Board, Square};

/// With up to this many free columns, a set takes microseconds and reads the same parts of the
/// tables as its neighbours, so a unit is a run of sets.
const WIDEST_IN_RUNS: usize = 19;
/// Each free column above this many doubles the sets, and so the length of a run.
const WIDEST_IN_RUNS_OF_ONE: usize = 10;

/// A row that has no queen yet.
#[derive(Clone, Copy, Debug)]
pub(super) struct FreeRow {
    pub(super) number: usize,
    /// Where its queen may stand, as positions in [`Case::columns`].
    pub(super) open: ColumnBits,
}

/// A family of solutions, told by where the queens may stand.
#[derive(Clone, Debug)]
pub(super) struct Case {
    pub(super) size: usize,
    /// The columns that have no queen yet.
    pub(super) columns: Vec<usize>,
    /// The free rows of the top and of the bottom half, each from the board's edge inwards.
    pub(super) halves: [Vec<FreeRow>; 2],
    pub(super) symmetry: Symmetry,
}

pub(super) const TOP: usize = 0;
pub(super) const BOTTOM: usize = 1;

/// How a case's solutions stand for others.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Symmetry {
    /// The board is partly filled, so each stands for itself.
    None,
    /// N is even, and the top half keeps off both long diagonals. Reflecting in one long diagonal
    /// moves the other's queen to the opposite half, so a queen on either halves the work.
    Even,
    /// N is odd, the middle row's queen is left of the centre, and the middle column's is above
    /// the centre and farther from it. That holds for just one of a solution's eight images.
    OffCentre,
    /// N is odd, and a queen stands on the centre.
    Centre,
}

/// The solutions of a case whose top half uses these columns.
#[derive(Clone, Copy, Debug)]
pub(super) struct ColumnSet {
    pub(super) top_columns: ColumnBits,
    /// How many solutions one stands for, when it has a queen on 0, 1 or 2 long diagonals.
    pub(super) weights: [u8; 3],
}

/// The columns that a case leaves its top half to choose from.
struct TopChoice {
    top_only: ColumnBits,
    /// The columns that either half can use.
    either: ColumnBits,
    /// How many of those the top takes.
    count: usize,
}

/// Cases that together count every solution of the board once.
pub(super) fn cases(board: &Board) -> Vec<Case> {
    let size = board.size();
    let middle = size / 2;
    let cases = if !board.is_empty() {
        vec![Case::new(board, Symmetry::None)]
    } else if size.is_multiple_of(2) {
        let on_long_diagonal = |Square { row, column }| row == column || row + column == size - 1;
        let is_banned = |square: Square| square.row < middle && on_long_diagonal(square);
        vec![Case::new(board, Symmetry::Even).ban(is_banned)]
    } else {
        (0..=middle).map(|column| odd_case(board, Square { row: middle, column })).collect()
    };
    cases.into_iter().flat_map(Case::split_on_edges).collect()
}

fn odd_case(empty: &Board, queen: Square) -> Case {
    let mut board = empty.clone();
    board.place(queen).expect("the board is empty");
    if queen.column == queen.row {
        return Case::new(&board, Symmetry::Centre);
    }
    Case::new(&board, Symmetry::OffCentre)
        .ban(|square| square.column == queen.row && square.row >= queen.column)
}

impl Case {
    /// Takes out the given queens' rows and columns, and halves the rows that are left.
    pub(super) fn new(board: &Board, symmetry: Symmetry) -> Self {
        let size = board.size();
        let columns: Vec<usize> = (0..size)
            .filter(|&column| board.queens().all(|queen| queen.column != column))
            .collect();
        let free_rows = (0..size).filter(|&row| board.queens().all(|queen| queen.row != row));
        let mut top: Vec<FreeRow> = free_rows
            .map(|row| {
                let is_open = |&position: &usize| {
                    let square = Square { row, column: columns[position] };
                    !board.is_blocked(square) && board.attack_on(square).is_none()
                };
                let positions = (0..columns.len()).filter(is_open);
                FreeRow { number: row, open: positions.map(|position| 1 << position).sum() }
            })
            .collect();
        let bottom = top.drain(top.len() / 2..).rev().collect();
        Self { size, columns, halves: [top, bottom], symmetry }
    }

    /// Where the row's queen may stand: each position, and its square.
    pub(super) fn squares(&self, row: FreeRow) -> impl Iterator<Item = (usize, Square)> {
        columns::members(row.open).map(move |position| {
            (position, Square { row: row.number, column: self.columns[position] })
        })
    }

    fn ban(mut self, is_banned: impl Fn(Square) -> bool) -> Self {
        self.halves = self.halves.each_ref().map(|rows| {
            let narrowed = |&row: &FreeRow| {
                let open = self.squares(row).filter(|&(_, square)| !is_banned(square));
                FreeRow { open: open.map(|(position, _)| 1 << position).sum(), ..row }
            };
            rows.iter().map(narrowed).collect()
        });
        self
    }

    /// One case for each way to give the two edge columns to the halves. A half without an edge
    /// column cannot reach the outermost shared diagonal there, so signatures are two bits shorter.
    fn split_on_edges(self) -> Vec<Self> {
        let all = columns::all(self.columns.len());
        let edges = all & (1 | !(all >> 1));
        let ways = (0..=2).flat_map(|count| columns::subsets(edges, count));
        ways.map(|in_top| {
            let mut case = self.clone();
            for row in &mut case.halves[TOP] {
                row.open &= !(edges ^ in_top);
            }
            for row in &mut case.halves[BOTTOM] {
                row.open &= !in_top;
            }
            case
        })
        .collect()
    }

    /// The columns that a half can use.
    pub(super) fn reach(&self, half: usize) -> ColumnBits {
        self.halves[half].iter().fold(0, |reach, row| reach | row.open)
    }

    /// `None` if some row or column can have no queen.
    fn choice(&self) -> Option<TopChoice> {
        let top = self.reach(TOP);
        let bottom = self.reach(BOTTOM);
        let can_be_filled = top | bottom == columns::all(self.columns.len())
            && self.halves.iter().flatten().all(|row| row.open != 0);
        if !can_be_filled {
            return None;
        }

        let top_only = top & !bottom;
        let count = self.halves[TOP].len().checked_sub(top_only.count_ones() as usize)?;
        Some(TopChoice { top_only, either: top & bottom, count })
    }

    fn ascending_sets(&self) -> impl Iterator<Item = ColumnSet> {
        self.choice().into_iter().flat_map(move |TopChoice { top_only, either, count }| {
            let chosen = columns::subsets(either, count);
            chosen.filter_map(move |chosen| self.weighted(top_only | chosen))
        })
    }

    /// The sets in their order. Each [`unit_len`](Self::unit_len) of them are a unit.
    pub(super) fn sets(&self) -> Vec<ColumnSet> {
        let mut sets: Vec<ColumnSet> = self.ascending_sets().collect();
        if self.columns.len() > WIDEST_IN_RUNS {
            // The first sets are by far the cheapest, which would mislead an estimate of the time
            // left. Multiplying by the golden ratio scatters them.
            sets.sort_unstable_by_key(|set| set.top_columns.wrapping_mul(0x9e37_79b9));
        }
        sets
    }

    pub(super) fn unit_len(&self) -> usize {
        let width = self.columns.len();
        if width > WIDEST_IN_RUNS { 1 } else { 1 << width.saturating_sub(WIDEST_IN_RUNS_OF_ONE) }
    }

    pub(super) fn units(&self) -> u64 {
        let sets = match (self.symmetry, self.choice()) {
            // No set stands for another, and the largest boards have too many to visit for this.
            (Symmetry::None | Symmetry::OffCentre, Some(TopChoice { either, count, .. })) => {
                columns::subset_count(either, count)
            }
            _ => self.ascending_sets().count() as u64,
        };
        sets.div_ceil(self.unit_len() as u64)
    }

    /// `None` if another set stands for this one.
    fn weighted(&self, top_columns: ColumnBits) -> Option<ColumnSet> {
        let width = self.columns.len();
        let mirror = columns::mirrored(top_columns, width);
        // The top's columns after turning the board upside down, or its mirror image if less.
        let flipped = columns::all(width) ^ top_columns.max(mirror);
        let for_mirror = images(top_columns, mirror);
        let for_both = for_mirror * images(top_columns, flipped);
        let weights = match self.symmetry {
            Symmetry::None => [1; 3],
            Symmetry::Even => [for_both, 2 * for_mirror, 4 * for_mirror],
            Symmetry::OffCentre => [8; 3],
            Symmetry::Centre => [for_both; 3],
        };
        (weights != [0; 3]).then_some(ColumnSet { top_columns, weights })
    }
}

/// Of two sets that are images of each other, the lesser stands for both.
fn images(set: ColumnBits, image: ColumnBits) -> u8 {
    u8::from(set < image) + u8::from(set <= image)
}
