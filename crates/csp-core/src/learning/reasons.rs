//! From the tag of a reason to its premises, and to the constraint that it comes from.

use super::engine::LearningEngine;
use super::fact::Fact;
use super::trail::{Position, ROOT, Reason};

impl LearningEngine {
    /// Adds the premises of an entry. `needed` is its fact, or a weaker bound that it was the first
    /// to reach.
    #[inline]
    pub(crate) fn explain(&self, position: Position, needed: Fact, premises: &mut Vec<Fact>) {
        self.expand(self.trail.entries[position as usize].reason, needed, position, premises);
    }

    /// Adds true facts that cannot all hold, after propagation or a decision has failed.
    pub(crate) fn explain_conflict(&self, premises: &mut Vec<Fact>) {
        let (fact, reason) = self.trail.conflict;
        self.expand(reason, fact, self.trail.entries.len() as Position, premises);
        premises.push(!fact);
    }

    #[inline]
    fn expand(&self, reason: Reason, needed: Fact, position: Position, premises: &mut Vec<Fact>) {
        let past = self.trail.before(position);
        let bound = if let Fact::AtLeast(_, bound) = needed { bound } else { 0 };
        match reason {
            Reason::Decision => {}
            Reason::Decisions => {
                let earlier = self.trail.entries[..position as usize].iter();
                premises
                    .extend(earlier.filter(|it| it.reason == Reason::Decision).map(|it| it.fact));
            }
            Reason::Clause(clause) => {
                premises.extend(self.clauses.literals(clause).skip(1).map(|lit| Fact::True(!lit)))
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
            Reason::Stored(number) => premises.extend(self.trail.stored(number).0),
            Reason::Lazy { propagator, note } => {
                self.propagators.explain(propagator, note, bound, past, premises)
            }
        }
    }

    /// How much more work it is to expand a reason than to read its premises.
    #[inline]
    pub(super) fn effort_for(&self, reason: Reason) -> usize {
        match reason {
            Reason::Sum { sum, .. } => self.sums.len_of(sum),
            Reason::Decisions => self.trail.entries.len(),
            _ => 0,
        }
    }

    /// What could not be made true, unless a constraint just failed.
    pub(crate) fn failed_fact(&self) -> Option<Fact> {
        Some(self.trail.conflict.0).filter(|&it| it != Fact::NEVER)
    }

    /// The position of the user's constraint that has just failed. `None` for a learnt clause.
    pub(crate) fn failed_constraint(&self) -> Option<usize> {
        let (mut reason, mut premises) = (self.trail.conflict.1, Vec::new());
        if self.trail.level() > 0 {
            self.explain_conflict(&mut premises);
        }
        let origin = loop {
            break match reason {
                Reason::Clause(clause) | Reason::Binary { clause, .. } => {
                    self.clauses.origin(clause)?
                }
                Reason::AtMostOne { group, .. } => self.groups[group as usize].origin,
                Reason::Edge { from, slot } | Reason::Blocked { from, slot } => {
                    self.differences.origin(from, slot)
                }
                Reason::Sum { sum, .. } => self.sums.origin(sum),
                Reason::Stored(number) => self.trail.stored(number).1,
                Reason::Lazy { propagator, .. } => self.propagators.origin(propagator),
                // An integer's own literals have clashed, so the last to change them is to blame.
                _ => {
                    let located = premises.drain(..).map(|it| self.trail.locate(it));
                    let (position, fact) =
                        located.max_by_key(|it| it.0).filter(|it| it.0 != ROOT)?;
                    self.explain(position, fact, &mut premises);
                    reason = self.trail.entries[position as usize].reason;
                    continue;
                }
            };
        };
        (origin != Self::NO_ORIGIN).then_some(origin as usize)
    }
}
