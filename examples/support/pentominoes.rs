//! The twelve pentominoes, and where each fits in a box.

use std::collections::BTreeSet;

/// Each with a stroke between its rows.
const PIECES: [(char, &str); 12] = [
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

fn orientations(drawing: &str) -> BTreeSet<Cells> {
    let rows = drawing.split('/').enumerate();
    let mut cells =
        Vec::from_iter(rows.flat_map(|(y, row)| row.match_indices('#').map(move |it| (y, it.0))));
    let next = |turn: usize| {
        let bottom = cells.iter().map(|it| it.0).max().unwrap_or(0);
        // Flipping and transposing in turn gives all eight.
        cells.iter_mut().for_each(|it| {
            *it = if turn.is_multiple_of(2) { (bottom - it.0, it.1) } else { (it.1, it.0) }
        });
        cells.sort_unstable();
        cells.clone()
    };
    (0..8).map(next).collect()
}

/// The X keeps its centre to one quarter of the box. If both sides are even, that leaves just one of each
/// packing's four mirror images.
pub(crate) fn placements(height: usize, width: usize) -> [(char, Vec<Cells>); 12] {
    PIECES.map(|(name, drawing)| {
        let mut all = Vec::new();
        for shape in orientations(drawing) {
            let corners = (0..height).flat_map(|top| (0..width).map(move |left| (top, left)));
            all.extend(corners.map(|(top, left)| {
                Cells::from_iter(shape.iter().map(|it| (top + it.0, left + it.1)))
            }));
        }
        all.retain(|cells| cells.iter().all(|it| it.0 < height && it.1 < width));
        all.retain(|cells| name != 'X' || (2 * cells[2].0 < height && 2 * cells[2].1 < width));
        (name, all)
    })
}
