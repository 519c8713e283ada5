//! Recursive clause minimisation (Sörensson and Biere, 2009), extended to bounds.
//!
//! Conflict analysis leaves some *blamed* entries of the trail, whose facts cannot all hold. A fact
//! that follows from the others adds nothing to that nogood, and a shorter nogood prunes more.
//!
//! 1. Go through the blamed entries from the earliest on, and drop each one whose premises are all
//!    *implied*. A premise is implied if it holds at the root, if a blamed fact says as much, or if
//!    its own premises are all implied. That last answer is kept in the entry's mark.
//! 2. Write down the facts that are left, the latest first. Of several bounds of one side, the
//!    latest is the strongest, and only that is kept.
//! 3. Count the levels that those facts span. That is the nogood's *glue* (Audemard and Simon,
//!    2009).

use smallvec::SmallVec;

use super::analysis::{Analysis, EntryMark};
use super::engine::LearningEngine;
use super::fact::{Fact, Side};
use super::trail::{Located, Position, ROOT, Reason, Trail};

/// Step 1 looks this many reasons deep. More could drop more facts, but takes time and stack.
const DEEPEST: usize = 64;
/// Step 1 expands no reason that takes more effort than this, such as that of a long sum. Its many
/// premises are slow to list, and unlikely all to be implied.
const MOST_EFFORT: usize = 256;

impl Analysis {
    /// Makes the nogood of the blamed entries and the unique implication point, which always stays.
    pub(super) fn minimize(&mut self, engine: &mut LearningEngine, implication_point: Position) {
        self.strongest.resize(2 * engine.trail.integers(), ROOT);
        self.has_level.clear();
        self.has_level.resize(engine.trail.level() + 1, false);

        let mut blamed = std::mem::take(&mut self.blamed_earlier);
        self.drop_implied(engine, &mut blamed);
        self.write_nogood(&engine.trail, implication_point, &blamed);
        self.blamed_earlier = blamed;
    }

    /// Step 1. It leaves the entries in ascending order.
    fn drop_implied(&mut self, engine: &mut LearningEngine, blamed: &mut Vec<Position>) {
        // In this order a fact can rest only on earlier ones, so no two excuse each other.
        blamed.sort_unstable();
        let mut bounded_sides = SmallVec::<[Side; 64]>::new();
        let mut kept = 0;
        for index in 0..blamed.len() {
            let position = blamed[index];
            let fact = self.needed_fact(position, &engine.trail);
            let is_redundant = self.has_implied_premises(engine, position, fact, 0);
            if !is_redundant {
                blamed[kept] = position;
                kept += 1;
            }

            // Whether kept or implied, this fact can now excuse later ones.
            self.has_level[engine.trail.level_of(position)] = true;
            if let Fact::AtLeast(side, _) = fact {
                self.strongest[side.index()] = position;
                bounded_sides.push(side);
            }
        }
        blamed.truncate(kept);

        for side in bounded_sides {
            self.strongest[side.index()] = ROOT;
        }
    }

    /// Steps 2 and 3.
    fn write_nogood(&mut self, trail: &Trail, implication_point: Position, blamed: &[Position]) {
        let mut previous_level = 0;
        self.glue = 0;
        for &position in [implication_point].iter().chain(blamed.iter().rev()) {
            let fact = self.needed_fact(position, trail);
            if let Fact::AtLeast(side, _) = fact {
                let strongest = &mut self.strongest[side.index()];
                if *strongest != ROOT {
                    continue;
                }
                *strongest = position;
            }
            self.nogood.push(fact);

            let level = trail.level_of(position);
            self.glue += u32::from(level != previous_level);
            previous_level = level;
        }

        for fact in &self.nogood {
            if let Fact::AtLeast(side, _) = fact {
                self.strongest[side.index()] = ROOT;
            }
        }
    }

    /// Whether all the premises for the `needed` part of an entry are implied. False if in doubt.
    fn has_implied_premises(
        &mut self,
        engine: &mut LearningEngine,
        position: Position,
        needed: Fact,
        depth: usize,
    ) -> bool {
        let entry = &engine.trail.entries[position as usize];
        let effort = engine.effort_for(entry.reason);
        // In a level with no blamed entry, the premises would most likely lead to its decision.
        let is_hopeless = entry.reason == Reason::Decision || !self.has_level[entry.level as usize];
        if is_hopeless || depth > DEEPEST || effort > MOST_EFFORT {
            return false;
        }

        // The premises are a stack, on which each call has its own stretch.
        let first = self.premises.len();
        engine.explain(position, needed, &mut self.premises);
        let end = self.premises.len();
        engine.budget.charge(8 + effort + 2 * (end - first));

        let mut are_implied = true;
        for index in first..end {
            are_implied = self.is_implied(engine, self.premises[index], depth);
            if !are_implied {
                break;
            }
        }
        self.premises.truncate(first);
        are_implied
    }

    /// Whether a premise follows from the blamed facts. Marks its entry with the answer.
    #[inline]
    fn is_implied(&mut self, engine: &mut LearningEngine, premise: Fact, depth: usize) -> bool {
        let Located { position, fact } = engine.trail.locate(premise);
        if position == ROOT {
            return true;
        }
        let index = position as usize;

        // A mark vouches for a bound only as far as that was needed.
        let is_within_mark = match fact {
            // A later bound of the same side is blamed, and is stronger.
            Fact::AtLeast(side, _) if self.strongest[side.index()] > position => return true,
            Fact::AtLeast(_, bound) => bound <= self.needed[index],
            Fact::True(_) => true,
        };
        let mark = self.marks[index];
        match mark {
            EntryMark::Blamed | EntryMark::Implied if is_within_mark => return true,
            EntryMark::NotImplied => return false,
            _ => {}
        }

        let is_implied = self.has_implied_premises(engine, position, fact, depth + 1);
        if mark == EntryMark::Unmarked {
            self.marked.push(position);
            self.marks[index] = if is_implied { EntryMark::Implied } else { EntryMark::NotImplied };
        }
        // The bound of a blamed entry goes into the nogood, and so must not be strengthened.
        if let Fact::AtLeast(_, bound) = fact
            && mark != EntryMark::Blamed
            && is_implied
        {
            self.needed[index] = bound;
        }
        is_implied
    }
}
