//! The learner's own search, by activity or by the user's orders.

use super::strategy::{Candidate, Strategy, Turn};
use crate::propagation::limits::StopReason;
use crate::search::Verdict;
use crate::search::conflict_driven::Learner;

pub(super) const CANDIDATE: Candidate = Candidate {
    name: "activity",
    weights: |tuning| tuning.activity,
    obstacle: |_, _, _| None,
    build: |_, _| Some(Box::new(PlainSearch)),
};

#[derive(Debug)]
struct PlainSearch;

impl Strategy for PlainSearch {
    fn advance(&mut self, learner: &mut Learner, turn: &Turn<'_>) -> Result<Verdict, StopReason> {
        learner.search(turn.steering())
    }
}
