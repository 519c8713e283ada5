//! Searching with a [linear relaxation](crate::relaxation), which is solved at each node.
//!
//! The search is cut into *runs*, each from the root and with one rule for its decisions. Most work goes to
//! pseudo-costs, which make a proof. The rest goes to short runs that look for a solution.

use super::strategy::{Candidate, Strategy, Turn, TurnReport};
use crate::propagation::limits::StopReason;
use crate::relaxation::{BranchingRule, Leanings, Linearization, Relaxation};
use crate::scheduler::Scheduler;
use crate::search::conflict_driven::{Learner, Steering};
use crate::search::restarts::Cutoffs;
use crate::search::{Restarts, Verdict};

pub(super) const OF_SUMS: Candidate = Candidate {
    name: "sums",
    weights: |tuning| tuning.relaxation,
    obstacle: |_, plan, _| plan.obstacle_to_steering(),
    build: |learner, _| Some(Box::new(RelaxedSearch::new(Linearization::Sums, learner))),
};

pub(super) const OF_EVERYTHING: Candidate = Candidate {
    name: "relaxation",
    build: |learner, _| Some(Box::new(RelaxedSearch::new(Linearization::Everything, learner))),
    ..OF_SUMS
};

/// A relaxation has paid if it finds this part as large a share of a turn's conflicts as it takes
/// of the work, and then a few more than luck would give it.
const FAIR_PART_OF_ITS_WORK: f64 = 0.5;
const LUCKY_SHARE: f64 = 0.03;
const LUCKY_CONFLICTS: f64 = 2.0;
/// But it has not if a conflict takes more than this many times the work of the plain search's. It is seldom worth so many.
const SLOWEST_PACE: u64 = 20;
/// Each rule, in the order of their first runs, with its weight. With no rule, the run is a round of cuts.
const RULES: [(Option<BranchingRule>, f64); 5] = [
    (Some(BranchingRule::Rounding), 0.03),
    (Some(BranchingRule::DiveUpwards), 0.1),
    (None, 1.0),
    (Some(BranchingRule::PseudoCosts), 1.0),
    (Some(BranchingRule::DiveTowardsBest), 0.1),
];
/// A run that looks for a solution ends after so many conflicts, by when it has strayed from its rule.
const CONFLICTS_OF_A_DIVE: u64 = 20;
/// The relaxation is built again once the root has fixed this part of its columns.
const MOST_FIXED: f64 = 0.4;
/// A dive takes up to about this many times the work of the first solve.
const SOLVES_IN_A_DIVE: u64 = 3;

#[derive(Debug)]
struct RelaxedSearch {
    linearization: Linearization,
    /// It is built for its first turn.
    relaxation: Option<Relaxation>,
    /// Whether the rows would say no more than their constraints do.
    is_needless: bool,
    work_to_build: u64,
    /// The work of its turns until the root was first solved.
    work_to_solve: u64,
    has_been_solved: bool,
    promise: f64,
    /// The arms are the rules.
    scheduler: Scheduler,
    /// The arm of a run whose root is not solved yet.
    beginning: Option<usize>,
    cutoffs: Cutoffs,
    run: Option<RelaxedRun>,
}

#[derive(Clone, Copy, Debug)]
struct RelaxedRun {
    arm: usize,
    conflicts_left: u64,
}

impl RelaxedSearch {
    fn new(linearization: Linearization, learner: &Learner) -> Self {
        Self {
            linearization,
            relaxation: None,
            is_needless: false,
            work_to_build: learner.linear_model.work_to_relax(linearization),
            work_to_solve: 0,
            has_been_solved: false,
            promise: 0.0,
            scheduler: Scheduler::new(RULES.map(|(_, weight)| weight)),
            cutoffs: Restarts::luby(learner.problem.tuning.shortest_relaxed_run).cutoffs(),
            beginning: None,
            run: None,
        }
    }

    /// At the root.
    fn build_if_due(&mut self, learner: &mut Learner) -> Result<(), StopReason> {
        let trail = &learner.engine.trail;
        if self.relaxation.as_ref().is_none_or(|old| old.part_fixed(trail) > MOST_FIXED) {
            let cost = learner.cost_side().map(|side| (side, learner.cost_terms.as_ref()));
            self.relaxation = Relaxation::of(
                &learner.linear_model,
                &mut learner.engine,
                cost,
                self.linearization,
            )?;
            self.is_needless = self.relaxation.is_none();
        }
        Ok(())
    }

