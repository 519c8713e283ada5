//! Lets the user's orders make the learner's decisions, and an observer watch it.
//!
//! Both read [`Domains`], so the guide keeps a [mirror](super::mirror) of the engine, level for
//! level.

mod narrator;

use std::sync::Arc;

use narrator::Narrator;

use super::answers::{AnalysedConflict, LearnerLookahead};
use super::mirror::Mirror;
use crate::compile::Problem;
use crate::compile::learning::Encoded;
use crate::heuristics::agenda::Agenda;
use crate::heuristics::history::History;
use crate::heuristics::orders::Orders;
use crate::heuristics::state::SearchPosition;
use crate::heuristics::{Cause, Decision, Failure, LastSolution, MinThenSplit, SearchState, Vsids};
use crate::learning::{Analysis, Fact, LearningEngine, Representation};
use crate::search::plan::Plan;
use crate::search::{Solution, Traversal};
use crate::store::{Domains, IntVar};

/// The work of asking the orders for a decision, and the most that is added for the variables that
/// they choose among, at a unit each.
const WORK_TO_ASK: usize = 40;
const MOST_WORK_TO_SELECT: usize = 128;

#[derive(Debug)]
pub(super) struct Guide {
    problem: Arc<Problem>,
    at: SearchPosition,
    mirror: Mirror,
    /// How many of the engine's levels the domains have.
    level: usize,
    orders: Vec<Orders>,
    /// How many phases are followed in every run, and how many in a run that takes suggestions. The
    /// variables that none names count as a last one.
    binding: usize,
    suggested: usize,
    /// The level at which this run's phases were found to be all decided.
    finished_at: Option<usize>,
    /// The decision that opens the next level.
    entering: Option<(IntVar, Decision)>,
    /// A value that takes two decisions, of which the first has been made.
    half_decided: Option<(IntVar, i64)>,
    /// The variable of the latest decision, if it is one of the user's.
    decided: Option<IntVar>,
    /// The cause of a conflict that the engine puts down to no constraint.
    unnamed_cause: Cause,
    is_optimizing: bool,
    has_solution: bool,
    narrator: Option<Narrator>,
}

impl Guide {
    /// `None` if the plan leaves all to the learner.
    pub(super) fn new(problem: &Arc<Problem>, plan: &Plan, encoded: &Encoded) -> Option<Self> {
        let is_projected = plan.projection.is_some() && plan.binding_phases > 0;
        let orders_all = plan.has_own_orders
            || plan.traversal != Traversal::DepthFirst
            || plan.observer.is_some()
            || is_projected;
        if !orders_all && plan.phases.is_empty() {
            return None;
        }
        let orders = orders_for(plan);

        let mut domains = problem.variables().domains();
        let narrator =
            plan.observer.clone().map(|observer| Narrator::new(observer, plan, &domains));
        let unnamed_cause = unmet_assumption(plan, &domains).unwrap_or(Cause::Constraint);
        for index in 0..domains.first_auxiliary {
            let var = domains.layouts.handle(index);
            let values = encoded.narrowed.declared(index).ranges();
            domains.keep_ranges(var, values).expect("the variable has some of these values");
        }

        let projection = plan.projection.as_deref().filter(|_| orders_all);
        let agenda = Agenda::new(&mut domains, false, &plan.phases, projection);
        Some(Self {
            problem: Arc::clone(problem),
            narrator,
            at: SearchPosition {
                history: History::new(plan.seed, domains.first_auxiliary),
                domains,
                agenda,
            },
            mirror: Mirror::new(&encoded.variables, &encoded.engine),
            level: 0,
            binding: if orders_all { orders.len() } else { plan.binding_phases },
            suggested: if orders_all { orders.len() } else { plan.phases.len() },
            orders,
            finished_at: None,
            entering: None,
            half_decided: None,
            decided: None,
            unnamed_cause,
            is_optimizing: plan.objective.is_some(),
            has_solution: false,
        })
    }

    fn is_binding(&self) -> bool {
        self.binding > 0
    }

    pub(super) fn has_suggestions(&self) -> bool {
        self.suggested > self.binding
    }

