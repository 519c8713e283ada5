//! Sets of integers. An infinite one is cut off at the ends of 64 bits.

use std::fmt;
use std::sync::Arc;

use csp_core::Domain;

/// Consecutive values, both ends included.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct IntRun {
    pub(crate) low: i64,
    pub(crate) high: i64,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum IntSet {
    /// The least and the greatest value. The set is empty if they cross.
    Range(i64, i64),
    /// Two or more runs, ascending, with holes between them.
    Runs(Arc<[IntRun]>),
}

impl IntSet {
    pub(crate) const EVERYTHING: Self = Self::Range(i64::MIN, i64::MAX);
    const EMPTY: Self = Self::Range(1, 0);

    pub(crate) fn of(values: impl IntoIterator<Item = i64>) -> Self {
        let runs = values.into_iter().map(|value| IntRun { low: value, high: value });
        Self::union(&Vec::from_iter(runs))
    }

    /// The runs may overlap, and come in any order.
    pub(crate) fn union(runs: &[IntRun]) -> Self {
        let union: Domain = runs.iter().map(|run| run.low..=run.high).collect();
        let mut disjoint = Vec::new();
        for range in union.ranges() {
            disjoint.push(IntRun { low: *range.start(), high: *range.end() });
        }
        match disjoint[..] {
            [] => Self::EMPTY,
            [IntRun { low, high }] => Self::Range(low, high),
            _ => Self::Runs(disjoint.into()),
        }
    }

    /// The part of the range that fits 64 bits.
    pub(crate) fn between(low: i128, high: i128) -> Self {
        let low = i64::try_from(low.max(i64::MIN.into()));
        let high = i64::try_from(high.min(i64::MAX.into()));
        match (low, high) {
            (Ok(low), Ok(high)) => Self::Range(low, high),
            _ => Self::EMPTY,
        }
    }

    pub(crate) fn runs(&self) -> impl Iterator<Item = IntRun> {
        let (alone, several) = match self {
            Self::Range(..) => (self.bounds(), &[][..]),
            Self::Runs(runs) => (None, &runs[..]),
        };
        alone.into_iter().chain(several.iter().copied())
    }

    /// The run from the least value to the greatest. `None` if the set is empty.
    pub(crate) fn bounds(&self) -> Option<IntRun> {
        match self {
            &Self::Range(low, high) => (low <= high).then_some(IntRun { low, high }),
            Self::Runs(runs) => Some(IntRun { low: runs[0].low, high: runs[runs.len() - 1].high }),
        }
    }

    /// The run that holds the value.
    pub(crate) fn run_at(&self, value: i64) -> Option<IntRun> {
        let run = match self {
            Self::Range(..) => self.bounds(),
            Self::Runs(runs) => runs.get(runs.partition_point(|run| run.high < value)).copied(),
        };
        run.filter(|run| run.low <= value && value <= run.high)
    }

    pub(crate) fn contains(&self, value: i64) -> bool {
        self.run_at(value).is_some()
    }

    /// The number of values, or `u64::MAX` if that is more.
    pub(crate) fn size(&self) -> u64 {
        let sizes = self.runs().map(|run| run.high.abs_diff(run.low).saturating_add(1));
        sizes.fold(0, u64::saturating_add)
    }

    pub(crate) fn values(&self) -> impl Iterator<Item = i64> {
        self.runs().flat_map(|run| run.low..=run.high)
    }

    pub(crate) fn intersection(&self, other: &Self) -> Self {
        match (self, other) {
            (&Self::Range(low, high), &Self::Range(other_low, other_high)) => {
                Self::Range(low.max(other_low), high.min(other_high))
            }
            (Self::Runs(runs), other) | (other, Self::Runs(runs)) => other.within_runs(runs),
        }
    }

    /// The values of this set that lie in the runs of another.
    fn within_runs(&self, runs: &Arc<[IntRun]>) -> Self {
        if let Self::Range(low, high) = *self
            && low <= runs[0].low
            && runs[runs.len() - 1].high <= high
        {
            return Self::Runs(Arc::clone(runs));
        }

        let mut overlaps = Vec::new();
        for IntRun { low, high } in self.runs() {
            let first = runs.partition_point(|run| run.high < low);
            for run in runs[first..].iter().take_while(|run| run.low <= high) {
                overlaps.push(IntRun { low: run.low.max(low), high: run.high.min(high) });
            }
        }
        Self::union(&overlaps)
    }

    /// The image under `x + k` or `k - x`, without the values that leave 64 bits.
    pub(crate) fn image(&self, map: impl Fn(i64) -> i128) -> Self {
        let image_of = |run: IntRun| {
            let [one_end, other_end] = [run.low, run.high].map(&map);
            Self::between(one_end.min(other_end), one_end.max(other_end))
        };
        match self {
            Self::Range(..) => self.bounds().map_or(Self::EMPTY, image_of),
            Self::Runs(runs) => {
                let images = runs.iter().filter_map(|&run| image_of(run).bounds());
                Self::union(&Vec::from_iter(images))
            }
        }
    }
}

impl From<&IntSet> for Domain {
    fn from(set: &IntSet) -> Self {
        match set {
            &IntSet::Range(low, high) => (low..=high).into(),
            IntSet::Runs(_) => set.runs().map(|run| run.low..=run.high).collect(),
        }
    }
}

/// As FlatZinc writes it.
impl fmt::Display for IntSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        /// A larger set is written as a union of ranges, since its list might not fit in memory.
        const MOST_LISTED: u64 = 1 << 20;

        match self {
            Self::Range(low, high) => write!(f, "{low}..{high}"),
            Self::Runs(_) if self.size() <= MOST_LISTED => {
                let values: Vec<String> = self.values().map(|value| value.to_string()).collect();
                write!(f, "{{{}}}", values.join(","))
            }
            Self::Runs(runs) => {
                let runs: Vec<String> =
                    runs.iter().map(|run| format!("{}..{}", run.low, run.high)).collect();
                f.write_str(&runs.join(" union "))
            }
        }
    }
}
