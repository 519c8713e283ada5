//! The library through its public API, against the published counts.

use std::collections::BTreeSet;
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use csp_core::StopReason;
use queens::bits::Counter;
use queens::{Board, BoardError, Line, Placement, QueensModel, Square, count_up_to_symmetry};

/// All solutions (OEIS A000170) and those up to symmetry (A002562), from N=0.
const PUBLISHED: [(u64, u64); 19] = [
    (1, 1),
    (1, 1),
    (0, 0),
    (0, 0),
    (2, 1),
    (10, 2),
    (4, 1),
    (40, 6),
    (92, 12),
    (352, 46),
    (724, 92),
    (2_680, 341),
    (14_200, 1_787),
    (73_712, 9_233),
    (365_596, 45_752),
    (2_279_184, 285_053),
    (14_772_512, 1_846_955),
    (95_815_104, 11_977_939),
    (666_090_624, 83_263_591),
];

fn counter(size: usize) -> Counter {
    Counter::new(&Board::new(size).unwrap()).unwrap()
}

fn solutions(board: &Board) -> Vec<Placement> {
    let model = QueensModel::new(board);
    model.solver().solutions().map(|solution| model.placement(&solution)).collect()
}

fn at(row: usize, column: usize) -> Square {
    Square { row, column }
}

#[test]
fn bits_gives_the_published_counts() {
    for (size, (all, _)) in PUBLISHED.into_iter().enumerate().take(18) {
        assert_eq!(counter(size).count().exact(), Some(all), "N={size}");
    }
}

#[test]
fn burnside_gives_the_published_counts_up_to_symmetry() {
    for (size, (all, unique)) in PUBLISHED.into_iter().enumerate() {
        assert_eq!(count_up_to_symmetry(size, all), unique, "N={size}");
    }
}

#[test]
fn the_model_lists_each_solution_once_and_their_images_make_the_families() {
    for (size, (all, unique)) in PUBLISHED.into_iter().enumerate().take(12) {
        let found = solutions(&Board::new(size).unwrap());
        assert!(
            found
                .iter()
                .all(|solution| solution.size() == size && solution.first_attack().is_none())
        );
        assert_eq!((found.len(), BTreeSet::from_iter(&found).len()), (all as usize, all as usize));
        assert_eq!(
            BTreeSet::from_iter(found.iter().map(|solution| solution.images().min())).len(),
            unique as usize
        );
    }
}

#[test]
fn a_given_or_blocked_square_splits_the_solutions() {
    let empty = Board::new(7).unwrap();
    for square in (0..49).map(|index| at(index / 7, index % 7)) {
        let mut given = empty.clone();
        given.place(square).unwrap();
        let mut blocked = empty.clone();
        blocked.block(square).unwrap();
        let expected: (BTreeSet<_>, BTreeSet<_>) = solutions(&empty)
            .into_iter()
            .partition(|solution| solution.queens().any(|queen| queen == square));
        assert_eq!(
            (BTreeSet::from_iter(solutions(&given)), BTreeSet::from_iter(solutions(&blocked))),
            expected
        );
    }
}

#[test]
fn a_wholly_blocked_row_or_column_has_no_solution() {
    for line in [|column| at(2, column), |row| at(row, 0)] {
        let mut board = Board::new(22).unwrap();
        for position in 0..22 {
            board.block(line(position)).unwrap();
        }
        assert!(solutions(&board).is_empty());
        let counter = Counter::new(&board).unwrap();
        assert_eq!((counter.count().exact(), counter.units()), (Some(0), 0));
    }
}

#[test]
fn a_refused_change_leaves_the_board_alone() {
    let mut board = Board::new(8).unwrap();
    board.place(at(3, 1)).unwrap();
    board.block(at(0, 0)).unwrap();
    let before = board.clone();

    assert_eq!(board.place(at(3, 1)), Ok(()));
    assert_eq!(board.place(at(0, 0)), Err(BoardError::BlockedQueen(at(0, 0))));
    assert_eq!(board.block(at(3, 1)), Err(BoardError::BlockedQueen(at(3, 1))));
    assert!(matches!(board.block(at(0, 8)), Err(BoardError::OffBoard { .. })));
    for (square, line) in [
        (at(3, 7), Line::Row),
        (at(7, 1), Line::Column),
        (at(4, 0), Line::Diagonal),
        (at(2, 0), Line::Diagonal),
    ] {
        let Err(BoardError::Attack(attack)) = board.place(square) else { panic!("{square}") };
        assert_eq!((attack.queens, attack.line), ([at(3, 1), square], line));
    }
    assert_eq!(board, before);
}

#[test]
fn just_the_solutions_pass_the_check() {
    let passing = (0..5_usize.pow(5)).filter(|code| {
        let columns = (0..5).map(|row| code / 5_usize.pow(row) % 5).collect();
        Placement::new(columns).unwrap().first_attack().is_none()
    });
    assert_eq!(passing.count(), 10);
}

#[test]
fn a_stopped_bits_count_is_not_exact() {
    let count = counter(21).time_limit(Duration::from_millis(20)).count();
    assert_eq!((count.exact(), count.stopped()), (None, Some(StopReason::TimeLimit)));
    assert_eq!(count.to_string(), format!("at least {}", count.at_least()));

    let count = counter(12).cancel_on(Arc::new(AtomicBool::new(true))).count();
    assert_eq!((count.at_least(), count.stopped()), (0, Some(StopReason::Cancelled)));
}

#[test]
fn bits_progress_rises_to_one() {
    let seen = Arc::new(Mutex::new(Vec::new()));
    let log = Arc::clone(&seen);
    let _ = counter(16).threads(3).on_progress(move |done| log.lock().unwrap().push(done)).count();
    let seen = seen.lock().unwrap();
    assert!(seen.len() > 50 && seen.is_sorted());
    assert_eq!(seen.last(), Some(&1.0));
}
