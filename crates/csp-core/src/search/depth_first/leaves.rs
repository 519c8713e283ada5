//! Who is told of a dead end, and of a solution.

use super::DepthFirst;
use super::inference::DeadEnd;
use crate::heuristics::Failure;
use crate::heuristics::state::SearchPosition;
use crate::search::Solution;

impl DepthFirst {
    #[inline(always)]
    pub(super) fn note_failure(&mut self) {
        self.statistics.failures += 1;
        self.progress.finish(self.share);
        let SearchPosition { domains, agenda, history } = &mut self.at;
        let engine = &self.inference.engine;
        history.note_failure(|| engine.suspects(domains, &mut self.suspects), agenda);

        let failure = Failure {
            decided: self.decided.filter(|var| var.index() < domains.first_auxiliary),
            blame: &DeadEnd { problem: &self.problem, engine, domains, unmet: &self.unmet },
        };
        for orders in &mut self.plan.orders {
            orders.variable.on_failure(&failure);
        }
        if let Some(tracer) = &self.tracer {
            tracer.fail(&failure);
        }
    }

    pub(super) fn note_solution(&mut self) {
        #[cfg(test)]
        self.unwatch_if_found();
        let domains = &self.at.domains;
        self.statistics.solutions += 1;
        self.progress.finish(self.share);
        for orders in &mut self.plan.orders {
            orders.value.on_solution(domains);
        }
        if let Some(tracer) = &self.tracer {
            tracer.succeed(&Solution::of(&self.problem.model, domains));
        }
        if let Some(objective) = &mut self.plan.objective {
            objective.beat(objective.costs(domains).least);
        }
        self.restarter.probe = None;
        self.restarter.note_solution(self.plan.objective.is_some());
    }
}
