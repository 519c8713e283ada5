//! Solves Sudokus, and proves each solution unique.
//!
//! `cargo run --release --example sudoku [FILE]`, where `-` is standard input, and a puzz.link
//! address may stand for the file. On a terminal it draws the grids. Otherwise it prints a line for
//! each puzzle: its 81 digits, `no solution` or `multiple solutions`.

mod addresses;
mod draw;
mod model;
#[path = "../support/pencil/mod.rs"]
mod pencil;
mod read;
mod spreadsheet;
#[path = "../support/mod.rs"]
mod support;
#[cfg(test)]
mod tests;

use std::error::Error;
use std::io::{IsTerminal, Write};
use std::process::ExitCode;

use draw::draw;
use model::Verdict;

const BUILT_IN: &str =
    "6.41...3......7.5.3.....7.9....3.8.2.5.9........7.2.1...35....7..........8....5.1";

fn answer(text: &str, draws: bool, out: &mut impl Write) -> Result<(), Box<dyn Error>> {
    for clues in read::puzzles(&addresses::written_out(text)?)? {
        let line = match model::solve(&clues)? {
            Verdict::Unique(digits) if draws => draw(&digits),
            Verdict::Unique(digits) => digits.iter().map(i64::to_string).collect(),
            Verdict::NoSolution => "no solution".into(),
            Verdict::Multiple => "multiple solutions".into(),
        };
        writeln!(out, "{line}")?;
    }
    Ok(())
}

fn main() -> ExitCode {
    support::run_with_argument(|file, out| {
        let text = pencil::puzzle::text_or(file, BUILT_IN)?;
        answer(&text, out.is_terminal(), out)
    })
}
