//! Every way that the engine can compute a count, against the constraint model.

use std::sync::Mutex;

use csp_core::shards::{Shard, Tally};
use fastrand::Rng;
use fearless_simd::Level;

use super::columns::{self, ColumnBits, Ranks};
use super::encoding::{Encoding, MaskShape};
use super::lanes::Word;
use super::plan::{BOTTOM, Case, ColumnSet, FreeRow, TOP};
use super::run::CountMethod;
use super::{Counter, Error, Simd, plan};
use crate::{Board, QueensModel, Square};

const PATHS: [Simd; 3] = [Simd::Avx512, Simd::Avx2, Simd::Portable];
const SHAPES: [MaskShape; 3] = [MaskShape::Narrow, MaskShape::Single, MaskShape::Wide];

/// Each vector path of this processor, with each shape of mask that holds the board.
fn every_method(board: &Board) -> Vec<Counter> {
    let usual = Counter::new(board).unwrap();
    let levels = PATHS.iter().filter_map(|path| path.level()).chain([Level::baseline()]);
    let mut counters = Vec::new();
    for level in levels {
        for shape in SHAPES.into_iter().filter(|&shape| shape >= usual.method.shape) {
            let turn = counters.len() + board.size();
            let shares_tables = usual.method.shares_tables && !turn.is_multiple_of(3);
            let mut counter = usual.clone();
            counter.method = CountMethod { level, shape, shares_tables, threads: 1 + turn % 2 };
            counters.push(counter);
        }
    }
    counters.push(usual);
    counters
}

#[track_caller]
fn assert_engines_agree(board: &Board) -> u64 {
    let expected = QueensModel::new(board).solver().count().exact();
    for counter in every_method(board) {
        assert_eq!(counter.count().exact(), expected, "{counter:?} on {board:?}");
    }
    expected.unwrap()
}

fn random_board(size: usize, queens: usize, blocks: usize, rng: &mut Rng) -> Board {
    let mut board = Board::new(size).unwrap();
    let mut square = || Square { row: rng.usize(..size), column: rng.usize(..size) };
    for _ in 0..50 * queens {
        if board.queens().count() < queens {
            board.place(square()).ok();
        }
    }
    for _ in 0..blocks {
        board.block(square()).ok();
    }
    board
}

#[test]
fn a_vector_path_counts_or_is_refused() {
    for path in PATHS {
        match Counter::new(&Board::new(9).unwrap()).unwrap().simd(path) {
            Ok(counter) => {
                assert_eq!((counter.chosen_simd(), counter.count().exact()), (path, Some(352)));
            }
            Err(error) => {
                assert!(matches!(error, Error::Unavailable(missing) if missing == path));
                // Straight to the stream, because the test runner hides what `eprintln!` prints.
                let note =
                    format!("note: the {path} path was not run, as this processor lacks it\n");
                std::io::Write::write_all(&mut std::io::stderr(), note.as_bytes()).unwrap();
            }
        }
    }
    assert!(Simd::Portable.is_available() && Simd::Auto.is_available());
}

#[test]
fn empty_boards() {
    for size in 0..=13 {
        assert_engines_agree(&Board::new(size).unwrap());
    }
}

#[test]
fn small_partly_filled_boards() {
    let rng = &mut Rng::with_seed(1);
    let mut solvable = 0;
    for _ in 0..300 {
        let size = rng.usize(1..=11);
        let queens = rng.usize(0..=size / 4);
        let blocks = rng.usize(0..=2 * size);
        if assert_engines_agree(&random_board(size, queens, blocks, rng)) > 0 {
            solvable += 1;
        }
    }
    assert!(solvable > 100);
}

#[test]
fn large_boards_with_many_queens_given() {
    let rng = &mut Rng::with_seed(2);
    let mut solvable = 0;
    for _ in 0..100 {
        let size = rng.usize(16..=Counter::MAX_SIZE);
        let queens = size - rng.usize(9..=13);
        let blocks = rng.usize(0..size);
        if assert_engines_agree(&random_board(size, queens, blocks, rng)) > 0 {
            solvable += 1;
        }
    }
    assert!(solvable > 30);
}

#[test]
fn each_prefix_of_a_solution_up_to_the_whole() {
    let mut board = Board::new(Counter::MAX_SIZE).unwrap();
    let model = QueensModel::new(&board);
    let solution = model.placement(&model.solver().solutions().next().unwrap());
    for queen in solution.queens() {
        board.place(queen).unwrap();
        if queen.row >= 13 {
            assert!(assert_engines_agree(&board) > 0);
        }
    }
}

/// Masks must meet just when their squares share a diagonal. Across halves, only signatures count.
fn assert_encodes_exactly<W: Word, const WORDS: usize>(case: &Case) {
    let encoding = Encoding::<W, WORDS>::new(case);
    let mut squares = Vec::new();
    for (half, rows) in case.halves.iter().enumerate() {
        for (&row, encoded) in rows.iter().zip(&encoding.halves[half]) {
            for (position, square) in case.squares(row) {
                squares.push((half, position, square, encoded.masks[position]));
            }
        }
    }
    for &(half, position, square, mask) in &squares {
        for &(other_half, other_position, other, other_mask) in &squares {
            let meet = if half == other_half {
                (0..WORDS).any(|word| mask[word] & other_mask[word] != W::default())
            } else {
                let top_columns = 1 << if half == TOP { position } else { other_position };
                mask[0] & other_mask[0] & encoding.contested(top_columns) != W::default()
            };
            assert_eq!(
                meet,
                square.row.abs_diff(other.row) == square.column.abs_diff(other.column)
            );
        }
    }
}

