//! The learner: conflict-driven search on the [engine that learns](crate::learning).
//!
//! | File | Has |
//! |---|---|
//! | `search_loop.rs` | The loop: decide, propagate, and at a conflict learn a clause and jump back |
//! | `steering.rs` | What one call of the loop is to assume and consult, and when the call is to pause |
//! | `activity.rs`, `objective_branching.rs`, `guide/` | What chooses the decisions |
//! | `mirror.rs`, `answers.rs` | What the user's orders and observers see of the engine |
//! | `modes.rs` | When the search restarts, and what chooses the decisions of each run |
//! | `hint_repair.rs` | The search for a first solution near a hint |
//! | `strategies/` | The ways to steer the loop towards the best solution, which take turns |
//! | `neighbourhoods/` | The search near a good solution, which has a learner of its own |
//! | `style.rs`, `outbox.rs`, `sharing.rs`, `parts.rs` | How learners on several threads differ, and help one another |

mod activity;
mod answers;
mod guide;
mod hint_repair;
mod mirror;
mod modes;
pub(crate) mod neighbourhoods;
mod objective_branching;
mod outbox;
mod parts;
mod search_loop;
mod sharing;
mod steering;
pub(crate) mod strategies;
mod style;
#[cfg(test)]
pub(crate) mod tests;
#[cfg(test)]
mod watching;

use std::sync::Arc;

use activity::Activity;
use guide::Guide;
pub(crate) use hint_repair::HintRepair;
use modes::Modes;
pub(crate) use modes::SearchMode;
pub(crate) use outbox::Nogood;
use outbox::Outbox;
pub(crate) use parts::SearchPart;
pub(crate) use steering::Steering;
pub(crate) use style::SearchStyle;

use super::objective::{CostRange, Objective};
use super::plan::Plan;
use super::{Solution, Statistics, Verdict};
use crate::compile::Problem;
use crate::compile::learning::{Encoded, Request};
use crate::heuristics::Decision;
use crate::learning::{Analysis, Fact, Inequality, LearningEngine, Lit, Representation, Side};
use crate::presolve::Premises;
use crate::propagation::budget::Budget;
use crate::propagation::limits::StopReason;
use crate::random::Rng;
use crate::relaxation::{Leanings, LinearModel};
use crate::store::{Domains, IntVar, Layouts};
use crate::structure::CostStructure;

/// The conflicts that a learner may take to find another search's solution for itself. With every
/// variable assumed, only auxiliaries are left to decide.
const CONFLICTS_TO_ADOPT: u64 = 10;

#[derive(Debug)]
pub(crate) struct Learner {
    problem: Arc<Problem>,
    layouts: Layouts,
    pub(crate) engine: LearningEngine,
    analysis: Analysis,
    /// Each of the user's variables, at its index.
    pub(crate) variables: Vec<Representation>,
    /// A selector for each constraint, if they were asked for.
    pub(crate) selectors: Vec<Lit>,
    objective: Option<CompiledObjective>,
    structure: Arc<CostStructure>,
    /// The terms of the cost, with the cost itself on their other side, if it is a sum.
    cost_terms: Option<Inequality>,
    linear_model: Arc<LinearModel>,
    /// The assumptions of the latest search. They are the decisions of the first level.
    assumed: Vec<Fact>,
    /// `None` unless other learners want this one's nogoods.
    outbox: Option<Outbox>,
    /// The nogoods of other learners that it has still to add.
    inbox: Vec<Nogood>,
    /// The latest solution of a relaxation, until somebody takes it.
    pub(crate) leanings: Option<Leanings>,
    /// The bound that propagation alone has given, once a strategy has had a turn.
    first_least_cost: Option<i64>,
    activity: Activity,
    /// `None` unless the user has orders to follow, or an observer to tell.
    guide: Option<Guide>,
    modes: Modes,
    /// Whether a run may start with a decision on the objective, and whether the next decision is
    /// to be that.
    may_probe: bool,
    is_probe_due: bool,
    /// Whether the current run has found a solution.
    has_improved: bool,
    statistics: Statistics,
    /// How many decisions, on average, had no part in recent conflicts. Each is one that
    /// depth-first search would have tried again for nothing.
    pub(crate) idle_decisions: f64,
    #[cfg(test)]
    watched: Option<super::watched::Watched>,
}

/// The objective, and what stands for its variable in the engine.
#[derive(Clone, Copy, Debug)]
struct CompiledObjective {
    objective: Objective,
    representation: Representation,
}

impl CompiledObjective {
    /// From the bounds of the representation.
    fn costs_within(self, (low, high): (i64, i64)) -> CostRange {
        let var = self.objective.var;
        self.objective.costs_between(var.show(low), var.show(high))
    }

