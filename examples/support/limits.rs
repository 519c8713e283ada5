//! What the examples that optimise share: the arguments `[FILE] [--seconds 10] [--threads 1]`, and
//! the verdict on their best solution.

#![allow(dead_code, reason = "none of them needs all of this")]

use std::ffi::OsString;
use std::fmt::Display;
use std::io::{self, IsTerminal, Write};
use std::ops::RangeInclusive;
use std::str::FromStr;
use std::time::Duration;

use csp_core::{Improvements, Optimum, Solution, Solver};

/// A larger number is taken for a slip.
const MOST_THREADS: usize = 1024;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Limits {
    time: Duration,
    threads: usize,
}

impl Limits {
    #[cfg(test)]
    pub(crate) const NONE: Self = Self { time: Duration::MAX, threads: 1 };

    /// The solver with these limits. At a terminal, it also logs each improvement.
    pub(crate) fn on(self, solver: Solver) -> Solver {
        let solver = solver.time_limit(self.time).threads(self.threads);
        if !io::stderr().is_terminal() {
            return solver;
        }
        solver.on_improvement(|improvement| {
            // A log that cannot be written is no reason to stop the search.
            let _ = writeln!(io::stderr(), "{improvement}");
        })
    }
}

pub(crate) struct Best {
    pub(crate) solution: Solution,
    /// What follows the objective in print: ` optimal`, or nothing.
    pub(crate) verdict: &'static str,
}

/// Runs a search to its end. `None` if there is no solution.
pub(crate) fn best_of(mut search: Improvements) -> Result<Option<Best>, String> {
    match search.best() {
        Optimum::Proved(solution) => Ok(Some(Best { solution, verdict: " optimal" })),
        Optimum::Unproved(solution, _) => Ok(Some(Best { solution, verdict: "" })),
        Optimum::NoSolution => Ok(None),
        Optimum::Stopped(reason) => Err(format!("no solution was found before {reason}")),
    }
}

#[derive(Debug, PartialEq)]
pub(crate) struct Arguments {
    pub(crate) file: Option<OsString>,
    pub(crate) limits: Limits,
    own_flags: Vec<Flag>,
}

#[derive(Debug, PartialEq)]
struct Flag {
    name: OsString,
    /// Empty if the flag takes no value.
    value: OsString,
}

impl Arguments {
    /// `usages` are the example's own flags, as in `--full-cover`, or `--svg FILE` for one that
    /// takes a value.
    pub(crate) fn read(
        mut arguments: impl Iterator<Item = OsString>,
        usages: &[&str],
    ) -> Result<Self, String> {
        let mut file = None;
        let mut limits = Limits { time: Duration::from_secs(10), threads: 1 };
        let mut own_flags = Vec::new();

        while let Some(argument) = arguments.next() {
            let usage = usages.iter().find(|usage| usage.split(' ').next() == argument.to_str());
            if argument == "--seconds" {
                limits.time = parse_seconds(arguments.next())?;
            } else if argument == "--threads" {
                limits.threads = parse_threads(arguments.next())?;
            } else if let Some(usage) = usage {
                let takes_a_value = usage.contains(' ');
                let value = if takes_a_value {
                    arguments.next().ok_or(format!("a value is missing: write {usage}"))?
                } else {
                    OsString::new()
                };
                own_flags.push(Flag { name: argument, value });
            } else if file.is_none() && !argument.as_encoded_bytes().starts_with(b"--") {
                file = Some(argument);
            } else {
                let all = format!("[FILE] [--seconds N] [--threads N] [{}]", usages.join("] ["));
                return Err(format!("unexpected argument {argument:?}: this takes {all}"));
            }
        }
        Ok(Self { file, limits, own_flags })
    }

    /// The value of each time that a flag was given.
    pub(crate) fn all(&self, name: &str) -> impl Iterator<Item = &OsString> {
        self.own_flags.iter().filter(move |flag| flag.name == name).map(|flag| &flag.value)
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
        for path in self.all("--svg") {
            std::fs::write(path, svg())
                .map_err(|error| format!("cannot write {}: {error}", path.display()))?;
        }
        Ok(())
    }
}

fn parse_seconds(value: Option<OsString>) -> Result<Duration, String> {
    if let Ok(seconds) = value.unwrap_or_default().to_string_lossy().parse()
        && let Ok(time) = Duration::try_from_secs_f64(seconds)
    {
        return Ok(time);
    }
    Err("--seconds takes a number that is not negative".into())
}

fn parse_threads(value: Option<OsString>) -> Result<usize, String> {
    match value.unwrap_or_default().to_string_lossy().parse() {
        Ok(threads @ 0..=MOST_THREADS) => Ok(threads),
        _ => Err(format!("--threads takes a number up to {MOST_THREADS}, or 0 for one a core")),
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
