//! The [watched](crate::watch) solution, as one question sees it.

use std::sync::Arc;

use super::Solution;
use super::plan::Plan;
use crate::compile::Problem;
use crate::propagation::budget::Budget;
use crate::store::Domains;
use crate::watch::SolutionWatch;

#[derive(Clone, Debug)]
pub(crate) struct Watched {
    pub(crate) watch: Arc<SolutionWatch>,
    pub(super) solution: Solution,
    /// The solution's cost, in an optimisation.
    pub(crate) cost: Option<i64>,
}

impl Watched {
    /// `None` if there is no watch, or if the question itself rules the solution out.
    pub(crate) fn of(problem: &Problem, plan: &Plan) -> Option<Self> {
        Self::whatever_the_constraints(problem, plan).filter(|watched| {
            watched.solution.satisfies(&problem.constraints, &mut Budget::unlimited()) == Ok(true)
        })
    }

    /// For a search that can switch constraints off.
    pub(super) fn whatever_the_constraints(problem: &Problem, plan: &Plan) -> Option<Self> {
        let model = &problem.model;
        let watch = model.watch.clone().filter(|watch| watch.values.len() == model.next_index())?;
        let solution =
            Solution::new(model, model.flat_variables().ok()?.layouts(), watch.values.clone());
        let cost = match plan.objective {
            Some(objective) => Some(solution.cost(problem, objective)?),
            None => None,
        };
        solution.is_within_domains(problem, plan).then_some(Self { watch, solution, cost })
    }

    pub(super) fn is_in(&self, domains: &Domains) -> bool {
        let mut values = self.solution.values.iter().enumerate();
        values.all(|(index, &value)| domains.contains(domains.layouts.handle(index), value))
    }

    /// Whether a search that must beat this cost may rightly exclude the solution.
    pub(super) fn is_beaten_by(&self, cost: i64) -> bool {
        self.cost.is_some_and(|own| cost <= own)
    }

    /// Whether a list that has these values has the solution.
    pub(super) fn is_listed_as(&self, values: &[i64], projection: Option<&[bool]>) -> bool {
        let is_shown = |index: &usize| projection.is_none_or(|is_shown| is_shown[*index]);
        (0..values.len()).filter(is_shown).all(|index| values[index] == self.watch.values[index])
    }
}
