//! What is recorded of a node.

use std::fmt;
use std::sync::Arc;

use csp_core::IntVar;
use csp_core::heuristics::{Cause, Decision};

/// How the search came to a node.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Step {
    /// The search began here: this is the root.
    Start,
    /// A decision was made about a variable, or a clause [asserted](crate::Node::is_asserted) this.
    Decide(IntVar, Decision),
    /// A decision was made about an objective that is no variable of the model.
    Probe(Decision),
    /// The search began again. This is a child of the root, and the new attempt hangs below it.
    Restart,
    /// A clause asserted something about an auxiliary, which the model has no name for.
    Learn,
}

/// What the search found at a node. It prints as `open`, `failure` or `solution`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum NodeOutcome {
    /// Nothing yet: more decisions were needed.
    Open,
    /// The node cannot lead to a solution, for some [cause](crate::Node::cause).
    Failure,
    /// A solution.
    Solution,
}

impl fmt::Display for NodeOutcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Open => "open",
            Self::Failure => "failure",
            Self::Solution => "solution",
        })
    }
}

/// A run of values that a variable lost. Variables are numbered in the model's order.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Removal {
    pub(crate) variable: usize,
    pub(crate) first: i64,
    pub(crate) last: i64,
}

/// What is kept of a failure.
#[derive(Clone, Debug)]
pub(crate) struct DeadEndEntry {
    pub(crate) cause: Cause,
    pub(crate) constraint: Option<Arc<str>>,
    pub(crate) emptied: Option<IntVar>,
    /// The probe on the path to the failure.
    pub(crate) probe: Option<Decision>,
    /// The clause that the search learnt here.
    pub(crate) learnt: Option<Vec<(IntVar, Decision)>>,
    /// The jumps that the search made on its way back from here.
    pub(crate) jumps: Vec<Jump>,
}

/// Both ends are positions of nodes on the path to a failure.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Jump {
    pub(crate) from: usize,
    pub(crate) to: usize,
}

/// What is kept of a node.
#[derive(Clone, Debug)]
pub(crate) struct NodeEntry {
    pub(crate) parent: Option<usize>,
    pub(crate) depth: usize,
    pub(crate) children: usize,
    pub(crate) step: Step,
    pub(crate) is_asserted: bool,
    pub(crate) outcome: NodeOutcome,
    pub(crate) is_unfinished: bool,
    pub(crate) dead_end: Option<Box<DeadEndEntry>>,
    /// The runs of one variable are together, and ascending.
    pub(crate) removals: Vec<Removal>,
}

impl NodeEntry {
    pub(crate) fn new(parent: Option<usize>, depth: usize, step: Step) -> Self {
        Self {
            parent,
            depth,
            children: 0,
            step,
            is_asserted: false,
            outcome: NodeOutcome::Open,
            is_unfinished: false,
            dead_end: None,
            removals: Vec::new(),
        }
    }
}
