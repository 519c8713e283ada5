//! Takes out of a nogood the facts that follow from its earlier ones (Sörensson and Biere, 2009),
//! and the bounds that a stronger one of it implies.

use super::analysis::{Analysis, Mark};
use super::engine::LearningEngine;
use super::fact::Fact;
use super::trail::{Position, ROOT, Reason};

/// How many reasons deep it looks, and the most that one of them may cost.
const DEEPEST: usize = 64;
const MOST_EFFORT: usize = 256;

impl Analysis {
    /// Makes the nogood of the blamed entries, and of the one that is left from the last level.
    pub(super) fn minimize(&mut self, engine: &mut LearningEngine, last: Position) {
        self.strongest.resize(2 * engine.trail.integers(), ROOT);
        self.has_level.clear();
        self.has_level.resize(engine.trail.level() + 1, false);
        let mut blamed = std::mem::take(&mut self.blamed);
        // In this order a fact can rest only on earlier ones, so no two excuse each other.
        blamed.sort_unstable();
        let mut sides = smallvec::SmallVec::<[usize; 64]>::new();
        blamed.retain(|&position| {
            let fact = self.fact_at(position, &engine.trail);
            let is_kept = !self.follows(engine, position, fact, 0);
            self.has_level[engine.trail.level_of(position)] = true;
            if let Fact::AtLeast(side, _) = fact {
                self.strongest[side.index()] = position;
                sides.push(side.index());
            }
            is_kept
        });
        sides.into_iter().for_each(|side| self.strongest[side] = ROOT);

        let mut level = 0;
        self.glue = 0;
        for &position in [last].iter().chain(blamed.iter().rev()) {
            let fact = self.fact_at(position, &engine.trail);
            if let Fact::AtLeast(side, _) = fact
                && std::mem::replace(&mut self.strongest[side.index()], position) != ROOT
            {
                continue;
            }
            self.nogood.push(fact);
            let own = engine.trail.level_of(position);
            self.glue += u32::from(std::mem::replace(&mut level, own) != own);
        }
        for fact in &self.nogood {
            if let Fact::AtLeast(side, _) = fact {
                self.strongest[side.index()] = ROOT;
            }
        }
        self.blamed = blamed;
    }

    /// Whether the premises of an entry all follow from the facts that have been gone through.
    fn follows(
        &mut self,
        engine: &mut LearningEngine,
        position: Position,
        needed: Fact,
        depth: usize,
    ) -> bool {
        let entry = &engine.trail.entries[position as usize];
        let effort = engine.effort_for(entry.reason);
        if entry.reason == Reason::Decision
            || !self.has_level[entry.level as usize]
            || depth > DEEPEST
            || effort > MOST_EFFORT
        {
            return false;
        }
        let first = self.premises.len();
        engine.explain(position, needed, &mut self.premises);
        engine.budget.charge(8 + effort + 2 * (self.premises.len() - first));
        let all = (first..self.premises.len())
            .all(|at| self.is_implied(engine, self.premises[at], depth));
        self.premises.truncate(first);
        all
    }

    #[inline]
    fn is_implied(&mut self, engine: &mut LearningEngine, premise: Fact, depth: usize) -> bool {
        let (position, fact) = engine.trail.locate(premise);
        let (mark, at) = (self.marks[position as usize], position as usize);
        let is_covered = match fact {
            _ if position == ROOT => return true,
            Fact::AtLeast(side, _) if self.strongest[side.index()] > position => return true,
            Fact::AtLeast(_, bound) => bound <= self.needed[at],
            Fact::True(_) => true,
        };
        match mark {
            Mark::Blamed | Mark::Implied if is_covered => return true,
            Mark::NotImplied => return false,
            _ => {}
        }
        let follows = self.follows(engine, position, fact, depth + 1);
        if mark == Mark::Unmet {
            self.marked.push(position);
            self.marks[at] = if follows { Mark::Implied } else { Mark::NotImplied };
        }
        if let Fact::AtLeast(_, bound) = fact
            && mark != Mark::Blamed
            && follows
        {
            self.needed[at] = bound;
        }
        follows
    }
}
