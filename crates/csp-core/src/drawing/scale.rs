//! The logarithmic axis.

use super::data::Measurement;
use super::numbers::with_commas;

/// A greater power of ten is written as `1e6`, since its digits would not fit beside a frame.
const GREATEST_POWER_IN_FULL: u32 = 5;

/// From one power of ten to a greater one. A count of 0 lies where 1 does.
#[derive(Clone, Copy, Debug)]
pub(super) struct LogScale {
    least_power: u32,
    greatest_power: u32,
}

/// A power of ten on the axis.
pub(super) struct AxisTick {
    pub(super) count: u64,
    pub(super) label: String,
}

impl LogScale {
    /// The shortest scale that has room for every count.
    pub(super) fn covering<'a>(measurements: impl IntoIterator<Item = &'a Measurement>) -> Self {
        let mut powers = Vec::new();
        for measurement in measurements {
            powers.push(measurement.least.max(1).ilog10());
            powers.push(measurement.greatest.max(1).ilog10());
        }
        Self {
            least_power: powers.iter().copied().min().unwrap_or(0),
            greatest_power: powers.iter().copied().max().unwrap_or(0) + 1,
        }
    }

    /// How far along the axis a count lies, from 0 to 1.
    #[expect(clippy::disallowed_methods, reason = "no search depends on a picture")]
    pub(super) fn fraction(self, count: u64) -> f64 {
        let above_the_least = (count.max(1) as f64).log10() - f64::from(self.least_power);
        above_the_least / f64::from(self.greatest_power - self.least_power)
    }

    pub(super) fn ticks(self) -> Vec<AxisTick> {
        let mut ticks = Vec::new();
        for power in self.least_power..=self.greatest_power {
            let count = 10_u64.saturating_pow(power);
            let is_in_full = power <= GREATEST_POWER_IN_FULL;
            let label = if is_in_full { with_commas(count) } else { format!("1e{power}") };
            ticks.push(AxisTick { count, label });
        }
        ticks
    }
}