    /// Solves the relaxation at the root, and if that is done in time, chooses the rule of a run.
    fn begin_run(
        &mut self,
        learner: &mut Learner,
        steering: Steering<'_>,
    ) -> Result<Verdict, StopReason> {
        let work_before = learner.work();
        if !learner.settle_root()? {
            return Ok(Verdict::Refuted);
        }
        self.build_if_due(learner)?;
        let Some(relaxation) = &mut self.relaxation else { return Ok(Verdict::Paused) };

        let arm = self.beginning.unwrap_or_else(|| {
            let is_ready = |arm: usize| RULES[arm].0.is_some() || relaxation.is_worth_cutting();
            self.scheduler.next_of(is_ready).expect("every rule has some weight")
        });
        let (rule, _) = RULES[arm];
        if self.beginning.replace(arm).is_none() && rule.is_none() {
            relaxation.ask_for_cuts();
        }

        relaxation.follow(BranchingRule::PseudoCosts, &learner.engine);
        let until = steering.until;
        let verdict = learner.search(steering.for_conflicts(0).relaxing(relaxation))?;
        if self.has_been_solved {
            self.scheduler.charge(arm, 1 + learner.work() - work_before);
        } else {
            self.work_to_solve += learner.work() - work_before;
        }
        if verdict != Verdict::Paused || learner.work() >= until {
            return Ok(verdict);
        }

        self.has_been_solved = true;
        self.beginning = None;
        self.promise = promise_of(relaxation, learner).unwrap_or(self.promise);
        let Some(rule) = rule else { return Ok(Verdict::Paused) };
        let mut conflicts_left = CONFLICTS_OF_A_DIVE;
        if rule == BranchingRule::PseudoCosts {
            conflicts_left = self.cutoffs.current();
            self.cutoffs.advance();
        }
        let leanings = relaxation.leanings(&learner.variables, &mut learner.engine);
        learner.leanings =
            leanings.map(|by_variable| Leanings { by_variable, promise: self.promise });
        relaxation.follow(rule, &learner.engine);
        self.run = Some(RelaxedRun { arm, conflicts_left });
        Ok(Verdict::Paused)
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

impl Strategy for RelaxedSearch {
    fn work_to_start(&self) -> u64 {
        self.work_to_build
    }

    fn promise(&self) -> f64 {
        self.promise
    }

    fn begin_turn(&mut self, learner: &mut Learner) {
        learner.backjump(0);
        self.run = None;
    }

    fn shortest_turn(&self) -> u64 {
        if self.has_been_solved { SOLVES_IN_A_DIVE * self.work_to_solve } else { 0 }
    }

    fn advance(&mut self, learner: &mut Learner, turn: &Turn<'_>) -> Result<Verdict, StopReason> {
        // Each pause within a linear program costs a pass over its rows, so this strategy takes long steps.
        let long_step = learner.work() + learner.problem.tuning.shortest_turn;
        let steering = turn.steering().until(turn.pause_at.max(long_step).min(turn.ends_at));
        if self.linearization == Linearization::Sums {
            if self.relaxation.is_none() {
                if !learner.settle_root()? {
                    return Ok(Verdict::Refuted);
                }
                self.build_if_due(learner)?;
            }
            let Some(relaxation) = &mut self.relaxation else { return Ok(Verdict::Paused) };
            return learner.search(steering.relaxing(relaxation));
        }
        let (Some(run), Some(relaxation)) = (&mut self.run, &mut self.relaxation) else {
            return self.begin_run(learner, steering);
        };

        let work_before = learner.work();
        let conflicts_before = learner.statistics.conflicts;
        let steering = steering.for_conflicts(run.conflicts_left).without_restarts();
        let verdict = learner.search(steering.relaxing(relaxation))?;
        self.scheduler.charge(run.arm, 1 + learner.work() - work_before);
        run.conflicts_left =
            run.conflicts_left.saturating_sub(learner.statistics.conflicts - conflicts_before);
        if run.conflicts_left == 0 || verdict != Verdict::Paused {
            self.run = None;
        }
        Ok(verdict)
    }

    fn has_paid(&mut self, report: TurnReport, plain: TurnReport) -> bool {
        let Some(relaxation) = &mut self.relaxation else { return false };
        let account = std::mem::take(&mut relaxation.account);
        let share_of_work = account.work as f64 / report.work.max(1) as f64;
        let fair_share = FAIR_PART_OF_ITS_WORK * share_of_work + LUCKY_SHARE;
        let keeps_pace = report.work_for_a_conflict() / SLOWEST_PACE <= plain.work_for_a_conflict();
        keeps_pace
            && account.conflicts as f64 > fair_share * report.conflicts as f64 + LUCKY_CONFLICTS
    }

    fn is_finished(&self) -> bool {
        self.is_needless
    }
}
