//! What a search has learnt about each variable. A measure is kept only once an order has read it.
//!
//! - *Failures*, for dom/wdeg (Boussemart and others, 2004): each variable of a constraint that
//!   fails gains 1.
//! - *Activity* (Michel and Van Hentenryck, 2012): each variable that a decision narrows gains a
//!   credit.
//! - *Conflict activity*, for VSIDS (Moskewicz and others, 2001): each variable of a failure gains
//!   a credit.
//!
//! Both activities fade. Rather than shrink every score, each step makes the credit grow.

use std::sync::{Arc, OnceLock};

use crate::random::{Rng, RngCell};

use super::agenda::Agenda;
use super::open_degrees::OpenDegrees;
use crate::propagation::graph::Scopes;
use crate::store::Domains;

/// At each decision, all earlier activity fades by this factor, so about the last 1,000 count.
const FADING: f64 = 0.999;
/// At each failure, all earlier ones fade by this factor, so about the last 20 count.
const CONFLICT_FADING: f64 = 0.95;
/// A credit above this is scaled down with all its scores, long before a float would overflow.
const RESCALE_AT: f64 = 1e100;

#[derive(Clone, Copy, Debug)]
struct VarActivity {
    score: f64,
    /// The credit that the variable last got, so that one decision credits it only once.
    last_credit: f64,
}

impl VarActivity {
    const INITIAL: Self = Self { score: 1.0, last_credit: 0.0 };
}

#[derive(Clone, Debug)]
pub(crate) struct History {
    pub(super) degrees: OnceLock<Vec<u32>>,
    pub(super) scopes: OnceLock<Arc<Scopes>>,
    pub(super) open_degrees: OpenDegrees,
    failures: OnceLock<Vec<u64>>,
    activities: OnceLock<Vec<VarActivity>>,
    credit: f64,
    /// Each variable's conflict activity.
    conflicts: OnceLock<Vec<f64>>,
    conflict_credit: f64,
    /// Each variable's key in the random order, drawn again at each restart.
    lots: OnceLock<Vec<u64>>,
    lots_seed: u64,
    pub(super) rng: RngCell,
    variables: usize,
}

impl History {
    pub(crate) fn new(seed: u64, variables: usize) -> Self {
        let rng = RngCell::with_seed(seed);
        Self {
            degrees: OnceLock::new(),
            scopes: OnceLock::new(),
            open_degrees: OpenDegrees::default(),
            failures: OnceLock::new(),
            activities: OnceLock::new(),
            credit: 1.0,
            conflicts: OnceLock::new(),
            conflict_credit: 1.0,
            lots: OnceLock::new(),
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
        self.activities.get_or_init(|| vec![VarActivity::INITIAL; self.variables])[index].score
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

    /// Whether an order has read a measure that each node adds to.
    #[inline]
    pub(crate) fn follows_nodes(&self) -> bool {
        self.failures.get().is_some()
            || self.conflicts.get().is_some()
            || self.activities.get().is_some()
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
            let activity = &mut activities[index];
            if activity.last_credit != self.credit {
                activity.last_credit = self.credit;
                activity.score += self.credit;
                agenda.note_change(index);
            }
        }

        if self.credit > RESCALE_AT {
            self.credit /= RESCALE_AT;
            for activity in activities {
                activity.score /= RESCALE_AT;
                activity.last_credit = 0.0;
            }
            self.note_all_changed(agenda);
        }
    }

    /// `suspects` lists the variables of the constraint that failed, and is called only if they
    /// count.
    #[inline]
    pub(crate) fn note_failure<S: Iterator<Item = usize>>(
        &mut self,
        suspects: impl FnOnce() -> S,
        agenda: &mut Agenda,
    ) {
        let mut failures = self.failures.get_mut();
        let mut conflicts = self.conflicts.get_mut();
        if failures.is_none() && conflicts.is_none() {
            return;
        }
        for index in suspects() {
            if let Some(failures) = &mut failures {
                failures[index] += 1;
            }
            if let Some(conflicts) = &mut conflicts {
                conflicts[index] += self.conflict_credit;
            }
            agenda.note_change(index);
        }

        let Some(conflicts) = conflicts else { return };
        self.conflict_credit /= CONFLICT_FADING;
        if self.conflict_credit > RESCALE_AT {
            self.conflict_credit /= RESCALE_AT;
            for score in conflicts {
                *score /= RESCALE_AT;
            }
            self.note_all_changed(agenda);
        }
    }

    pub(crate) fn note_restart(&mut self, agenda: &mut Agenda) {
        if self.lots.take().is_some() {
            self.lots_seed = self.rng.u64(..);
            self.note_all_changed(agenda);
        }
    }

    fn note_all_changed(&self, agenda: &mut Agenda) {
        for index in 0..self.variables {
            agenda.note_change(index);
        }
    }
}
