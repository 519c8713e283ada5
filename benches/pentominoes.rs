//! A plain backtracker on bit masks, for the example `pentominoes` to be measured against. It has
//! the same placements, and always fills the first empty cell, along the short side.

#[expect(dead_code, reason = "a count needs no names of pieces")]
#[path = "../examples/support/pentominoes.rs"]
mod pieces;

const HEIGHT: usize = 6;
const WIDTH: usize = 10;
/// A bit for each of the twelve pieces.
const ALL_PIECES: u16 = (1 << 12) - 1;

/// For each cell and each piece, the placements that start at that cell.
type Starting = [[Vec<u64>; 12]; HEIGHT * WIDTH];

fn count(starting: &Starting, board: u64, unused: u16) -> u64 {
    let Some(here) = starting.get(board.trailing_ones() as usize) else { return 1 };
    let mut total = 0;
    for (piece, masks) in here.iter().enumerate() {
        if unused & (1 << piece) == 0 {
            continue;
        }
        for mask in masks {
            if mask & board == 0 {
                total += count(starting, board | mask, unused ^ (1 << piece));
            }
        }
    }
    total
}

fn main() {
    let start = std::time::Instant::now();
    let mut starting: Starting = std::array::from_fn(|_| Default::default());
    for (number, piece) in pieces::all(HEIGHT, WIDTH).into_iter().enumerate() {
        for cells in piece.placements {
            let mask: u64 = cells.iter().map(|(row, column)| 1 << (column * HEIGHT + row)).sum();
            starting[mask.trailing_zeros() as usize][number].push(mask);
        }
    }
    println!("{} packings in {:.3?}", count(&starting, 0, ALL_PIECES), start.elapsed());
}
