//! Sets of integers: the one that users write, and the two forms that large ones take in a search.

pub(crate) mod bitmap;
mod convert;
pub(crate) mod interval;
pub(crate) mod run_list;
pub(crate) mod runs;

use std::ops::RangeInclusive;

pub use convert::Integer;
use runs::ValueRun;
use smallvec::SmallVec;

/// The values that a variable may take: any finite set of `i64`.
///
/// Ranges, arrays, slices and vectors of any [integer type](Integer) convert to it, and an iterator
/// of values or of ranges collects into it. A range costs the same however wide it is. Values
/// above `i64::MAX` are left out of what the methods report, and a model refuses a set that was
/// given any. The argument of [`difference`](Self::difference) may have some.
///
/// ```
/// use csp_core::{Domain, Model};
///
/// let mut model = Model::new();
/// model.int("digit", 0..=9);
/// model.int("prime", [2, 3, 5, 7]);
/// model.int("even", Domain::from_iter((-10..10).step_by(2)));
/// model.int("far", Domain::from(-5..0).union(1..10_i64.pow(15)));
/// model.int("hour", Domain::from(9..17).difference([12]));
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Domain {
    /// Ascending, with a hole between neighbours.
    runs: SmallVec<[ValueRun; 1]>,
    /// A value was given that `i64` cannot hold. Conversions cannot fail, so the model reports it.
    overflowed: bool,
}

impl Domain {
    /// The values that are in either set.
    #[must_use]
    pub fn union(self, other: impl Into<Domain>) -> Self {
        let other = other.into();
        let runs = self.runs.iter().chain(&other.runs);
        let ranges = runs.map(|run| (run.first.into(), run.last.into()));
        Self::from_ranges(ranges, self.overflowed || other.overflowed)
    }

    /// The values that the other set lacks.
    #[must_use]
    pub fn difference(self, other: impl Into<Domain>) -> Self {
        self.without(&other.into())
    }

    /// The ranges include both ends, and may be empty, overlap or come in any order.
    pub(crate) fn from_ranges(
        ranges: impl IntoIterator<Item = (i128, i128)>,
        mut overflowed: bool,
    ) -> Self {
        let mut runs = SmallVec::<[ValueRun; 1]>::new();
        for (first, last) in ranges.into_iter().filter(|(first, last)| first <= last) {
            let clipped_first = first.max(i64::MIN.into());
            let clipped_last = last.min(i64::MAX.into());
            overflowed |= clipped_first != first || clipped_last != last;
            if let Ok(first) = clipped_first.try_into()
                && let Ok(last) = clipped_last.try_into()
            {
                runs.push(ValueRun { first, last });
            }
        }
        Self::from_runs(runs, overflowed)
    }

    /// Sorts the runs, and joins those that touch or overlap. It is not generic, so it is compiled once.
    fn from_runs(mut runs: SmallVec<[ValueRun; 1]>, overflowed: bool) -> Self {
        runs.sort_unstable_by_key(|run| run.first);
        runs.dedup_by(|next, kept| {
            let touches = next.first <= kept.last.saturating_add(1);
            if touches {
                kept.last = kept.last.max(next.last);
            }
            touches
        });

        // A long list of values may have come to a few runs, which a model keeps for good.
        runs.shrink_to_fit();
        Self { runs, overflowed }
    }

    pub(crate) fn runs(&self) -> &[ValueRun] {
        &self.runs
    }

    /// The values, ascending.
    pub fn values(&self) -> impl Iterator<Item = i64> + Clone {
        self.ranges().flatten()
    }

    /// The values as runs of consecutive ones, ascending.
    pub fn ranges(&self) -> impl Iterator<Item = RangeInclusive<i64>> + Clone {
        self.runs.iter().map(|run| run.first..=run.last)
    }

    /// The least and the greatest value. There must be some.
    pub(crate) fn bounds(&self) -> (i64, i64) {
        (self.runs[0].first, self.runs[self.runs.len() - 1].last)
    }

