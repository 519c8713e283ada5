//! A set of integers as an ascending list of runs: its cost follows its holes, not its span.

use super::bitmap;

/// Consecutive integers, both ends included.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct ValueRun {
    pub(crate) first: i64,
    pub(crate) last: i64,
}

impl ValueRun {
    /// The number of its values, which must not be all of `i64`.
    pub(crate) fn size(self) -> u64 {
        self.last.abs_diff(self.first) + 1
    }

    /// The two runs as one, if one ends just before the other.
    pub(crate) fn joined(self, other: Self) -> Option<Self> {
        let (lower, upper) = if self.first < other.first { (self, other) } else { (other, self) };
        let are_adjacent = lower.last.checked_add(1) == Some(upper.first);
        are_adjacent.then_some(Self { first: lower.first, last: upper.last })
    }
}

/// The index of the first run that is not wholly below `value`.
pub(super) fn reaching(runs: &[ValueRun], value: i64) -> usize {
    runs.partition_point(|run| run.last < value)
}

pub(crate) fn contains(runs: &[ValueRun], value: i64) -> bool {
    runs.get(reaching(runs, value)).is_some_and(|run| run.first <= value)
}

/// The least member at or above `value`. There must be one.
pub(crate) fn at_or_above(runs: &[ValueRun], value: i64) -> i64 {
    runs[reaching(runs, value)].first.max(value)
}

/// The greatest member at or below `value`. There must be one.
pub(crate) fn at_or_below(runs: &[ValueRun], value: i64) -> i64 {
    let after = runs.partition_point(|run| run.first <= value);
    runs[after - 1].last.min(value)
}

/// Runs within the 64 values from `first` up, as a word that starts there.
#[inline]
pub(crate) fn bits(runs: impl Iterator<Item = ValueRun>, first: i64) -> u64 {
    let position = |value: i64| (value - first) as usize;
    let mask = |run: ValueRun| {
        bitmap::from_bit(position(run.first)) & bitmap::through_bit(position(run.last))
    };
    runs.map(mask).sum()
}
