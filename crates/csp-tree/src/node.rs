//! One node of a tree.

use std::fmt;

use csp_core::IntVar;
use csp_core::heuristics::{Cause, Decision};

use crate::entry::{DeadEndEntry, NodeEntry};
use crate::{NodeOutcome, Step, Tree};

/// A node of a [`Tree`]. It prints as its step, such as `x = 3`.
///
/// ```
/// use csp_tree::{NodeOutcome, Tree};
///
/// let mut model = csp_core::Model::new();
/// model.int("x", 1..=2);
///
/// let tree = Tree::record(&model.solver()?, 10);
/// let leaves = tree.nodes().filter(|node| node.outcome() == NodeOutcome::Solution);
/// assert!(leaves.map(|node| node.to_string()).eq(["x = 1", "x != 1"]));
/// # Ok::<(), csp_core::ModelError>(())
/// ```
#[derive(Clone, Copy)]
pub struct Node<'a> {
    pub(crate) tree: &'a Tree,
    pub(crate) index: usize,
}

impl Tree {
    /// Every node in the order of the search: the root, then each child with all that is below it.
    pub fn nodes(&self) -> impl ExactSizeIterator<Item = Node<'_>> {
        (0..self.entries.len()).map(|index| Node { tree: self, index })
    }
}

impl<'a> Node<'a> {
    /// How the search came here.
    pub fn step(self) -> Step {
        self.entry().step
    }

    /// Whether the step was no decision, but what a clause asserts. It may then be about another
    /// variable than its siblings are.
    pub fn is_asserted(self) -> bool {
        self.entry().is_asserted
    }

    /// What the search found here.
    pub fn outcome(self) -> NodeOutcome {
        self.entry().outcome
    }

    /// The number of steps from the root.
    pub fn depth(self) -> usize {
        self.entry().depth
    }

    /// The node above, unless this is the root.
    pub fn parent(self) -> Option<Self> {
        self.entry().parent.map(|index| Self { index, ..self })
    }

    /// In an optimisation, the objective's best value so far. At a solution, that is its own.
    pub fn best(self) -> Option<i64> {
        self.tree.optimization.as_ref()?.best_at(self.index)
    }

    /// At a failure, what the [best](Self::best) value demanded, such as `cost must be below 55`.
    pub fn bound(self) -> Option<String> {
        let best = self.dead_end().and(self.best())?;
        Some(self.tree.optimization.as_ref()?.bound(best))
    }

    /// At a failure, what kind of demand failed.
    pub fn cause(self) -> Option<Cause> {
        Some(self.dead_end()?.cause)
    }

    /// At a failure, the name or the text of the constraint at fault.
    pub fn constraint(self) -> Option<&'a str> {
        self.dead_end()?.constraint.as_deref()
    }

    /// At a failure, the variable that was left without a value, if one was. It is never one that a
    /// decision has set.
    pub fn emptied(self) -> Option<IntVar> {
        self.dead_end()?.emptied
    }

    /// At a failure of a search that learns, its clause in the model's names, as in `x != 1 or y >= 3`.
    pub fn learnt(self) -> Option<String> {
        let literals = self.learnt_literals();
        if literals.is_empty() { None } else { Some(literals.join(" or ")) }
    }

    /// At a failure, where the first of its [jumps](Self::jumps) ends.
    pub fn jump(self) -> Option<Self> {
        self.jumps().next().map(|(_, to)| to)
    }

    /// At a failure, each jump on the search's way back: the node that it starts from, and the latest
    /// above that had a part in the dead end. Both are on the path to the failure.
    ///
    /// The learner jumps once, and goes on below the second node. Backjumping goes on to that node's
    /// next sibling. If there is none it goes further back, and may jump again.
    pub fn jumps(self) -> impl Iterator<Item = (Self, Self)> {
        let jumps = self.dead_end().into_iter().flat_map(|dead_end| &dead_end.jumps);
        jumps.map(move |jump| (Self { index: jump.from, ..self }, Self { index: jump.to, ..self }))
    }

    /// Whether branches below may be missing, because the tree was cut here, or the search stopped,
    /// restarted, or left them for later.
    pub fn is_unfinished(self) -> bool {
        self.entry().is_unfinished
    }

    pub(crate) fn entry(self) -> &'a NodeEntry {
        &self.tree.entries[self.index]
    }

    /// The node that the search came to after this one.
    pub(crate) fn next(self) -> Option<Self> {
        let index = self.index + 1;
        (index < self.tree.entries.len()).then_some(Self { index, ..self })
    }

    pub(crate) fn learnt_literals(self) -> Vec<String> {
        let clause = self.dead_end().and_then(|dead_end| dead_end.learnt.as_deref());
        let literals = clause.unwrap_or_default().iter();
        literals.map(|&(var, decision)| self.tree.text_of(var, decision)).collect()
    }

    pub(crate) fn dead_end(self) -> Option<&'a DeadEndEntry> {
        self.entry().dead_end.as_deref()
    }

    /// The position in the model of the variable that the step decides.
    pub(crate) fn variable(self) -> Option<usize> {
        let Step::Decide(var, _) = self.step() else { return None };
        Some(self.tree.numbers[&var])
    }

    /// The decision, if the step is one.
    pub(crate) fn comparison(self) -> Option<ValueComparison> {
        let (Step::Decide(_, decision) | Step::Probe(decision)) = self.step() else { return None };
        Some(decision.into())
    }
}

/// A decision as it is written after its variable, such as `<= 3`.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct ValueComparison {
    pub(crate) relation: &'static str,
    pub(crate) value: i64,
}

impl From<Decision> for ValueComparison {
    fn from(decision: Decision) -> Self {
        match decision {
            Decision::Equal(value) => Self { relation: "=", value },
            Decision::NotEqual(value) => Self { relation: "!=", value },
            Decision::AtMost(value) => Self { relation: "<=", value },
            Decision::AtLeast(value) => Self { relation: ">=", value },
            other => unreachable!("csp-core makes no decision like {other:?}"),
        }
    }
}

impl Tree {
    /// A decision in the model's names, such as `x <= 3`.
    fn text_of(&self, var: IntVar, decision: Decision) -> String {
        let ValueComparison { relation, value } = decision.into();
        let name = self.model.name(var);
        let value_names = self.model.value_names(var).unwrap_or_default();
        match value_names.get(value as usize) {
            Some(value_name) => format!("{name} {relation} {value_name}"),
            None => format!("{name} {relation} {value}"),
        }
    }
}

impl fmt::Display for Node<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.step() {
            Step::Start => f.write_str("start"),
            Step::Restart => f.write_str("restart"),
            Step::Learn => f.write_str("by the clause"),
            Step::Decide(var, decision) => f.write_str(&self.tree.text_of(var, decision)),
            Step::Probe(decision) => {
                let ValueComparison { relation, value } = decision.into();
                write!(f, "{} {relation} {value}", self.tree.objective_name().unwrap_or_default())
            }
        }
    }
}

impl fmt::Debug for Node<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.entry().fmt(f)
    }
}
