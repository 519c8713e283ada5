//! The `queens` command.

mod args;
mod board;
mod check;
mod checkpoint;
mod compare;
mod completions;
mod count;
mod deadline;
mod diagram;
mod examples;
mod exit;
mod input;
mod list;
mod merge;
mod output;
mod progress;
mod render;
mod report;
mod search;
mod signals;
mod solve;
mod svg;
mod tree;
mod values;

use std::process::ExitCode;

use args::{Arguments, Command, CountArguments};
use exit::Ended;

fn main() -> ExitCode {
    exit::conclude(run())
}

fn run() -> Ended {
    let arguments = Arguments::from_command_line()?;
    deadline::set(arguments.time_limit);
    signals::watch();
    match arguments.command {
        None => {
            let size = match arguments.size {
                Some(size) => size,
                None => deadline::within(input::size_from_standard_input)??,
            };
            count::run(&CountArguments::plain(size))
        }
        Some(Command::Count(arguments)) => count::run(&arguments),
        Some(Command::Solve(arguments)) => solve::run(&arguments),
        Some(Command::List { placements, limit, unique }) => list::run(&placements, limit, unique),
        Some(Command::Check { file }) => deadline::within(move || check::run(&file))?,
        Some(Command::Tree(arguments)) => tree::run(arguments),
        Some(Command::Compare(arguments)) => compare::run(&arguments),
        Some(Command::Merge(arguments)) => deadline::within(move || merge::run(&arguments))?,
        Some(Command::Completions { shell }) => completions::run(shell),
    }
}
