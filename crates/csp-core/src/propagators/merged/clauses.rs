//! All of a model's clauses, run straight from the fixing of a variable.
//!
//! 1. When all but one of the literals of a clause are false, that one is true.
//!
//! A clause of two or three literals is listed under each of them. A longer clause watches two that
//! are not false, as in Chaff (Moskewicz and others, 2001). When one becomes false the watch moves
//! to another, and if there is none the rule applies. Backtracking leaves the watches alone.

use std::sync::Arc;

use crate::propagation::lists::Lists;
use crate::propagation::provenance::ConstraintId;
use crate::propagation::{Conflict, Context, Propagator, Setup, Status};
use crate::propagators::BitLiteral;

/// The end of a linked list of watches.
const END: u32 = u32::MAX;

/// What is left of a short clause once one literal is false. A shorter one is padded.
#[derive(Clone, Copy, Debug)]
struct ClauseRest {
    literals: [BitLiteral; 2],
    id: ConstraintId,
}

#[derive(Clone, Copy, Debug)]
struct LongClause {
    /// Where the clause's literals are in the list of all. The first two are watched.
    start: u32,
    end: u32,
    id: ConstraintId,
}

#[derive(Debug, Default)]
pub(super) struct GatheredClauses {
    /// The rest of each short clause, under the key of each of its literals.
    short: Vec<(u32, ClauseRest)>,
    long: Vec<LongClause>,
    literals: Vec<BitLiteral>,
}

impl GatheredClauses {
    pub(super) fn add(&mut self, literals: &[BitLiteral], id: ConstraintId) {
        match *literals {
            [] => self.list_under(BitLiteral::FALSE, [BitLiteral::FALSE; 2], id),
            [only] => self.add(&[only, BitLiteral::FALSE], id),
            [first, second] => {
                self.list_under(first, [second, BitLiteral::FALSE], id);
                self.list_under(second, [first, BitLiteral::FALSE], id);
            }
            [first, second, third] => {
                self.list_under(first, [second, third], id);
                self.list_under(second, [first, third], id);
                self.list_under(third, [first, second], id);
            }
            _ => {
                let start = self.literals.len() as u32;
                self.literals.extend(literals);
                self.long.push(LongClause { start, end: self.literals.len() as u32, id });
            }
        }
    }

    fn list_under(&mut self, literal: BitLiteral, rest: [BitLiteral; 2], id: ConstraintId) {
        self.short.push((literal.key(), ClauseRest { literals: rest, id }));
    }
}

#[derive(Clone, Debug)]
pub(super) struct MergedClauses {
    short: Arc<Lists<ClauseRest>>,
    long: Arc<[LongClause]>,
    literals: Vec<BitLiteral>,
    /// A linked list for each literal, of the watches on it. Watch `2c + s` is on literal `s` of
    /// the long clause `c`.
    first_watch: Vec<u32>,
    next_watch: Vec<u32>,
}

impl MergedClauses {
    /// `None` if there are none.
    pub(super) fn new(gathered: GatheredClauses, variables: usize) -> Option<Self> {
        let GatheredClauses { short, long, literals } = gathered;
        if short.is_empty() && long.is_empty() {
            return None;
        }

        let mut first_watch = vec![END; 2 * variables];
        let mut next_watch = Vec::with_capacity(2 * long.len());
        for clause in &long {
            for literal in &literals[clause.start as usize..][..2] {
                let watch = next_watch.len() as u32;
                let first = &mut first_watch[literal.key() as usize];
                next_watch.push(*first);
                *first = watch;
            }
        }

        let short = Arc::new(Lists::grouped(2 * variables, &short));
        Some(Self { short, long: long.into(), literals, first_watch, next_watch })
    }

    /// Visits the long clauses that watch a literal which has become false.
    fn move_watches(
        &mut self,
        falsified: BitLiteral,
        context: &mut Context<'_>,
    ) -> Result<(), Conflict> {
        // The last watch that has stayed in the literal's list.
        let mut kept = END;
        let mut watch = self.first_watch[falsified.key() as usize];
        while watch != END {
            let clause = self.long[watch as usize / 2];
            let side = watch as usize % 2;
            let literals = &mut self.literals[clause.start as usize..clause.end as usize];
            let other = literals[1 - side];
            let next = self.next_watch[watch as usize];

            let find_replacement =
                || literals[2..].iter().position(|literal| !literal.is_false(context));
            if other.is_true(context) {
                kept = watch;
            } else if let Some(position) = find_replacement() {
                literals.swap(side, 2 + position);
                let first = &mut self.first_watch[literals[side].key() as usize];
                self.next_watch[watch as usize] = std::mem::replace(first, watch);
                match kept {
                    END => self.first_watch[falsified.key() as usize] = next,
                    _ => self.next_watch[kept as usize] = next,
                }
            } else {
                other.assert(context).map_err(|conflict| context.blame(clause.id, conflict))?;
                kept = watch;
            }
            watch = next;
        }
        Ok(())
    }
}

impl Propagator for MergedClauses {
    fn setup(&mut self, setup: &mut Setup<'_>) {
        let mut is_used = vec![false; self.first_watch.len() / 2];
        for literal in &self.literals {
            is_used[literal.index()] = true;
        }
        for (index, is_used) in is_used.into_iter().enumerate() {
            if is_used || !self.short.joined(2 * index..2 * index + 2).is_empty() {
                setup.listen(setup.layouts.handle(index), index);
            }
        }
        setup.read(BitLiteral::FALSE.index());
        setup.skip_last_check();
    }

    fn propagate(&mut self, _: &mut Context<'_>) -> Result<Status, Conflict> {
        Ok(Status::AtFixpoint)
    }

    fn on_decided(&mut self, index: usize, context: &mut Context<'_>) -> Result<(), Conflict> {
        let falsified = !BitLiteral::holding_for(index, context);
        for &ClauseRest { literals: [one, other], id } in self.short.get(falsified.key() as usize) {
            // With no short cuts, there is one unpredictable branch rather than three.
            let needs_one = other.is_false(context) & !one.is_true(context);
            let needs_other = one.is_false(context) & !other.is_true(context);
            if needs_one | needs_other {
                let needed = std::hint::select_unpredictable(needs_one, one, other);
                needed.assert(context).map_err(|conflict| context.blame(id, conflict))?;
            }
        }
        self.move_watches(falsified, context)
    }
}
