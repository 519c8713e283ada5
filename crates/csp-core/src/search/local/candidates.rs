//! The values that each variable may be given, in a form to draw from.

use std::collections::BTreeMap;

use crate::domain::{Domain, runs};
use crate::flatten::Restriction;
use crate::model::Model;
use crate::propagation::budget::Budget;
use crate::propagation::limits::StopReason;
use crate::random::Rng;

/// A domain whose values are ranked from 0.
#[derive(Debug)]
pub(super) struct RankedDomain {
    pub(super) domain: Domain,
    /// The rank of each run's last value.
    ends: Vec<u64>,
}

impl RankedDomain {
    fn new(domain: Domain) -> Self {
        let mut ends = Vec::with_capacity(domain.runs().len());
        // The rank before 0. A domain may have 2^64 values, so ranks fit where sizes would not.
        let mut end = u64::MAX;
        for run in domain.runs() {
            end = end.wrapping_add(run.last.abs_diff(run.first)).wrapping_add(1);
            ends.push(end);
        }
        Self { domain, ends }
    }

    pub(super) fn last_rank(&self) -> u64 {
        self.ends[self.ends.len() - 1]
    }

    pub(super) fn at(&self, rank: u64) -> i64 {
        let run = self.ends.partition_point(|&end| end < rank);
        self.domain.runs()[run].last.wrapping_sub_unsigned(self.ends[run] - rank)
    }

    /// A random value.
    pub(super) fn any(&self, rng: &mut Rng) -> i64 {
        self.at(rng.u64(..=self.last_rank()))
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
    domains: Vec<RankedDomain>,
    /// For each variable, its place in `domains`. Variable 0 is the one under all constants.
    places: Vec<u32>,
}

impl Candidates {
    /// Restrictions that leave a variable no value are ignored here, and stay broken constraints.
    pub(super) fn new(
        model: &Model,
        restrictions: &[Restriction],
        budget: &mut Budget,
    ) -> Result<Self, StopReason> {
        let mut candidates = Self { domains: vec![RankedDomain::new([0].into())], places: vec![0] };
        for (indices, domain) in model.declared() {
            budget.spend(domain.runs().len() + indices.len())?;
            candidates.places.resize(indices.end, candidates.domains.len() as u32);
            candidates.domains.push(RankedDomain::new(domain.clone()));
        }
        candidates.restrict(restrictions, budget)?;
        Ok(candidates)
    }

    fn restrict(
        &mut self,
        restrictions: &[Restriction],
        budget: &mut Budget,
    ) -> Result<(), StopReason> {
        let mut forbidden = BTreeMap::<usize, Vec<(i128, i128)>>::new();
        for (view, allowed) in restrictions {
            // An auxiliary's value follows from the user's variables.
            if view.index() >= self.variables() {
                continue;
            }
            budget.spend(1 + allowed.runs().len())?;
            let ranges = forbidden.entry(view.index()).or_default();
            for run in allowed.complement().runs() {
                let one_end = view.raw(run.first);
                let other_end = view.raw(run.last);
                let first = one_end.min(other_end).max(i64::MIN.into());
                let last = one_end.max(other_end).min(i64::MAX.into());
                ranges.push((first, last));
            }
        }

        for (variable, ranges) in forbidden {
            let undeclared = self.of(variable).domain.complement();
            budget.spend(undeclared.runs().len() + ranges.len())?;
            let left = undeclared.union(Domain::from_ranges(ranges, false)).complement();
            if !left.runs().is_empty() {
                self.places[variable] = self.domains.len() as u32;
                self.domains.push(RankedDomain::new(left));
            }
        }
        Ok(())
    }

    pub(super) fn variables(&self) -> usize {
        self.places.len()
    }

    pub(super) fn of(&self, variable: usize) -> &RankedDomain {
        &self.domains[self.places[variable] as usize]
    }

    /// The variable's value, if it has no other.
    pub(super) fn only(&self, variable: usize) -> Option<i64> {
        let ranked = self.of(variable);
        (ranked.last_rank() == 0).then(|| ranked.at(0))
    }
}
