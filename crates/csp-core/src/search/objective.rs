//! Branch and bound: once there is a solution, the search looks only for better ones.
//!
//! A *cost* is a value of the objective, turned so that less is better.

use super::Goal;
use crate::flatten::OBJECTIVE;
use crate::heuristics::Decision;
use crate::model::Model;
use crate::store::{Domains, IntVar, Wipeout};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Objective {
    pub(crate) var: IntVar,
    pub(crate) is_maximized: bool,
    best_cost: Option<i64>,
    /// How much more than the least improvement the next run will try for first.
    probe_step: u64,
}

/// The costs that are left.
#[derive(Clone, Copy, Debug)]
pub(crate) struct CostRange {
    pub(crate) least: i64,
    pub(crate) most: i64,
}

impl CostRange {
    pub(crate) fn width(self) -> u64 {
        self.most.abs_diff(self.least)
    }
}

impl Objective {
    pub(crate) fn new(var: IntVar, is_maximized: bool) -> Self {
        Self { var, is_maximized, best_cost: None, probe_step: 0 }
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

    /// A value as a cost, or back. Complementing reverses the order and, unlike negating, fits.
    pub(crate) fn turned(&self, value: i64) -> i64 {
        if self.is_maximized { !value } else { value }
    }

    pub(crate) fn costs(&self, domains: &Domains) -> CostRange {
        self.costs_between(domains.min(self.var), domains.max(self.var))
    }

    /// The costs of the values between these two, in either order.
    pub(super) fn costs_between(&self, one: i64, other: i64) -> CostRange {
        let [one, other] = [one, other].map(|value| self.turned(value));
        CostRange { least: one.min(other), most: one.max(other) }
    }

    pub(super) fn at_most(&self, cost: i64) -> Decision {
        if self.is_maximized { Decision::AtLeast(!cost) } else { Decision::AtMost(cost) }
    }

    /// From now on, only a lower cost will do.
    pub(crate) fn beat(&mut self, cost: i64) {
        self.best_cost = Some(self.best_cost.map_or(cost, |best| best.min(cost)));
    }

    #[inline(never)]
    pub(crate) fn enforce(&self, domains: &mut Domains) -> Result<(), Wipeout> {
        let Some(best) = self.best_cost else { return Ok(()) };
        let most = best.checked_sub(1).ok_or(Wipeout)?;
        self.at_most(most).apply(self.var, domains)
    }

    /// Doubles the step after a run that found a solution, and drops it after one that did not.
    pub(crate) fn note_run(&mut self, has_improved: bool) {
        self.probe_step = if has_improved { self.probe_step.saturating_mul(2) | 1 } else { 0 };
    }

    /// A first decision that probes for a gain of at most half the costs left. Without it, a wide
    /// objective could take a solution for each of its values.
    pub(crate) fn probe(&self, costs: CostRange) -> Option<(IntVar, Decision)> {
        let gain = self.probe_step.min(costs.width().div_ceil(2));
        (gain > 0).then(|| (self.var, self.at_most(costs.most.wrapping_sub_unsigned(gain))))
    }
}
