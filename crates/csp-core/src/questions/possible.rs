//! Which values are in some solution.

use std::collections::HashMap;
use std::sync::Arc;

use super::{Deduction, Solver};
use crate::compile::learning::Request;
use crate::domain::Domain;
use crate::domain::runs::ValueRun;
use crate::flatten::Restriction;
use crate::heuristics::{Decision, SearchState, ValueOrder};
use crate::propagation::limits::{Clock, StopReason};
use crate::search::conflict_driven::{ConflictDriven, Verdict};
use crate::search::plan::Plan;
use crate::store::IntVar;

/// Depth-first search leaves a question to the learner after so many more decisions than there are
/// variables.
const PATIENCE: u64 = 2000;

impl Solver {
    /// Leaves these variables just the values that they have in some solution. The others keep
    /// what propagation then leaves them.
    ///
    /// Each search looks for a solution with new values for as many of them as it can. Hard ones go
    /// to one [learner](crate::Learning), which keeps what it learns from each.
    ///
    /// ```
    /// use csp_core::{Deduction, Model};
    ///
    /// let mut model = Model::new();
    /// let (x, y) = (model.int("x", 0..1000), model.int("y", 0..1000));
    /// model.require((30 * x + 70 * y).equals(1000));
    ///
    /// let Deduction::Remaining(left) = model.solver()?.possible_values([x]) else { panic!() };
    /// assert!(left.values(x).eq([3, 10, 17, 24, 31]));
    /// # Ok::<(), csp_core::ModelError>(())
    /// ```
    ///
    /// # Panics
    ///
    /// If a variable is of another model.
    pub fn possible_values(&self, vars: impl IntoIterator<Item = impl Into<IntVar>>) -> Deduction {
        // A constant has its value in some solution just if there is one.
        let vars = vars.into_iter().map(Into::into).chain([0.into()]);
        let vars: Vec<IntVar> = vars.map(IntVar::underlying).collect();
        vars.iter().for_each(|&var| self.model().assert_owns(var));
        let mut survey = Survey {
            solver: self,
            clock: self.start_clock(),
            restrictions: self.plan.restrictions.to_vec(),
            unseen: Unseen::default(),
            learner: None,
        };
        let root = match survey.deduce() {
            Deduction::Remaining(root) => root,
            settled => return settled,
        };
        survey.unseen = Unseen(Arc::new(vars.iter().map(|&var| (var, root.domain(var))).collect()));
        match vars.into_iter().try_for_each(|var| survey.settle(var)) {
            Ok(()) => survey.deduce(),
            Err(reason) => Deduction::Stopped(reason),
        }
    }
}

/// For each variable that is asked about, its values that no solution has had yet. As a value
/// order, it tries those first.
#[derive(Clone, Default)]
struct Unseen(Arc<HashMap<IntVar, Domain>>);

impl ValueOrder for Unseen {
    fn decide(&mut self, var: IntVar, state: &mut SearchState<'_>) -> Decision {
        let own = var.underlying();
        let mut ranges = self.0.get(&own).into_iter().flat_map(Domain::ranges);
        let new =
            ranges.find_map(|it| state.at_or_above(own, *it.start()).filter(|raw| raw <= it.end()));
        Decision::Equal(new.map_or(state.min(var), |raw| var.show(raw)))
    }
}

struct Survey<'a> {
    solver: &'a Solver,
    clock: Clock,
    /// The solver's own, and then those against values that are in no solution.
    restrictions: Vec<Restriction>,
    unseen: Unseen,
    /// It is built once depth-first search finds a question hard, and then answers all the rest.
    learner: Option<ConflictDriven>,
}

impl Survey<'_> {
    fn plan(&self, extra: Option<Restriction>) -> Plan {
        let restrictions = self.restrictions.iter().cloned().chain(extra).collect();
        Plan { restrictions, ..self.solver.plan.clone() }
    }

    fn deduce(&self) -> Deduction {
        let plan = Plan { textbook: None, ..self.plan(None) };
        Deduction::of(self.solver.search_with(plan, self.clock.clone()))
    }

    /// Finds a solution for each of a variable's unseen values that has one, and rules out the rest.
    fn settle(&mut self, var: IntVar) -> Result<(), StopReason> {
        while !self.unseen.0[&var].is_empty() {
            let values = match self.solve_with_unseen(var)? {
                Ok(values) => values,
                Err(impossible) => {
                    let unseen = Arc::make_mut(&mut self.unseen.0).entry(var).or_default();
                    *unseen = unseen.without(&impossible);
                    self.restrictions.push((var, impossible.complement()));
                    continue;
                }
            };
            for (var, unseen) in Arc::make_mut(&mut self.unseen.0) {
                if unseen.contains(values[var.index()]) {
                    *unseen = unseen.without(&[values[var.index()]].into());
                }
            }
        }
        Ok(())
    }

    /// Asking for unseen values everywhere can lead a search astray, so that gets few decisions, and
    /// then the solver's own orders run.
    fn solve_with_unseen(&mut self, var: IntVar) -> Result<Found, StopReason> {
        let mut own = self.plan(Some((var, self.unseen.0[&var].clone())));
        let (limit, variables) = (own.decision_limit, self.solver.model().next_index() as u64);
        let mut greedy = own.clone();
        greedy.settle_orders();
        greedy.has_own_orders = true;
        greedy.orders.iter_mut().for_each(|it| it.value = Box::new(self.unseen.clone()));
        greedy.decision_limit = limit.min(2 * variables + 16);
        let (may_learn, only_learns) = (own.may_learn(), own.only_learns());
        let patience = self.solver.problem.paced(PATIENCE);
        own.decision_limit = if may_learn { limit.min(variables + patience) } else { limit };

        for plan in [greedy, own].into_iter().filter(|_| self.learner.is_none() && !only_learns) {
            let mut search = self.solver.search_with(plan, self.clock.clone())?;
            match (search.next_solution(), search.stopped()) {
                (true, _) => return Ok(Ok(search.solution().values)),
                (false, None) => return Ok(Err(self.unseen.0[&var].clone())),
                (false, Some(StopReason::DecisionLimit)) => {}
                (false, Some(reason)) => return Err(reason),
            }
        }
        if may_learn { self.ask_learner(var) } else { Err(StopReason::DecisionLimit) }
    }

    /// It assumes that the variable is in the first run of its unseen values.
    fn ask_learner(&mut self, var: IntVar) -> Result<Found, StopReason> {
        let learner = match self.learner.take() {
            Some(learner) => learner,
            None => {
                let plan = Plan { observer: None, ..self.plan(None) };
                ConflictDriven::new(
                    &self.solver.problem,
                    &plan,
                    Request::default(),
                    self.clock.clone(),
                )?
            }
        };
        let (learner, ValueRun { first, last }) =
            (self.learner.insert(learner), self.unseen.0[&var].runs()[0]);
        let own = learner.variables[var.index()];
        learner.assume(vec![own.at_least(first.into()), own.at_most(last.into())]);
        learner.decision_limit =
            learner.statistics().decisions.saturating_add(self.solver.plan.decision_limit);
        Ok(match learner.advance(u64::MAX)? {
            Verdict::Solution => Ok(learner.values()),
            _ => Err((first..=last).into()),
        })
    }
}

/// Each variable's value in a solution where one has an unseen value, or else some of its unseen
/// values that are in no solution.
type Found = Result<Box<[i64]>, Domain>;