    /// Brings the domains up to date, after propagation that has not failed.
    fn catch_up(&mut self, engine: &mut LearningEngine) {
        self.copy_levels(engine);
        if let Some(narrator) = &mut self.narrator {
            narrator.report(&self.at.domains);
        }
        self.narrator.take_if(|narrator| narrator.is_done());
    }

    /// The observer hears of each decision, and of the prunings of all levels but the last.
    fn copy_levels(&mut self, engine: &mut LearningEngine) {
        let SearchPosition { domains, agenda, history } = &mut self.at;
        loop {
            self.mirror.copy_level(self.level, engine, domains);
            if self.level == engine.trail.level() {
                break;
            }
            if let Some(narrator) = &mut self.narrator {
                narrator.report(domains);
                narrator.open_level();
            }
            self.level += 1;
            domains.open_level();
            if let Some((var, decision)) = self.entering.take() {
                self.mirror.copy_level(self.level, engine, domains);
                history.note_branch(domains, agenda);
                if let Some(narrator) = &mut self.narrator {
                    narrator.decide(var, decision);
                }
            }
        }
    }

    /// The next decision, unless the phases that this run follows are all decided.
    pub(super) fn decide(
        &mut self,
        engine: &mut LearningEngine,
        variables: &[Representation],
        takes_suggestions: bool,
    ) -> Option<Fact> {
        let phases = if takes_suggestions { self.suggested } else { self.binding };
        if phases == 0 || self.finished_at.is_some() {
            return None;
        }
        self.catch_up(engine);
        if !self.at.agenda.seek(&mut self.at.domains) || self.at.agenda.phase() >= phases {
            self.finished_at = Some(self.level);
            return None;
        }
        engine.budget.charge(WORK_TO_ASK + self.at.agenda.group_size().min(MOST_WORK_TO_SELECT));

        let domains = &self.at.domains;
        let (var, wanted) = match self.half_decided.take() {
            Some((var, value)) if !domains.is_fixed(var) && domains.contains(var, value) => {
                (var, Decision::Equal(value))
            }
            _ => self.ask_orders(engine, variables),
        };
        let representation = variables[var.index()];
        let decision = self.as_one_fact(var, wanted, representation, engine);
        self.note_decision(var, decision);
        let facts = representation.facts(decision.beneath(var)?, &engine.values)?;
        Some(facts[0])
    }

    /// A level opens with one fact, so a decision on a value with no literal is made by a bound
    /// instead.
    fn as_one_fact(
        &mut self,
        var: IntVar,
        decision: Decision,
        representation: Representation,
        engine: &LearningEngine,
    ) -> Decision {
        let (Decision::Equal(value) | Decision::NotEqual(value)) = decision else {
            return decision;
        };
        if representation.literal(var.raw(value) as i64, &engine.values).is_some() {
            return decision;
        }
        let is_least = value == self.at.domains.min(var);
        match decision {
            Decision::Equal(_) if is_least => Decision::AtMost(value),
            Decision::Equal(_) => {
                self.half_decided = Some((var, value));
                Decision::AtLeast(value)
            }
            _ if is_least => Decision::AtLeast(value + 1),
            _ => Decision::AtMost(value - 1),
        }
    }

    fn ask_orders(
        &mut self,
        engine: &mut LearningEngine,
        variables: &[Representation],
    ) -> (IntVar, Decision) {
        let orders = &mut self.orders[self.at.agenda.phase()];
        let lookahead = &mut LearnerLookahead {
            problem: &self.problem,
            engine,
            variables,
            mirror: &mut self.mirror,
        };
        let state = &mut SearchState { at: &mut self.at, lookahead };
        let var = orders.variable.select(state).unwrap_or_else(|| state.at.agenda.first());
        (var, orders.value.decide(var, state))
    }

    /// The decision opens the next level. The domains must have all the levels before that.
    fn note_decision(&mut self, var: IntVar, decision: Decision) {
        self.entering = Some((var, decision));
        self.decided = (var.index() < self.at.domains.first_auxiliary).then_some(var);
    }

