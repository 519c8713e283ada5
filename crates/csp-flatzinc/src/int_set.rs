//! Sets of integers. An infinite one is cut off at the ends of 64 bits.

use std::fmt;
use std::sync::Arc;

use csp_core::Domain;

/// The first and the last of some consecutive values.
pub(crate) type Run = (i64, i64);

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum IntSet {
    /// Both ends are included. It is empty if they cross.
    Range(i64, i64),
    /// Two or more, ascending, with holes between them.
    Runs(Arc<[Run]>),
}

impl IntSet {
    pub(crate) const EVERYTHING: Self = Self::Range(i64::MIN, i64::MAX);
    const EMPTY: Self = Self::Range(1, 0);

    pub(crate) fn of(values: impl IntoIterator<Item = i64>) -> Self {
        Self::union(values.into_iter().map(|it| (it, it)))
    }

    pub(crate) fn union(ranges: impl IntoIterator<Item = Run>) -> Self {
        let union: Domain = ranges.into_iter().map(|(low, high)| low..=high).collect();
        let runs: Vec<Run> = union.ranges().map(|it| it.into_inner()).collect();
        match runs[..] {
            [] => Self::EMPTY,
            [(low, high)] => Self::Range(low, high),
            _ => Self::Runs(runs.into()),
        }
    }

    /// The part of the range that fits 64 bits.
    pub(crate) fn between(low: i128, high: i128) -> Self {
        match (low.max(i64::MIN.into()).try_into(), high.min(i64::MAX.into()).try_into()) {
            (Ok(low), Ok(high)) => Self::Range(low, high),
            _ => Self::EMPTY,
        }
    }

    pub(crate) fn runs(&self) -> impl Iterator<Item = Run> {
        let (alone, several) = match self {
            Self::Range(..) => (self.bounds(), &[][..]),
            Self::Runs(runs) => (None, &runs[..]),
        };
        alone.into_iter().chain(several.iter().copied())
    }

    /// `None` if it is empty.
    pub(crate) fn bounds(&self) -> Option<Run> {
        match self {
            &Self::Range(low, high) => (low <= high).then_some((low, high)),
            Self::Runs(runs) => Some((runs[0].0, runs[runs.len() - 1].1)),
        }
    }

    /// The run that holds the value.
    pub(crate) fn run_at(&self, value: i64) -> Option<Run> {
        let run = match self {
            Self::Range(..) => self.bounds(),
            Self::Runs(runs) => runs.get(runs.partition_point(|it| it.1 < value)).copied(),
        };
        run.filter(|&(low, high)| low <= value && value <= high)
    }

    pub(crate) fn contains(&self, value: i64) -> bool {
        self.run_at(value).is_some()
    }

    /// The number of values, or `u64::MAX` if that is more.
    pub(crate) fn size(&self) -> u64 {
        let sizes = self.runs().map(|(low, high)| high.abs_diff(low).saturating_add(1));
        sizes.fold(0, u64::saturating_add)
    }

    pub(crate) fn values(&self) -> impl Iterator<Item = i64> {
        self.runs().flat_map(|(low, high)| low..=high)
    }

    pub(crate) fn intersection(&self, other: &Self) -> Self {
        match (self, other) {
            (&Self::Range(a, b), &Self::Range(c, d)) => Self::Range(a.max(c), b.min(d)),
            (set @ Self::Runs(runs), &Self::Range(low, high))
            | (&Self::Range(low, high), set @ Self::Runs(runs))
                if low <= runs[0].0 && runs[runs.len() - 1].1 <= high =>
            {
                set.clone()
            }
            (Self::Runs(runs), other) | (other, Self::Runs(runs)) => {
                Self::union(other.runs().flat_map(|(low, high)| {
                    let from = &runs[runs.partition_point(|it| it.1 < low)..];
                    let overlapping = from.iter().take_while(move |it| it.0 <= high);
                    overlapping.map(move |it| (it.0.max(low), it.1.min(high)))
                }))
            }
        }
    }

    /// The image under `x + k` or `k - x`, without the values that leave 64 bits.
    pub(crate) fn image(&self, map: impl Fn(i64) -> i128) -> Self {
        let image =
            |(low, high): Run| Self::between(map(low).min(map(high)), map(low).max(map(high)));
        match self {
            Self::Range(..) => self.bounds().map_or(Self::EMPTY, image),
            Self::Runs(_) => Self::union(self.runs().filter_map(|it| image(it).bounds())),
        }
    }
}

impl From<&IntSet> for Domain {
    fn from(set: &IntSet) -> Self {
        match set {
            &IntSet::Range(low, high) => (low..=high).into(),
            IntSet::Runs(_) => set.runs().map(|(low, high)| low..=high).collect(),
        }
    }
}

/// As FlatZinc writes it.
impl fmt::Display for IntSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const MOST_LISTED: u64 = 1 << 20;
        match self {
            Self::Range(low, high) => write!(f, "{low}..{high}"),
            Self::Runs(_) if self.size() <= MOST_LISTED => {
                let values: Vec<String> = self.values().map(|it| it.to_string()).collect();
                write!(f, "{{{}}}", values.join(","))
            }
            Self::Runs(runs) => {
                let runs: Vec<String> =
                    runs.iter().map(|it| format!("{}..{}", it.0, it.1)).collect();
                f.write_str(&runs.join(" union "))
            }
        }
    }
}
