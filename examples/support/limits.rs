//! What the examples that optimise share: the arguments `[FILE] [--seconds 10] [--threads 1]`, and the first line.

#![allow(dead_code, reason = "none of them needs all of this")]

use std::error::Error;
use std::ffi::OsString;
use std::fmt::Display;
use std::io::{self, IsTerminal, Write};
use std::ops::RangeInclusive;
use std::str::FromStr;
use std::time::Duration;

use csp_core::{Improvements, Optimum, Solution, Solver};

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

/// The first line to print, and the rest of the answer.
pub(crate) type Answer<T> = Result<(String, T), Box<dyn Error>>;

/// The best solution, with what follows its objective in print. `None` if there is no solution.
pub(crate) fn best_of(
    mut search: Improvements,
) -> Result<Option<(Solution, &'static str)>, String> {
    match search.best() {
        Optimum::Proved(best) => Ok(Some((best, " optimal"))),
        Optimum::Unproved(best, _) => Ok(Some((best, ""))),
        Optimum::NoSolution => Ok(None),
        Optimum::Stopped(reason) => Err(format!("no solution was found before {reason}")),
    }
}

#[derive(Debug, PartialEq)]
pub(crate) struct Arguments {
    pub(crate) file: Option<OsString>,
    pub(crate) limits: Limits,
    options: Vec<(OsString, OsString)>,
}

impl Arguments {
    /// `own` is the example's other flags, each with a space and a word after it if it takes a value.
    pub(crate) fn read(
        mut arguments: impl Iterator<Item = OsString>,
        own: &[&str],
    ) -> Result<Self, String> {
        let (mut file, mut options) = (None, Vec::new());
        let mut limits = Limits { time: Duration::from_secs(10), threads: 1 };
        while let Some(argument) = arguments.next() {
            let mut value = || arguments.next()?.into_string().ok();
            if argument == "--seconds" {
                let time =
                    value().and_then(|it| Duration::try_from_secs_f64(it.parse().ok()?).ok());
                limits.time = time.ok_or("--seconds takes a number that is not negative")?;
            } else if argument == "--threads" {
                let threads =
                    value().and_then(|it| it.parse().ok()).filter(|&it| it <= MOST_THREADS);
                limits.threads = threads.ok_or(format!(
                    "--threads takes a number up to {MOST_THREADS}, or 0 for one a core"
                ))?;
            } else if let Some(usage) =
                own.iter().find(|it| it.split(' ').next() == argument.to_str())
            {
                let value =
                    if usage.contains(' ') { arguments.next() } else { Some(OsString::new()) };
                options
                    .push((argument, value.ok_or(format!("a value is missing: write {usage}"))?));
            } else if file.is_none() && !argument.as_encoded_bytes().starts_with(b"--") {
                file = Some(argument);
            } else {
                let own = own.join("] [");
                return Err(format!(
                    "unexpected argument {argument:?}: this takes [FILE] [--seconds N] [--threads N] [{own}]"
                ));
            }
        }
        Ok(Self { file, limits, options })
    }

    /// The value of each time that a flag was given.
    pub(crate) fn all(&self, flag: &str) -> impl Iterator<Item = &OsString> {
        self.options.iter().filter(move |it| it.0 == flag).map(|it| &it.1)
    }

    /// The last value of a flag that takes a whole number.
    pub(crate) fn number<N: FromStr + PartialOrd + Display>(
        &self,
        flag: &str,
        range: RangeInclusive<N>,
    ) -> Result<Option<N>, String> {
        let Some(value) = self.all(flag).last() else { return Ok(None) };
        match value.to_string_lossy().parse() {
            Ok(number) if range.contains(&number) => Ok(Some(number)),
            _ => Err(format!("{flag} takes a number from {} to {}", range.start(), range.end())),
        }
    }

    /// Writes the drawing to any file that `--svg` names.
    pub(crate) fn draw(&self, svg: impl Fn() -> String) -> Result<(), String> {
        self.all("--svg").try_for_each(|path| {
            std::fs::write(path, svg())
                .map_err(|error| format!("cannot write {}: {error}", path.display()))
        })
    }
}

#[test]
fn arguments_are_read_and_anything_else_is_refused() {
    let read = |line: &str| {
        Arguments::read(line.split(' ').map(OsString::from), &["--svg FILE", "--bare"])
    };
    let arguments = read("--seconds 0.5 --bare - --threads 2 --svg a").unwrap();
    assert_eq!(arguments.limits, Limits { time: Duration::from_millis(500), threads: 2 });
    assert!(arguments.all("--svg").eq(["a"]) && arguments.all("--bare").count() == 1);
    assert!(arguments.number("--svg", 0..=9).is_err());
    assert_eq!(read("--svg 7").unwrap().number("--svg", 0..=9), Ok(Some(7)));
    assert_eq!(arguments.file.unwrap(), "-");
    for bad in ["a b", "--seconds", "--seconds -1", "--threads many", "--fast", "--svg"] {
        assert!(read(bad).is_err(), "{bad}");
    }
}
