//! The twelve pentominoes, and where each fits in a box.

use std::collections::BTreeSet;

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
    DRAWINGS.map(|(name, drawing)| {
        let mut placements = placements(drawing, height, width);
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

fn placements(drawing: &str, height: usize, width: usize) -> Vec<Cells> {
    let mut placements = Vec::new();
    for shape in orientations(drawing) {
        for top in 0..height {
            for left in 0..width {
                let cells: Cells =
                    shape.iter().map(|(row, column)| (top + row, left + column)).collect();
                if cells.iter().all(|&(row, column)| row < height && column < width) {
                    placements.push(cells);
                }
            }
        }
    }
    placements
}

/// Flipping and transposing in turn gives all eight orientations, of which some may be alike.
fn orientations(drawing: &str) -> BTreeSet<Cells> {
    let mut orientations = BTreeSet::new();
    let mut shape = cells_of(drawing);
    for _ in 0..4 {
        shape = upside_down(&shape);
        orientations.insert(shape.clone());
        shape = transposed(&shape);
        orientations.insert(shape.clone());
    }
    orientations
}

fn cells_of(drawing: &str) -> Cells {
    let mut cells = Cells::new();
    for (row, line) in drawing.split('/').enumerate() {
        for (column, _) in line.match_indices('#') {
            cells.push((row, column));
        }
    }
    cells
}

fn upside_down(shape: &Cells) -> Cells {
    let bottom = shape.iter().map(|&(row, _)| row).max().unwrap_or(0);
    let mut cells: Cells = shape.iter().map(|&(row, column)| (bottom - row, column)).collect();
    cells.sort_unstable();
    cells
}

fn transposed(shape: &Cells) -> Cells {
    let mut cells: Cells = shape.iter().map(|&(row, column)| (column, row)).collect();
    cells.sort_unstable();
    cells
}
