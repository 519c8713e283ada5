//! A search that follows its relaxation is cut into *runs*. Each starts by solving the root, and is of one kind.

use crate::propagation::limits::StopReason;
use crate::relaxation::{BranchingRule, Leanings, Relaxation};
use crate::scheduler::Scheduler;
use crate::search::conflict_driven::{Learner, Steering};
use crate::search::restarts::BuiltInCutoffs;
use crate::search::{Restarts, Verdict};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum RunKind {
    /// A round of cuts, and no search.
    Cutting,
    /// It looks for a solution, and ends at a few conflicts.
    Brief(BranchingRule),
    Proving,
}

/// In the order of their first runs, each with its weight.
const KINDS: [(RunKind, f64); 5] = [
    (RunKind::Brief(BranchingRule::Rounding), 0.03),
    (RunKind::Brief(BranchingRule::DiveUpwards), 0.1),
    (RunKind::Cutting, 1.0),
    (RunKind::Proving, 1.0),
    (RunKind::Brief(BranchingRule::DiveTowardsBest), 0.1),
];
/// By so many conflicts, a brief run has strayed from its rule.
const CONFLICTS_OF_A_BRIEF_RUN: u64 = 20;
/// The relaxation's solution is offered to neighbourhood search after this much work for each variable, wherever the run is. One
/// from deep in a run leads elsewhere than the root's does.
const WORK_BETWEEN_LEANINGS: u64 = 300;

#[derive(Clone, Copy, Debug)]
enum Stage {
    BetweenRuns,
    SolvingTheRoot { arm: usize },
    Searching { arm: usize, conflicts_left: u64 },
}

#[derive(Debug)]
pub(super) struct Runs {
    stage: Stage,
    /// The arms are the kinds.
    scheduler: Scheduler,
    cutoffs: BuiltInCutoffs,
    /// Until the root has been solved beside a solution, that rests on whether the model is linear.
    pub(super) promise: f64,
    /// The work until the root was first solved.
    work_to_solve: u64,
    has_been_solved: bool,
    next_leanings_at: u64,
}

impl Runs {
    pub(super) fn new(learner: &Learner) -> Self {
        Self {
            stage: Stage::BetweenRuns,
            scheduler: Scheduler::new(KINDS.map(|(_, weight)| weight)),
            cutoffs: Restarts::luby(learner.problem.tuning.shortest_relaxed_run).cutoffs(),
            promise: f64::from(learner.structure.is_linear),
            work_to_solve: 0,
            has_been_solved: false,
            next_leanings_at: 0,
        }
    }

    pub(super) fn is_between_runs(&self) -> bool {
        matches!(self.stage, Stage::BetweenRuns)
    }

    pub(super) fn work_to_solve(&self) -> Option<u64> {
        self.has_been_solved.then_some(self.work_to_solve)
    }

    /// Another strategy has had the learner.
    pub(super) fn interrupt(&mut self) {
        if matches!(self.stage, Stage::Searching { .. }) {
            self.stage = Stage::BetweenRuns;
        }
    }

    pub(super) fn advance(
        &mut self,
        learner: &mut Learner,
        relaxation: &mut Relaxation,
        steering: Steering<'_>,
    ) -> Result<Verdict, StopReason> {
        let work_before = learner.work();
        let (arm, verdict) = match self.stage {
            Stage::BetweenRuns => {
                self.begin(learner, relaxation);
                return Ok(Verdict::Paused);
            }
            Stage::SolvingTheRoot { arm } => {
                (arm, self.solve_root(arm, learner, relaxation, steering)?)
            }
            Stage::Searching { arm, .. } => (arm, self.search(learner, relaxation, steering)?),
        };
        let work = learner.work() - work_before;
        if self.has_been_solved {
            self.scheduler.charge(arm, 1 + work);
        } else {
            self.work_to_solve += work;
            self.has_been_solved = !matches!(self.stage, Stage::SolvingTheRoot { .. });
        }

        if learner.work() >= self.next_leanings_at
            && let Some(by_variable) = relaxation.leanings(&learner.variables, &mut learner.engine)
        {
            learner.leanings = Some(Leanings { by_variable, promise: self.promise });
            self.next_leanings_at =
                learner.work() + WORK_BETWEEN_LEANINGS * learner.variables.len() as u64;
        }
        Ok(verdict)
    }

    fn begin(&mut self, learner: &mut Learner, relaxation: &mut Relaxation) {
        let is_ready = |arm: usize| {
            !matches!(KINDS[arm], (RunKind::Cutting, _)) || relaxation.is_worth_cutting()
        };
        let arm = self.scheduler.next_of(is_ready).expect("a proving run is always ready");
        if let (RunKind::Cutting, _) = KINDS[arm] {
            relaxation.ask_for_cuts();
        }
        learner.return_to_root();
        relaxation.follow(BranchingRule::PseudoCosts, &learner.engine);
        self.stage = Stage::SolvingTheRoot { arm };
    }

    fn solve_root(
        &mut self,
        arm: usize,
        learner: &mut Learner,
        relaxation: &mut Relaxation,
        steering: Steering<'_>,
    ) -> Result<Verdict, StopReason> {
        let until = steering.until;
        let verdict = learner.search(steering.for_conflicts(0).relaxing(relaxation))?;
        if verdict != Verdict::Paused || learner.work() >= until {
            return Ok(verdict);
        }

        self.promise = promise_of(relaxation, learner).unwrap_or(self.promise);
        let (kind, _) = KINDS[arm];
        self.stage = match kind {
            RunKind::Cutting => Stage::BetweenRuns,
            RunKind::Brief(rule) => {
                relaxation.follow(rule, &learner.engine);
                Stage::Searching { arm, conflicts_left: CONFLICTS_OF_A_BRIEF_RUN }
            }
            RunKind::Proving => {
                let conflicts_left = self.cutoffs.current();
                self.cutoffs.advance();
                Stage::Searching { arm, conflicts_left }
            }
        };
        Ok(Verdict::Paused)
    }

    fn search(
        &mut self,
        learner: &mut Learner,
        relaxation: &mut Relaxation,
        steering: Steering<'_>,
    ) -> Result<Verdict, StopReason> {
        let Stage::Searching { conflicts_left, .. } = &mut self.stage else {
            return Ok(Verdict::Paused);
        };
        let conflicts_before = learner.statistics.conflicts;
        let verdict = learner.search(
            steering.for_conflicts(*conflicts_left).without_restarts().relaxing(relaxation),
        )?;
        *conflicts_left =
            conflicts_left.saturating_sub(learner.statistics.conflicts - conflicts_before);
        if *conflicts_left == 0 || verdict != Verdict::Paused {
            self.stage = Stage::BetweenRuns;
        }
        Ok(verdict)
    }
}

/// A relaxation promises much if its root closes nearly all the gap that propagation leaves, and little if it closes half.
fn promise_of(relaxation: &Relaxation, learner: &Learner) -> Option<f64> {
    if !learner.activity.knows_a_solution() {
        return None;
    }
    let first_gap = learner.root_costs()?.most.abs_diff(learner.first_least_cost?) as f64 + 1.0;
    let closed = (1.0 - relaxation.gap()? / first_gap).clamp(0.0, 1.0);
    Some(closed * closed * closed * closed)
}
