//! From the tag of a reason to its premises, and to the constraint that it comes from.

use super::engine::LearningEngine;
use super::fact::Fact;
use super::trail::{FailedDeduction, Located, Position, ROOT, Reason};

impl LearningEngine {
    /// Adds the premises of an entry. `needed` is its fact, or a weaker bound that it was the first
    /// to reach.
    #[inline]
    pub(crate) fn explain(&self, position: Position, needed: Fact, premises: &mut Vec<Fact>) {
        self.expand(self.trail.entries[position as usize].reason, needed, position, premises);
    }

    /// Adds true facts that cannot all hold, after propagation or a decision has failed.
    pub(crate) fn explain_conflict(&self, premises: &mut Vec<Fact>) {
        let FailedDeduction { fact, reason } = self.trail.conflict;
        self.expand(reason, fact, self.trail.entries.len() as Position, premises);
        premises.push(!fact);
    }

    /// Adds the premises that a reason had for `needed`, from what was known before `position`.
    #[inline]
    fn expand(&self, reason: Reason, needed: Fact, position: Position, premises: &mut Vec<Fact>) {
        let past = self.trail.before(position);
        // Only the reasons for bounds read this.
        let bound = if let Fact::AtLeast(_, bound) = needed { bound } else { 0 };
        match reason {
            Reason::Decision => {}
            Reason::Decisions => {
                for entry in &self.trail.entries[..position as usize] {
                    if entry.reason == Reason::Decision {
                        premises.push(entry.fact);
                    }
                }
            }
            Reason::Clause(clause) => {
                // The literal that a clause has made true is its first.
                let others = self.clauses.literals(clause).skip(1);
                premises.extend(others.map(|lit| Fact::True(!lit)));
            }
            Reason::Binary { premise, .. }
            | Reason::AtMostOne { premise, .. }
            | Reason::Taken(premise) => premises.push(premise.into()),
            Reason::Passed { side, slot } => {
                premises.push(side.at_least(self.values.value_in(side, slot) + 1))
            }
            Reason::Skipped(side) => self.values.explain_skip(side, bound, past, premises),
            Reason::Fixed { side, slot } => {
                let value = self.values.value_in(side, slot);
                premises.extend([side.at_least(value), side.at_most(value)]);
            }
            Reason::Edge { from, slot } => {
                premises.extend(self.differences.explain_raise(from, slot, bound))
            }
            Reason::Blocked { from, slot } => {
                premises.extend(self.differences.explain_block(from, slot, past))
            }
            Reason::Sum { sum, term } => self.sums.explain(sum, term, needed, past, premises),
            Reason::Stored(number) => premises.extend(self.trail.stored_premises(number)),
            Reason::Lazy { propagator, note } => {
                self.propagators.explain(propagator, note, bound, past, premises)
            }
        }
    }

    /// How much more work it is to expand a reason than to read its premises.
    #[inline]
    pub(super) fn effort_for(&self, reason: Reason) -> usize {
        match reason {
            Reason::Sum { sum, .. } => self.sums.term_count(sum),
            Reason::Decisions => self.trail.entries.len(),
            _ => 0,
        }
    }

    /// The fact that could not be made true. `None` if a constraint failed with no fact to deduce.
    pub(crate) fn failed_fact(&self) -> Option<Fact> {
        let fact = self.trail.conflict.fact;
        (fact != Fact::NEVER).then_some(fact)
    }

    /// The position of the user's constraint that has just failed. `None` for a learnt clause.
    pub(crate) fn failed_constraint(&self) -> Option<usize> {
        let mut reason = self.trail.conflict.reason;
        let mut premises = Vec::new();
        if self.trail.level() > 0 {
            self.explain_conflict(&mut premises);
        }

        let origin = loop {
            match reason {
                Reason::Clause(clause) | Reason::Binary { clause, .. } => {
                    break self.clauses.origin(clause)?;
                }
                Reason::AtMostOne { group, .. } => break self.groups[group as usize].origin,
                Reason::Edge { from, slot } | Reason::Blocked { from, slot } => {
                    break self.differences.origin(from, slot);
                }
                Reason::Sum { sum, .. } => break self.sums.origin(sum),
                Reason::Stored(number) => break self.trail.stored_origin(number),
                Reason::Lazy { propagator, .. } => break self.propagators.origin(propagator),
                // No constraint gave this reason, as when an integer's own literals clash.
                _ => reason = self.step_back(&mut premises)?,
            }
        };
        (origin != Self::NO_ORIGIN).then_some(origin as usize)
    }

    /// Replaces some facts with the premises of the latest of them, and returns that one's reason.
    /// `None` if they all hold at the root.
    fn step_back(&self, facts: &mut Vec<Fact>) -> Option<Reason> {
        let located = facts.drain(..).map(|fact| self.trail.locate(fact));
        let Located { position, fact } = located.max_by_key(|located| located.position)?;
        if position == ROOT {
            return None;
        }
        self.explain(position, fact, facts);
        Some(self.trail.entries[position as usize].reason)
    }
}
