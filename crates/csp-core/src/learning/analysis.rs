//! Conflict analysis to the first unique implication point (Marques-Silva and Sakallah, 1996;
//! Zhang, Madigan, Moskewicz and Malik, 2001).
//!
//! It turns a conflict into a *nogood*: true facts that cannot all hold, of which just one comes
//! from the last level. Once that level is undone, the nogood makes that one fact false.
//!
//! 1. *Blame* the trail's entries for the facts that are in conflict. Facts of the root always
//!    hold, and are left out.
//! 2. Take the last level that has a blamed entry. If it has just one, that entry is the unique
//!    implication point: go to step 4.
//! 3. Replace the latest blamed entry with the entries of its premises, and go back to step 2.
//! 4. Build the nogood from the implication point and the blamed entries, without those that the
//!    rest imply (`minimization.rs`). The search then has it learnt (`nogoods.rs`).
//!
//! The blamed entries of earlier levels are kept in a list. Those of the last level change at each
//! step 3, so they are only marked and counted.
//!
//! An entry for a bound is blamed only as far as it is *needed*. If the entry says `x >= 9` and the
//! conflict needs only `x >= 5`, the weaker fact is explained, which makes a more general nogood.
//! Every bound is a lower one, of a *side*: an integer, or its mirror image.
//!
//! The levels up to the *floor* hold the search's assumptions. There step 2 never stops, so only
//! decisions are left in the end: the assumptions that cannot all hold.

use super::engine::LearningEngine;
use super::fact::{Fact, Lit};
use super::reduction::ClauseReduction;
use super::trail::{FailedDeduction, Located, Position, ROOT, Reason, Trail};

/// The work of fetching a reason, and of blaming each of its premises.
const WORK_PER_REASON: usize = 8;
const WORK_PER_PREMISE: usize = 4;

/// What the analysis of one conflict knows of an entry of the trail.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum EntryMark {
    #[default]
    Unmarked,
    Blamed,
    /// Minimisation has found that the entry follows from the blamed ones.
    Implied,
    /// Minimisation has tried to show that, and failed.
    NotImplied,
}

/// The outcome of the last conflict's analysis, and the buffers that all analyses reuse.
#[derive(Debug, Default)]
pub(crate) struct Analysis {
    /// The facts that were blamed at some point, whether or not they are left in the nogood. The
    /// search raises their activity, so that it decides them sooner.
    pub(crate) met: Vec<Fact>,
    /// Facts that cannot all hold, the latest first.
    pub(crate) nogood: Vec<Fact>,
    /// The number of levels that the nogood spans, also called its literal block distance.
    pub(crate) glue: u32,
    /// The clause that was last learnt: the negation of each fact of the nogood, in its order.
    pub(crate) clause: Vec<Lit>,
    /// It tracks the use of learnt clauses, to choose which to delete.
    pub(crate) reduction: ClauseReduction,

    /// By position on the trail.
    pub(super) marks: Vec<EntryMark>,
    /// By position, for a marked entry of a bound: the bound to which the mark applies.
    pub(super) needed: Vec<i64>,
    /// The positions whose marks must be cleared at the end.
    pub(super) marked: Vec<Position>,
    /// The blamed entries, except for those of the level that is being resolved.
    pub(super) blamed_earlier: Vec<Position>,
    /// The premises that wait to be blamed, or to be checked by minimisation.
    pub(super) premises: Vec<Fact>,

    /// For minimisation, by side: the latest blamed entry for it that has been looked at, which has
    /// its strongest bound, or else `ROOT`.
    pub(super) strongest: Vec<Position>,
    /// For minimisation, by level: whether it has had a blamed entry so far.
    pub(super) has_level: Vec<bool>,
}

impl Analysis {
    /// Finds the nogood of the engine's conflict. Returns false if the conflict needs no level
    /// above `floor`, in which case the nogood is of assumptions alone. It is then empty if there is no
    /// solution whatever is assumed.
    pub(crate) fn analyze(&mut self, engine: &mut LearningEngine, floor: usize) -> bool {
        let entries = engine.trail.entries.len();
        if self.marks.len() < entries {
            self.marks.resize(entries, EntryMark::Unmarked);
            self.needed.resize(entries, 0);
        }
        self.met.clear();
        self.nogood.clear();
        if engine.is_refuted {
            return false;
        }

        self.blame_conflict(engine);
        let implication_point = self.resolve(engine, floor);
        if let Some(position) = implication_point {
            self.minimize(engine, position);
        }

        for position in self.marked.drain(..) {
            self.marks[position as usize] = EntryMark::Unmarked;
        }
        self.blamed_earlier.clear();
        implication_point.is_some()
    }

