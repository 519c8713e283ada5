//! Searches for models of one structure, which need no engine. They only propose: each proposal is checked on the model.

mod method;
mod patterns;
mod tabu;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use super::Solution;
use super::objective::{Minimand, Objective};
use super::plan::Plan;
use crate::compile::{Problem, lines, shop};
use crate::flat::Variables;
use crate::propagation::limits::{Clock, StopReason};
use method::{Meter, Method};
use patterns::Patterns;
use tabu::Tabu;

/// It is promising for so much work, and until it has had this many times the work at which it last paid.
const FIRST_WORK: u64 = 20_000_000;
const PATIENCE: u64 = 6;

#[derive(Debug)]
pub(super) struct Specialist {
    method: Box<dyn Method>,
    problem: Arc<Problem>,
    variables: Variables,
    objective: Objective,
    meter: Meter,
    /// The best cost that it knows of, and its work when it last lowered that or raised its bound.
    known: Option<Minimand>,
    paid_at: u64,
}

impl Specialist {
    /// `None` if the model has no structure that one of them knows.
    pub(super) fn new(
        problem: &Arc<Problem>,
        plan: &Plan,
        mut clock: Clock,
    ) -> Result<Option<Self>, StopReason> {
        let (Some(objective), restrictions) = (plan.objective, &plan.restrictions) else {
            return Ok(None);
        };
        let shop = if objective.is_maximized {
            None
        } else {
            shop::read(problem, restrictions, objective.var, &mut clock)?
        };
        let method: Option<Box<dyn Method>> = match shop {
            Some(shop) => Tabu::new(shop, plan.seed).map(|it| Box::new(it) as _),
            None => lines::decompose(
                problem,
                restrictions,
                (objective.var, objective.is_maximized),
                &mut clock,
            )?
            .map(|it| Box::new(Patterns::new(it, plan.seed)) as _),
        };
        Ok(method.and_then(|method| {
            let (variables, meter) =
                (problem.variables_within(restrictions)?, Meter { clock, work: 0 });
            Some(Self {
                method,
                problem: Arc::clone(problem),
                variables,
                objective,
                meter,
                known: None,
                paid_at: 0,
            })
        }))
    }

    pub(super) fn name(&self) -> &'static str {
        self.method.name()
    }

    pub(super) fn work(&self) -> u64 {
        self.meter.work
    }

    pub(super) fn bound(&self) -> Option<Minimand> {
        self.method.bound()
    }

    /// Whether it has had less than its share, given the work of the other searches.
    pub(super) fn is_due(&self, others: u64) -> bool {
        let is_promising = self.work() < FIRST_WORK + PATIENCE * self.paid_at;
        let share = if is_promising { 3.0 } else { 0.3 };
        (self.work() as f64) < share * (others + self.method.head_start()) as f64
    }

    /// Returns any solution that beats the best.
    pub(super) fn advance(
        &mut self,
        best: Option<&(Minimand, Solution)>,
        work: u64,
    ) -> Result<Option<(Minimand, Solution)>, StopReason> {
        if let Some((cost, solution)) = best.filter(|it| self.known != Some(it.0)) {
            self.known = Some(*cost);
            self.method.go_on_from(&solution.values, &mut self.meter)?;
        }
        // With no solution yet, a limit must not find it polishing one that nobody has seen.
        if self.known.is_none()
            && let Some(first) = self.checked_proposal()?
        {
            return Ok(Some(first));
        }
        let (until, bound) = (self.work() + work, self.bound());
        while self.work() < until {
            self.method.step(&mut self.meter)?;
        }
        if self.bound() > bound {
            self.paid_at = self.work();
        }
        self.checked_proposal()
    }

    /// The method's latest proposal, if that is a solution and beats the best.
    fn checked_proposal(&mut self) -> Result<Option<(Minimand, Solution)>, StopReason> {
        let Some(proposal) = self.method.propose() else { return Ok(None) };
        let mut values = Box::from_iter(
            (0..self.variables.len()).map(|index| self.variables.declared(index).bounds().0),
        );
        for (index, value) in proposal.into_iter().filter(|it| it.0 < self.variables.len()) {
            if !self.variables.declared(index).contains(value) {
                return Ok(None);
            }
            values[index] = value;
        }
        let solution = Solution::new(&self.problem.model, self.variables.layouts(), values);
        let cost = solution.cost(&self.problem, self.objective);
        let cost = cost.filter(|&cost| self.known.is_none_or(|known| cost < known));
        if cost.is_none()
            || !solution.satisfies(&self.problem.constraints, &mut self.meter.clock)?
        {
            return Ok(None);
        }
        (self.known, self.paid_at) = (cost, self.work());
        Ok(cost.zip(Some(solution)))
    }
}
