//! What a search has learnt about each variable. A measure is kept only once someone has read it.

use std::sync::{Arc, OnceLock};

use fastrand::Rng;

use super::agenda::Agenda;
use crate::propagation::graph::Scopes;
use crate::store::Domains;

/// At each decision, all earlier activity fades by this factor.
const FADING: f64 = 0.999;
/// At each failure, all earlier ones fade by this.
const CONFLICT_FADING: f64 = 0.95;
const RESCALE_AT: f64 = 1e100;

#[derive(Clone, Debug)]
pub(crate) struct History {
    pub(super) degrees: OnceLock<Vec<u32>>,
    pub(super) scopes: OnceLock<Arc<Scopes>>,
    failures: OnceLock<Vec<u64>>,
    /// Each with the credit that it last got. The credit grows, in place of all else fading.
    activities: OnceLock<Vec<(f64, f64)>>,
    credit: f64,
    /// The same for the failures that each has taken part in.
    conflicts: OnceLock<Vec<f64>>,
    conflict_credit: f64,
    /// Drawn again at each restart.
    lots: OnceLock<Vec<u64>>,
    lots_seed: u64,
    pub(super) rng: Rng,
    variables: usize,
}

impl History {
    pub(crate) fn new(seed: u64, variables: usize) -> Self {
        let mut rng = Rng::with_seed(seed);
        let (degrees, scopes, failures, activities, conflicts, lots) = Default::default();
        Self {
            degrees,
            scopes,
            failures,
            activities,
            credit: 1.0,
            conflicts,
            conflict_credit: 1.0,
            lots,
            lots_seed: rng.u64(..),
            rng,
            variables,
        }
    }

    #[inline]
    pub(super) fn failures(&self, index: usize) -> u64 {
        self.failures.get_or_init(|| vec![0; self.variables])[index]
    }

    /// In a unit that shrinks as the search goes on, so only ratios mean anything.
    #[inline]
    pub(super) fn activity(&self, index: usize) -> f64 {
        self.activities.get_or_init(|| vec![(1.0, 0.0); self.variables])[index].0
    }

    #[inline]
    pub(super) fn conflict_activity(&self, index: usize) -> f64 {
        self.conflicts.get_or_init(|| vec![0.0; self.variables])[index]
    }

    pub(super) fn lot(&self, index: usize) -> u64 {
        let draw = || {
            let mut rng = Rng::with_seed(self.lots_seed);
            (0..self.variables).map(|_| rng.u64(..)).collect()
        };
        self.lots.get_or_init(draw)[index]
    }

    /// After the first branch of a choice has been propagated, whether or not it failed.
    #[inline(always)]
    pub(crate) fn note_branch(&mut self, domains: &Domains, agenda: &mut Agenda) {
        if self.activities.get_mut().is_some() {
            self.credit_changes(domains, agenda);
        }
    }

    fn credit_changes(&mut self, domains: &Domains, agenda: &mut Agenda) {
        let Some(activities) = self.activities.get_mut() else { return };
        self.credit /= FADING;
        for index in domains.changed_in_level() {
            let (activity, last_credit) = &mut activities[index];
            if std::mem::replace(last_credit, self.credit) != self.credit {
                *activity += self.credit;
                agenda.note_change(index);
            }
        }
        if self.credit > RESCALE_AT {
            self.credit /= RESCALE_AT;
            activities.iter_mut().for_each(|it| *it = (it.0 / RESCALE_AT, 0.0));
            (0..self.variables).for_each(|index| agenda.note_change(index));
        }
    }

    /// `suspects` lists the variables of the constraint that failed, and is called only if they count.
    #[inline]
    pub(crate) fn note_failure<S: Iterator<Item = usize>>(
        &mut self,
        suspects: impl FnOnce() -> S,
        agenda: &mut Agenda,
    ) {
        let (mut failures, mut conflicts) = (self.failures.get_mut(), self.conflicts.get_mut());
        if failures.is_none() && conflicts.is_none() {
            return;
        }
        for index in suspects() {
            failures.iter_mut().for_each(|it| it[index] += 1);
            conflicts.iter_mut().for_each(|it| it[index] += self.conflict_credit);
            agenda.note_change(index);
        }
        let Some(conflicts) = conflicts else { return };
        self.conflict_credit /= CONFLICT_FADING;
        if self.conflict_credit > RESCALE_AT {
            self.conflict_credit /= RESCALE_AT;
            conflicts.iter_mut().for_each(|it| *it /= RESCALE_AT);
            (0..self.variables).for_each(|index| agenda.note_change(index));
        }
    }

    pub(crate) fn note_restart(&mut self, agenda: &mut Agenda) {
        if self.lots.take().is_some() {
            self.lots_seed = self.rng.u64(..);
            (0..self.variables).for_each(|index| agenda.note_change(index));
        }
    }
}
