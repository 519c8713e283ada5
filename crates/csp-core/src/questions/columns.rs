//! Text in aligned columns.

pub(super) const GAP: &str = "  ";

/// Formatting cannot pad to just any width, and a name longer than this is best left sticking out.
const WIDEST_COLUMN: usize = 200;

/// A name with a line break in it must not pass for two rows.
pub(super) fn on_one_line(text: &str) -> String {
    text.replace(char::is_control, " ")
}

/// The width of a column with these texts.
pub(super) fn widest<'a>(texts: impl Iterator<Item = &'a String>) -> usize {
    texts.map(|text| text.chars().count()).max().unwrap_or(0).min(WIDEST_COLUMN)
}

/// The cells side by side, each at the left of its column.
pub(super) fn padded(cells: &[String], widths: &[usize]) -> String {
    let mut padded = Vec::new();
    for (cell, &width) in cells.iter().zip(widths) {
        padded.push(format!("{:width$}", on_one_line(cell)));
    }
    padded.join(GAP)
}

/// A line for each row. The rows are of one length.
pub(super) fn aligned(rows: &[Vec<String>]) -> String {
    let mut widths = Vec::new();
    for column in 0..rows.first().map_or(0, Vec::len) {
        widths.push(widest(rows.iter().map(|row| &row[column])));
    }

    let mut lines = Vec::new();
    for row in rows {
        lines.push(padded(row, &widths).trim_end().to_string());
    }
    lines.join("\n")
}
