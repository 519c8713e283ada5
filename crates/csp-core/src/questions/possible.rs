//! Which values are in some solution.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{Deduction, Solver};
use crate::domain::Domain;
use crate::domain::runs::ValueRun;
use crate::flatten::Restriction;
use crate::heuristics::{Decision, SearchState, ValueOrder};
use crate::propagation::budget::Budget;
use crate::propagation::limits::StopReason;
use crate::search::Verdict;
use crate::search::conflict_driven::{Learner, Steering};
use crate::search::plan::Plan;
use crate::store::IntVar;

/// Asking for unseen values everywhere can lead a search astray. So that may backtrack about once for each
/// variable, and this many times more.
const SPARE_GREEDY_DECISIONS: u64 = 16;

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
    /// let x = model.int("x", 0..1000);
    /// let y = model.int("y", 0..1000);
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
        let mut vars = Vec::from_iter(vars.into_iter().map(|var| var.into().underlying()));
        // A constant has its value in some solution just if there is one.
        vars.push(IntVar::from(0).underlying());
        for &var in &vars {
            self.model().assert_owns(var);
        }

        let mut hunt = ValueHunt {
            solver: self,
            budget: self.start_budget(),
            restrictions: self.plan.restrictions.to_vec(),
            unseen: UnseenValues::default(),
            learner: None,
        };
        let root = match hunt.deduce() {
            Deduction::Remaining(root) => root,
            settled => return settled,
        };
        hunt.unseen.of_var = Arc::new(vars.iter().map(|&var| (var, root.domain(var))).collect());
        for var in vars {
            if let Err(reason) = hunt.settle(var) {
                return Deduction::Stopped(reason);
            }
        }
        hunt.deduce()
    }
}

/// For each variable that is asked about, its values that no solution has had yet. As a value
/// order, it tries those first.
#[derive(Clone, Default)]
struct UnseenValues {
    of_var: Arc<FxHashMap<IntVar, Domain>>,
}

impl ValueOrder for UnseenValues {
    fn decide(&mut self, var: IntVar, state: &mut SearchState<'_>) -> Decision {
        let underlying = var.underlying();
        for range in self.of_var.get(&underlying).into_iter().flat_map(Domain::ranges) {
            if let Some(value) = state.at_or_above(underlying, *range.start())
                && range.contains(&value)
            {
                return Decision::Equal(var.show(value));
            }
        }
        Decision::Equal(state.min(var))
    }
}

struct ValueHunt<'a> {
    solver: &'a Solver,
    budget: Budget,
    /// The solver's own, and then those against values that are in no solution.
    restrictions: Vec<Restriction>,
    unseen: UnseenValues,
    /// The learner is built once depth-first search finds a question hard, and then answers all the rest.
    learner: Option<Learner>,
}

/// What a search for a variable's unseen values ends with.
enum Sighting {
    /// Each variable's value, in a solution that has one of them.
    Solution(Box<[i64]>),
    /// Some of them, which are in no solution.
    Impossible(Domain),
}

impl ValueHunt<'_> {
    fn plan(&self, extra: Option<Restriction>) -> Plan {
        let restrictions = self.restrictions.iter().cloned().chain(extra).collect();
        Plan { restrictions, ..self.solver.plan.clone() }
    }

    fn deduce(&self) -> Deduction {
        let plan = Plan { textbook: None, ..self.plan(None) };
        Deduction::of(self.solver.search_with(plan, self.budget.clone()))
    }

    /// Finds a solution for each of a variable's unseen values that has one, and rules out the rest.
    fn settle(&mut self, var: IntVar) -> Result<(), StopReason> {
        while !self.unseen.of_var[&var].is_empty() {
            let sighting = self.search_for_unseen(var)?;
            let unseen_of_var = Arc::make_mut(&mut self.unseen.of_var);
            match sighting {
                Sighting::Solution(values) => {
                    for (var, unseen) in unseen_of_var {
                        let value = values[var.index()];
                        if unseen.contains(value) {
                            *unseen = unseen.without(&[value].into());
                        }
                    }
                }
                Sighting::Impossible(values) => {
                    let unseen = unseen_of_var.entry(var).or_default();
                    *unseen = unseen.without(&values);
                    self.restrictions.push((var, values.complement()));
                }
            }
        }
        Ok(())
    }

    /// Tries a greedy search, then one by the solver's own orders, and then the learner.
    fn search_for_unseen(&mut self, var: IntVar) -> Result<Sighting, StopReason> {
        let plan = self.plan(Some((var, self.unseen.of_var[&var].clone())));
        let may_learn = plan.may_learn();
        if self.learner.is_none() && !plan.only_learns() {
            let variables = self.solver.model().next_index() as u64;
            let greedy_decisions = 2 * variables + SPARE_GREEDY_DECISIONS;
            if let Some(sighting) =
                self.search_depth_first(var, self.greedy(&plan), greedy_decisions)?
            {
                return Ok(sighting);
            }
            let patience = self.solver.problem.tuning.possible_values_patience;
            let decisions = if may_learn { variables + patience } else { u64::MAX };
            if let Some(sighting) = self.search_depth_first(var, plan, decisions)? {
                return Ok(sighting);
            }
        }
        if may_learn { self.ask_learner(var) } else { Err(StopReason::DecisionLimit) }
    }

    /// The same plan, but each variable tries its unseen values first.
    fn greedy(&self, plan: &Plan) -> Plan {
        let mut greedy = plan.clone();
        greedy.settle_orders();
        greedy.has_own_orders = true;
        for orders in &mut greedy.orders {
            orders.value = Box::new(self.unseen.clone());
        }
        greedy
    }

    /// `None` if it takes more decisions than these, or than the user's limit.
    fn search_depth_first(
        &self,
        var: IntVar,
        plan: Plan,
        decisions: u64,
    ) -> Result<Option<Sighting>, StopReason> {
        let mut budget = self.budget.clone();
        let users_limit = self.solver.limits.decisions.unwrap_or(u64::MAX);
        budget.limit_decisions(Some(decisions.min(users_limit)));

        let mut search = self.solver.search_with(plan, budget)?;
        match search.advance(u64::MAX) {
            Ok(Verdict::Solution) => Ok(Some(Sighting::Solution(search.solution().values))),
            Ok(Verdict::Refuted) => {
                Ok(Some(Sighting::Impossible(self.unseen.of_var[&var].clone())))
            }
            Ok(Verdict::Paused) | Err(StopReason::DecisionLimit) => Ok(None),
            Err(reason) => Err(reason),
        }
    }

    /// Asks the learner for a solution with the variable in the first run of its unseen values.
    fn ask_learner(&mut self, var: IntVar) -> Result<Sighting, StopReason> {
        let learner = match self.learner.take() {
            Some(learner) => learner,
            None => {
                let plan = Plan { observer: None, ..self.plan(None) };
                Learner::compile(&self.solver.problem, &plan, self.budget.clone())?
            }
        };
        let learner = self.learner.insert(learner);
        learner.engine.budget.limit_decisions(self.solver.limits.decisions);

        let ValueRun { first, last } = self.unseen.of_var[&var].runs()[0];
        let representation = learner.variables[var.index()];
        let is_in_run =
            [representation.at_least(first.into()), representation.at_most(last.into())];
        learner.return_to_root();
        Ok(match learner.search(Steering::assuming(&is_in_run))? {
            Verdict::Solution => Sighting::Solution(learner.values()),
            _ => Sighting::Impossible((first..=last).into()),
        })
    }
}
