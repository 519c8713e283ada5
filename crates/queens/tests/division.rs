//! The division `column-sets`, version 1, worked out from `docs/clusters.md` and from lists of
//! solutions. If this fails, saved checkpoints would give wrong totals: mend the engine.

use std::collections::HashMap;
use std::sync::Mutex;

use csp_core::shards::{Shard, Tally};
use queens::bits::Counter;
use queens::{Attack, Board, Placement, QueensModel, Square};

/// A case of step 1, with the board that holds its given queens and its barred squares.
enum Case {
    PartlyFilled,
    Even,
    OffCentre,
    Centre,
}

fn squares(size: usize) -> impl Iterator<Item = Square> {
    (0..size * size).map(move |at| Square { row: at / size, column: at % size })
}

fn is_on_a_long_diagonal(square: Square, size: usize) -> bool {
    square.row == square.column || square.row + square.column == size - 1
}

fn cases(board: &Board) -> Vec<(Case, Board)> {
    let size = board.size();
    let middle = size / 2;
    let barred = |is_barred: &dyn Fn(Square) -> bool| {
        let mut board = board.clone();
        for square in squares(size) {
            if is_barred(square) {
                board.block(square).unwrap();
            }
        }
        board
    };
    if !board.is_empty() {
        return vec![(Case::PartlyFilled, board.clone())];
    } else if size.is_multiple_of(2) {
        let board = barred(&|square| square.row < middle && is_on_a_long_diagonal(square, size));
        return vec![(Case::Even, board)];
    }
    let odd = |column| {
        let mut board =
            barred(&|square| column < middle && square.column == middle && square.row >= column);
        board.place(Square { row: middle, column }).unwrap();
        (if column < middle { Case::OffCentre } else { Case::Centre }, board)
    };
    (0..=middle).map(odd).collect()
}

/// For a solution with a queen on 0, 1 or 2 long diagonals.
fn weights(case: &Case, set: u32, width: usize) -> [u64; 3] {
    let mirror = (0..width).map(|at| (set >> at & 1) << (width - 1 - at)).sum::<u32>();
    let w = |a: u32, b: u32| if a < b { 2 } else { u64::from(a == b) };
    let m = w(set, mirror);
    let b = m * w(set, (1 << width) - 1 - set.max(mirror));
    match case {
        Case::PartlyFilled => [1; 3],
        Case::Even => [b, 2 * m, 4 * m],
        Case::OffCentre => [8; 3],
        Case::Centre => [b; 3],
    }
}

/// What each unit of the case adds to the count, given the solutions of the whole board.
fn units(case: &Case, board: &Board, solutions: &[Placement]) -> Vec<u64> {
    let size = board.size();
    let free = |line: fn(Square) -> usize| -> Vec<usize> {
        (0..size).filter(|&number| board.queens().all(|queen| line(queen) != number)).collect()
    };
    let rows = free(|queen| queen.row);
    let columns = free(|queen| queen.column);
    let width = rows.len();
    let (top, bottom) = rows.split_at(width / 2);
    let bit = |column| 1_u32 << columns.binary_search(&column).unwrap();
    let open_in = |&row: &usize| -> u32 {
        let is_safe = |square| Attack::first_among(board.queens().chain([square])).is_none();
        let squares = columns.iter().map(|&column| Square { row, column });
        squares
            .filter(|&square| !board.is_blocked(square) && is_safe(square))
            .map(|square| bit(square.column))
            .sum()
    };

    let mut found = HashMap::<u32, u64>::new();
    for solution in solutions {
        if board.queens().all(|queen| solution.columns()[queen.row] == queen.column)
            && !solution.queens().any(|queen| board.is_blocked(queen))
        {
            let set = top.iter().map(|&row| bit(solution.columns()[row])).sum();
            let long =
                solution.queens().filter(|&queen| is_on_a_long_diagonal(queen, size)).count();
            *found.entry(set).or_default() += weights(case, set, width)[long];
        }
    }

    let all = (1_u32 << width) - 1;
    let first = all & 1;
    let last = all - all / 2;
    let mut units = Vec::new();
    let mut parts = vec![0, first, last, first | last];
    parts.dedup();
    for in_top in parts {
        let top: Vec<u32> =
            top.iter().map(|row| open_in(row) & !((first | last) - in_top)).collect();
        let bottom: Vec<u32> = bottom.iter().map(|row| open_in(row) & !in_top).collect();
        let reach = |half: &[u32]| half.iter().fold(0, |reach, open| reach | open);
        let top_reach = reach(&top);
        let bottom_reach = reach(&bottom);
        if top.contains(&0) || bottom.contains(&0) {
            continue;
        }
        let mut sets: Vec<u32> = (0..=all)
            .filter(|set| set & !top_reach == 0 && (all - set) & !bottom_reach == 0)
            .filter(|set| set.count_ones() as usize == top.len())
            .filter(|&set| weights(case, set, width) != [0; 3])
            .collect();
        if width > 19 {
            sets.sort_by_key(|set| set.wrapping_mul(0x9e37_79b9));
        }
        let worth = |unit: &[u32]| unit.iter().filter_map(|set| found.get(set)).sum::<u64>();
        units.extend(
            sets.chunks(if width > 19 { 1 } else { 1 << width.saturating_sub(10) }).map(worth),
        );
    }
    units
}