    /// After the analysis of a conflict, and before the jump.
    pub(super) fn note_conflict(
        &mut self,
        engine: &mut LearningEngine,
        analysis: &Analysis,
        takes_suggestions: bool,
    ) {
        if !self.is_binding() && !takes_suggestions {
            return;
        }
        if self.narrator.is_some() {
            self.copy_levels(engine);
        }
        let is_optimal = self.is_optimizing && self.has_solution && engine.trail.level() == 0;
        let blame = AnalysedConflict {
            problem: &self.problem,
            engine,
            analysis,
            mirror: &self.mirror,
            layouts: &self.at.domains.layouts,
            unnamed_cause: if is_optimal { Cause::Bound } else { self.unnamed_cause },
        };
        self.at.history.note_failure(|| blame.suspects(), &mut self.at.agenda);
        let failure =
            Failure { decided: self.decided.filter(|_| engine.trail.level() > 0), blame: &blame };
        for orders in &mut self.orders {
            orders.variable.on_failure(&failure);
        }
        if let Some(narrator) = &mut self.narrator {
            narrator.fail(&self.at.domains, &failure);
        }
    }

    /// After the analysis of a conflict that has a clause, and before the jump.
    pub(super) fn note_clause(&mut self, engine: &LearningEngine, nogood: &[Fact]) {
        self.unnamed_cause = Cause::LearntClause;
        let Some(narrator) = &mut self.narrator else { return };
        let clause = self.mirror.clause_against(nogood, engine, &self.at.domains);
        let asserted = self.mirror.denial_of(nogood[0], engine, &self.at.domains);
        let level_of = |&fact: &Fact| engine.trail.level_of(engine.trail.position_of(fact));
        let target = nogood[1..].iter().map(level_of).max().unwrap_or(0);
        let is_jump = target + 1 < engine.trail.level();
        narrator.learn(&clause, asserted, is_jump);
    }

    pub(super) fn note_solution(&mut self, engine: &mut LearningEngine) {
        self.catch_up(engine);
        self.has_solution = true;
        self.unnamed_cause = Cause::LearntClause;
        for orders in &mut self.orders {
            orders.value.on_solution(&self.at.domains);
        }
        if let Some(narrator) = &mut self.narrator {
            narrator.succeed(&Solution::of(&self.problem.model, &self.at.domains));
        }
    }

    /// The engine has gone back to this level.
    pub(super) fn note_backjump(&mut self, level: usize) {
        self.entering = None;
        self.half_decided = None;
        self.finished_at.take_if(|finished_at| *finished_at > level);
        if self.level <= level {
            return;
        }
        for _ in level..self.level {
            self.at.domains.undo_level();
        }
        if let Some(narrator) = &mut self.narrator {
            narrator.go_back(self.level - level);
        }
        self.level = level;
    }

    pub(super) fn note_end(&mut self) {
        if let Some(narrator) = &mut self.narrator {
            narrator.end();
        }
    }

    /// The phases that are followed may have changed.
    pub(super) fn start_over(&mut self) {
        self.finished_at = None;
    }

    pub(super) fn note_restart(&mut self) {
        self.start_over();
        self.at.history.note_restart(&mut self.at.agenda);
        for orders in &mut self.orders {
            orders.variable.on_restart();
            orders.value.on_restart();
        }
        if let Some(narrator) = &mut self.narrator {
            narrator.restart();
        }
    }
}

/// The plan's orders, with the learner's own for the other variables if the search is free.
fn orders_for(plan: &Plan) -> Vec<Orders> {
    let mut orders = plan.orders.clone();
    if plan.is_free() {
        orders[plan.phases.len()] = Orders::new(Vsids, LastSolution::new(MinThenSplit::default()));
    }
    // The learner's own searches around a hint could not be shown, so the orders try its values.
    if let Some(hint) = &plan.hint
        && plan.observer.is_some()
    {
        for orders in &mut orders {
            orders.start_from(Arc::clone(hint));
        }
    }
    orders
}

/// The cause of a failure at the root, if the assumptions leave a variable no value.
fn unmet_assumption(plan: &Plan, declared: &Domains) -> Option<Cause> {
    if plan.restrictions.is_empty() {
        return None;
    }
    let mut domains = declared.clone();
    for (var, values) in plan.restrictions.iter() {
        if domains.keep_ranges(*var, values.ranges()).is_err() {
            return Some(Cause::Assumption(var.underlying()));
        }
    }
    None
}
