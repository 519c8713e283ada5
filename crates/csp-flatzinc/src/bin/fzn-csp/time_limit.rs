//! The value of `--time-limit`.

use std::str::FromStr;
use std::time::Duration;

/// Each unit's names, and its length in seconds.
const UNITS: [(&[&str], f64); 5] = [
    (&["ms", "msec"], 0.001),
    (&["s", "sec", "second", "seconds"], 1.0),
    (&["m", "min", "minute", "minutes"], 60.0),
    (&["h", "hr", "hour", "hours"], 3600.0),
    (&["d", "day", "days"], 86_400.0),
];

const ADVICE: &str = "it must be whole milliseconds, or have a unit, as in 500ms, 5s or 2h";

#[derive(Clone, Copy, Debug)]
pub(crate) struct TimeLimit {
    /// `None` for no limit.
    pub(crate) duration: Option<Duration>,
}

impl FromStr for TimeLimit {
    type Err = &'static str;

    /// A bare number is milliseconds, as FlatZinc's `-t` must be.
    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let text = text.trim().to_ascii_lowercase();
        let duration = match text.parse::<i128>() {
            Ok(0) => None,
            // MiniZinc passes on what compiling left of its own limit, which may be less than nothing.
            Ok(milliseconds) => {
                Some(Duration::from_millis(milliseconds.clamp(0, u64::MAX.into()) as u64))
            }
            Err(_) => Some(with_units(&text).ok_or(ADVICE)?),
        };
        Ok(Self { duration })
    }
}

/// Adds up one or more numbers with units, as in `1h 30m`.
fn with_units(text: &str) -> Option<Duration> {
    let mut seconds = 0.0;
    let mut rest = text;
    loop {
        let (number, after) = rest.split_at(rest.find(char::is_alphabetic)?);
        let unit_end = after.find(|letter: char| !letter.is_alphabetic()).unwrap_or(after.len());
        let (unit, after) = after.split_at(unit_end);
        let (_, unit_seconds) = UNITS.iter().find(|(names, _)| names.contains(&unit))?;
        let count = number.trim().parse::<f64>().ok().filter(|count| *count >= 0.0)?;
        seconds += count * unit_seconds;
        if after.is_empty() {
            return Duration::try_from_secs_f64(seconds).ok();
        }
        rest = after;
    }
}
