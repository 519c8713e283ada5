//! The usual search of a small board, on a bit mask of open columns for each row.
//!
//! It finds the placements in the order that the general solver does at full strength, for the same
//! [`Order`]: a row with no column left is a dead end, and one with a single column is filled before
//! any choice is made.
//!
//! One node at a time, it would mostly wait for its last step and mispredict its next. So it takes
//! a batch of neighbouring nodes down a level at once, with no branch that depends on them. Their
//! children stay in order, and so do the placements.

use std::array::from_fn;
use std::ops::Range;

use csp_core::{Statistics, StopReason};
use fearless_simd::prelude::*;
use fearless_simd::{Level as Instructions, dispatch, mask32x16, u32x16};
use queens::{Board, Square};

use super::order::{Order, RowOrder};
use super::source::{PlacementSource, Step};
use crate::deadline;

/// A row's columns, and the rows themselves, are the bits of one word.
pub(super) const LARGEST: usize = u32::BITS as usize;
/// The rows that one vector holds.
const LANES: usize = 16;

/// Enough nodes that starting a batch costs little, while two levels fit the first cache.
const BATCH: usize = 128;
/// A move for each column of each node, and room for those that are written past the last.
const MOST_MOVES: usize = BATCH * LARGEST + 2;
/// A millisecond or so.
const BATCHES_BETWEEN_PAUSES: u32 = 2048;

/// Some columns of each row, in the rows of so many vectors.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Squares<const VECTORS: usize>([[u32; LANES]; VECTORS]);

impl<const VECTORS: usize> Squares<VECTORS> {
    fn from_rows(columns_of: impl Fn(usize) -> u32) -> Self {
        Self(from_fn(|vector| from_fn(|lane| columns_of(vector * LANES + lane))))
    }

    fn spared_by(queen: Move) -> Self {
        let column = 1_u32 << queen.column();
        Self::from_rows(|row| {
            let distance = row.abs_diff(queen.row());
            !(column | column << distance | column >> distance)
        })
    }

    #[inline(always)]
    fn in_row(&self, row: usize) -> u32 {
        self.0.as_flattened()[row % (VECTORS * LANES)]
    }

    /// Becomes the squares that both have, and returns ranks of the unfilled rows. The least is of
    /// the row to fill next, and has that row's number in its lowest byte.
    #[inline(always)]
    fn intersect<S: Simd>(
        &mut self,
        simd: S,
        both: [&Self; 2],
        unfilled: u32,
        order: RowOrder,
    ) -> u32x16<S> {
        // Rows are ranked by their number of columns, as far as that matters, and then from the top.
        let most_that_matter = if order == RowOrder::Highest { 2 } else { u32::BITS };
        let mut least = u32x16::splat(simd, u32::MAX);
        for vector in 0..VECTORS {
            let open = u32x16::from_slice(simd, &both[0].0[vector])
                & u32x16::from_slice(simd, &both[1].0[vector]);
            open.store_slice(&mut self.0[vector]);
            let rows = u32x16::from_fn(simd, |lane| (vector * LANES + lane) as u32);
            let ranks = open.count_ones().min(most_that_matter) << u8::BITS | rows;
            let is_unfilled = mask32x16::from_bitmask(simd, (unfilled >> (vector * LANES)).into());
            least = is_unfilled.select(least.min(ranks), least);
        }
        least
    }
}

/// A queen to add to one of a level's nodes. It is one number, so that it is written at once.
#[derive(Clone, Copy)]
struct Move(u32);

impl Move {
    #[inline(always)]
    fn new(node: usize, row: usize, column: usize) -> Self {
        Self(((node * LARGEST + row) * LARGEST + column) as u32)
    }

    #[inline(always)]
    fn node(self) -> usize {
        self.0 as usize / (LARGEST * LARGEST) % BATCH
    }

    /// The square's number on the largest board.
    #[inline(always)]
    fn square(self) -> usize {
        self.0 as usize % (LARGEST * LARGEST)
    }

