//! What it takes to run the search in turns with others.

use super::DepthFirst;
use crate::propagation::limits::Clock;
use crate::search::Solution;
use crate::search::objective::Minimand;
use crate::store::Domains;

impl DepthFirst {
    pub(crate) fn decisions(&self) -> u64 {
        self.statistics.decisions
    }

    /// The cost of the solution at which it has paused, if it is optimising.
    pub(crate) fn cost(&self) -> Option<Minimand> {
        Some(self.plan.objective.as_ref()?.costs(self.domains()).0)
    }

    /// The solution at which it has paused. That of an optimisation is checked on the model.
    pub(crate) fn checked_solution(&self) -> Solution {
        let solution = self.solution();
        if self.plan.objective.is_some() {
            solution.check(&self.problem, &self.plan, self.cost());
        }
        solution
    }

    /// Tells it of another search's solution.
    pub(crate) fn beat(&mut self, cost: Minimand) {
        #[cfg(test)]
        self.unwatch_if_beaten_by(cost);
        self.plan.objective.iter_mut().for_each(|objective| objective.beat(cost));
    }

    pub(crate) fn clock(&mut self) -> &mut Clock {
        &mut self.inference.engine.clock
    }

    /// In the learner's unit, as near as the counts tell.
    pub(crate) fn work(&self) -> u64 {
        let (engine, decisions) = (&self.inference.engine, self.statistics.decisions);
        let steps = (engine.propagations + decisions) * Clock::STEP as u64;
        60 * decisions + 20 * engine.propagations + engine.clock.spent().saturating_sub(steps) / 2
    }

    /// The domains above all its open choices. They hold every solution that it has still to find.
    pub(crate) fn root(&self) -> Domains {
        let mut domains = self.at.domains.clone();
        self.choices.iter().for_each(|_| domains.undo_level());
        domains
    }
}
