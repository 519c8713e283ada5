//! The values that each variable may be given, in a form to draw from.

use crate::domain::{Domain, runs};
use crate::flat::Variables;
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
    pub(super) fn new(variables: &Variables, budget: &mut Budget) -> Result<Self, StopReason> {
        let mut candidates = Self { domains: Vec::new(), places: Vec::new() };
        for variable in 0..variables.len() {
            let domain = variables.declared(variable);
            budget.spend(domain.runs().len())?;
            candidates.add(domain);
        }
        Ok(candidates)
    }

    /// Adds a variable, and returns its index.
    pub(super) fn add(&mut self, domain: &Domain) -> usize {
        if self.domains.last().is_none_or(|last| last.domain != *domain) {
            self.domains.push(RankedDomain::new(domain.clone()));
        }
        self.places.push(self.domains.len() as u32 - 1);
        self.places.len() - 1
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