    #[inline(always)]
    fn row(self) -> usize {
        self.square() / LARGEST
    }

    #[inline(always)]
    fn column(self) -> usize {
        self.square() % LARGEST
    }
}

/// A batch of nodes that have equally many queens, and their moves in order.
#[derive(Clone)]
struct Level<const VECTORS: usize> {
    open: [Squares<VECTORS>; BATCH],
    unfilled_rows: [u32; BATCH],
    /// The move of the level above that made each node.
    made_by: [Move; BATCH],
    moves: [Move; MOST_MOVES],
    /// Those of the moves that are still to be made.
    pending: Range<usize>,
}

impl<const VECTORS: usize> Level<VECTORS> {
    /// Takes the least rank of each node's rows.
    #[inline(always)]
    fn list_moves(&mut self, least_ranks: &[u32]) {
        let mut end = 0;
        for (node, (open, &rank)) in self.open.iter().zip(least_ranks).enumerate() {
            let row = usize::from(rank as u8);
            let mut columns = open.in_row(row);
            let mut at = end;
            end += columns.count_ones() as usize;
            // Few rows have more than three columns, and a move past the last is overwritten.
            loop {
                for slot in &mut self.moves[at..at + 3] {
                    *slot = Move::new(node, row, columns.trailing_zeros() as usize);
                    columns &= columns.wrapping_sub(1);
                }
                at += 3;
                if columns == 0 {
                    break;
                }
            }
        }
        self.pending = 0..end;
    }
}

/// A search of a board that has from 1 to [`LARGEST`] rows.
pub(super) fn search(
    board: &Board,
    order: Order,
    report_progress: Box<dyn Fn(f64)>,
) -> Box<dyn PlacementSource> {
    if board.size() <= LANES {
        Box::new(MaskSearch::<1>::new(board, order, report_progress))
    } else {
        Box::new(MaskSearch::<{ LARGEST / LANES }>::new(board, order, report_progress))
    }
}

struct MaskSearch<const VECTORS: usize> {
    instructions: Instructions,
    order: Order,
    /// By the number of a square, the squares that a queen on it leaves open.
    spared: Vec<Squares<VECTORS>>,
    /// One for each row. A move of the last makes a placement.
    levels: Vec<Level<VECTORS>>,
    /// Those of the rows of each node, while a level is being made.
    ranks: [[u32; LANES]; BATCH],
    /// The deepest level in use.
    depth: usize,
    columns: Vec<usize>,
    batches_until_pause: u32,
    stopped: Option<StopReason>,
    report_progress: Box<dyn Fn(f64)>,
}

impl<const VECTORS: usize> MaskSearch<VECTORS> {
    fn new(board: &Board, order: Order, report_progress: Box<dyn Fn(f64)>) -> Self {
        let size = board.size();
        let given = Squares::from_rows(|row| open_in(board, row, order));
        let all_rows = u32::MAX >> (LARGEST - size);
        let level = Level {
            open: [given; BATCH],
            unfilled_rows: [all_rows; BATCH],
            made_by: [Move(0); BATCH],
            moves: [Move(0); MOST_MOVES],
            pending: 0..0,
        };
        let mut levels = vec![level; size];
        let instructions = Instructions::new();
        let root = &mut levels[0].open[0];
        let least_rank = dispatch!(instructions, simd => {
            root.intersect(simd, [&given; 2], all_rows, order.rows).reduce_min()
        });
        levels[0].list_moves(&[least_rank]);

        Self {
            instructions,
            order,
            spared: (0..size * LARGEST)
                .map(|square| Squares::spared_by(Move(square as u32)))
                .collect(),
            levels,
            ranks: [[0; LANES]; BATCH],
            depth: 0,
            columns: vec![0; size],
            batches_until_pause: 0,
            stopped: None,
            report_progress,
        }
    }

