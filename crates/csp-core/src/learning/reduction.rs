//! Deletes the learnt clauses that have been of least use, which keeps propagation quick and
//! memory bounded. The literals of bounds that only they needed go with them.

use std::cmp::Reverse;

use super::clauses::{Clauses, GLUE, HEADER, PERMANENT, USE};
use super::engine::LearningEngine;
use super::fact::Lit;
use super::trail::Reason;
use crate::tuning::Tuning;

/// At each conflict, the activity of every clause fades by this factor.
const FADING: f32 = 0.999;
/// A clause that spanned no more levels than this counts as far more active than it is.
const CLOSE_GLUE: u32 = 3;
/// The limit on learnt clauses grows by this at each deletion, up to the most. Past many it grows ever less, so that ten
/// times the conflicts take under twice the memory.
const GROWTH: usize = 300;
const MANY_CLAUSES: usize = 8000;
const MOST_CLAUSES: usize = 40_000;
const MOST_LITERALS: usize = 1 << 22;

#[derive(Debug)]
pub(crate) struct ClauseReduction {
    /// What a use adds to a clause's activity. It grows, in place of all else fading.
    credit: f32,
    clauses: usize,
    literals: usize,
    pub(crate) limit: usize,
}

impl Default for ClauseReduction {
    fn default() -> Self {
        Self {
            credit: 1.0,
            clauses: 0,
            literals: 0,
            limit: Tuning::DEFAULT.first_clause_limit as usize,
        }
    }
}

impl ClauseReduction {
    /// Returns the bits of its first activity.
    pub(super) fn note_clause(&mut self, length: usize) -> u32 {
        self.clauses += 1;
        self.literals += length;
        self.credit /= FADING;
        self.credit.to_bits()
    }

    #[inline]
    pub(super) fn note_use(&self, reason: Reason, engine: &mut LearningEngine) {
        if let Reason::Clause(clause) = reason {
            let header = &mut engine.clauses.arena[clause as usize..];
            if header[GLUE] != PERMANENT {
                header[USE] = (f32::from_bits(header[USE]) + self.credit).to_bits();
            }
        }
    }

    pub(crate) fn is_due(&self) -> bool {
        self.clauses >= self.limit || self.literals >= MOST_LITERALS
    }

    /// At the root, once all has been propagated: keeps the better half of the learnt clauses, and
    /// takes out of every clause what the root has settled.
    pub(crate) fn reduce(&mut self, engine: &mut LearningEngine) {
        let old =
            Clauses { arena: std::mem::take(&mut engine.clauses.arena), ..Clauses::default() };
        let kept = self.choose(&old);
        engine.budget.charge(4 * old.arena.len());
        engine.clauses.watches.iter_mut().for_each(|it| {
            it.shrink_to(2 * it.len());
            it.clear()
        });
        engine.clauses.arena.reserve(old.arena.len());

        let mut is_needed = vec![false; engine.trail.booleans()];
        is_needed[..engine.trail.compiled_booleans()].fill(true);
        let mut open: Vec<Lit> = Vec::new();
        (self.clauses, self.literals) = (0, 0);
        for clause in kept {
            if old.literals(clause).any(|lit| engine.trail.is_true(lit)) {
                continue;
            }
            open.clear();
            open.extend(old.literals(clause).filter(|&lit| engine.trail.is_open(lit)));
            open.iter().for_each(|lit| is_needed[lit.boolean()] = true);
            let (glue, mut used) =
                (old.arena[clause as usize + GLUE], old.arena[clause as usize + USE]);
            if glue != PERMANENT {
                used = (f32::from_bits(used) / self.credit).to_bits();
                self.clauses += 1;
                self.literals += open.len();
            }
            engine.clauses.add(&open, glue, used);
        }
        engine.trail.drop_rungs(|boolean| is_needed[boolean]);
        #[cfg(test)]
        engine.watch_deletion();
        engine.trail.literals.clear();
        (engine.heard, engine.clauses.followed, engine.trail.unread.1) = (0, 0, 0);
        self.credit = 1.0;
        let growth = (0..3).fold(GROWTH, |it, _| it * MANY_CLAUSES / self.limit.max(MANY_CLAUSES));
        self.limit = (self.limit + growth.min(self.limit.div_ceil(8))).min(MOST_CLAUSES);
    }

    /// The clauses to keep, with the short ones first so that their watches are.
    fn choose(&self, clauses: &Clauses) -> Vec<u32> {
        let next = |&clause: &u32| Some(clause + (HEADER + clauses.literals(clause).len()) as u32);
        let within = |clause: &u32| (*clause as usize) < clauses.arena.len();
        let all = std::iter::successors(Some(0).filter(within), |it| next(it).filter(within));
        let word = |clause: u32, offset: usize| clauses.arena[clause as usize + offset];
        let (mut kept, mut learnt): (Vec<u32>, Vec<u32>) =
            all.partition(|&it| word(it, GLUE) == PERMANENT);

        // Positive floats order as their bits do.
        learnt.sort_by_key(|&it| Reverse(word(it, USE)));
        let mut close = self.limit / 4;
        learnt.sort_by_cached_key(|&it| {
            let is_favoured = word(it, GLUE) <= CLOSE_GLUE && close > 0;
            close -= usize::from(is_favoured);
            !is_favoured
        });
        let mut literals = 0;
        kept.extend(learnt.iter().take(self.limit / 2).take_while(|&&it| {
            literals += clauses.literals(it).len();
            literals <= MOST_LITERALS / 2
        }));
        kept.sort_by_key(|&it| clauses.literals(it).len() > 2);
        kept
    }
}
