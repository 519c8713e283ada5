//! Starting from a hint: it is assumed as a whole, and loses the values that stand in the way.
//!
//! 1. Search for a few conflicts, with all that is kept of the hint assumed.
//! 2. If that is refuted, give up some values of its core.
//! 3. If it is neither refuted nor solved, give up a tenth of the values at random, and allow more
//!    conflicts.

use super::{Learner, Steering};
use crate::learning::Fact;
use crate::propagation::limits::StopReason;
use crate::random::Rng;
use crate::search::Verdict;

/// The conflicts of a try grow by a quarter at each step 3, from the first to the most. By then
/// over half of the hint is gone, and the ordinary search is as likely to succeed.
const FIRST_CONFLICTS: u64 = 200;
const MOST_CONFLICTS: u64 = 8 * FIRST_CONFLICTS;
const MOST_TRIES: usize = 200;
/// A draft of another worker's gets fewer, since there will be more drafts.
const TRIES_FOR_A_DRAFT: usize = 40;
/// The first tries give up one value each. Later ones give up one more for this much of the square
/// of the tries.
const PATIENCE: usize = 100;

#[derive(Debug)]
pub(crate) struct HintRepair {
    kept: Vec<Fact>,
    conflicts: u64,
    tries: usize,
    most_tries: usize,
    has_given_up: bool,
    rng: Rng,
}

impl HintRepair {
    /// `hint` has each variable's value at its index. The learner will also try those values first
    /// later on.
    pub(crate) fn new(learner: &mut Learner, hint: &[Option<i64>], seed: u64) -> Self {
        let mut kept = Vec::new();
        for (index, &value) in hint.iter().enumerate() {
            if let Some(value) = value {
                kept.extend(
                    learner.facts_for_value(index, value).filter(|&fact| fact != Fact::ALWAYS),
                );
            }
        }
        for &fact in &kept {
            if let Fact::True(lit) = fact {
                learner.activity.prefer(lit);
            }
        }
        let rng = Rng::with_seed(seed);
        Self {
            kept,
            conflicts: FIRST_CONFLICTS,
            tries: 0,
            most_tries: MOST_TRIES,
            has_given_up: false,
            rng,
        }
    }

    pub(crate) fn of_draft(learner: &mut Learner, draft: &[Option<i64>], seed: u64) -> Self {
        Self { most_tries: TRIES_FOR_A_DRAFT, ..Self::new(learner, draft, seed) }
    }

    /// Whether nothing near the hint is likely to be found.
    pub(crate) fn has_given_up(&self) -> bool {
        self.has_given_up
    }

    /// Makes one try. The verdict is `Refuted` only if no solution is left at all.
    pub(crate) fn step(&mut self, learner: &mut Learner) -> Result<Verdict, StopReason> {
        self.tries += 1;
        self.has_given_up = self.tries == self.most_tries;
        match learner.try_briefly(Steering::keeping(&self.kept).for_conflicts(self.conflicts))? {
            Verdict::Solution => return Ok(Verdict::Solution),
            Verdict::Refuted if learner.engine.is_refuted => return Ok(Verdict::Refuted),
            Verdict::Refuted => self.drop_from_core(learner),
            Verdict::Paused if self.conflicts >= MOST_CONFLICTS => self.has_given_up = true,
            Verdict::Paused => {
                self.drop_a_tenth();
                self.conflicts += self.conflicts / 4;
            }
        }
        Ok(Verdict::Paused)
    }

    fn drop_from_core(&mut self, learner: &Learner) {
        let trail = &learner.engine.trail;
        let count = 1 + self.tries * self.tries / PATIENCE;
        let dropped =
            Vec::from_iter(learner.core().iter().take(count).map(|&fact| trail.meaning_of(fact)));
        self.kept.retain(|&fact| {
            let meaning = trail.meaning_of(fact);
            !dropped.iter().any(|&culprit| meaning.implies(culprit))
        });
    }

    fn drop_a_tenth(&mut self) {
        for fact in std::mem::take(&mut self.kept) {
            if self.rng.u8(..10) > 0 {
                self.kept.push(fact);
            }
        }
    }
}