    /// Step 1.
    fn blame_conflict(&mut self, engine: &mut LearningEngine) {
        let FailedDeduction { fact, reason } = engine.trail.conflict;
        if reason == Reason::Decision {
            // This assumption was false already when it was made, so it is not on the trail. It goes
            // into the nogood at once, and what made it false is blamed below.
            self.nogood.push(fact);
        }
        engine.explain_conflict(&mut self.premises);
        self.reduction.note_use(reason, engine);
        // No level is being resolved yet, so every entry is to be listed.
        self.blame_premises(&engine.trail, Position::MAX);
    }

    /// Steps 2 and 3. Returns the unique implication point, if there is one above the floor.
    fn resolve(&mut self, engine: &mut LearningEngine, floor: usize) -> Option<Position> {
        // A reason may have no premise from its own level, so a level may run out of blamed
        // entries. Then the next level down is taken. If none is left, there is no such point.
        loop {
            let mut position = self.blamed_earlier.iter().copied().max()?;
            let level = engine.trail.level_of(position);
            let level_start = engine.trail.start_of(level) as Position;

            // This level's entries are only counted. A walk down the marks finds them, latest
            // first.
            let listed = self.blamed_earlier.len();
            self.blamed_earlier.retain(|&blamed| blamed < level_start);
            let mut left_in_level = listed - self.blamed_earlier.len();

            while left_in_level > 0 {
                while self.marks[position as usize] != EntryMark::Blamed {
                    position -= 1;
                }
                if left_in_level == 1 && level > floor {
                    return Some(position);
                }
                self.replace_with_premises(engine, position);
                left_in_level -= 1;
                left_in_level += self.blame_premises(&engine.trail, level_start);
            }
        }
    }

    /// Takes the blame off an entry, and writes down its premises. A decision has none. It comes
    /// here only as an assumption, and goes into the nogood whole, as the caller stated it.
    #[inline]
    fn replace_with_premises(&mut self, engine: &mut LearningEngine, position: Position) {
        let needed = self.needed_fact(position, &engine.trail);
        let entry = &engine.trail.entries[position as usize];
        let reason = entry.reason;
        if reason == Reason::Decision {
            self.nogood.push(entry.fact);
        }
        self.marks[position as usize] = EntryMark::Unmarked;

        engine.explain(position, needed, &mut self.premises);
        engine.budget.charge(
            WORK_PER_REASON + WORK_PER_PREMISE * self.premises.len() + engine.effort_for(reason),
        );
        self.reduction.note_use(reason, engine);
    }

    /// Blames the entries of the premises that wait. Of the newly blamed entries, it lists those
    /// before `level_start`, and returns the number of the others.
    #[inline]
    fn blame_premises(&mut self, trail: &Trail, level_start: Position) -> usize {
        let mut new_in_level = 0;
        for premise in self.premises.drain(..) {
            let Located { position, fact } = trail.locate(premise);
            if position == ROOT {
                continue;
            }

            let mark = &mut self.marks[position as usize];
            let was_blamed = *mark == EntryMark::Blamed;
            if let Fact::AtLeast(_, bound) = fact {
                let needed = &mut self.needed[position as usize];
                *needed = if was_blamed { bound.max(*needed) } else { bound };
            }
            if was_blamed {
                continue;
            }

            *mark = EntryMark::Blamed;
            self.marked.push(position);
            self.met.push(premise);
            if position >= level_start {
                new_in_level += 1;
            } else {
                self.blamed_earlier.push(position);
            }
        }
        new_in_level
    }

    /// As much of a marked entry's fact as is needed.
    #[inline]
    pub(super) fn needed_fact(&self, position: Position, trail: &Trail) -> Fact {
        match trail.entries[position as usize].fact {
            Fact::AtLeast(side, _) => side.at_least(self.needed[position as usize]),
            literal => literal,
        }
    }
}
