//! Draws a Sudoku with rules between its blocks.

use csp_core::Grid;

/// 0 is drawn as a dot.
pub(crate) fn draw(digits: &Grid<i64>) -> String {
    let rule = "+-------+-------+-------+\n";
    let line = |row: &Vec<i64>| {
        let blocks: String =
            row.chunks(3).map(|it| format!("| {} {} {} ", it[0], it[1], it[2])).collect();
        blocks.replace('0', ".") + "|\n"
    };
    let rows: Vec<Vec<i64>> = digits.rows().collect();
    let bands: String =
        rows.chunks(3).map(|band| band.iter().map(line).collect::<String>() + rule).collect();
    format!("{rule}{bands}")
}
