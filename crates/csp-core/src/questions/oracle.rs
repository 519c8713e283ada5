//! Whether some of a model's constraints can all hold, asked many times over.

use std::sync::Arc;

use super::Solver;
use crate::compile::Problem;
use crate::compile::learning::Request;
use crate::heuristics::RecentFailures;
use crate::learning::Fact;
use crate::model::constraints::Constraints;
use crate::propagation::limits::{Clock, StopReason};
use crate::search::conflict_driven::{ConflictDriven, Optimizer, Verdict};
use crate::search::depth_first::DepthFirst;
use crate::search::plan::Plan;
use crate::search::progress::Progress;
use crate::search::{Learning, Solution};

/// An impatient search gives up after this much work, or as much as all before it if that is more.
const PATIENCE: u64 = 20_000_000;

pub(super) enum Answer {
    Solved(Solution),
    /// Some of them that cannot all hold, ascending.
    Conflict(Vec<usize>),
    Unknown,
}

pub(super) struct Oracle<'a> {
    solver: &'a Solver,
    all: &'a Constraints,
    clock: Clock,
    /// It has a selector for each constraint, and keeps what it learns from one question to the next.
    learner: Option<Optimizer>,
}

impl<'a> Oracle<'a> {
    pub(super) fn new(solver: &'a Solver, all: &'a Arc<Constraints>) -> Result<Self, StopReason> {
        let (clock, problem) =
            (solver.start_clock(), Arc::new(Problem::trusted(solver.model(), Arc::clone(all))));
        let request = Request { has_selectors: true, ..Request::default() };
        let learner = (solver.plan.learning != Learning::Never).then(|| {
            ConflictDriven::new(&problem, &Plan::new(), request, clock.clone())
                .map(|it| Optimizer::new(it, &Plan::new()))
        });
        Ok(Self { solver, all, learner: learner.transpose()?, clock })
    }

    /// The positions ascend.
    pub(super) fn ask(
        &mut self,
        positions: &[usize],
        is_impatient: bool,
    ) -> Result<Answer, StopReason> {
        let Some(optimizer) = &mut self.learner else { return self.search_afresh(positions) };
        let learner = &mut optimizer.learner;
        let (selectors, work) = (&learner.selectors, learner.engine.work);
        let others = (0..selectors.len()).filter(|it| positions.binary_search(it).is_err());
        let assumed =
            positions.iter().map(|&it| selectors[it]).chain(others.map(|it| !selectors[it]));
        learner.assume(assumed.map(Fact::from).collect());
        learner.decision_limit =
            learner.statistics().decisions.saturating_add(self.solver.plan.decision_limit);
        let patience = self.solver.problem.paced(PATIENCE);
        let verdict =
            optimizer.advance(if is_impatient { work + work.max(patience) } else { u64::MAX })?;
        let learner = &optimizer.learner;
        Ok(match verdict {
            Verdict::Solution => Answer::Solved(learner.solution()),
            Verdict::OutOfWork => Answer::Unknown,
            Verdict::Refuted => {
                let position = |fact: &Fact| match fact {
                    Fact::True(lit) => learner.selectors.binary_search(lit).ok(),
                    Fact::AtLeast(..) => None,
                };
                let mut core = Vec::from_iter(learner.core().iter().filter_map(position));
                core.sort_unstable();
                Answer::Conflict(core)
            }
        })
    }

    fn search_afresh(&self, positions: &[usize]) -> Result<Answer, StopReason> {
        let constraints =
            Vec::from_iter(positions.iter().filter_map(|&it| Some(self.all.at(it)?.into_owned())));
        let problem = Arc::new(Problem::trusted(self.solver.model(), Arc::new(constraints.into())));
        let mut plan = Plan { decision_limit: self.solver.plan.decision_limit, ..Plan::new() };
        plan.own_orders().variable = Box::new(RecentFailures::default());
        let mut search = DepthFirst::new(&problem, plan, self.clock.clone(), Progress::new(None))
            .map_err(|it| it.0)?;
        if search.next_solution() {
            return Ok(Answer::Solved(search.solution()));
        }
        search.stopped().map_or(Ok(Answer::Conflict(positions.to_vec())), Err)
    }
}