    /// What a bound of the objective says in the engine.
    fn fact_for(self, var: IntVar, bound: Decision) -> Fact {
        match bound {
            Decision::AtLeast(least) => self.representation.view_at_least(var, least.into()),
            Decision::AtMost(most) => !self.representation.view_at_least(var, i128::from(most) + 1),
            _ => unreachable!("an objective is only ever bounded"),
        }
    }
}

impl Plan {
    /// What the learning compiler is to make for this plan. `root` is what another search has left
    /// of the domains.
    pub(crate) fn request<'a>(&'a self, root: Option<&'a Domains>) -> Request<'a> {
        Request {
            premises: Premises {
                restrictions: &self.restrictions,
                root,
                wants_implied: true,
                may_rewrite: self.obstacle_to_steering().is_none(),
                named: &self.phases,
            },
            goal: self.objective.map(|objective| (objective.var, objective.is_maximized)),
            may_relax: self.obstacle_to_steering().is_none(),
            keeps_source: self.obstacle_to_optimizing().is_none(),
            ..Request::default()
        }
    }
}

impl Learner {
    pub(crate) fn compile(
        problem: &Arc<Problem>,
        plan: &Plan,
        budget: Budget,
    ) -> Result<Self, StopReason> {
        let encoded = problem.encode(&plan.request(None), budget)?;
        Ok(Self::new(problem, plan, encoded))
    }

    /// The problem has been encoded for the plan.
    pub(crate) fn new(problem: &Arc<Problem>, plan: &Plan, encoded: Encoded) -> Self {
        #[cfg(test)]
        if problem.model.watch.is_some() {
            return Self::watched(problem, plan, encoded);
        }
        Self::unwatched(problem, plan, encoded)
    }

    fn unwatched(problem: &Arc<Problem>, plan: &Plan, encoded: Encoded) -> Self {
        let guide = Guide::new(problem, plan, &encoded);
        let objective = match (plan.objective, encoded.objective) {
            (Some(stated), Some((var, representation))) => {
                Some(CompiledObjective { objective: stated.on(Some(var)), representation })
            }
            _ => None,
        };
        let has_suggestions = guide.as_ref().is_some_and(Guide::has_suggestions);
        let users_restarts = (!plan.is_free() || plan.restarts.is_some()).then(|| plan.restarts());
        let mut analysis = Analysis::default();
        analysis.reduction.limit = problem.tuning.first_clause_limit as usize;
        Self {
            problem: Arc::clone(problem),
            layouts: problem.variables().layouts(),
            activity: Activity::new(&encoded.engine.trail),
            engine: encoded.engine,
            analysis,
            variables: encoded.variables,
            selectors: encoded.selectors,
            objective,
            structure: encoded.structure,
            cost_terms: encoded.cost_terms,
            linear_model: encoded.linear_model,
            assumed: Vec::new(),
            outbox: None,
            inbox: Vec::new(),
            leanings: None,
            first_least_cost: None,
            guide,
            modes: Modes::new(has_suggestions, users_restarts, &problem.tuning),
            may_probe: plan.obstacle_to_steering().is_none(),
            is_probe_due: false,
            has_improved: false,
            statistics: Statistics::default(),
            idle_decisions: 0.0,
            #[cfg(test)]
            watched: None,
        }
    }

    /// Before the search begins: whether only [representatives](crate::presolve::representatives) are to be solutions.
    pub(crate) fn set_switch(&mut self, switch: Lit, is_on: bool) {
        #[cfg(test)]
        let is_on = self.watched_switch(switch, is_on).unwrap_or(is_on);
        self.engine.add_fact(Fact::True(if is_on { switch } else { !switch }));
    }

    /// Before the search begins.
    pub(crate) fn set_style(&mut self, style: SearchStyle, seed: u64) {
        self.activity.fading = style.fading;
        if let Some(mode) = style.favourite_mode {
            self.modes.favour(mode);
        }
        if style.is_scattered {
            self.scatter(seed);
        }
    }

    /// The next decisions are to be anywhere.
    fn scatter(&mut self, seed: u64) {
        self.engine.budget.charge(8 * self.engine.trail.booleans());
        self.activity.scatter(&mut Rng::with_seed(seed));
    }

    #[inline]
    pub(crate) fn work(&self) -> u64 {
        self.engine.budget.work()
    }

    /// The counts so far. The time is left for the caller to fill in.
    pub(crate) fn statistics(&self) -> Statistics {
        Statistics { propagations: self.engine.propagations, ..self.statistics }
    }