    /// The number of values, or `u64::MAX` if that is more.
    pub fn size(&self) -> u64 {
        let sizes = self.runs.iter().map(|run| run.last.abs_diff(run.first).saturating_add(1));
        sizes.fold(0, u64::saturating_add)
    }

    /// Whether there are no values.
    pub fn is_empty(&self) -> bool {
        self.runs.is_empty()
    }

    /// Whether the value is in the set.
    pub fn contains(&self, value: i64) -> bool {
        runs::contains(&self.runs, value)
    }

    /// The rest of `i64`.
    pub(crate) fn complement(&self) -> Self {
        let after_runs = self.runs.iter().map(|run| i128::from(run.last) + 1);
        let before_runs = self.runs.iter().map(|run| i128::from(run.first) - 1);
        let starts = std::iter::once(i64::MIN.into()).chain(after_runs);
        let ends = before_runs.chain([i64::MAX.into()]);
        Self::from_ranges(starts.zip(ends), false)
    }

    /// The [difference](Self::difference), in one pass over both lists of runs.
    pub(crate) fn without(&self, other: &Self) -> Self {
        let mut kept = SmallVec::new();
        let mut cuts = other.runs.iter().peekable();
        for run in &self.runs {
            // Where the rest of the run starts, unless a cut has reached the end of `i64`.
            let mut rest = Some(run.first);
            while let Some(first) = rest
                && first <= run.last
            {
                while cuts.peek().is_some_and(|cut| cut.last < first) {
                    cuts.next();
                }
                let Some(cut) = cuts.peek().filter(|cut| cut.first <= run.last) else {
                    kept.push(ValueRun { first, last: run.last });
                    break;
                };
                if first < cut.first {
                    kept.push(ValueRun { first, last: cut.first - 1 });
                }
                rest = cut.last.checked_add(1);
            }
        }
        Self { runs: kept, overflowed: self.overflowed }
    }

    pub(crate) fn overflowed(&self) -> bool {
        self.overflowed
    }
}

/// As `{-3, 0..=9}`.
impl std::fmt::Display for Domain {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let show = |run: &ValueRun| match run.last.abs_diff(run.first) {
            0 => run.first.to_string(),
            1 => format!("{}, {}", run.first, run.last),
            _ => format!("{}..={}", run.first, run.last),
        };
        let mut parts = Vec::from_iter(self.runs.iter().map(show));
        if self.overflowed {
            parts.push("values above i64::MAX".to_string());
        }
        write!(f, "{{{}}}", parts.join(", "))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ends(domain: &Domain) -> Vec<(i64, i64)> {
        domain.runs.iter().map(|run| (run.first, run.last)).collect()
    }

    #[test]
    fn values_are_sorted_and_joined_into_runs() {
        let domain = Domain::from([7, -1, 3, 0, 3, 2]);
        assert_eq!(ends(&domain), [(-1, 0), (2, 3), (7, 7)]);
        assert_eq!(ends(&domain.union(1..6)), [(-1, 5), (7, 7)]);
    }

    #[test]
    fn the_ends_of_i64_are_ordinary_values() {
        let everything = Domain::from(i64::MIN..=i64::MAX).union([i64::MAX]);
        assert_eq!(ends(&everything), [(i64::MIN, i64::MAX)]);
        assert_eq!(Domain::from(i64::MIN..i64::MIN), Domain::default());
    }

    #[test]
    fn a_range_that_ends_above_i64_keeps_the_values_that_fit() {
        assert_eq!(Domain::from(0..10).difference(5..u64::MAX), Domain::from(0..5));
        assert_eq!(Domain::from(0..10).difference([u64::MAX]), Domain::from(0..10));
        assert_eq!(Domain::from([1, u64::MAX]).to_string(), "{1, values above i64::MAX}");
        let huge = Domain::from(3..=u64::MAX);
        assert_eq!(ends(&huge), [(3, i64::MAX)]);
        assert!(huge.clone().difference(0..10).overflowed());
        assert!(Domain::from(0..10).union(huge).overflowed());
    }

    #[test]
    fn an_exhausted_range_is_empty() {
        let mut range = 4..=4;
        range.next();
        assert_eq!(Domain::from(range), Domain::default());
    }
}
