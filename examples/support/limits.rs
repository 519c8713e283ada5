//! The arguments of an example that optimises: `[FILE] [--seconds 10] [--threads 1]`.

use std::ffi::OsString;
use std::io::{self, IsTerminal, Write};
use std::time::Duration;

use csp_core::Solver;

const MOST_THREADS: usize = 1024;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Limits {
    time: Duration,
    threads: usize,
}

impl Limits {
    #[cfg(test)]
    pub(crate) const NONE: Self = Self { time: Duration::MAX, threads: 1 };

    /// At a terminal, it also logs each improvement.
    pub(crate) fn on(self, solver: Solver) -> Solver {
        let solver = solver.time_limit(self.time).threads(self.threads);
        match io::stderr().is_terminal() {
            true => solver.on_improvement(|it| _ = writeln!(io::stderr(), "{it}")),
            false => solver,
        }
    }
}

pub(crate) fn file_and_limits(
    mut arguments: impl Iterator<Item = OsString>,
) -> Result<(Option<OsString>, Limits), String> {
    let (mut file, mut limits) = (None, Limits { time: Duration::from_secs(10), threads: 1 });
    while let Some(argument) = arguments.next() {
        let mut value = || arguments.next()?.into_string().ok();
        if argument == "--seconds" {
            let time = value().and_then(|it| Duration::try_from_secs_f64(it.parse().ok()?).ok());
            limits.time = time.ok_or("--seconds takes a number that is not negative")?;
        } else if argument == "--threads" {
            let threads = value().and_then(|it| it.parse().ok()).filter(|&it| it <= MOST_THREADS);
            limits.threads = threads.ok_or(format!(
                "--threads takes a number up to {MOST_THREADS}, or 0 for one a core"
            ))?;
        } else if file.is_none() && !argument.as_encoded_bytes().starts_with(b"--") {
            file = Some(argument);
        } else {
            return Err(format!(
                "unexpected argument {argument:?}: this takes [FILE] [--seconds N] [--threads N]"
            ));
        }
    }
    Ok((file, limits))
}

#[test]
fn limits_are_read_and_anything_else_is_refused() {
    let read = |line: &str| file_and_limits(line.split(' ').map(OsString::from));
    let limits = Limits { time: Duration::from_millis(500), threads: 2 };
    assert_eq!(read("--seconds 0.5 - --threads 2"), Ok((Some("-".into()), limits)));
    for bad in ["a b", "--seconds", "--seconds -1", "--threads many", "--fast"] {
        assert!(read(bad).is_err(), "{bad}");
    }
}
