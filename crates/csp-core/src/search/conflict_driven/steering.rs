//! The one argument by which a caller steers the learner's search.

use super::objective_branching::ObjectiveBrancher;
use crate::learning::Fact;
use crate::relaxation::Relaxation;

#[derive(Debug)]
pub(crate) struct Steering<'a> {
    /// The assumptions all share the first level, so no clause rests on one. What refutes them is a
    /// *core*.
    pub(super) assumptions: &'a [Fact],
    /// Whether an assumption that is false by its turn is passed over.
    pub(super) are_assumptions_soft: bool,
    /// The brancher is asked for each decision before the learner's own orders are.
    pub(super) brancher: Option<&'a mut ObjectiveBrancher>,
    /// The relaxation is solved at each node.
    pub(super) relaxation: Option<&'a mut Relaxation>,
    /// The search pauses once the learner's work has reached this, or after so many more conflicts.
    pub(super) until: u64,
    pub(super) conflicts: u64,
    /// Whether the learner's own policy restarts the search. Otherwise the caller does.
    pub(super) restarts: bool,
}

impl<'a> Steering<'a> {
    /// A plain search under some assumptions, or none, that does not pause.
    pub(crate) fn assuming(assumptions: &'a [Fact]) -> Self {
        Self {
            assumptions,
            are_assumptions_soft: false,
            brancher: None,
            relaxation: None,
            until: u64::MAX,
            conflicts: u64::MAX,
            restarts: true,
        }
    }

    /// A plain search under as many of the facts as can be assumed.
    pub(super) fn keeping(facts: &'a [Fact]) -> Self {
        Self { are_assumptions_soft: true, ..Self::assuming(facts) }
    }

    pub(crate) fn until(self, work: u64) -> Self {
        Self { until: work, ..self }
    }

    pub(super) fn for_conflicts(self, conflicts: u64) -> Self {
        Self { conflicts, ..self }
    }

    pub(super) fn without_restarts(self) -> Self {
        Self { restarts: false, ..self }
    }

    pub(super) fn branching_by(self, brancher: Option<&'a mut ObjectiveBrancher>) -> Self {
        Self { brancher, ..self }
    }

    pub(super) fn relaxing(self, relaxation: &'a mut Relaxation) -> Self {
        Self { relaxation: Some(relaxation), ..self }
    }
}
