//! Clause database reduction, by activity (Eén and Sörensson, 2003) and by glue (Audemard and
//! Simon, 2009). Deleting the learnt clauses of least use keeps propagation quick and memory
//! bounded.
//!
//! A clause's *activity* grows whenever it is a reason in conflict analysis, and decays with each
//! new clause. Its *glue* is the number of levels that it spanned when it was learnt. When the
//! learnt clauses reach a limit, the search goes back to the root, and these steps follow:
//!
//! 1. Rank the learnt clauses by activity, but put first the most active of those with a low glue,
//!    up to a quarter of the limit.
//! 2. Keep the best, up to half the limit, and every permanent clause.
//! 3. Build the database anew from those, without the clauses that the root satisfies and the
//!    literals that it makes false.
//! 4. Free the literals of bounds that were made during the search, and that no clause has any
//!    more.
//! 5. Raise the limit.

use std::cmp::Reverse;

use super::clauses::{ClauseKind, Clauses};
use super::engine::LearningEngine;
use super::trail::Reason;
use crate::sorting::sort_by_key;
use crate::tuning::Tuning;

/// Each new clause makes all activities decay by this factor, so a use counts half after about 700.
const DECAY: f32 = 0.999;
/// The highest glue that step 1 favours. A clause on few levels needs few decisions to prune again.
const LOW_GLUE: u32 = 3;
/// The most by which one reduction raises the limit. More clauses prune more, and propagate slower.
const GROWTH: usize = 300;
/// Past this the limit grows ever less, so that ten times the conflicts take under twice the
/// memory.
const MANY_CLAUSES: usize = 8000;
/// The limit stops here, which bounds the time that propagation takes in a search of any length.
const MOST_CLAUSES: usize = 40_000;
/// A second limit, on the literals of all learnt clauses, for when those are long. It is 16 MiB.
const MOST_LITERALS: usize = 1 << 22;

#[derive(Debug)]
pub(crate) struct ClauseReduction {
    /// What a use adds to a clause's activity. It grows, which saves making every activity decay.
    increment: f32,
    learnt_clauses: usize,
    learnt_literals: usize,
    /// The number of learnt clauses at which a reduction is due.
    pub(crate) limit: usize,
}

/// A learnt clause, with what ranks it.
#[derive(Clone, Copy, Debug)]
struct RankedClause {
    clause: u32,
    glue: u32,
    activity: f32,
}

impl Default for ClauseReduction {
    fn default() -> Self {
        Self {
            increment: 1.0,
            learnt_clauses: 0,
            learnt_literals: 0,
            limit: Tuning::DEFAULT.first_clause_limit as usize,
        }
    }
}

impl ClauseReduction {
    /// Counts a new learnt clause, and returns its first activity.
    pub(super) fn note_clause(&mut self, length: usize) -> f32 {
        self.learnt_clauses += 1;
        self.learnt_literals += length;
        self.increment /= DECAY;
        self.increment
    }

    /// Notes that conflict analysis has expanded a reason.
    #[inline]
    pub(super) fn note_use(&self, reason: Reason, engine: &mut LearningEngine) {
        if let Reason::Clause(clause) = reason {
            engine.clauses.bump_activity(clause, self.increment);
        }
    }

    pub(crate) fn is_due(&self) -> bool {
        self.learnt_clauses >= self.limit || self.learnt_literals >= MOST_LITERALS
    }

    /// Steps 1 to 5. The engine must be at its root, where no clause is a reason, and at a
    /// fixpoint.
    pub(crate) fn reduce(&mut self, engine: &mut LearningEngine) {
        let old = engine.clauses.take_all();
        engine.budget.charge(4 * old.arena.len());

        let kept = self.clauses_to_keep(&old);
        let is_needed = self.rebuild(engine, &old, &kept);
        engine.trail.drop_rungs(|boolean| is_needed[boolean]);
        #[cfg(test)]
        engine.watch_deletion();
        engine.clear_root_literals();

        self.raise_limit();
    }

    /// Step 2. The clauses of two literals come first, so that their cheap watches are visited
    /// first.
    fn clauses_to_keep(&self, clauses: &Clauses) -> Vec<u32> {
        let mut kept = Vec::new();
        let mut learnt = Vec::new();
        for clause in clauses.all() {
            match clauses.kind(clause) {
                ClauseKind::Permanent { .. } => kept.push(clause),
                ClauseKind::Learnt { glue, activity } => {
                    learnt.push(RankedClause { clause, glue, activity });
                }
            }
        }

        let mut literals = 0;
        for clause in self.best_first(learnt).into_iter().take(self.limit / 2) {
            literals += clauses.literals(clause).len();
            if literals > MOST_LITERALS / 2 {
                break;
            }
            kept.push(clause);
        }

        let (mut binary, longer): (Vec<u32>, Vec<u32>) =
            kept.into_iter().partition(|&clause| clauses.literals(clause).len() == 2);
        binary.extend(longer);
        binary
    }

    /// Step 1.
    fn best_first(&self, mut learnt: Vec<RankedClause>) -> Vec<u32> {
        // Positive floats order as their bits do.
        sort_by_key(&mut learnt, |ranked| Reverse(ranked.activity.to_bits()));

        let mut favoured = Vec::new();
        let mut others = Vec::new();
        for RankedClause { clause, glue, .. } in learnt {
            if glue <= LOW_GLUE && favoured.len() < self.limit / 4 {
                favoured.push(clause);
            } else {
                others.push(clause);
            }
        }
        favoured.extend(others);
        favoured
    }

    /// Step 3. Returns, for each Boolean, whether it was compiled or is still in some clause.
    fn rebuild(&mut self, engine: &mut LearningEngine, old: &Clauses, kept: &[u32]) -> Vec<bool> {
        let trail = &engine.trail;
        let mut is_needed = vec![false; trail.booleans()];
        is_needed[..trail.compiled_booleans()].fill(true);
        self.learnt_clauses = 0;
        self.learnt_literals = 0;

        let mut open = Vec::new();
        for &clause in kept {
            if old.literals(clause).any(|lit| trail.is_true(lit)) {
                continue;
            }
            // At a fixpoint, a clause that is not satisfied has at least two open literals.
            open.clear();
            open.extend(old.literals(clause).filter(|&lit| trail.is_open(lit)));
            for lit in &open {
                is_needed[lit.boolean()] = true;
            }

            let mut kind = old.kind(clause);
            if let ClauseKind::Learnt { activity, .. } = &mut kind {
                // Scaled to an increment of 1, so that the floats do not overflow.
                *activity /= self.increment;
                self.learnt_clauses += 1;
                self.learnt_literals += open.len();
            }
            engine.clauses.add(&open, kind);
        }
        self.increment = 1.0;
        is_needed
    }

    /// Step 5. Past [`MANY_CLAUSES`], the growth falls with the cube of the limit.
    fn raise_limit(&mut self) {
        let mut growth = GROWTH;
        for _ in 0..3 {
            growth = growth * MANY_CLAUSES / self.limit.max(MANY_CLAUSES);
        }
        // A limit that was set low grows by an eighth at a time.
        growth = growth.min(self.limit.div_ceil(8));
        self.limit = (self.limit + growth).min(MOST_CLAUSES);
    }
}