fn specified(board: &Board, solutions: &[Placement]) -> Vec<u64> {
    cases(board).iter().flat_map(|(case, board)| units(case, board, solutions)).collect()
}

fn counted(counter: &Counter, unit: u64) -> u64 {
    let mut tally = Tally::new(Shard::WHOLE, counter.units());
    for others in [0..unit, unit + 1..counter.units()].into_iter().filter(|units| !units.is_empty())
    {
        tally.record(others, 0).unwrap();
    }
    let tally = Mutex::new(tally);
    counter.resume(&tally).unwrap();
    tally.into_inner().unwrap().solutions()
}

/// Returns the number of solutions.
#[track_caller]
fn assert_divided_as_specified(board: &Board) -> usize {
    let model = QueensModel::new(board);
    let solutions: Vec<_> =
        model.solver().solutions().map(|solution| model.placement(&solution)).collect();
    let expected = specified(board, &solutions);
    let counter = Counter::new(board).unwrap().threads(1);
    assert_eq!(counter.units(), expected.len() as u64, "{board:?}");
    assert_eq!(expected.iter().sum::<u64>(), solutions.len() as u64, "{board:?}");
    let fruitful = (0..).zip(expected).filter(|&(_, solutions)| solutions > 0);
    for (unit, expected) in fruitful.take(100) {
        assert_eq!(counted(&counter, unit), expected, "unit {unit} of {board:?}");
    }
    solutions.len()
}

#[test]
fn empty_boards() {
    for size in 0..=13 {
        assert_divided_as_specified(&Board::new(size).unwrap());
    }
}

#[test]
fn partly_filled_boards() {
    let rng = &mut fastrand::Rng::with_seed(5);
    let mut solvable = 0;
    for _ in 0..100 {
        let mut board = Board::new(rng.usize(1..=12)).unwrap();
        for square in squares(board.size()) {
            // The board refuses a queen that another attacks, and stays as it is.
            let _ = match rng.u8(..100) {
                0 => board.place(square),
                1..30 => board.block(square),
                _ => Ok(()),
            };
        }
        if assert_divided_as_specified(&board) > 0 {
            solvable += 1;
        }
    }
    assert!(solvable > 15);
}

#[test]
fn boards_on_both_sides_of_the_width_at_which_sets_are_scattered() {
    let rng = &mut fastrand::Rng::with_seed(6);
    for size in [19, 20, 21] {
        let mut board = Board::new(size).unwrap();
        for square in squares(size) {
            if rng.u8(..100) < 62 {
                board.block(square).unwrap();
            }
        }
        assert!(assert_divided_as_specified(&board) > 0, "N={size}");
    }
}

#[test]
fn the_numbers_of_units_on_boards_too_large_to_list() {
    let units = |size| Counter::new(&Board::new(size).unwrap()).unwrap().units();
    for size in 14..=21 {
        assert_eq!(units(size), specified(&Board::new(size).unwrap(), &[]).len() as u64);
    }
    assert_eq!(
        [22, 23, 24, 25, 26, 27].map(units),
        [352_716, 3_704_030, 1_352_540, 15_550_152, 5_200_300, 65_005_798]
    );
}
