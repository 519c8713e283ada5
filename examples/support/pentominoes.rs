//! The twelve pentominoes, and where each fits in a box.

use csp_core::{Grid, Shape};

/// Each piece's name and drawing, with a stroke between its rows.
const DRAWINGS: [(char, &str); 12] = [
    ('F', ".##/##./.#."),
    ('I', "#####"),
    ('L', "####/#"),
    ('N', "##/.###"),
    ('P', "###/##"),
    ('T', "###/.#/.#"),
    ('U', "#.#/###"),
    ('V', "#/#/###"),
    ('W', "#/##/.##"),
    ('X', ".#/###/.#"),
    ('Y', "####/.#"),
    ('Z', "##/.#/.##"),
];

/// Rows and columns, in reading order.
pub(crate) type Cells = Vec<(usize, usize)>;

pub(crate) struct Piece {
    pub(crate) name: char,
    /// The cells that the piece covers, for each way to place it.
    pub(crate) placements: Vec<Cells>,
}

/// The twelve pieces, for a box of this size.
pub(crate) fn all(height: usize, width: usize) -> [Piece; 12] {
    let board = Grid::from_fn(height, width, |row, column| (row, column));
    DRAWINGS.map(|(name, drawing)| {
        let mut placements = Shape::drawn(drawing).turned().mirrored().placements(&board);
        // The X keeps its centre to one quarter of the box. If both sides are even, that leaves
        // just one of each packing's four mirror images.
        if name == 'X' {
            placements.retain(|cells| {
                let (centre_row, centre_column) = cells[2];
                2 * centre_row < height && 2 * centre_column < width
            });
        }
        Piece { name, placements }
    })
}
