//! When each fact became true, and what was known before then.

use super::{Position, ROOT, Trail};
use crate::learning::fact::{Fact, Lit, Side, View};

impl Trail {
    /// The entry that made a fact true, and the fact as that entry would state it.
    #[inline(always)]
    pub(crate) fn locate(&self, fact: Fact) -> (Position, Fact) {
        debug_assert!(self.holds(fact), "{fact:?} is given as a premise, but does not hold");
        match fact {
            Fact::True(lit) => (self.booleans[lit.boolean()].position, self.meaning(lit)),
            Fact::AtLeast(side, bound) => (self.first_to_reach(side, bound), fact),
        }
    }

    #[inline]
    pub(super) fn first_to_reach(&self, side: Side, bound: i64) -> Position {
        let state = &self.sides[side.index()];
        if bound <= state.root {
            return ROOT;
        }
        let mut position = state.latest;
        loop {
            let previous = self.entries[position as usize].previous;
            match self.entries[previous as usize].fact {
                Fact::AtLeast(_, earlier) if earlier >= bound => position = previous,
                _ => return position,
            }
        }
    }

    /// The bound that one of a side's entries set.
    #[inline]
    pub(super) fn bound_from(&self, side: Side, position: Position) -> i64 {
        match self.entries[position as usize].fact {
            Fact::AtLeast(_, bound) => bound,
            Fact::True(_) => self.root_low(side),
        }
    }

    #[inline]
    pub(crate) fn root_low(&self, side: Side) -> i64 {
        self.sides[side.index()].root
    }

    #[inline]
    pub(crate) fn level_of(&self, position: Position) -> usize {
        self.entries[position as usize].level as usize
    }

    pub(crate) fn at_root(&self) -> Past<'_> {
        self.before(ROOT + 1)
    }

    #[inline]
    pub(crate) fn before(&self, position: Position) -> Past<'_> {
        Past { trail: self, position }
    }
}

/// What was known just before an entry.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Past<'a> {
    pub(in crate::learning) trail: &'a Trail,
    pub(in crate::learning) position: Position,
}

impl Past<'_> {
    #[inline]
    pub(crate) fn is_true(self, lit: Lit) -> bool {
        self.trail.is_true(lit) && self.trail.booleans[lit.boolean()].position < self.position
    }

    #[inline]
    pub(crate) fn low(self, side: Side) -> i64 {
        let mut position = self.trail.sides[side.index()].latest;
        if position < self.position {
            return self.trail.low(side);
        }
        while position >= self.position {
            position = self.trail.entries[position as usize].previous;
        }
        self.trail.bound_from(side, position)
    }

    #[inline]
    pub(crate) fn high(self, side: Side) -> i64 {
        !self.low(!side)
    }

    #[inline]
    pub(crate) fn max(self, view: View) -> i64 {
        self.high(view.side) + view.offset
    }
}
