//! Searching with a [linear relaxation](crate::relaxation), which is solved at each node.
//!
//! The relaxation of the sums only prunes the plain search. That of everything also makes the decisions, in `runs`.

mod runs;

use runs::Runs;

use super::strategy::{Candidate, Strategy, Turn, TurnReport};
use crate::propagation::limits::StopReason;
use crate::relaxation::{Cost, Linearization, Relaxation};
use crate::search::Verdict;
use crate::search::conflict_driven::Learner;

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
/// The relaxation is built again once the root has fixed this part of its columns.
const MOST_FIXED: f64 = 0.4;
/// The first solve takes about this many times the work of building the relaxation, if the model suits it. A dive takes up to
/// the second number of such solves.
const BUILDS_IN_A_SOLVE: u64 = 8;
const SOLVES_IN_A_DIVE: u64 = 3;

#[derive(Debug)]
struct RelaxedSearch {
    linearization: Linearization,
    work_to_build: u64,
    /// It is built for its first turn.
    relaxation: Option<Relaxation>,
    /// Whether the rows would say no more than their constraints do.
    is_needless: bool,
    /// `None` for the sums alone.
    runs: Option<Runs>,
}

impl RelaxedSearch {
    fn new(linearization: Linearization, learner: &Learner) -> Self {
        Self {
            linearization,
            work_to_build: learner.linear_model.work_to_relax(linearization),
            relaxation: None,
            is_needless: false,
            runs: (linearization == Linearization::Everything).then(|| Runs::new(learner)),
        }
    }

    fn is_due_to_be_built(&self, learner: &Learner) -> bool {
        let Some(relaxation) = &self.relaxation else { return true };
        self.runs.as_ref().is_some_and(Runs::is_between_runs)
            && relaxation.part_fixed(&learner.engine.trail) > MOST_FIXED
    }
}

impl Strategy for RelaxedSearch {
    fn work_to_start(&self) -> u64 {
        ((1.0 - self.promise()) * self.work_to_build as f64) as u64
    }

    fn promise(&self) -> f64 {
        self.runs.as_ref().map_or(0.0, |runs| runs.promise)
    }

    fn take_over(&mut self, learner: &mut Learner) {
        learner.backjump(0);
        if let Some(runs) = &mut self.runs {
            runs.interrupt();
        }
    }

    fn shortest_turn(&self) -> u64 {
        match self.runs.as_ref().and_then(Runs::work_to_solve) {
            Some(work_to_solve) => SOLVES_IN_A_DIVE * work_to_solve,
            None => (self.promise() * (BUILDS_IN_A_SOLVE * self.work_to_build) as f64) as u64,
        }
    }

    fn advance(&mut self, learner: &mut Learner, turn: &Turn<'_>) -> Result<Verdict, StopReason> {
        if self.is_due_to_be_built(learner) {
            if !learner.settle_root()? {
                return Ok(Verdict::Refuted);
            }
            let cost =
                learner.cost_side().map(|side| Cost { side, terms: learner.cost_terms.as_ref() });
            self.relaxation = Relaxation::of(
                &learner.linear_model,
                &mut learner.engine,
                cost,
                self.linearization,
            )?;
            self.is_needless = self.relaxation.is_none();
        }
        let Some(relaxation) = &mut self.relaxation else { return Ok(Verdict::Paused) };

        // Each pause within a linear program costs a pass over its rows, so this strategy takes long steps.
        let long_step = learner.work() + learner.problem.tuning.shortest_turn;
        let steering = turn.steering().until(turn.pause_at.max(long_step).min(turn.ends_at));
        match &mut self.runs {
            Some(runs) => runs.advance(learner, relaxation, steering),
            None => learner.search(steering.relaxing(relaxation)),
        }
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
