//! `queens check`.

use std::io::{self, Write};
use std::path::Path;

use queens::{Attack, Placement};

use crate::diagram::BoardDiagram;
use crate::exit::{Ended, Exit};
use crate::input::Input;

pub(crate) fn run(path: &Path) -> Ended {
    let input = Input::read(path)?;
    let diagram = BoardDiagram::of_placement(&input.text).map_err(|cause| input.error(cause))?;
    let Some(fault) = fault(&diagram) else {
        return Ok(writeln!(io::stdout(), "valid: a solution for N={}", diagram.size)?);
    };
    // The status must tell of the fault even if nobody reads the words.
    let _ = writeln!(io::stdout(), "not a solution: {fault}");
    Err(Exit::FailedCheck)
}

fn fault(diagram: &BoardDiagram) -> Option<String> {
    let BoardDiagram { size, queens, .. } = diagram;
    // If no row has two queens, the first one out of step follows an empty row.
    let out_of_step = (0..*size).find(|&row| queens.get(row).is_none_or(|queen| queen.row != row));
    let attack = if out_of_step.is_none() && queens.len() == *size {
        let columns = queens.iter().map(|queen| queen.column).collect();
        Placement::new(columns).expect("a diagram's queens are on the board").first_attack()
    } else {
        Attack::first_among(queens.iter().copied())
    };
    match attack {
        Some(attack) => Some(attack.to_string()),
        None => out_of_step.map(|row| format!("row {row} has no queen")),
    }
}
