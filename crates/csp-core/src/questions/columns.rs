//! Text in aligned columns.

pub(super) const GAP: &str = "  ";

/// A name with a line break in it must not pass for two rows.
pub(super) fn on_one_line(text: &str) -> String {
    text.replace(char::is_control, " ")
}

/// Formatting cannot pad to any width, and a name this long is best left sticking out.
pub(super) fn widest<'a>(texts: impl Iterator<Item = &'a String>) -> usize {
    texts.map(|text| text.chars().count()).max().unwrap_or(0).min(200)
}

/// The rows are of one length, and each cell is aligned to the left.
pub(super) fn aligned(rows: Vec<Vec<String>>) -> String {
    let columns = 0..rows.first().map_or(0, Vec::len);
    let widths = Vec::from_iter(columns.map(|at| widest(rows.iter().map(|row| &row[at]))));
    let line = |row: &Vec<String>| {
        let cells =
            row.iter().zip(&widths).map(|(cell, &width)| format!("{:width$}", on_one_line(cell)));
        Vec::from_iter(cells).join(GAP).trim_end().to_string()
    };
    Vec::from_iter(rows.iter().map(line)).join("\n")
}