#[test]
fn the_encoding_is_exact_on_boards_too_large_to_count() {
    let mut boards: Vec<Board> = (18..=27).map(|size| Board::new(size).unwrap()).collect();
    // With the bottom nearly closed, the top has more diagonals of its own than a word has bits.
    for open_columns in 1..5 {
        let mut board = Board::new(27).unwrap();
        for row in 13..27 {
            for column in open_columns..27 {
                board.block(Square { row, column: (column + 13) % 27 }).unwrap();
            }
        }
        boards.push(board.clone());
        for row in 13..26 {
            board.block(Square { row, column: 13 }).unwrap();
        }
        boards.push(board);
    }
    for case in boards.iter().flat_map(plan::cases) {
        match MaskShape::of(&case) {
            MaskShape::Narrow => assert_encodes_exactly::<u32, 2>(&case),
            MaskShape::Single => assert_encodes_exactly::<u64, 1>(&case),
            MaskShape::Wide => assert_encodes_exactly::<u64, 2>(&case),
        }
    }
}

/// Smaller boards have too few halves in a set for the sieve to split them.
#[test]
fn boards_that_the_sieve_works_on() {
    let empty = Board::new(16).unwrap();
    for counter in every_method(&empty) {
        assert_eq!(counter.count().exact(), Some(14_772_512), "{counter:?}");
    }
    assert_engines_agree(&random_board(15, 0, 12, &mut Rng::with_seed(4)));
}

/// The solutions whose top half uses these columns, each with its number of long diagonals, by
/// listing both halves and trying every pair.
fn plain_pairs(case: &Case, top_columns: ColumnBits) -> [u64; 3] {
    fn list(case: &Case, rows: &[FreeRow], free: ColumnBits, used: u128, all: &mut Vec<u128>) {
        let Some((&row, later)) = rows.split_first() else { return all.push(used) };
        for (position, Square { row, column }) in case.squares(row) {
            let diagonals = 1 << (row + column) | 1 << (64 + case.size - 1 + row - column);
            if free >> position & 1 == 1 && used & diagonals == 0 {
                list(case, later, free ^ 1 << position, used | diagonals, all);
            }
        }
    }
    let [mut tops, mut bottoms] = [Vec::new(), Vec::new()];
    list(case, &case.halves[TOP], top_columns, 0, &mut tops);
    list(case, &case.halves[BOTTOM], !top_columns, 0, &mut bottoms);

    let long_diagonals: u128 = (1 | 1 << 64) << (case.size - 1);
    let mut pairs = [0; 3];
    for bottom in bottoms {
        let fits = tops.iter().filter(|&&top| top & bottom == 0).count();
        pairs[(bottom & long_diagonals).count_ones() as usize] += fits as u64;
    }
    pairs
}

/// From 20 free columns on, a unit is one set, and its signatures have more than 32 bits.
#[test]
fn units_whose_signatures_must_be_narrowed() {
    let rng = &mut Rng::with_seed(7);
    let boards = [(20, 0, 0), (21, 0, 0), (22, 1, 60), (22, 0, 200), (27, 5, 20)]
        .map(|(size, queens, blocks)| random_board(size, queens, blocks, rng));
    for board in boards {
        let counters = every_method(&board);
        assert!(counters.iter().all(|counter| counter.method.shape > MaskShape::Narrow));
        let cases = plan::cases(&board);
        let sets: Vec<(&Case, ColumnSet)> = cases
            .iter()
            .flat_map(|case| case.sets().into_iter().map(move |set| (case, set)))
            .collect();

        let mut solutions = 0;
        for _ in 0..2 {
            let unit = rng.usize(..sets.len());
            let (case, set) = sets[unit];
            let pairs = plain_pairs(case, set.top_columns);
            let expected: u64 = (0..3).map(|long| pairs[long] * u64::from(set.weights[long])).sum();
            for counter in &counters {
                assert_eq!(count_unit(counter, unit as u64), expected, "{counter:?} on {board:?}");
            }
            solutions += expected;
        }
        assert!(solutions > 0, "{board:?}");
    }
}

fn count_unit(counter: &Counter, unit: u64) -> u64 {
    let mut tally = Tally::new(Shard::WHOLE, counter.units());
    for others in [0..unit, unit + 1..counter.units()] {
        if !others.is_empty() {
            tally.record(others, 0).unwrap();
        }
    }
    let tally = Mutex::new(tally);
    counter.resume(&tally).unwrap();
    tally.into_inner().unwrap().solutions()
}

#[test]
fn subsets_are_complete_ascending_and_ranked() {
    let ranks = Ranks::new(9);
    for set in [0, 0b1, 0b1_0110_1101, columns::all(9)] {
        for size in 0..=10 {
            let fits = |subset: &u32| subset & !set == 0 && subset.count_ones() as usize == size;
            assert!(columns::subsets(set, size).eq((0..=set).filter(fits)));
            assert_eq!(columns::subset_count(set, size), (0..=set).filter(fits).count() as u64);
        }
    }
    assert!(columns::subsets(columns::all(9), 4).map(|set| ranks.of(set)).eq(0..126));
}