    /// Makes a batch of the deepest level's moves, and so the next level.
    #[inline(always)]
    fn descend<S: Simd>(&mut self, simd: S) {
        let [level, below, ..] = &mut self.levels[self.depth..] else {
            unreachable!("the last level's moves are placements")
        };
        let moves = &level.moves[level.pending.clone()];
        let batch = &moves[..moves.len().min(BATCH)];
        for (node, &made_by) in batch.iter().enumerate() {
            let both = [&level.open[made_by.node()], &self.spared[made_by.square()]];
            let unfilled = level.unfilled_rows[made_by.node()] ^ 1 << made_by.row();
            below.made_by[node] = made_by;
            below.unfilled_rows[node] = unfilled;
            let ranks = below.open[node].intersect(simd, both, unfilled, self.order.rows);
            ranks.store_slice(&mut self.ranks[node]);
        }
        below.list_moves(least_of_each(simd, &mut self.ranks, batch.len()));
        level.pending.start += batch.len();
        self.depth += 1;
    }

    /// The next move to be made and those that led to it, each with its level, from the deepest.
    fn path(levels: &[Level<VECTORS>]) -> impl Iterator<Item = (&Level<VECTORS>, Move)> {
        let deepest = &levels[levels.len() - 1];
        let mut next = deepest.moves[deepest.pending.start];
        levels.iter().rev().map(move |level| {
            let current = next;
            next = level.made_by[current.node()];
            (level, current)
        })
    }

    /// The part of the tree before the next move, if a node's branches are taken to be equal.
    fn progress(&self) -> f64 {
        let mut done = 0.0;
        for (level, made) in Self::path(&self.levels[..=self.depth]) {
            let columns = level.open[made.node()].in_row(made.row());
            let earlier = columns & ((1 << made.column()) - 1);
            done = (done + f64::from(earlier.count_ones())) / f64::from(columns.count_ones());
        }
        done
    }
}

impl<const VECTORS: usize> PlacementSource for MaskSearch<VECTORS> {
    fn advance(&mut self) -> Step<'_> {
        loop {
            while self.levels[self.depth].pending.is_empty() {
                let Some(above) = self.depth.checked_sub(1) else { return Step::Ended };
                self.depth = above;
            }
            if self.batches_until_pause == 0 {
                self.batches_until_pause = BATCHES_BETWEEN_PAUSES;
                (self.report_progress)(self.progress());
                self.stopped = deadline::reason_to_stop();
                return if self.stopped.is_some() { Step::Ended } else { Step::Paused };
            }
            if self.depth + 1 == self.levels.len() {
                for (_, made) in Self::path(&self.levels) {
                    self.columns[made.row()] = self.order.seen(made.column(), self.levels.len());
                }
                self.levels[self.depth].pending.start += 1;
                return Step::Found(&self.columns);
            }
            self.batches_until_pause -= 1;
            dispatch!(self.instructions, simd => self.descend(simd));
        }
    }

    fn stopped(&self) -> Option<StopReason> {
        self.stopped
    }

    fn statistics(&self) -> Option<Statistics> {
        None
    }
}

/// The columns that the board leaves a row, before any queen attacks them.
fn open_in(board: &Board, row: usize, order: Order) -> u32 {
    let bit = |column| 1 << order.seen(column, board.size());
    match board.queens().find(|queen| queen.row == row) {
        Some(queen) => bit(queen.column),
        None => (0..board.size())
            .filter(|&column| !board.is_blocked(Square { row, column }))
            .map(bit)
            .sum(),
    }
}

/// The least lane of each of the first `count` vectors. Merging them in pairs, with neighbouring
/// lanes compared, takes a third of the steps that reducing each by itself does.
#[inline(always)]
fn least_of_each<S: Simd>(simd: S, vectors: &mut [[u32; LANES]; BATCH], count: usize) -> &[u32] {
    let mut left = count;
    for _ in 0..LANES.ilog2() {
        left = left.div_ceil(2);
        for pair in 0..left {
            let one = u32x16::from_slice(simd, &vectors[2 * pair]);
            let (even, odd) = one.deinterleave(u32x16::from_slice(simd, &vectors[2 * pair + 1]));
            even.min(odd).store_slice(&mut vectors[pair]);
        }
    }
    &vectors.as_flattened()[..count]
}

