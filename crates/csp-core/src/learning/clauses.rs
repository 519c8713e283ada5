//! Clauses, those of the model and those that are learnt.
//!
//! 1. If all literals of a clause but one are false, that one is true.
//!
//! Each clause watches its first two literals, and is looked at only when one of those becomes false.
//! A watch carries a *blocker*, another of its literals, whose truth saves the look.

use super::fact::Lit;
use super::trail::{Deduced, Reason, Trail, Truth};
use crate::propagation::budget::Budget;

// A clause is these words, and then its literals.
/// The number of levels that its literals were on when it was learnt, or else [`PERMANENT`].
pub(super) const GLUE: usize = 0;
/// The bits of a learnt clause's activity, or the origin of any other.
pub(super) const USE: usize = 1;
/// Where the last search for a literal to watch ended (Gent, 2013).
const RESUME: usize = 2;
pub(super) const LENGTH: usize = 3;
pub(super) const HEADER: usize = 4;

pub(super) const PERMANENT: u32 = 0;
/// Marks the watch of a clause of two, whose blocker is all the rest of it.
const BINARY: u32 = 1 << 31;

#[derive(Clone, Copy, Debug)]
pub(super) struct Watch {
    blocker: Lit,
    clause: u32,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Clauses {
    pub(super) arena: Vec<u32>,
    /// For each literal, the clauses to look at when it becomes true.
    pub(super) watches: Vec<Vec<Watch>>,
    /// How many of the trail's literals have been followed.
    pub(super) followed: usize,
}

impl Clauses {
    /// It has at least two literals, of which the first two are the last to be false.
    pub(super) fn add(&mut self, literals: &[Lit], glue: u32, used: u32) -> u32 {
        let clause = u32::try_from(self.arena.len()).ok().filter(|&it| it < BINARY);
        let clause = clause.expect("the clauses have under 2^31 literals");
        self.arena.extend([glue, used, 2, literals.len() as u32]);
        self.arena.extend(literals.iter().map(|lit| lit.0));
        let booleans = literals.iter().map(|lit| lit.boolean() + 1).max().unwrap_or(0);
        if self.watches.len() < 2 * booleans {
            self.watches.resize_with(2 * booleans, Vec::new);
        }
        let marked = if literals.len() == 2 { clause | BINARY } else { clause };
        for (own, blocker) in [(literals[0], literals[1]), (literals[1], literals[0])] {
            self.watches[(!own).index()].push(Watch { blocker, clause: marked });
        }
        clause
    }

    #[inline]
    pub(super) fn literals(&self, clause: u32) -> impl ExactSizeIterator<Item = Lit> + Clone {
        let length = self.arena[clause as usize + LENGTH] as usize;
        self.arena[clause as usize + HEADER..][..length].iter().map(|&it| Lit(it))
    }

    pub(super) fn origin(&self, clause: u32) -> Option<u32> {
        let header = &self.arena[clause as usize..];
        (header[GLUE] == PERMANENT).then_some(header[USE])
    }

    /// Follows the trail's new literals, until there are none or the work has reached `pause_at`.
    #[inline]
    pub(super) fn propagate(
        &mut self,
        trail: &mut Trail,
        budget: &mut Budget,
        pause_at: u64,
    ) -> Deduced {
        while let Some(&lit) =
            trail.literals.get(self.followed).filter(|_| budget.work() < pause_at)
        {
            self.followed += 1;
            let Some(watches) = self.watches.get_mut(lit.index()).filter(|it| !it.is_empty())
            else {
                budget.charge(2);
                continue;
            };
            let mut watches = std::mem::take(watches);
            let result = self.visit(lit, &mut watches, trail, budget);
            self.watches[lit.index()] = watches;
            result?;
        }
        Ok(())
    }

    #[inline(always)]
    fn visit(
        &mut self,
        lit: Lit,
        watches: &mut Vec<Watch>,
        trail: &mut Trail,
        budget: &mut Budget,
    ) -> Deduced {
        let list = &mut watches[..];
        let (mut read, mut kept, mut looks, mut result) = (0, 0, 0, Ok(()));
        while read < list.len() {
            let Watch { blocker, clause } = list[read];
            list[kept] = list[read];
            (read, kept) = (read + 1, kept + 1);
            if trail.is_true(blocker) {
                continue;
            }
            result = if clause & BINARY != 0 {
                trail.deduce(blocker, Reason::Binary { premise: lit, clause: clause & !BINARY })
            } else {
                looks += 1;
                let words = &mut self.arena[clause as usize + RESUME..];
                let ([resume, length], rest) =
                    words.split_first_chunk_mut().expect("it has a header");
                let literals = &mut rest[..*length as usize];
                let other = Lit(literals[0] ^ literals[1] ^ (!lit).0);
                list[kept - 1].blocker = other;
                if trail.is_true(other) {
                    continue;
                }
                literals[0] = other.0;
                if let Some(at) = find_not_false(literals, *resume as usize, &trail.truths) {
                    let new = std::mem::replace(&mut literals[at], (!lit).0);
                    (literals[1], *resume) = (new, at as u32);
                    self.watches[(!Lit(new)).index()].push(Watch { blocker: other, clause });
                    kept -= 1;
                    continue;
                }
                literals[1] = (!lit).0;
                trail.deduce(other, Reason::Clause(clause))
            };
            if result.is_err() {
                break;
            }
        }
        budget.charge(8 + read + 8 * looks);
        if kept < read {
            watches.drain(kept..read);
        }
        result
    }
}

/// The place of a literal beyond the watched two that is not false.
#[inline(always)]
fn find_not_false(literals: &[u32], resume: usize, truths: &[Truth]) -> Option<usize> {
    let is_not_false = |&lit: &u32| truths[lit as usize] != Truth::False;
    let later = literals[resume..].iter().position(is_not_false).map(|at| resume + at);
    later.or_else(|| literals[2..resume].iter().position(is_not_false).map(|at| 2 + at))
}
