//! From a conflict to a clause: the first unique implication point.
//!
//! The conflict is a set of true facts that cannot all hold. Its latest fact is replaced with its
//! premises until just one is left from the last level. The clause denies that set. Once the search
//! has jumped back to the level of the next latest, the clause makes that one fact false.

use super::clauses::PERMANENT;
use super::engine::LearningEngine;
use super::fact::{Fact, Lit};
use super::reduction::ClauseReduction;
use super::trail::{Position, ROOT, Reason, Trail};

/// What analysis knows of an entry.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Mark {
    #[default]
    Unmet,
    Blamed,
    /// It follows from the facts that are blamed, or it does not.
    Implied,
    NotImplied,
}

#[derive(Debug, Default)]
pub(crate) struct Analysis {
    /// By position. An entry for a bound is marked just as far as it is `needed`.
    pub(super) marks: Vec<Mark>,
    pub(super) needed: Vec<i64>,
    pub(super) marked: Vec<Position>,
    /// The entries that are blamed, below the last level.
    pub(super) blamed: Vec<Position>,
    pub(super) premises: Vec<Fact>,
    /// By side: the latest entry that is blamed. By level: whether any is.
    pub(super) strongest: Vec<Position>,
    pub(super) has_level: Vec<bool>,
    /// The facts that took part in the last conflict.
    pub(crate) met: Vec<Fact>,
    /// What it came to: facts that cannot all hold, the latest first.
    pub(crate) nogood: Vec<Fact>,
    /// The last clause, and the number of levels that it spanned.
    pub(crate) clause: Vec<Lit>,
    pub(crate) glue: u32,
    pub(crate) reduction: ClauseReduction,
}

impl Analysis {
    /// Finds the nogood of the conflict. Returns false if it needs no level above `floor`, in which
    /// case the nogood is of decisions alone.
    pub(crate) fn analyze(&mut self, engine: &mut LearningEngine, floor: usize) -> bool {
        let entries = engine.trail.entries.len();
        if self.marks.len() < entries {
            self.marks.resize(entries, Mark::Unmet);
            self.needed.resize(entries, 0);
        }
        self.met.clear();
        self.nogood.clear();
        if engine.is_refuted {
            return false;
        }
        engine.explain_conflict(&mut self.premises);
        if let (assumption, Reason::Decision) = engine.trail.conflict {
            self.nogood.push(assumption);
        }
        self.reduction.note_use(engine.trail.conflict.1, engine);
        self.blame_premises(&engine.trail, Position::MAX);

        let last = self.resolve(engine, floor);
        if let Some(last) = last {
            self.minimize(engine, last);
        }
        for position in self.marked.drain(..) {
            self.marks[position as usize] = Mark::Unmet;
        }
        self.blamed.clear();
        last.is_some()
    }

    /// Returns the entry that is left alone on its level.
    fn resolve(&mut self, engine: &mut LearningEngine, floor: usize) -> Option<Position> {
        // A reason may have no premise from its own level, so any level may be the last.
        loop {
            let mut position = self.blamed.iter().copied().max()?;
            let level = engine.trail.level_of(position);
            let start = engine.trail.start_of(level) as Position;
            let mut open = self.blamed.extract_if(.., |it| *it >= start).count();
            while open > 0 {
                while self.marks[position as usize] != Mark::Blamed {
                    position -= 1;
                }
                if open == 1 && level > floor {
                    return Some(position);
                }
                let (fact, reason) = (
                    self.fact_at(position, &engine.trail),
                    engine.trail.entries[position as usize].reason,
                );
                if reason == Reason::Decision {
                    self.nogood.push(engine.trail.entries[position as usize].fact);
                }
                self.marks[position as usize] = Mark::Unmet;
                engine.explain(position, fact, &mut self.premises);
                engine.budget.charge(8 + 4 * self.premises.len() + engine.effort_for(reason));
                self.reduction.note_use(reason, engine);
                open = open - 1 + self.blame_premises(&engine.trail, start);
            }
        }
    }

