//! The last check of a solution, on the model as it was written. No search has a part in it.

use super::Solution;
use super::objective::{Minimand, Objective};
use super::plan::Plan;
use crate::compile::Problem;
use crate::propagation::limits::Clock;

impl Solution {
    /// `None` if the objective is undefined.
    pub(super) fn cost(&self, problem: &Problem, objective: Objective) -> Option<Minimand> {
        let value = match &problem.objective {
            Some(expression) => self.checked_value(expression)?,
            None => self.value(objective.var),
        };
        Some(objective.turned(value))
    }

    /// Whether it keeps the declared domains and the assumptions about single variables.
    pub(super) fn is_within_domains(&self, problem: &Problem, plan: &Plan) -> bool {
        for (indices, domain) in problem.model.declared() {
            if !self.values[indices].iter().all(|&value| domain.contains(value)) {
                return false;
            }
        }
        plan.restrictions.iter().all(|(var, values)| values.contains(self.value(var)))
    }

    /// Panics unless it solves the problem, at the cost that its search claims.
    pub(super) fn check(&self, problem: &Problem, plan: &Plan, claimed: Option<Minimand>) {
        let is_right = self.is_within_domains(problem, plan)
            && self.satisfies(&problem.constraints, &mut Clock::unlimited()) == Ok(true)
            && plan.objective.and_then(|objective| self.cost(problem, objective)) == claimed;
        assert!(
            is_right,
            "a solution breaks the model: does a closure give two answers for the same values?"
        );
    }
}
