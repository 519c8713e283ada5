//! Searching with a [linear relaxation](crate::relaxation), which is solved at each node.

use super::strategy::{Candidate, Strategy, Turn, TurnReport};
use crate::propagation::limits::StopReason;
use crate::relaxation::{Linearization, Relaxation};
use crate::search::Verdict;
use crate::search::conflict_driven::Learner;

pub(super) const OF_SUMS: Candidate = Candidate {
    name: "sums",
    weights: |tuning| tuning.relaxation,
    obstacle: |_, plan, _| plan.obstacle_to_steering(),
    build: |_, _| Some(Box::new(RelaxedSearch::Unbuilt(Linearization::Sums))),
};

pub(super) const OF_EVERYTHING: Candidate = Candidate {
    name: "relaxation",
    build: |_, _| Some(Box::new(RelaxedSearch::Unbuilt(Linearization::Everything))),
    ..OF_SUMS
};

/// A relaxation has paid if it finds this part as large a share of a turn's conflicts as it takes
/// of the work, and then a few more than luck would give it.
const FAIR_PART_OF_ITS_WORK: f64 = 0.5;
const LUCKY_SHARE: f64 = 0.03;
const LUCKY_CONFLICTS: f64 = 2.0;

#[derive(Debug)]
enum RelaxedSearch {
    /// The relaxation is built for its first turn.
    Unbuilt(Linearization),
    Built(Box<Relaxation>),
    /// The rows would say no more than their constraints do.
    Needless,
}

impl Strategy for RelaxedSearch {
    fn begin_turn(&mut self, learner: &mut Learner) {
        learner.backjump(0);
    }

    fn advance(&mut self, learner: &mut Learner, turn: &Turn<'_>) -> Result<Verdict, StopReason> {
        if let Self::Unbuilt(linearization) = *self {
            if !learner.settle_root()? {
                return Ok(Verdict::Refuted);
            }
            let cost = learner.cost_side().map(|side| (side, learner.cost_terms.as_ref()));
            *self = match Relaxation::of(&learner.linear_model, &mut learner.engine, cost, linearization)? {
                Some(relaxation) => Self::Built(Box::new(relaxation)),
                None => Self::Needless,
            };
        }
        let Self::Built(relaxation) = self else { return Ok(Verdict::Paused) };
        // Each pause within a linear program costs a pass over its rows, so this strategy takes
        // long steps.
        let long_step = learner.work() + learner.problem.tuning.shortest_turn;
        let until = turn.pause_at.max(long_step).min(turn.ends_at);
        learner.search(turn.steering().until(until).relaxing(relaxation))
    }

    fn has_paid(&mut self, report: TurnReport) -> bool {
        let Self::Built(relaxation) = self else { return false };
        let account = std::mem::take(&mut relaxation.account);
        let share_of_work = account.work as f64 / report.work.max(1) as f64;
        let fair_share = FAIR_PART_OF_ITS_WORK * share_of_work + LUCKY_SHARE;
        account.conflicts as f64 > fair_share * report.conflicts as f64 + LUCKY_CONFLICTS
    }

    fn is_finished(&self) -> bool {
        matches!(self, Self::Needless)
    }
}
