//! Unit propagation with two watched literals (Moskewicz, Madigan, Zhao, Zhang and Malik, 2001).
//!
//! If all the literals of a clause but one are false, that one is true. So nothing follows from a
//! clause while two of its literals are not false. Each clause *watches* its first two, and is
//! visited only when one of those becomes false. A backjump makes nothing false, and so moves no
//! watch.
//!
//! A visit takes these steps:
//!
//! 1. If the watch's *blocker*, another literal of the clause, is true, stop. The clause is
//!    satisfied, and its memory has not been touched.
//! 2. If the clause has just two literals, the blocker is the other. Deduce it, and stop.
//! 3. Make the other watched literal the blocker. If it is true, stop.
//! 4. Search for a third literal that is not false, going round from where the last search ended
//!    (Gent, 2013). If there is one, watch it in place of the false one, and stop.
//! 5. Deduce the other watched literal, which is a conflict if that is false. It is left first in
//!    the clause, so the premises of the deduction are the negations of the rest.

use super::clauses::{BINARY, ClauseWatch, Clauses, RESUME, WATCHED};
use super::fact::Lit;
use super::trail::{Deduced, LitTruth, Reason, Trail};
use crate::propagation::budget::Budget;

impl Clauses {
    pub(super) fn watch_first_two(&mut self, clause: u32, literals: &[Lit]) {
        // Any of its literals may come to be watched, so each needs a list.
        let booleans = literals.iter().map(|lit| lit.boolean() + 1).max().unwrap_or(0);
        if self.watches.len() < 2 * booleans {
            self.watches.resize_with(2 * booleans, Vec::new);
        }

        let clause = if literals.len() == 2 { clause | BINARY } else { clause };
        for (watched, blocker) in [(literals[0], literals[1]), (literals[1], literals[0])] {
            self.watches[(!watched).index()].push(ClauseWatch { blocker, clause });
        }
    }

    /// Visits the watches of the trail's new literals, until there are no more or the work has
    /// reached `pause_at`.
    #[inline]
    pub(super) fn propagate(
        &mut self,
        trail: &mut Trail,
        budget: &mut Budget,
        pause_at: u64,
    ) -> Deduced {
        while let Some(&lit) = trail.literals.get(self.followed)
            && budget.work() < pause_at
        {
            self.followed += 1;
            // The list is taken out, since a visit may push on to the other lists.
            let mut watches = match self.watches.get_mut(lit.index()) {
                Some(watches) if !watches.is_empty() => std::mem::take(watches),
                _ => {
                    budget.charge(2);
                    continue;
                }
            };
            let result = self.visit(lit, &mut watches, trail, budget);
            self.watches[lit.index()] = watches;
            result?;
        }
        Ok(())
    }

    /// Visits each clause that watches the negation of `lit`, which has become true.
    #[inline(always)]
    fn visit(
        &mut self,
        lit: Lit,
        watches: &mut Vec<ClauseWatch>,
        trail: &mut Trail,
        budget: &mut Budget,
    ) -> Deduced {
        let Lit(false_word) = !lit;
        // The list is compacted in place: of the watches that have been read, the kept are in
        // front.
        let list = &mut watches[..];
        let mut read = 0;
        let mut kept = 0;
        let mut clauses_read = 0;
        let mut result = Ok(());

        while read < list.len() {
            let ClauseWatch { blocker, clause } = list[read];
            list[kept] = list[read];
            read += 1;
            kept += 1;

            // Step 1.
            if trail.is_true(blocker) {
                continue;
            }

            result = if clause & BINARY != 0 {
                // Step 2.
                trail.deduce(blocker, Reason::Binary { premise: lit, clause: clause & !BINARY })
            } else {
                clauses_read += 1;
                let words = &mut self.arena[clause as usize + RESUME..];
                let ([resume, length], rest) =
                    words.split_first_chunk_mut().expect("a clause has a header");
                let literals = &mut rest[..*length as usize];

                // Step 3. The false literal is one of the two, so it cancels out, with no branch.
                let other_word = literals[0] ^ literals[1] ^ false_word;
                let other = Lit(other_word);
                list[kept - 1].blocker = other;
                if trail.is_true(other) {
                    continue;
                }
                literals[0] = other_word;

                // Step 4.
                if let Some(place) = find_not_false(literals, *resume as usize, &trail.truths) {
                    let new_word = std::mem::replace(&mut literals[place], false_word);
                    literals[1] = new_word;
                    *resume = place as u32;
                    let moved = ClauseWatch { blocker: other, clause };
                    self.watches[(!Lit(new_word)).index()].push(moved);
                    kept -= 1;
                    continue;
                }

                // Step 5.
                literals[1] = false_word;
                trail.deduce(other, Reason::Clause(clause))
            };
            if result.is_err() {
                break;
            }
        }

        budget.charge(8 + read + 8 * clauses_read);
        // After a conflict, the watches that were not read stay too.
        if kept < read {
            watches.drain(kept..read);
        }
        result
    }
}

/// The place of an unwatched literal that is not false. It looks from `resume` on, and then before.
#[inline(always)]
fn find_not_false(literals: &[u32], resume: usize, truths: &[LitTruth]) -> Option<usize> {
    let is_not_false = |&word: &u32| truths[word as usize] != LitTruth::False;
    if let Some(offset) = literals[resume..].iter().position(is_not_false) {
        return Some(resume + offset);
    }
    let offset = literals[WATCHED..resume].iter().position(is_not_false)?;
    Some(WATCHED + offset)
}
