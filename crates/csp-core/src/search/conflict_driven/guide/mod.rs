//! Lets the user's orders make the learner's decisions, and an observer watch it.

mod narrator;

use std::sync::Arc;

use narrator::Narrator;

use super::answers::{Conflicted, Trial};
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
    /// The decision that opens the next level, and the second half of one that takes two.
    entering: Option<(IntVar, Decision)>,
    rest: Option<(IntVar, i64)>,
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
        let mut orders = plan.orders.clone();
        if plan.is_free() {
            orders[plan.phases.len()] =
                Orders::new(Vsids, LastSolution::new(MinThenSplit::default()));
        }
        // The learner's own searches around a hint could not be shown, so the orders try its values.
        if let Some(hint) = plan.hint.as_ref().filter(|_| plan.observer.is_some()) {
            for orders in &mut orders {
                orders.start_from(Arc::clone(hint));
            }
        }
        let mut domains = problem.variables().domains();
        let narrator =
            plan.observer.clone().map(|observer| Narrator::new(observer, plan, &domains));
        let unnamed_cause = unmet_assumption(plan, &domains).unwrap_or(Cause::Constraint);
        for index in 0..domains.first_auxiliary {
            let values = encoded.narrowed.declared(index).ranges();
            domains
                .keep_ranges(domains.layouts.handle(index), values)
                .expect("it has some of them");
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
            rest: None,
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
        engine.budget.charge(40 + self.at.agenda.group_size().min(128));
        let rest = self.rest.take().filter(|&(var, value)| {
            !self.at.domains.is_fixed(var) && self.at.domains.contains(var, value)
        });
        let (var, decision) = rest.map_or_else(
            || self.ask_orders(engine, variables),
            |(var, value)| (var, Decision::Equal(value)),
        );
        let (own, domains) = (variables[var.index()], &self.at.domains);
        let has_literal = |value| own.literal(var.raw(value) as i64, &engine.values).is_some();
        // A value with no literal is reached by its bounds.
        let decision = match decision {
            Decision::Equal(value) if !has_literal(value) && value == domains.min(var) => {
                Decision::AtMost(value)
            }
            Decision::Equal(value) if !has_literal(value) => {
                self.rest = Some((var, value));
                Decision::AtLeast(value)
            }
            Decision::NotEqual(value) if !has_literal(value) && value == domains.min(var) => {
                Decision::AtLeast(value + 1)
            }
            Decision::NotEqual(value) if !has_literal(value) => Decision::AtMost(value - 1),
            _ => decision,
        };
        self.note_decision(var, decision);
        Some(own.facts(decision.beneath(var)?, &engine.values)?[0])
    }

    fn ask_orders(
        &mut self,
        engine: &mut LearningEngine,
        variables: &[Representation],
    ) -> (IntVar, Decision) {
        let orders = &mut self.orders[self.at.agenda.phase()];
        let lookahead =
            &mut Trial { problem: &self.problem, engine, variables, mirror: &mut self.mirror };
        let state = &mut SearchState { at: &mut self.at, lookahead };
        let var = orders.variable.select(state).unwrap_or_else(|| state.at.agenda.first());
        (var, orders.value.decide(var, state))
    }

    /// It opens the next level. The domains must have all before that.
    pub(super) fn note_decision(&mut self, var: IntVar, decision: Decision) {
        self.entering = Some((var, decision));
        self.decided = Some(var).filter(|it| it.index() < self.at.domains.first_auxiliary);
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
        let blame = Conflicted {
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
        self.orders.iter_mut().for_each(|it| it.variable.on_failure(&failure));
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
        let level_of = |&fact: &Fact| engine.trail.level_of(engine.trail.locate(fact).0);
        let target = nogood[1..].iter().map(level_of).max().unwrap_or(0);
        narrator.learn(&clause, asserted, target + 1 < engine.trail.level());
    }

    pub(super) fn note_solution(&mut self, engine: &mut LearningEngine) {
        self.catch_up(engine);
        self.has_solution = true;
        self.unnamed_cause = Cause::LearntClause;
        self.orders.iter_mut().for_each(|it| it.value.on_solution(&self.at.domains));
        if let Some(narrator) = &mut self.narrator {
            narrator.succeed(&Solution::of(&self.problem.model, &self.at.domains));
        }
    }

    /// The engine has gone back to this level.
    pub(super) fn note_backjump(&mut self, level: usize) {
        (self.entering, self.rest) = (None, None);
        self.finished_at.take_if(|it| *it > level);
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
