//! Branch and bound: once there is a solution, the search looks only for better ones.

use super::Goal;
use crate::flatten::OBJECTIVE;
use crate::heuristics::Decision;
use crate::model::Model;
use crate::store::{Domains, IntVar, Wipeout};

/// A value of the objective, turned so that less is better.
pub(crate) type Minimand = i64;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Objective {
    pub(super) var: IntVar,
    pub(super) is_maximized: bool,
    best: Option<Minimand>,
    /// How much more than the least improvement the next run will try for first.
    probe_step: u64,
}

impl Objective {
    pub(crate) fn new(var: IntVar, is_maximized: bool) -> Self {
        Self { var, is_maximized, best: None, probe_step: 0 }
    }

    /// An objective that is no variable of the model gets one when it is compiled.
    pub(crate) fn on(self, compiled: Option<IntVar>) -> Self {
        Self { var: compiled.unwrap_or(self.var), ..self }
    }

    pub(crate) fn goal(&self, model: &Model) -> Goal {
        let is_users = !self.var.is_constant() && self.var.index() < model.next_index();
        Goal {
            name: if is_users { model.name(self.var) } else { OBJECTIVE.into() },
            variable: is_users.then(|| self.var.underlying()),
            is_maximized: self.is_maximized,
        }
    }

    /// Its value in a solution.
    pub(crate) fn value(&self, domains: &Domains) -> i64 {
        domains.min(self.var)
    }

    /// A value as a cost, or back. Complementing reverses the order and, unlike negating, fits.
    pub(super) fn turned(&self, value: i64) -> i64 {
        if self.is_maximized { !value } else { value }
    }

    /// The least and the greatest cost that are left.
    pub(crate) fn costs(&self, domains: &Domains) -> (Minimand, Minimand) {
        self.costs_between((domains.min(self.var), domains.max(self.var)))
    }

    pub(super) fn costs_between(&self, ends: (i64, i64)) -> (Minimand, Minimand) {
        let (one, other) = (self.turned(ends.0), self.turned(ends.1));
        (one.min(other), one.max(other))
    }

    pub(super) fn at_most(&self, cost: Minimand) -> Decision {
        if self.is_maximized { Decision::AtLeast(!cost) } else { Decision::AtMost(cost) }
    }

    /// From now on, only a lower cost will do.
    pub(crate) fn beat(&mut self, cost: Minimand) {
        self.best = Some(self.best.map_or(cost, |best| best.min(cost)));
    }

    #[inline(never)]
    pub(crate) fn enforce(&self, domains: &mut Domains) -> Result<(), Wipeout> {
        let Some(best) = self.best else { return Ok(()) };
        self.at_most(best.checked_sub(1).ok_or(Wipeout)?).apply(self.var, domains)
    }

    /// Doubles the step after a run that found a solution, and drops it after one that did not.
    pub(crate) fn note_run(&mut self, has_improved: bool) {
        self.probe_step = if has_improved { self.probe_step.saturating_mul(2) | 1 } else { 0 };
    }

    /// A first decision that probes for a gain of at most half the costs left. Without it, a wide
    /// objective could take a solution for each of its values.
    pub(crate) fn probe(
        &self,
        (least, greatest): (Minimand, Minimand),
    ) -> Option<(IntVar, Decision)> {
        let length = self.probe_step.min(greatest.abs_diff(least).div_ceil(2));
        (length > 0).then(|| (self.var, self.at_most(greatest.wrapping_sub_unsigned(length))))
    }
}