#[cfg(test)]
mod tests {
    use std::cell::RefCell;
    use std::rc::Rc;

    use csp_core::heuristics::{NamedValueOrder, NamedVariableOrder};
    use fastrand::Rng;
    use queens::QueensModel;

    use super::*;
    use crate::search::named;

    /// More than a batch, and all that most of the boards have.
    const COMPARED: usize = 1000;

    fn first_placements(source: &mut dyn PlacementSource) -> Vec<Vec<usize>> {
        let mut placements = Vec::new();
        while placements.len() < COMPARED {
            match source.advance() {
                Step::Found(columns) => placements.push(columns.to_vec()),
                Step::Paused => {}
                Step::Ended => break,
            }
        }
        placements
    }

    /// Returns the number of placements that were compared in each order.
    #[track_caller]
    fn assert_lists_as_the_solver_does(board: &Board) -> usize {
        let model = QueensModel::new(board);
        let mut compared = 0;
        for (rows, variable_order, value_order) in [
            (RowOrder::FirstFail, "first-fail", "min"),
            (RowOrder::FirstFail, "first-fail", "max"),
            (RowOrder::Highest, "input", "min"),
            (RowOrder::Highest, "input", "max"),
        ] {
            let order = Order { rows, is_greatest_column_first: value_order == "max" };
            let solver = (model.solver())
                .variable_order(named::<NamedVariableOrder>(variable_order))
                .value_order(named::<NamedValueOrder>(value_order));
            let expected: Vec<Vec<usize>> = (solver.solutions().take(COMPARED))
                .map(|solution| model.placement(&solution).columns().to_vec())
                .collect();
            let found = first_placements(&mut *search(board, order, Box::new(|_| {})));
            assert!(found == expected, "{order:?} on {board:?}");
            compared = found.len();
        }
        compared
    }

    #[test]
    fn empty_boards_are_listed_in_the_solvers_order() {
        for size in 1..=18 {
            assert_lists_as_the_solver_does(&Board::new(size).unwrap());
        }
    }

    #[test]
    fn partly_filled_boards_are_listed_in_the_solvers_order() {
        let rng = &mut Rng::with_seed(1);
        let mut solvable = 0;
        for size in (1..=LARGEST).cycle().take(5 * LARGEST) {
            let mut board = Board::new(size).unwrap();
            let queens = size.saturating_sub(rng.usize(9..=13));
            let blocks = rng.usize(..=2 * size);
            let mut square = || Square { row: rng.usize(..size), column: rng.usize(..size) };
            // The board refuses a square that clashes, and stays as it is.
            for _ in 0..50 * queens {
                if board.queens().count() < queens {
                    board.place(square()).ok();
                }
            }
            for _ in 0..blocks {
                board.block(square()).ok();
            }
            if assert_lists_as_the_solver_does(&board) > 0 {
                solvable += 1;
            }
        }
        assert!(solvable > 50, "{solvable}");
    }

    #[test]
    fn progress_rises_from_nothing_towards_the_whole() {
        let reports = Rc::new(RefCell::new(Vec::new()));
        let shared = Rc::clone(&reports);
        let report = Box::new(move |done| shared.borrow_mut().push(done));
        let order = Order { rows: RowOrder::FirstFail, is_greatest_column_first: false };
        let mut source = search(&Board::new(14).unwrap(), order, report);
        while !matches!(source.advance(), Step::Ended) {}
        let reports = reports.borrow();
        assert!(reports.is_sorted() && reports[0] == 0.0, "{reports:?}");
        assert!((0.8..1.0).contains(reports.last().unwrap()), "{reports:?}");
    }
}
