//! Whether some of a model's constraints can all hold, asked many times over.

use std::borrow::Cow;
use std::sync::Arc;

use super::Solver;
use crate::compile::Problem;
use crate::compile::learning::Request;
use crate::heuristics::RecentFailures;
use crate::learning::Fact;
use crate::model::constraints::Constraints;
use crate::propagation::budget::Budget;
use crate::propagation::limits::StopReason;
use crate::search::conflict_driven::Learner;
use crate::search::conflict_driven::strategies::{Mix, Strategies};
use crate::search::depth_first::DepthFirst;
use crate::search::plan::Plan;
use crate::search::progress::Progress;
use crate::search::{Learning, Solution, Verdict};

pub(super) enum Answer {
    Solved(Solution),
    /// The positions of some constraints that cannot all hold, ascending.
    Conflict(Vec<usize>),
    Unknown,
}

pub(super) struct Oracle<'a> {
    solver: &'a Solver,
    all: &'a Constraints,
    budget: Budget,
    /// `None` if the user has turned learning off.
    selective: Option<SelectiveLearner>,
}

/// A learner with a selector for each constraint. It keeps what it learns from one question to the next.
struct SelectiveLearner {
    learner: Learner,
    strategies: Strategies,
}

impl<'a> Oracle<'a> {
    pub(super) fn new(solver: &'a Solver, all: &'a Arc<Constraints>) -> Result<Self, StopReason> {
        let budget = solver.start_budget();
        let mut selective = None;
        if solver.plan.learning != Learning::Never {
            let problem = Arc::new(Problem::trusted(solver.model(), Arc::clone(all)));
            let request = Request { has_selectors: true, ..Request::default() };
            let plan = Plan::new();
            let mut learner =
                Learner::new(&problem, &plan, problem.encode(&request, budget.clone())?);
            let strategies = Strategies::new(&mut learner, &plan, Mix::ALL);
            selective = Some(SelectiveLearner { learner, strategies });
        }
        Ok(Self { solver, all, budget, selective })
    }

    /// Whether the constraints at these positions, which ascend, can all hold. Each question has the whole limit
    /// on decisions.
    pub(super) fn ask(
        &mut self,
        positions: &[usize],
        is_impatient: bool,
    ) -> Result<Answer, StopReason> {
        let Some(SelectiveLearner { learner, strategies }) = &mut self.selective else {
            return self.search_afresh(positions);
        };
        let mut assumptions = Vec::new();
        for &position in positions {
            assumptions.push(Fact::from(learner.selectors[position]));
        }
        for (position, &selector) in learner.selectors.iter().enumerate() {
            if positions.binary_search(&position).is_err() {
                assumptions.push(Fact::from(!selector));
            }
        }

        let patience = learner.work().max(self.solver.problem.tuning.explain_patience);
        let until = if is_impatient { learner.work() + patience } else { u64::MAX };
        learner.engine.budget.limit_decisions(self.solver.limits.decisions);
        learner.return_to_root();
        Ok(match strategies.advance_through_turns(learner, &assumptions, until)? {
            Verdict::Solution => Answer::Solved(learner.solution()),
            Verdict::Paused => Answer::Unknown,
            Verdict::Refuted => Answer::Conflict(positions_in_core(learner)),
        })
    }

    fn search_afresh(&self, positions: &[usize]) -> Result<Answer, StopReason> {
        let mut constraints = Vec::new();
        for &position in positions {
            constraints.extend(self.all.at(position).map(Cow::into_owned));
        }
        let problem = Arc::new(Problem::trusted(self.solver.model(), Arc::new(constraints.into())));
        let mut plan = Plan::new();
        plan.own_orders().variable = Box::new(RecentFailures::default());
        let mut budget = self.budget.clone();
        budget.limit_decisions(self.solver.limits.decisions);

        let mut search = DepthFirst::new(&problem, plan, budget, Progress::new(None))?;
        Ok(match search.advance(u64::MAX)? {
            Verdict::Solution => Answer::Solved(search.solution()),
            Verdict::Paused => Answer::Unknown,
            Verdict::Refuted => Answer::Conflict(positions.to_vec()),
        })
    }
}

fn positions_in_core(learner: &Learner) -> Vec<usize> {
    let mut positions = Vec::new();
    for fact in learner.core() {
        if let Fact::True(lit) = fact
            && let Ok(position) = learner.selectors.binary_search(lit)
        {
            positions.push(position);
        }
    }
    positions.sort_unstable();
    positions
}
