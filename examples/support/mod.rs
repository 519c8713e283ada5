//! How every example starts and ends.
//!
//! An example writes to the output that it is given, since `println!` panics on a closed pipe.

#![allow(dead_code, reason = "each example starts in just one of these ways")]

use std::error::Error;
use std::ffi::OsString;
use std::io::{self, ErrorKind, StdoutLock, Write};
use std::process::ExitCode;

type Ended = Result<(), Box<dyn Error>>;

/// Runs an example that takes no argument.
pub(crate) fn run(example: impl FnOnce(&mut StdoutLock<'_>) -> Ended) -> ExitCode {
    conclude(|out| match std::env::args_os().nth(1) {
        Some(extra) => Err(format!("unexpected argument {extra:?}: this takes none").into()),
        None => example(out),
    })
}

/// Runs an example that takes one argument, which may be left out.
pub(crate) fn run_with_argument(
    example: impl FnOnce(Option<OsString>, &mut StdoutLock<'_>) -> Ended,
) -> ExitCode {
    conclude(|out| match std::env::args_os().nth(2) {
        Some(extra) => Err(format!("unexpected argument {extra:?}: this takes just one").into()),
        None => example(std::env::args_os().nth(1), out),
    })
}

/// Gives status 2 and a message for an error. A closed pipe is not one.
pub(crate) fn conclude(example: impl FnOnce(&mut StdoutLock<'_>) -> Ended) -> ExitCode {
    match example(&mut io::stdout().lock()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) if error.downcast_ref().is_some_and(is_closed_pipe) => ExitCode::SUCCESS,
        Err(error) => {
            // If this write fails too, the status still tells of the error.
            let _ = writeln!(io::stderr(), "error: {error}");
            ExitCode::from(2)
        }
    }
}

fn is_closed_pipe(error: &io::Error) -> bool {
    error.kind() == ErrorKind::BrokenPipe
}
