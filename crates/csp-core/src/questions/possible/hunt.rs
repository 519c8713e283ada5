//! The searches that show each value to be in a solution, or in none.

use std::sync::Arc;

use super::unseen::UnseenValues;
use crate::domain::Domain;
use crate::domain::runs::ValueRun;
use crate::flatten::Restriction;
use crate::model::PossibleValues;
use crate::model::constraints::Constraints;
use crate::propagation::budget::Budget;
use crate::propagation::limits::StopReason;
use crate::questions::deduce::Deduction;
use crate::questions::solver::Solver;
use crate::search::conflict_driven::{Learner, Steering};
use crate::search::plan::Plan;
use crate::search::{Solution, Verdict};
use crate::store::IntVar;

/// Asking for unseen values everywhere can lead a search astray. So that may backtrack about once for each
/// variable, and this many times more.
const SPARE_GREEDY_DECISIONS: u64 = 16;
/// The solutions that are kept for the next time have at most this many values, which take 32 MB.
const MOST_KEPT_VALUES: usize = 1 << 22;

pub(super) struct ValueHunt<'a> {
    solver: &'a Solver,
    requirements: Constraints,
    budget: Budget,
    found: PossibleValues,
    unseen: UnseenValues,
    /// The part of depth-first search's work that has led to failures.
    wasted_work: u64,
    /// Once the question has been found hard, one learner answers all the rest.
    learner: Option<Learner>,
}

/// What a search for a variable's unseen values ends with.
enum Sighting {
    /// Each variable's value, in a solution that has one of them.
    Solution(Box<[i64]>),
    /// Some of them, which are in no solution.
    Impossible(Domain),
}

impl<'a> ValueHunt<'a> {
    pub(super) fn new(solver: &'a Solver) -> Self {
        Self {
            solver,
            requirements: solver.requirements(),
            budget: solver.start_budget(),
            found: PossibleValues::default(),
            unseen: UnseenValues::default(),
            wasted_work: 0,
            learner: None,
        }
    }

    /// None of the variables is a view.
    pub(super) fn run(mut self, vars: &[IntVar]) -> Result<Deduction, StopReason> {
        let earlier_solutions = self.recall()?;
        let root = match self.deduce() {
            Deduction::Remaining(root) => root,
            settled => return Ok(settled),
        };
        self.unseen = UnseenValues::new(vars, &root);
        for solution in earlier_solutions {
            self.see(solution);
        }

        for &var in vars {
            while let Some(values) = self.unseen.of(var).cloned() {
                match self.search_for(var, values)? {
                    Sighting::Solution(solution) => self.see(solution.into()),
                    Sighting::Impossible(values) => {
                        self.unseen.rule_out(var, &values);
                        self.found.restrictions.push((var, values.complement()));
                    }
                }
            }
        }
        let deduction = self.deduce();
        self.solver.model().remember(&self.requirements, self.found);
        Ok(deduction)
    }

    /// Takes up what the model remembers. Returns those of its solutions that still are.
    fn recall(&mut self) -> Result<Vec<Arc<[i64]>>, StopReason> {
        let model = self.solver.model();
        let Some((earlier, unchecked)) = model.recall(&self.requirements) else {
            return Ok(Vec::new());
        };
        self.found.restrictions = earlier.restrictions;
        self.found.was_hard = earlier.was_hard;

        let layouts = self.solver.problem.variables().layouts();
        let mut solutions = Vec::new();
        for values in earlier.solutions {
            let solution = Solution::new(model, layouts.clone(), values[..].into());
            if solution.satisfies(&unchecked, &mut self.budget)? {
                solutions.push(values);
            }
        }
        Ok(solutions)
    }

    fn see(&mut self, solution: Arc<[i64]>) {
        let is_news = self.unseen.see(&solution);
        if is_news && (self.found.solutions.len() + 1) * solution.len() <= MOST_KEPT_VALUES {
            self.found.solutions.push(solution);
        }
    }

    fn plan(&self, extra: Option<Restriction>) -> Plan {
        let known = self.solver.plan.restrictions.iter().chain(&self.found.restrictions);
        Plan { restrictions: known.cloned().chain(extra).collect(), ..self.solver.plan.clone() }
    }

