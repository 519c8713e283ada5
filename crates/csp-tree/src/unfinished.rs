//! Finds the nodes that a search left before it had tried all their branches.

use csp_core::heuristics::Decision;
use csp_core::{Propagation, Traversal};

use crate::entry::NodeEntry;
use crate::{NodeOutcome, Step, Tree};

impl Tree {
    /// Marks what was left to try on the path to the latest node.
    pub(crate) fn abandon_latest(&mut self) {
        let entries = &self.entries;
        let mut index = entries.len() - 1;
        let mut is_finished = entries[index].outcome != NodeOutcome::Open;
        while is_finished {
            let Some(parent) = entries[index].parent else { return };
            is_finished = self.has_tried_all(&entries[parent], &entries[index]);
            index = parent;
        }
        self.abandon(index);
    }

    /// Marks the path to a node as unfinished.
    pub(crate) fn abandon(&mut self, index: usize) {
        let mut next = Some(index);
        while let Some(index) = next {
            let entry = &mut self.entries[index];
            entry.is_unfinished = true;
            next = entry.parent;
        }
    }

    /// Marks the nodes that the learner jumped over, and those at which a round of a discrepancy search
    /// left a branch out. Unlike those that backjumping passes over, they may hold solutions.
    pub(crate) fn mark_passed_over(&mut self) {
        let Some(method) = self.method else { return };
        let end = match method.traversal {
            // The last round leaves nothing out.
            Traversal::LimitedDiscrepancy if self.is_exhaustive() && !self.is_cut() => {
                self.entries.iter().rposition(|entry| entry.step == Step::Restart).unwrap_or(0)
            }
            _ if method.learns || method.traversal == Traversal::LimitedDiscrepancy => {
                self.entries.len()
            }
            _ => return,
        };

        // Backwards, a node comes after all that is below it, and a last child before its siblings.
        let mut has_later_child = vec![false; end];
        for index in (1..end).rev() {
            let child = &self.entries[index];
            let Some(parent) = child.parent.filter(|&parent| parent > 0) else { continue };
            let is_last = !has_later_child[parent];
            has_later_child[parent] = true;

            // The learner's last branch covers all that the earlier ones left.
            let leaves_gap = child.is_unfinished && (is_last || !method.learns);
            if leaves_gap || (is_last && !self.has_tried_all(&self.entries[parent], child)) {
                self.entries[parent].is_unfinished = true;
            }
        }
    }

    /// Whether a node's children are a decision and its opposite, or all of a variable's values, or
    /// end with one that a clause asserts.
    fn has_tried_all(&self, parent: &NodeEntry, last_child: &NodeEntry) -> bool {
        let Some(method) = self.method else { return false };
        match last_child.step {
            Step::Start | Step::Restart => true,
            _ if method.learns => last_child.is_asserted,
            Step::Decide(var, Decision::Equal(_)) if method.strength != Propagation::Full => {
                // The child removed all the other values.
                let variable = self.numbers[&var];
                let runs = last_child.removals.iter().filter(|run| run.variable == variable);
                let lengths = runs.map(|run| u128::from(run.last.abs_diff(run.first)) + 1);
                let other_values: u128 = lengths.sum();
                parent.children as u128 > other_values
            }
            _ => parent.children == 2,
        }
    }
}
