//! What the engine shows the tests' [watch](crate::watch), which checks that nothing excludes a
//! known solution. The watches of clauses are another matter, in `watched_literals.rs`.

use super::engine::LearningEngine;
use super::fact::{Fact, Lit, Side};
use super::sums::Inequality;
use super::trail::{Position, Reason};
use super::witness::Witness;
use crate::watch::Sight;

impl LearningEngine {
    /// Checks facts that are said not to hold all together.
    pub(super) fn watch_nogood(&self, sight: Sight, nogood: &[Fact]) {
        let Some(witness) = &self.witness else { return };
        witness.check(sight, !witness.satisfies_all(nogood, &self.trail), || {
            format!("not all of {nogood:?}")
        });
    }

    pub(super) fn watch_import(&self, nogood: &[Fact]) {
        let sight = if nogood.len() == 1 { Sight::SharedFact } else { Sight::SharedClause };
        self.watch_nogood(sight, nogood);
    }

    /// Checks the outcome of a conflict's analysis, before the jump.
    pub(crate) fn watch_analysis(&self, sight: Sight, nogood: &[Fact]) {
        let Some(witness) = &self.witness else { return };
        witness.check(sight, !witness.satisfies_all(nogood, &self.trail), || {
            format!("not all of {nogood:?}, from {}", self.first_wrong_step(witness))
        });
    }

    /// The first deduction on the trail that leads from what the solution satisfies to what it does
    /// not.
    fn first_wrong_step(&self, witness: &Witness) -> String {
        let trail = &self.trail;
        for (position, entry) in trail.entries.iter().enumerate() {
            if entry.reason == Reason::Decision || witness.satisfies(entry.fact, trail) {
                continue;
            }
            let mut premises = Vec::new();
            self.explain(position as Position, entry.fact, &mut premises);
            if witness.satisfies_all(&premises, trail) {
                return format!("{:?}, by {:?} from {premises:?}", entry.fact, entry.reason);
            }
        }
        format!("the conflict {:?}, or its analysis", trail.conflict)
    }

    pub(super) fn watch_clause(&self, clause: &[Lit]) {
        let nogood = Vec::from_iter(clause.iter().map(|&lit| Fact::True(!lit)));
        self.watch_nogood(Sight::AddedConstraint, &nogood);
    }

    pub(super) fn watch_sum(&self, condition: Lit, inequality: &Inequality) {
        let Some(witness) = &self.witness else { return };
        let is_required = witness.satisfies(condition.into(), &self.trail);
        let admits = !is_required || witness.keeps(inequality, &self.trail);
        witness.check(Sight::AddedConstraint, admits, || format!("{inequality:?}"));
    }

    /// Checks all that is known at the root, once propagation has ended there.
    pub(super) fn watch_root(&mut self) {
        let trail = &self.trail;
        let Some(witness) = self.witness.as_mut().filter(|_| trail.level() == 0) else { return };
        if witness.root_facts == trail.root_facts {
            return;
        }
        witness.root_facts = trail.root_facts;
        let mut known = Vec::new();
        for boolean in 0..trail.compiled_booleans() {
            let literals = [Lit::new(boolean, true), Lit::new(boolean, false)];
            known.extend(literals.into_iter().filter(|&lit| trail.is_true(lit)).map(Fact::True));
        }
        for side in (0..trail.integers()).map(Side::of) {
            known.extend([side.at_least(trail.low(side)), side.at_most(trail.high(side))]);
        }
        let wrong = known.into_iter().find(|&fact| !witness.satisfies(fact, trail));
        witness.check(Sight::RootFact, wrong.is_none(), || format!("{wrong:?}, by propagation"));
    }

    /// Checks that a propagation that has failed was not at the root.
    pub(super) fn watch_conflict(&self) {
        let Some(witness) = self.witness.as_ref().filter(|_| self.is_refuted) else { return };
        witness.check(Sight::RootFact, false, || format!("the conflict {:?}", self.trail.conflict));
    }

    /// Counts a reduction of the clause database.
    pub(super) fn watch_deletion(&self) {
        let Some(witness) = &self.witness else { return };
        witness.watch.count(Sight::Deletion);
        if self.trail.has_spare_booleans() {
            witness.watch.count(Sight::LiteralsSetAside);
        }
    }
}
