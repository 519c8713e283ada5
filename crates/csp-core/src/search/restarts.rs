//! When the search starts again from its root.

use std::fmt;
use std::str::FromStr;

/// After how many failures each run of the search is cut off.
///
/// A restart lets an order that learns, or one that is random, choose the first decisions again.
/// What each run has ruled out is kept as *nogoods*, so no schedule makes the search incomplete.
/// When those grow to thousands they are dropped, and all later runs are twice as long.
/// Listing and counting stop restarting at their first solution. Optimisation also restarts after
/// each one. At full strength and without phases, it then first tries for a gain that doubles with
/// each success.
///
/// For a policy of your own, see [`Solver::restart_after`](crate::Solver::restart_after) and
/// [`Solver::restart_by`](crate::Solver::restart_by).
///
/// It parses from, and prints as, `never`, `constant:100`, `linear:100`, `luby:100` or
/// `geometric:100:1.5`. The numbers may be left out, and are then these.
///
/// ```
/// use csp_core::heuristics::Random;
/// use csp_core::{Model, Restarts, all_different};
///
/// let mut model = Model::new();
/// let place = model.ints("place", 5, 0..5);
/// model.require(all_different(&place));
///
/// let solver = model.solver()?.value_order(Random).restarts("luby:10".parse()?);
/// assert_eq!(solver.count().exact(), Some(120));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Restarts {
    growth: Growth,
    scale: u64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Growth {
    Never,
    Constant,
    Linear,
    Luby,
    Geometric(f64),
}

impl Restarts {
    /// One run, to the end.
    pub const NEVER: Self = Self { growth: Growth::Never, scale: u64::MAX };

    /// The same number of failures for every run. Here and below, 0 counts as 1.
    pub fn constant(failures: u64) -> Self {
        Self { growth: Growth::Constant, scale: failures.max(1) }
    }

    /// `scale` times 1, 2, 3, 4, …
    pub fn linear(scale: u64) -> Self {
        Self { growth: Growth::Linear, scale: scale.max(1) }
    }

    /// `scale` times 1, 1, 2, 1, 1, 2, 4, …, after Luby, Sinclair and Zuckerman (1993).
    pub fn luby(scale: u64) -> Self {
        Self { growth: Growth::Luby, scale: scale.max(1) }
    }

    /// `scale` times 1, `factor`, `factor`², … A factor that is not at least 1 counts as 1.
    pub fn geometric(scale: u64, factor: f64) -> Self {
        Self { growth: Growth::Geometric(factor.max(1.0)), scale: scale.max(1) }
    }

    pub(super) fn cutoffs(self) -> BuiltInCutoffs {
        BuiltInCutoffs { restarts: self, run: 1, multiple: 1.0 }
    }
}

/// The failures that each run may take.
#[derive(Clone, Debug)]
pub(super) struct BuiltInCutoffs {
    restarts: Restarts,
    run: u64,
    /// Multiplied up step by step, because `powi` differs between platforms.
    multiple: f64,
}

impl BuiltInCutoffs {
    pub(super) fn current(&self) -> u64 {
        self.restarts.scale.saturating_mul(match self.restarts.growth {
            Growth::Never | Growth::Constant => 1,
            Growth::Linear => self.run,
            Growth::Luby => luby(self.run),
            Growth::Geometric(_) => return (self.restarts.scale as f64 * self.multiple) as u64,
        })
    }

    pub(super) fn double(&mut self) {
        self.restarts.scale = self.restarts.scale.saturating_mul(2);
    }

    pub(super) fn advance(&mut self) {
        self.run += 1;
        if let Growth::Geometric(factor) = self.restarts.growth {
            self.multiple *= factor;
        }
    }
}

/// A term of the Luby sequence, which repeats all of itself so far and then doubles its greatest
/// term. `run` counts from 1.
fn luby(mut run: u64) -> u64 {
    while !(run + 1).is_power_of_two() {
        run -= (1 << run.ilog2()) - 1;
    }
    run.div_ceil(2)
}

/// The text is not a schedule of [`Restarts`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "`{0}` is not a schedule of restarts; write never, constant, linear, luby or geometric, \
     perhaps with numbers from 1 up, as in luby:100 or geometric:100:1.5"
)]
pub struct ParseRestartsError(String);

impl FromStr for Restarts {
    type Err = ParseRestartsError;

    fn from_str(text: &str) -> Result<Self, ParseRestartsError> {
        let lower = text.to_ascii_lowercase();
        let parts: Vec<&str> = lower.split([':', ',']).map(str::trim).collect();
        let scale = match parts.get(1) {
            Some(number) => number.parse().ok().filter(|&scale| scale > 0),
            None => Some(100),
        };
        let factor = match parts.get(2) {
            Some(number) => number.parse::<f64>().ok(),
            None => Some(1.5),
        };
        match (parts[0], parts.len(), scale, factor) {
            ("never" | "none", 1, ..) => Ok(Self::NEVER),
            ("constant", ..=2, Some(scale), _) => Ok(Self::constant(scale)),
            ("linear", ..=2, Some(scale), _) => Ok(Self::linear(scale)),
            ("luby", ..=2, Some(scale), _) => Ok(Self::luby(scale)),
            ("geometric", ..=3, Some(scale), Some(factor @ 1.0..=f64::MAX)) => {
                Ok(Self::geometric(scale, factor))
            }
            _ => Err(ParseRestartsError(text.into())),
        }
    }
}

impl fmt::Display for Restarts {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let scale = self.scale;
        f.pad(&match self.growth {
            Growth::Never => "never".into(),
            Growth::Constant => format!("constant:{scale}"),
            Growth::Linear => format!("linear:{scale}"),
            Growth::Luby => format!("luby:{scale}"),
            Growth::Geometric(factor) => format!("geometric:{scale}:{factor}"),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_schedule_has_its_cutoffs() {
        let first = |text: &str| {
            let restarts: Restarts = text.parse().unwrap();
            assert_eq!(restarts.to_string().parse(), Ok(restarts));
            let mut cutoffs = restarts.cutoffs();
            let mut first = Vec::new();
            for _ in 0..8 {
                first.push(cutoffs.current());
                cutoffs.advance();
            }
            first
        };
        assert_eq!(first("luby:3"), [3, 3, 6, 3, 3, 6, 12, 3]);
        assert_eq!(first("Geometric: 2, 1.5"), [2, 3, 4, 6, 10, 15, 22, 34]);
        assert_eq!(first("linear:1"), [1, 2, 3, 4, 5, 6, 7, 8]);
        assert_eq!(first("constant"), [100; 8]);
        assert_eq!(first("never"), [u64::MAX; 8]);
        for bad in ["", "luby:0", "luby:1:2", "geometric:1:0.5", "geometric:1:nan", "never:1"] {
            assert!(bad.parse::<Restarts>().is_err(), "{bad}");
        }
    }
}
