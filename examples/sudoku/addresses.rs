//! Reads the puzzles that a text gives as puzz.link addresses.

use crate::pencil::clues::Clue;
use crate::pencil::codes::Data;
use crate::pencil::lines::Size;
use crate::pencil::{address, read};

/// The text with 81 cells for each address, in place of its line. A comment stays as it is.
pub(crate) fn written_out(text: &str) -> Result<String, String> {
    address::refuse_another_site(text)?;
    let mut plain = String::new();
    let lines_below = text.lines().skip(1).chain([""]);
    for (number, (line, below)) in (1..).zip(text.lines().zip(lines_below)) {
        let addresses = address::in_line(line, below);
        if addresses.is_empty() || line.trim_start().starts_with('#') {
            plain += line;
        } else {
            let mut puzzles = Vec::new();
            for address in addresses {
                let puzzle = address.decode("sudoku", cells);
                puzzles.push(puzzle.map_err(|cause| format!("line {number}: {cause}"))?);
            }
            // A link in markup often shows its own address.
            puzzles.dedup();
            plain += &puzzles.join(" ");
        }
        plain.push('\n');
    }
    Ok(plain)
}

fn cells(data: &mut Data<'_>) -> Result<String, String> {
    let Size { height, width } = data.size;
    if height != 9 || width != 9 {
        return Err(format!("only a Sudoku of 9 by 9 is supported, not {height} by {width}"));
    }
    // `?` may be any digit, and so is an empty cell.
    let digits = read::numbers(data, 1..=9)?.map(|clue| clue.and_then(Clue::number).unwrap_or(0));
    Ok(digits.iter().map(usize::to_string).collect())
}
