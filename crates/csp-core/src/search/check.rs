//! The last check of a solution, on the model as it was written. No search has a part in it.

use super::Solution;
use super::objective::Objective;
use super::plan::Plan;
use crate::compile::Problem;
use crate::propagation::budget::Budget;

impl Solution {
    /// `None` if the objective is undefined.
    pub(crate) fn cost(&self, problem: &Problem, objective: Objective) -> Option<i64> {
        let value = match &problem.objective {
            Some(expression) => self.checked_value(expression)?,
            None => self.value(objective.var),
        };
        Some(objective.turned(value))
    }

    /// Whether the solution keeps the declared domains and the assumptions about single variables.
    pub(crate) fn is_within_domains(&self, problem: &Problem, plan: &Plan) -> bool {
        for (indices, domain) in problem.model.declared() {
            if !self.values[indices].iter().all(|&value| domain.contains(value)) {
                return false;
            }
        }
        plan.restrictions.iter().all(|(var, values)| values.contains(self.value(var)))
    }

    /// Panics unless the solution solves the problem, at the cost that its search claims.
    pub(crate) fn check(&self, problem: &Problem, plan: &Plan, claimed: Option<i64>) {
        let is_right = self.is_within_domains(problem, plan)
            && self.satisfies(&problem.constraints, &mut Budget::unlimited()) == Ok(true)
            && plan.objective.and_then(|objective| self.cost(problem, objective)) == claimed;
        assert!(
            is_right,
            "a solution breaks the model: does a closure give two answers for the same values?"
        );
    }
}
