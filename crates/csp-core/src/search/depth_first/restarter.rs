//! When a run of the search is over, and what it has ruled out.

use super::nogoods::{Nogoods, RefutedDecision};
use crate::heuristics::Decision;
use crate::propagation::Atom;
use crate::search::cutoffs::{Cutoffs, RestartPolicy};
use crate::store::IntVar;

const NEVER: u64 = u64::MAX;

#[derive(Clone, Debug)]
pub(super) struct Restarter {
    pub(super) cutoffs: Cutoffs,
    /// The search's count of failures at which this run is over.
    pub(super) ends_at: u64,
    pub(super) has_improved: bool,
    /// The decisions refuted on the current branch, from the root down.
    pub(super) refuted: Vec<RefutedDecision>,
    pub(super) nogoods: Nogoods,
    /// The first decision of this run, until it is made.
    pub(super) probe: Option<(IntVar, Decision)>,
}

impl Restarter {
    pub(super) fn new(restarts: RestartPolicy) -> Self {
        let cutoffs = restarts.cutoffs();
        Self {
            ends_at: cutoffs.current(),
            cutoffs,
            has_improved: false,
            refuted: Vec::new(),
            nogoods: Nogoods::default(),
            probe: None,
        }
    }

    #[inline]
    pub(super) fn is_over(&self, failures: u64) -> bool {
        failures >= self.ends_at
    }

    #[inline]
    pub(super) fn note_refuted(&mut self, depth: usize, atom: Atom) {
        if self.ends_at != NEVER {
            // Whatever was refuted below this decision is implied now.
            while self.refuted.last().is_some_and(|refuted| refuted.depth > depth) {
                self.refuted.pop();
            }
            self.refuted.push(RefutedDecision { depth, atom });
        }
    }

    /// An optimisation restarts at once. A list stops restarting, so that it repeats no solution.
    pub(super) fn note_solution(&mut self, is_optimizing: bool) {
        self.has_improved = true;
        self.ends_at = if is_optimizing && self.ends_at != NEVER { 0 } else { NEVER };
    }

    /// For a search whose count of failures starts again from 0.
    pub(super) fn forget_failures(&mut self, failures: u64) {
        if self.ends_at != NEVER {
            self.ends_at = self.ends_at.saturating_sub(failures);
        }
    }
}
