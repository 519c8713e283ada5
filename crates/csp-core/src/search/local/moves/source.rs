//! What a source of moves is. `CONTRIBUTING.md` says how to add one.

use std::fmt::Debug;

use crate::propagation::budget::Budget;
use crate::propagation::limits::StopReason;
use crate::search::local::graph::Culprit;
use crate::search::local::state::{Hint, WalkState};

/// Makes moves on some variables, by setting them in the graph. The caller settles the graph, and keeps or undoes that.
pub(crate) trait MoveSource: Debug + Send + Sync {
    /// What users know it by, in the list of workers.
    fn name(&self) -> &'static str;

    fn cooling(&self) -> Cooling;

    /// Sets all its variables, as near to the hint as it readily can.
    fn start(&mut self, hint: Hint<'_>, state: &mut WalkState) -> Result<(), StopReason>;

    /// Makes a random move, which is to suit the culprit if there is one. A move that raises the cost by more than the
    /// tolerance will be undone, so one that is estimated to do that need not be made.
    fn try_move(
        &mut self,
        culprit: Option<Culprit>,
        tolerance: f64,
        state: &mut WalkState,
    ) -> Result<Trial, StopReason>;

    /// One of these follows each move that was made.
    fn keep(&mut self);
    fn undo(&mut self, budget: &mut Budget);
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Trial {
    /// Nothing has changed.
    NoMove,
    /// Nothing has changed, since the move was estimated to cost so much more.
    Refused {
        loss: f64,
    },
    Made,
    /// The source has its own rule for taking a loss, so only the requirements can undo the move.
    MadeAtAnyCost,
}

/// How to anneal with a source's moves. Each source's numbers are those that did best on the plans of `docs/performance.md`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Cooling {
    /// The part of the moves for the worse that are kept: at the start of a cooling, and at its end.
    pub(crate) hot: f64,
    pub(crate) cold: f64,
    /// The length of the first cooling. It is short, so that good solutions come early.
    pub(crate) first_work: u64,
    /// Each is so many times as long as the one before.
    pub(crate) growth: f64,
}
