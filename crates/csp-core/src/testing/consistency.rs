//! The definitions of the levels of consistency, as checks.

use super::instance::{Checked, Holds, ValueSets, product};
use crate::Consistency;

/// The bounds check tries every tuple between the bounds, so it passes over wider nodes.
const MOST_TUPLES: u64 = 2000;

impl Consistency {
    /// `sets` are the domains of the constraint's scope.
    pub(super) fn check(self, sets: &ValueSets, holds: &Holds<'_>) -> Checked {
        let offender = match self {
            Self::Value => taken_value(sets),
            Self::Bounds => hulls(sets).and_then(|hulls| {
                let ends = sets.iter().map(|set| vec![set[0], set[set.len() - 1]]).collect();
                unsupported(&ends, &hulls, holds)
            }),
            Self::Domain => unsupported(sets, sets, holds),
        };
        offender.map_or(Ok(()), |(position, value)| {
            Err(format!("not {self:?} consistent: {value} is left at {position} in {sets:?}"))
        })
    }
}

fn each_value(sets: &ValueSets) -> impl Iterator<Item = (usize, i64)> {
    sets.iter().enumerate().flat_map(|(position, set)| set.iter().map(move |&it| (position, it)))
}

fn taken_value(sets: &ValueSets) -> Option<(usize, i64)> {
    each_value(sets).find(|&(position, value)| {
        sets.iter().enumerate().any(|(other, set)| other != position && set == &[value])
    })
}

fn unsupported(asked: &ValueSets, within: &ValueSets, holds: &Holds<'_>) -> Option<(usize, i64)> {
    let solutions: Vec<_> = product(within).into_iter().filter(|tuple| holds(tuple)).collect();
    each_value(asked).find(|&(position, value)| solutions.iter().all(|it| it[position] != value))
}

fn hulls(sets: &ValueSets) -> Option<ValueSets> {
    let ranges = sets.iter().map(|set| set[0]..=set[set.len() - 1]);
    let sizes = ranges.clone().map(|range| range.end().abs_diff(*range.start()).saturating_add(1));
    (sizes.fold(1, u64::saturating_mul) <= MOST_TUPLES)
        .then(|| ranges.map(Vec::from_iter).collect())
}
