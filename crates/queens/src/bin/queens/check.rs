//! `queens check`.

use std::io::{self, Write};
use std::path::Path;

use queens::Attack;

use crate::diagram::Diagram;
use crate::exit::{Ended, Exit};
use crate::input::Input;

pub(crate) fn run(path: &Path) -> Ended {
    let input = Input::read(path)?;
    let diagram = Diagram::of_placement(&input.text).map_err(|cause| input.error(cause))?;
    let Some(fault) = fault(&diagram) else {
        return Ok(writeln!(io::stdout(), "valid: a solution for N={}", diagram.size)?);
    };
    // The status must tell of the fault even if nobody reads the words.
    let _ = writeln!(io::stdout(), "not a solution: {fault}");
    Err(Exit::FailedCheck)
}

fn fault(diagram: &Diagram) -> Option<String> {
    if let Some(attack) = Attack::first_among(diagram.queens.iter().copied()) {
        return Some(attack.to_string());
    }
    // No row has two queens, so the first one out of step follows an empty row.
    let empty =
        (0..diagram.size).find(|&row| diagram.queens.get(row).is_none_or(|it| it.row != row));
    empty.map(|row| format!("row {row} has no queen"))
}
