//! The learner's search loop: decide, propagate, and at a conflict learn a clause and jump back.

mod activity;
mod answers;
mod assumptions;
mod cores;
mod freeing;
mod greed;
mod guide;
mod hints;
mod mirror;
mod neighbourhoods;
mod optimizer;
#[cfg(feature = "parallel")]
mod parts;
mod probing;
mod relaxing;
mod rerouting;
mod runs;
mod sharing;
#[cfg(test)]
pub(crate) mod tests;
#[cfg(test)]
mod watching;

use std::sync::Arc;

use activity::Activity;
use greed::Greed;
use guide::Guide;
pub(crate) use optimizer::Optimizer;
#[cfg(feature = "parallel")]
pub(crate) use parts::Part;
use runs::{Runs, Style};
use sharing::Outbox;

use super::objective::{Minimand, Objective};
use super::plan::Plan;
use super::{Solution, Statistics};
use crate::compile::Problem;
use crate::compile::learning::{Encoded, Request};
use crate::heuristics::Decision;
use crate::learning::{Analysis, Engine, Fact, Inequality, Lit, Relaxation, Representation, Side};
use crate::propagation::limits::{Clock, StopReason};
use crate::store::{IntVar, Layouts};

/// So that a few long jumps do not hide that most are short.
const MOST_BYSTANDERS: usize = 10;

/// Why the loop paused.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Verdict {
    Solution,
    /// No solution is left under the assumptions.
    Refuted,
    OutOfWork,
}

#[derive(Debug)]
pub(crate) struct ConflictDriven {
    problem: Arc<Problem>,
    layouts: Layouts,
    pub(crate) engine: Engine,
    pub(crate) analysis: Analysis,
    /// Each of the user's variables, at its index.
    pub(crate) variables: Vec<Representation>,
    /// One for each constraint, if they were asked for.
    pub(crate) selectors: Vec<Lit>,
    objective: Option<(Objective, Representation)>,
    cost_terms: Option<Inequality>,
    /// They are the decisions of the first level. If they are soft, those that are false by their turn
    /// are passed over.
    assumptions: Vec<Fact>,
    are_assumptions_soft: bool,
    /// It pauses, as if out of work, when it has had this many conflicts in all.
    conflict_limit: u64,
    /// There while the search consults it at each node.
    relaxation: Option<Box<Relaxation>>,
    /// There while it decides the terms of the cost first.
    greed: Option<Greed>,
    /// There if other searches want its nogoods.
    outbox: Option<Outbox>,
    activity: Activity,
    guide: Option<Guide>,
    runs: Runs,
    may_probe: bool,
    /// Whether a run has found a solution since the last probe, and whether it is time for the next.
    has_improved: bool,
    is_probe_due: bool,
    pub(crate) decision_limit: u64,
    statistics: Statistics,
    /// How many decisions, on average, had no part in recent conflicts. Each is one that depth-first
    /// search would have tried again for nothing.
    pub(crate) bystanders: f64,
    #[cfg(test)]
    watched: Option<super::watched::Watched>,
}

impl ConflictDriven {
    pub(crate) fn new(
        problem: &Arc<Problem>,
        plan: &Plan,
        request: Request<'_>,
        clock: Clock,
    ) -> Result<Self, StopReason> {
        let learner = Self::compile(problem, plan, request, clock)?;
        #[cfg(test)]
        let learner = learner.watching(plan, request);
        Ok(learner)
    }

    fn compile(
        problem: &Arc<Problem>,
        plan: &Plan,
        request: Request<'_>,
        clock: Clock,
    ) -> Result<Self, StopReason> {
        let goal = plan.objective.map(|it| (it.var, it.is_maximized));
        let request = Request { restrictions: &plan.restrictions, goal, ..request };
        let encoded = problem.encode(&request, clock)?;
        let guide = Guide::new(problem, plan, &encoded);
        let Encoded { engine, variables, objective, cost_terms, selectors, .. } = encoded;
        let objective = plan.objective.map(|it| match objective {
            Some((var, representation)) => (it.on(Some(var)), representation),
            None => (it, variables[it.var.index()]),
        });
        let is_shaped = !plan.is_free() && guide.as_ref().is_some_and(Guide::is_binding);
        let restarts = (is_shaped || plan.restarts.is_some()).then(|| plan.restarts());
        let mut analysis = Analysis::default();
        analysis.forgetting.limit = problem.paced(analysis.forgetting.limit as u64) as usize;
        Ok(Self {
            problem: Arc::clone(problem),
            layouts: problem.model.flat_variables().expect("they have been checked").layouts(),
            activity: Activity::new(&engine.trail),
            runs: Runs::new(guide.as_ref().is_some_and(Guide::has_suggestions), restarts, problem),
            may_probe: plan.may_probe() && !is_shaped && plan.observer.is_none(),
            engine,
            analysis,
            variables,
            selectors,
            objective,
            cost_terms,
            assumptions: Vec::new(),
            are_assumptions_soft: false,
            conflict_limit: u64::MAX,
            relaxation: None,
            greed: None,
            outbox: None,
            guide,
            has_improved: false,
            is_probe_due: false,
            decision_limit: plan.decision_limit,
            statistics: Statistics::default(),
            bystanders: 0.0,
            #[cfg(test)]
            watched: None,
        })
    }

