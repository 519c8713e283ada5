//! The ways in which the command ends, and their exit statuses.

use std::io::{self, Write};
use std::process::ExitCode;

use csp_core::StopReason;

pub(crate) const STOPPED: u8 = 3;
pub(crate) const SIGNALLED: &str = "stopped by a signal";

const GAVE_UP: &str = "stopped: local search gave up, and cannot tell whether there is a placement \
    (--time-limit sets how long it tries; --method search can tell, up to N=2000)";

/// `Ok` is an answer.
pub(crate) type Ended = Result<(), Exit>;

#[derive(Debug)]
pub(crate) enum Exit {
    /// There is nothing more to say: help was printed, or the output's reader has gone.
    Quietly,
    NoPlacement,
    /// The verdict has been printed.
    FailedCheck,
    /// The input is bad, or a file cannot be read or written.
    Error(String),
    Stopped(StopReason),
    /// Local search found no placement, which does not show that there is none.
    GaveUp,
}

impl Exit {
    pub(crate) fn error(cause: impl ToString) -> Self {
        Self::Error(cause.to_string())
    }
}

impl From<StopReason> for Exit {
    fn from(reason: StopReason) -> Self {
        Self::Stopped(reason)
    }
}

/// Reading reports its own errors, with the file's name, so this one is from writing.
impl From<io::Error> for Exit {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::BrokenPipe => Self::Quietly,
            _ => Self::Error(format!("cannot write the output: {error}")),
        }
    }
}

pub(crate) fn conclude(ended: Ended) -> ExitCode {
    let (status, message) = match ended {
        Ok(()) | Err(Exit::Quietly) => (0, None),
        Err(Exit::NoPlacement) => (1, Some("no solution".to_string())),
        Err(Exit::FailedCheck) => (1, None),
        Err(Exit::Error(cause)) => (2, Some(format!("error: {cause}"))),
        Err(Exit::Stopped(StopReason::Cancelled)) => (STOPPED, Some(SIGNALLED.into())),
        Err(Exit::Stopped(reason)) => (STOPPED, Some(format!("stopped: {reason}"))),
        Err(Exit::GaveUp) => (STOPPED, Some(GAVE_UP.into())),
    };
    if let Some(message) = message {
        tell(&message);
    }
    ExitCode::from(status)
}

/// Prints one line on standard error, whatever text of the user's it quotes.
pub(crate) fn tell(message: &str) {
    let visible =
        |c: char| if c.is_control() { c.escape_default().collect() } else { String::from(c) };
    let line: String = message.chars().map(visible).collect();
    // If standard error is closed too, the exit status is all that is left.
    let _ = writeln!(io::stderr(), "{line}");
}