    /// Returns how many entries from `start` on are newly blamed. Earlier ones are listed.
    #[inline]
    fn blame_premises(&mut self, trail: &Trail, start: Position) -> usize {
        let mut count = 0;
        for premise in self.premises.drain(..) {
            let (position, fact) = trail.locate(premise);
            if position == ROOT {
                continue;
            }
            let (mark, needed) =
                (&mut self.marks[position as usize], &mut self.needed[position as usize]);
            if let Fact::AtLeast(_, bound) = fact {
                *needed = if *mark == Mark::Blamed { bound.max(*needed) } else { bound };
            }
            if std::mem::replace(mark, Mark::Blamed) != Mark::Blamed {
                self.marked.push(position);
                self.met.push(premise);
                if position >= start { count += 1 } else { self.blamed.push(position) }
            }
        }
        count
    }

    /// As much of a marked entry's fact as is needed.
    #[inline]
    pub(super) fn fact_at(&self, position: Position, trail: &Trail) -> Fact {
        match trail.entries[position as usize].fact {
            Fact::AtLeast(side, _) => side.at_least(self.needed[position as usize]),
            literal => literal,
        }
    }

    /// Keeps the nogood as a clause, jumps back to where that prunes, and prunes.
    pub(crate) fn learn(&mut self, engine: &mut LearningEngine, on_open: impl FnMut(Lit)) {
        let activity = self.reduction.note_clause(self.nogood.len());
        self.assert(engine, self.glue, activity, on_open);
    }

    /// At the root, keeps a nogood that another search has learnt.
    pub(crate) fn import(&mut self, engine: &mut LearningEngine, nogood: &[Fact]) {
        #[cfg(test)]
        engine.watch_import(nogood);
        if nogood.iter().any(|&it| engine.trail.holds(!it)) {
            return;
        }
        let open = Vec::from_iter(nogood.iter().filter(|&&it| !engine.trail.holds(it)));
        let mut clause = Vec::from_iter(open.into_iter().map(|&it| !engine.trail.literal_for(it)));
        clause.sort_unstable();
        clause.dedup();
        if clause.len() <= 2 {
            return engine.add_clause(clause);
        }
        engine.clauses.add(&clause, clause.len() as u32, self.reduction.note_clause(clause.len()));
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
        let position = |fact: &Fact| engine.trail.locate(*fact).0;
        self.nogood = facts;
        self.nogood.retain(|it| position(it) != ROOT);
        self.nogood.iter_mut().for_each(|it| *it = engine.trail.locate(*it).1);
        self.nogood.sort_by_key(|it| match *it {
            Fact::AtLeast(_, bound) => std::cmp::Reverse((position(it), bound)),
            Fact::True(_) => std::cmp::Reverse((position(it), 0)),
        });
        self.nogood.dedup_by_key(|it| position(it));
        self.assert(engine, PERMANENT, LearningEngine::NO_ORIGIN, on_open);
    }

    fn assert(
        &mut self,
        engine: &mut LearningEngine,
        glue: u32,
        used: u32,
        on_open: impl FnMut(Lit),
    ) {
        self.clause.clear();
        let [last, next, ..] = self.nogood[..] else {
            engine.backjump(0, on_open);
            return engine.add_fact(self.nogood.first().map_or(Fact::NEVER, |&only| !only));
        };
        let [last, next] = [last, next].map(|it| engine.trail.level_of(engine.trail.locate(it).0));
        self.clause.extend(self.nogood.iter().map(|&fact| !engine.trail.literal_for(fact)));
        engine.backjump(next.min(last - 1), on_open);
        let clause = engine.clauses.add(&self.clause, glue, used);
        if next < last {
            engine.trail.assign(self.clause[0], Reason::Clause(clause));
        }
    }
}