    pub(crate) fn statistics(&self) -> Statistics {
        Statistics { propagations: self.engine.propagations, ..self.statistics }
    }

    /// Each of the user's variables' values, in the solution at which it has paused.
    pub(crate) fn values(&self) -> Box<[i64]> {
        self.variables.iter().map(|it| it.bounds(&self.engine.trail).0).collect()
    }

    pub(crate) fn solution(&self) -> Solution {
        Solution::new(&self.problem.model, self.layouts.clone(), self.values())
    }

    /// The least and the greatest cost that are left, if it is optimising.
    pub(crate) fn costs(&self) -> Option<(Minimand, Minimand)> {
        let (objective, representation) = self.objective?;
        let (low, high) = representation.bounds(&self.engine.trail);
        Some(objective.costs_between((objective.var.show(low), objective.var.show(high))))
    }

    /// The same at the root, wherever the search is.
    fn root_costs(&self) -> Option<(Minimand, Minimand)> {
        let (objective, representation) = self.objective?;
        let (low, high) = representation.root_bounds(&self.engine.trail);
        Some(objective.costs_between((objective.var.show(low), objective.var.show(high))))
    }

    /// What a bound of the objective says in the engine.
    fn fact_for(&self, (var, decision): (IntVar, Decision)) -> Fact {
        match (self.objective, decision) {
            (Some((_, own)), Decision::AtLeast(bound)) => own.view_at_least(var, bound.into()),
            (Some((_, own)), Decision::AtMost(bound)) => {
                !own.view_at_least(var, i128::from(bound) + 1)
            }
            _ => unreachable!("an objective is only ever bounded"),
        }
    }

    /// From now on, only a lower cost will do.
    pub(crate) fn beat(&mut self, cost: Minimand) {
        let Some((objective, _)) = self.objective else { return };
        #[cfg(test)]
        self.unwatch_if_beaten_by(cost);
        self.backjump(0);
        self.restart();
        let better = cost.checked_sub(1).map(|it| (objective.var, objective.at_most(it)));
        self.engine.add_fact(better.map_or(Fact::NEVER, |it| self.fact_for(it)));
    }

    /// Rules out the solutions that have these values of the projection's variables.
    pub(crate) fn exclude(&mut self, values: &[i64], projection: Option<&[bool]>) {
        #[cfg(test)]
        self.unwatch_if_listed_as(values, projection);
        let shown = (0..values.len()).filter(|&index| projection.is_none_or(|it| it[index]));
        let facts = shown.flat_map(|it| {
            self.variables[it].facts(Decision::Equal(values[it]), &self.engine.values)
        });
        let facts = Vec::from_iter(facts.flatten());
        if facts.iter().all(|&it| self.engine.trail.holds(it)) {
            self.analysis.forbid(&mut self.engine, facts, |lit| self.activity.note_open(lit));
            return self.note_backjump();
        }
        self.backjump(0);
        let literals =
            Vec::from_iter(facts.into_iter().map(|it| !self.engine.trail.literal_for(it)));
        literals.iter().for_each(|&lit| self.activity.note_open(lit));
        self.engine.add_clause(literals);
    }

    /// Runs to a verdict, or until the engine's work has reached `until`. It cannot go on after a
    /// limit other than that on decisions.
    pub(crate) fn advance(&mut self, until: u64) -> Result<Verdict, StopReason> {
        loop {
            let followed = self
                .engine
                .propagate()
                .and_then(|()| self.make_assumptions())
                .and_then(|()| self.relax(until));
            if let Err(halt) = followed {
                halt.stop_reason().map_or(Ok(()), Err)?;
                if !self.learn() {
                    return Ok(Verdict::Refuted);
                }
            } else if self.analysis.forgetting.is_due() {
                self.forget();
            } else if self.runs.is_over() {
                self.restart();
            } else if self.engine.work >= until || self.statistics.conflicts >= self.conflict_limit
            {
                return Ok(Verdict::OutOfWork);
            } else if let Some(decision) = self.choose() {
                if self.statistics.decisions >= self.decision_limit {
                    self.note_backjump();
                    return Err(StopReason::DecisionLimit);
                }
                self.statistics.decisions += 1;
                debug_assert!(
                    !self.engine.trail.holds(decision) && !self.engine.trail.holds(!decision)
                );
                self.engine.open_level();
                self.engine.decide(decision);
                self.engine.work += 24;
                self.statistics.peak_depth =
                    self.statistics.peak_depth.max(self.engine.trail.level());
            } else {
                self.note_solution();
                return Ok(Verdict::Solution);
            }
        }
    }

    fn style(&self) -> Style {
        if self.assumptions.is_empty() { self.runs.style() } else { Style::Stable }
    }

