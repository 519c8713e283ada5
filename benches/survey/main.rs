//! Times each part of the product on a small and a large input, beside its obvious rival or the same
//! model spelled otherwise, and prints the table of `benches/README.md`.
//!
//! An argument keeps just the tasks whose names contain it. With `--each`, every way is printed.

mod commands;
mod flatzinc;
mod orders;
mod programs;
mod questions;
mod readers;
mod spellings;
mod table;

use std::process::ExitCode;

use table::Survey;

fn main() -> ExitCode {
    let mut survey = Survey::from_arguments();
    spellings::survey(&mut survey);
    questions::survey(&mut survey);
    orders::survey(&mut survey);
    flatzinc::survey(&mut survey);
    commands::survey(&mut survey);
    readers::survey(&mut survey);
    survey.finish()
}