    fn deduce(&self) -> Deduction {
        let plan = Plan { textbook: None, ..self.plan(None) };
        Deduction::of(self.solver.search_with(plan, self.budget.clone()))
    }

    /// Tries a greedy search, then one by the solver's own orders, and then the learner.
    fn search_for(&mut self, var: IntVar, values: Domain) -> Result<Sighting, StopReason> {
        let may_learn = self.solver.plan.may_learn();
        if !may_learn || !(self.found.was_hard || self.solver.plan.only_learns()) {
            let plan = self.plan(Some((var, values.clone())));
            let greedy_decisions =
                2 * self.solver.model().next_index() as u64 + SPARE_GREEDY_DECISIONS;
            for (plan, decisions) in [(self.greedy(&plan), greedy_decisions), (plan, u64::MAX)] {
                if let Some(sighting) = self.search_depth_first(&values, plan, decisions)? {
                    return Ok(sighting);
                }
            }
        }
        if !may_learn {
            return Err(StopReason::DecisionLimit);
        }
        self.found.was_hard = true;
        self.ask_learner(var, values.runs()[0])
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

    /// `None` if it takes more decisions than these or than the user's limit, or if failures have by now cost
    /// as much as building the learner would.
    fn search_depth_first(
        &mut self,
        values: &Domain,
        plan: Plan,
        decisions: u64,
    ) -> Result<Option<Sighting>, StopReason> {
        let problem = &self.solver.problem;
        let patience = if plan.may_learn() {
            problem.tuning.wait_for_learner(problem.constraints.len())
        } else {
            u64::MAX
        };
        if self.wasted_work >= patience {
            return Ok(None);
        }
        let mut budget = self.budget.clone();
        budget
            .limit_decisions(Some(decisions.min(self.solver.limits.decisions.unwrap_or(u64::MAX))));

        let mut search = self.solver.search_with(plan, budget)?;
        let wasted_before = self.wasted_work;
        let began_at = search.work();
        while self.wasted_work < patience {
            let verdict = search.advance(search.work() + problem.tuning.step);
            let statistics = search.statistics();
            // Each failure has two decisions to itself, if the tree is binary.
            let failing_part =
                (2 * statistics.failures) as f64 / statistics.decisions.max(1) as f64;
            let work = (search.work() - began_at) as f64;
            self.wasted_work = wasted_before + (failing_part.min(1.0) * work) as u64;

            match verdict {
                Ok(Verdict::Solution) => {
                    return Ok(Some(Sighting::Solution(search.solution().values)));
                }
                Ok(Verdict::Refuted) => return Ok(Some(Sighting::Impossible(values.clone()))),
                Ok(Verdict::Paused) => {}
                Err(StopReason::DecisionLimit) => break,
                Err(reason) => return Err(reason),
            }
        }
        Ok(None)
    }

    /// Asks the learner for a solution with the variable in a run of values.
    fn ask_learner(
        &mut self,
        var: IntVar,
        ValueRun { first, last }: ValueRun,
    ) -> Result<Sighting, StopReason> {
        let learner = match self.learner.take() {
            Some(learner) => learner,
            None => {
                let plan = Plan { observer: None, ..self.plan(None) };
                Learner::compile(&self.solver.problem, &plan, self.budget.clone())?
            }
        };
        let learner = self.learner.insert(learner);
        learner.engine.budget.limit_decisions(self.solver.limits.decisions);
        learner.return_to_root();

        let representation = learner.variables[var.index()];
        let is_in_run =
            [representation.at_least(first.into()), representation.at_most(last.into())];
        // The search is to show many unseen values at once, unless it will be refuted before it begins.
        if is_in_run.iter().all(|&fact| !learner.engine.trail.holds(!fact)) {
            for (other, values) in self.unseen.iter() {
                let (least, _) = values.bounds();
                learner.prefer_value(other.index(), least);
            }
        }
        Ok(match learner.search(Steering::assuming(&is_in_run))? {
            Verdict::Solution => Sighting::Solution(learner.values()),
            _ => Sighting::Impossible((first..=last).into()),
        })
    }
}
