//! The values that each variable may be given, in a form to draw from.

use std::collections::BTreeMap;

use crate::domain::{Domain, runs};
use crate::flatten::Restriction;
use crate::model::Model;
use crate::propagation::budget::Budget;
use crate::propagation::limits::StopReason;

/// A domain whose values are ranked from 0.
#[derive(Debug)]
pub(super) struct Ranked {
    pub(super) domain: Domain,
    /// The rank of each run's last value.
    ends: Vec<u64>,
}

impl Ranked {
    fn new(domain: Domain) -> Self {
        let ends = domain.runs().iter().scan(u64::MAX, |end, run| {
            *end = end.wrapping_add(run.last.abs_diff(run.first)).wrapping_add(1);
            Some(*end)
        });
        Self { ends: ends.collect(), domain }
    }

    pub(super) fn last_rank(&self) -> u64 {
        self.ends[self.ends.len() - 1]
    }

    pub(super) fn at(&self, rank: u64) -> i64 {
        let run = self.ends.partition_point(|&end| end < rank);
        self.domain.runs()[run].last.wrapping_sub_unsigned(self.ends[run] - rank)
    }
}

/// The value of a set that is closest to `target`. `None` if it has none.
pub(super) fn nearest(set: &Domain, target: i64) -> Option<i64> {
    let runs = set.runs();
    let above = (target <= runs.last()?.last).then(|| runs::at_or_above(runs, target));
    let below = (target >= runs[0].first).then(|| runs::at_or_below(runs, target));
    above.into_iter().chain(below).min_by_key(|value| value.abs_diff(target))
}

#[derive(Debug)]
pub(super) struct Candidates {
    domains: Vec<Ranked>,
    /// For each variable, its place in `domains`. The first is the one under all constants.
    places: Vec<u32>,
}

impl Candidates {
    /// Restrictions that leave a variable no value are ignored here, and stay broken constraints.
    pub(super) fn new(
        model: &Model,
        restrictions: &[Restriction],
        budget: &mut Budget,
    ) -> Result<Self, StopReason> {
        let (mut domains, mut places) = (vec![Ranked::new([0].into())], vec![0]);
        for (indices, domain) in model.declared() {
            budget.spend(domain.runs().len() + indices.len())?;
            places.resize(indices.end, domains.len() as u32);
            domains.push(Ranked::new(domain.clone()));
        }

        let mut forbidden = BTreeMap::<usize, Vec<(i128, i128)>>::new();
        // The others are on auxiliaries, whose values follow from the rest.
        for (view, allowed) in restrictions.iter().filter(|it| it.0.index() < places.len()) {
            budget.spend(1 + allowed.runs().len())?;
            let outside = allowed.complement();
            forbidden.entry(view.index()).or_default().extend(outside.runs().iter().map(|run| {
                let (one, other) = (view.raw(run.first), view.raw(run.last));
                (one.min(other).max(i64::MIN.into()), one.max(other).min(i64::MAX.into()))
            }));
        }
        for (index, ranges) in forbidden {
            let undeclared = domains[places[index] as usize].domain.complement();
            budget.spend(undeclared.runs().len() + ranges.len())?;
            let left = undeclared.union(Domain::from_ranges(ranges, false)).complement();
            if !left.runs().is_empty() {
                places[index] = domains.len() as u32;
                domains.push(Ranked::new(left));
            }
        }
        Ok(Self { domains, places })
    }

    pub(super) fn variables(&self) -> usize {
        self.places.len()
    }

    pub(super) fn of(&self, variable: usize) -> &Ranked {
        &self.domains[self.places[variable] as usize]
    }

    /// The variable's value, if it has no other.
    pub(super) fn only(&self, variable: usize) -> Option<i64> {
        let ranked = self.of(variable);
        (ranked.last_rank() == 0).then(|| ranked.at(0))
    }
}
