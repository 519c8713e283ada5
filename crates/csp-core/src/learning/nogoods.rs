//! From a nogood to a clause of the engine. A nogood comes from conflict analysis, from another
//! search, or from the search's wish not to meet some facts again.
//!
//! A nogood whose facts are true now is *asserted*, with a backjump:
//!
//! 1. Make the clause that denies it. A bound that has no literal gets one.
//! 2. Jump back to the level of its second latest fact, where all but the latest still hold.
//! 3. Deduce that the latest is false, with the clause as the reason.

use std::cmp::Reverse;

use super::analysis::Analysis;
use super::clauses::ClauseKind;
use super::engine::LearningEngine;
use super::fact::{Fact, Lit};
use super::trail::{Located, ROOT, Reason};
use crate::sorting::sort_by_key;

impl Analysis {
    /// Asserts the nogood of the last conflict. `on_open` is told each literal that is undone.
    pub(crate) fn learn(&mut self, engine: &mut LearningEngine, on_open: impl FnMut(Lit)) {
        let activity = self.reduction.note_clause(self.nogood.len());
        self.assert_nogood(engine, ClauseKind::Learnt { glue: self.glue, activity }, on_open);
    }

    /// At the root, keeps a nogood that another search has learnt.
    pub(crate) fn import(&mut self, engine: &mut LearningEngine, nogood: &[Fact]) {
        #[cfg(test)]
        engine.watch_import(nogood);
        if nogood.iter().any(|&fact| engine.trail.holds(!fact)) {
            return;
        }

        let mut clause = Vec::new();
        for &fact in nogood {
            if !engine.trail.holds(fact) {
                clause.push(!engine.trail.literal_for(fact));
            }
        }
        clause.sort_unstable();
        clause.dedup();

        if clause.len() <= 2 {
            // So short a clause is worth keeping for good.
            engine.add_clause(clause);
        } else {
            // The glue is not known here, but cannot be more than the length.
            let glue = clause.len() as u32;
            let activity = self.reduction.note_clause(clause.len());
            engine.clauses.add(&clause, ClauseKind::Learnt { glue, activity });
        }
    }

    /// Forbids for good that some true facts all hold, and jumps back to where they do not.
    pub(crate) fn forbid(
        &mut self,
        engine: &mut LearningEngine,
        facts: Vec<Fact>,
        on_open: impl FnMut(Lit),
    ) {
        #[cfg(test)]
        engine.watch_nogood(crate::watch::Sight::AddedConstraint, &facts);
        let trail = &engine.trail;
        self.nogood = facts;
        self.nogood.retain(|&fact| trail.position_of(fact) != ROOT);
        for fact in &mut self.nogood {
            *fact = trail.meaning_of(*fact);
        }

        // The latest come first. Of the bounds that one entry has set, only the strongest stays.
        sort_by_key(&mut self.nogood, |&fact| match trail.locate(fact) {
            Located { position, fact: Fact::AtLeast(_, bound) } => Reverse((position, bound)),
            Located { position, fact: Fact::True(_) } => Reverse((position, 0)),
        });
        self.nogood.dedup_by_key(|fact| trail.position_of(*fact));

        self.assert_nogood(
            engine,
            ClauseKind::Permanent { origin: LearningEngine::NO_ORIGIN },
            on_open,
        );
    }

    /// Steps 1 to 3. A nogood of fewer than two facts needs no clause, and is settled at the root.
    fn assert_nogood(
        &mut self,
        engine: &mut LearningEngine,
        kind: ClauseKind,
        on_open: impl FnMut(Lit),
    ) {
        self.clause.clear();
        let [latest, second, ..] = self.nogood[..] else {
            engine.backjump(0, on_open);
            engine.add_fact(self.nogood.first().map_or(Fact::NEVER, |&only| !only));
            return;
        };
        let latest_level = engine.trail.level_of(engine.trail.position_of(latest));
        let second_level = engine.trail.level_of(engine.trail.position_of(second));

        self.clause.reserve(self.nogood.len());
        for &fact in &self.nogood {
            self.clause.push(!engine.trail.literal_for(fact));
        }

        // Two facts that are forbidden may share the last level. Both are undone, and nothing
        // follows.
        engine.backjump(second_level.min(latest_level - 1), on_open);
        let clause = engine.clauses.add(&self.clause, kind);
        if second_level < latest_level {
            engine.trail.assign(self.clause[0], Reason::Clause(clause));
        }
    }
}