    /// Each of the user's variables' values, in the solution that the learner stands at.
    pub(crate) fn values(&self) -> Box<[i64]> {
        let value = |variable: &Representation| {
            let (value, _) = variable.bounds(&self.engine.trail);
            value
        };
        self.variables.iter().map(value).collect()
    }

    pub(crate) fn solution(&self) -> Solution {
        Solution::new(&self.problem.model, self.layouts.clone(), self.values())
    }

    /// The costs that are left at the current node, if it is optimising.
    pub(crate) fn costs(&self) -> Option<CostRange> {
        let compiled = self.objective?;
        Some(compiled.costs_within(compiled.representation.bounds(&self.engine.trail)))
    }

    /// The costs that are left at the root, wherever the search is.
    pub(crate) fn root_costs(&self) -> Option<CostRange> {
        let compiled = self.objective?;
        Some(compiled.costs_within(compiled.representation.root_bounds(&self.engine.trail)))
    }

    /// The side of the objective in which less is better, if it is an integer.
    fn cost_side(&self) -> Option<Side> {
        let CompiledObjective { objective, representation } = self.objective?;
        let Representation::Integer(side) = representation else { return None };
        Some(if objective.var.is_negated() == objective.is_maximized { side } else { !side })
    }

    /// The facts that give one of the user's variables a value. There are none if it cannot have
    /// it.
    fn facts_for_value(&self, index: usize, value: i64) -> impl Iterator<Item = Fact> + use<> {
        self.variables[index]
            .facts(Decision::Equal(value), &self.engine.values)
            .into_iter()
            .flatten()
    }

    /// Makes this the value that one of the user's variables is next given, as far as its clauses allow.
    pub(crate) fn prefer_value(&mut self, index: usize, value: i64) {
        let representation = self.variables[index];
        if let Some(lit) = representation.literal(value, &self.engine.values) {
            self.activity.prefer(lit);
        }
        if let Representation::Integer(side) = representation {
            self.activity.aim_at(side, value);
        }
    }

    /// There must be an objective.
    fn costing_at_most(&self, cost: i64) -> Fact {
        let compiled = self.objective.expect("only an optimisation has costs");
        compiled.fact_for(compiled.objective.var, compiled.objective.at_most(cost))
    }

    fn costing_less_than(&self, cost: i64) -> Fact {
        self.structure
            .ladder
            .next_below(cost)
            .map_or(Fact::NEVER, |most| self.costing_at_most(most))
    }

    /// From now on, only a lower cost will do.
    pub(crate) fn beat(&mut self, cost: i64) {
        #[cfg(test)]
        self.unwatch_if_beaten_by(cost);
        self.return_to_root();
        self.restart();
        self.engine.add_fact(self.costing_less_than(cost));
    }

    /// As [`beat`](Self::beat), for another search's solution.
    pub(crate) fn adopt(&mut self, cost: i64, solution: &Solution) -> Result<(), StopReason> {
        self.find_again(&solution.values)?;
        self.beat(cost);
        Ok(())
    }

    /// Finds another search's solution for itself, to be guided by it. Returns whether it stands at that solution.
    fn find_again(&mut self, values: &[i64]) -> Result<bool, StopReason> {
        let mut facts = Vec::new();
        for (index, &value) in values.iter().enumerate() {
            facts.extend(self.facts_for_value(index, value));
        }
        let verdict =
            self.try_briefly(Steering::assuming(&facts).for_conflicts(CONFLICTS_TO_ADOPT))?;
        Ok(verdict == Verdict::Solution)
    }

    /// Rules out the solutions that have these values of the projection's variables.
    pub(crate) fn exclude(&mut self, values: &[i64], projection: Option<&[bool]>) {
        #[cfg(test)]
        self.unwatch_if_listed_as(values, projection);
        let mut facts = Vec::new();
        for (index, &value) in values.iter().enumerate() {
            if projection.is_none_or(|is_shown| is_shown[index]) {
                facts.extend(self.facts_for_value(index, value));
            }
        }

        let stands_at_it = facts.iter().all(|&fact| self.engine.trail.holds(fact));
        if stands_at_it {
            // The search jumps back only as far as the clause needs, so a list goes on nearby.
            self.analysis.forbid(&mut self.engine, facts, |lit| self.activity.note_open(lit));
            return self.note_backjump();
        }
        self.backjump(0);
        let mut clause = Vec::new();
        for fact in facts {
            let lit = !self.engine.trail.literal_for(fact);
            self.activity.note_open(lit);
            clause.push(lit);
        }
        self.engine.add_clause(clause);
    }

    /// Tells whoever follows the search that it is over.
    pub(crate) fn finish(&mut self) {
        self.backjump(0);
        if let Some(guide) = &mut self.guide {
            guide.note_end();
        }
    }
}
