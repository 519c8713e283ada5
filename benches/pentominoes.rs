//! A plain backtracker on bit masks, for the example `pentominoes` to be measured against. It has the same
//! placements, and always fills the first empty cell, along the short side.

#[path = "../examples/support/pentominoes.rs"]
mod pieces;

const HEIGHT: usize = 6;
const WIDTH: usize = 10;

/// For each cell and each piece, the placements that start at that cell.
type Starting = [[Vec<u64>; 12]; HEIGHT * WIDTH];

fn count(starting: &Starting, board: u64, unused: u16) -> u64 {
    let Some(here) = starting.get(board.trailing_ones() as usize) else { return 1 };
    let mut total = 0;
    for (piece, masks) in here.iter().enumerate().filter(|it| unused >> it.0 & 1 == 1) {
        for mask in masks.iter().filter(|&mask| mask & board == 0) {
            total += count(starting, board | mask, unused ^ 1 << piece);
        }
    }
    total
}

fn main() {
    let start = std::time::Instant::now();
    let mut starting: Starting = std::array::from_fn(|_| Default::default());
    for (piece, (_, placements)) in pieces::placements(HEIGHT, WIDTH).into_iter().enumerate() {
        for cells in placements {
            let mask: u64 = cells.iter().map(|(row, column)| 1 << (column * HEIGHT + row)).sum();
            starting[mask.trailing_zeros() as usize][piece].push(mask);
        }
    }
    println!("{} packings in {:.3?}", count(&starting, 0, 0xfff), start.elapsed());
}