    /// The side of the objective in which less is better, if it is an integer.
    fn cost_side(&self) -> Option<Side> {
        let (objective, Representation::Integer(side)) = self.objective? else { return None };
        Some(if objective.var.is_negated() == objective.is_maximized { side } else { !side })
    }

    /// `None` if all is fixed.
    fn choose(&mut self) -> Option<Fact> {
        if self.assumptions.is_empty()
            && std::mem::take(&mut self.is_probe_due)
            && let Some(probe) = self.objective.and_then(|it| it.0.probe(self.costs()?))
        {
            return Some(self.fact_for(probe));
        }
        if let Some(decision) = self.follow_relaxation() {
            return Some(decision);
        }
        if let Some(decision) = self.greed.as_mut().and_then(|it| it.choose(&self.engine.trail)) {
            return Some(decision);
        }
        let style = self.style();
        let guided = self
            .guide
            .as_mut()
            .and_then(|it| it.decide(&mut self.engine, &self.variables, style == Style::Suggested));
        let trail = &self.engine.trail;
        let follows_best = style != Style::Focused;
        guided
            .or_else(|| self.activity.choose_literal(trail, follows_best).map(Fact::from))
            .or_else(|| {
                let cost = self.cost_side().filter(|&it| trail.low(it) < trail.high(it))?;
                Some(self.activity.towards_least(cost, trail))
            })
            .or_else(|| self.activity.choose_bound(trail))
    }

    /// After a conflict. Returns false if that needs no decision but the assumptions.
    fn learn(&mut self) -> bool {
        let (level, floor) = (self.engine.trail.level(), self.floor());
        self.statistics.failures += 1;
        self.statistics.conflicts += 1;
        let has_clause = self.analysis.analyze(&mut self.engine, floor);
        #[cfg(test)]
        self.watch_conflict(has_clause);
        let takes_suggestions = self.style() == Style::Suggested;
        if let Some(guide) = &mut self.guide {
            guide.note_conflict(&mut self.engine, &self.analysis, takes_suggestions);
        }
        if !has_clause {
            self.backjump(0);
            if self.analysis.nogood.is_empty() {
                // This also replaces the conflict, whose reason is gone with its level.
                self.engine.add_fact(Fact::NEVER);
            }
            return false;
        }
        if let Some(guide) = &mut self.guide {
            guide.note_clause(&self.engine, &self.analysis.nogood);
        }
        let decision = self.engine.trail.entries[self.engine.trail.start_of(level)].fact;

        for &fact in &self.analysis.met {
            if let Fact::True(lit) = fact {
                self.activity.reward(lit);
            }
        }
        self.outbox.iter_mut().for_each(|it| it.consider(&self.analysis, floor, &self.engine));
        // One level of assumptions stands for many decisions.
        let glue = self.analysis.glue;
        self.analysis.glue += 4 * floor as u32;
        self.analysis.learn(&mut self.engine, |lit| self.activity.note_open(lit));
        for (&lit, fact) in self.analysis.clause.iter().zip(&self.analysis.nogood) {
            if matches!(fact, Fact::AtLeast(..)) {
                self.activity.reward(lit);
            }
        }
        self.activity.fade(decision);
        self.runs.note_conflict(glue);
        self.statistics.learnt_clauses += 1;
        if self.assumptions.is_empty() {
            let bystanders = (level - glue as usize).min(MOST_BYSTANDERS) as f64;
            self.bystanders +=
                (bystanders - self.bystanders) / self.statistics.learnt_clauses.min(1000) as f64;
        }
        self.statistics.backjumps += u64::from(self.engine.trail.level() + 1 < level);
        self.note_backjump();
        true
    }

    fn note_solution(&mut self) {
        self.statistics.solutions += 1;
        self.has_improved = true;
        if self.objective.is_some() {
            self.activity.note_solution(&self.engine.trail);
        }
        self.guide.iter_mut().for_each(|it| it.note_solution(&mut self.engine));
    }

    fn forget(&mut self) {
        if self.engine.trail.level() > 0 {
            self.backjump(0);
        } else {
            self.analysis.forgetting.forget(&mut self.engine);
        }
    }

    fn restart(&mut self) {
        self.backjump(self.floor());
        self.statistics.restarts += 1;
        self.runs.advance(self.engine.work, self.has_improved);
        self.guide.iter_mut().for_each(Guide::note_restart);
        if let Some((objective, _)) = &mut self.objective {
            objective.note_run(self.has_improved);
            self.is_probe_due = self.may_probe;
        }
        self.has_improved = false;
    }

    pub(crate) fn backjump(&mut self, level: usize) {
        self.engine.backjump(level, |lit| self.activity.note_open(lit));
        self.note_backjump();
    }

    pub(crate) fn end(&mut self) {
        self.backjump(0);
        self.guide.iter_mut().for_each(Guide::note_end);
    }

    fn note_backjump(&mut self) {
        self.activity.note_backjump();
        self.greed.iter_mut().for_each(Greed::note_backjump);
        self.guide.iter_mut().for_each(|it| it.note_backjump(self.engine.trail.level()));
    }
}
