//! Draws a Sudoku with rules between its blocks.

use csp_core::Grid;

const RULE: &str = "+-------+-------+-------+\n";

/// 0 is drawn as a dot.
pub(crate) fn draw(digits: &Grid<i64>) -> String {
    let rows = Vec::from_iter(digits.rows());
    let mut picture = RULE.to_string();
    for band in rows.chunks(3) {
        for row in band {
            for block in row.chunks(3) {
                picture += &format!("| {} {} {} ", block[0], block[1], block[2]);
            }
            picture += "|\n";
        }
        picture += RULE;
    }
    picture.replace('0', ".")
}
