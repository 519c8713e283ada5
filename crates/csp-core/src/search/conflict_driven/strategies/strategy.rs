//! What each strategy does, and how it gets its place in a search.

use std::fmt::Debug;

use crate::learning::Fact;
use crate::model::Model;
use crate::propagation::limits::StopReason;
use crate::search::Verdict;
use crate::search::conflict_driven::{Learner, Steering};
use crate::search::plan::Plan;
use crate::structure::CostStructure;
use crate::tuning::{Tuning, Weights};

pub(super) trait Strategy: Debug + Send + Sync {
    /// Searches until the turn's pause, or a little beyond. The verdict is `Refuted` only if no
    /// solution is left under the turn's assumptions, whatever the strategy has assumed itself.
    fn advance(&mut self, learner: &mut Learner, turn: &Turn<'_>) -> Result<Verdict, StopReason>;

    /// Before a turn that follows another strategy's.
    fn take_over(&mut self, _learner: &mut Learner) {}

    /// The work that the strategy will need before it can pay. Others have their share of that first.
    fn work_to_start(&self) -> u64 {
        0
    }

    /// From 0 to 1, how well the strategy suits the problem by what it has seen, whether or not it has paid.
    fn promise(&self) -> f64 {
        0.0
    }

    /// The work below which a turn would be of little use to it.
    fn shortest_turn(&self) -> u64 {
        0
    }

    /// This may be called twice for one turn.
    fn end_turn(&mut self, _learner: &mut Learner) {}

    /// Whether the turn that is over has paid in some way of its own. A solution or a bound always
    /// has. `plain` is of all the turns of the plain search.
    fn has_paid(&mut self, _report: TurnReport, _plain: TurnReport) -> bool {
        false
    }

    /// Whether the strategy has nothing more to do.
    fn is_finished(&self) -> bool {
        false
    }
}

pub(super) struct Turn<'a> {
    /// The assumptions of the question. There are none in an optimisation.
    pub(super) assumptions: &'a [Fact],
    /// The learner's work at which this call is to pause, and that at which the whole turn is over.
    pub(super) pause_at: u64,
    pub(super) ends_at: u64,
}

impl<'a> Turn<'a> {
    /// The steering of the plain search.
    pub(super) fn steering(&self) -> Steering<'a> {
        Steering::assuming(self.assumptions).until(self.pause_at)
    }
}

/// What a turn has taken, or several have.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct TurnReport {
    pub(super) work: u64,
    pub(super) conflicts: u64,
}

impl TurnReport {
    pub(super) fn work_for_a_conflict(self) -> u64 {
        self.work / self.conflicts.max(1)
    }
}

/// A strategy before it is built.
pub(super) struct Candidate {
    /// The name that users see, in logs and lists of workers.
    pub(super) name: &'static str,
    pub(super) weights: fn(&Tuning) -> Weights,
    /// Why the strategy has no part in a search, if it has none.
    pub(super) obstacle: fn(&Model, &Plan, &CostStructure) -> Option<&'static str>,
    /// `None` if the root has settled all that it would work on.
    pub(super) build: fn(&Learner, &Plan) -> Option<Box<dyn Strategy>>,
}
