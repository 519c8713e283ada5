//! When each fact became true, and what was known before then.
//!
//! A reason is expanded long after its deduction, and may use only what was known at the time. For
//! a bound, both questions are answered by a walk back along the entries of its side.

use super::{Entry, Position, ROOT, SideState, Trail};
use crate::learning::fact::{Fact, Lit, Side, View};

/// A true fact, and the entry that made it true.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Located {
    pub(crate) position: Position,
    /// The fact as the entry would state it: the literal of a bound is given as that bound.
    pub(crate) fact: Fact,
}

impl Trail {
    #[inline(always)]
    pub(crate) fn locate(&self, fact: Fact) -> Located {
        debug_assert!(self.holds(fact), "{fact:?} is given as a premise, but does not hold");
        match fact {
            Fact::True(lit) => {
                Located { position: self.booleans[lit.boolean()].position, fact: self.meaning(lit) }
            }
            Fact::AtLeast(side, bound) => {
                Located { position: self.first_to_reach(side, bound), fact }
            }
        }
    }

    /// The entry that made a fact true.
    #[inline(always)]
    pub(crate) fn position_of(&self, fact: Fact) -> Position {
        self.locate(fact).position
    }

    /// The first entry at which a side was at least `bound`, as it is now.
    #[inline]
    pub(super) fn first_to_reach(&self, side: Side, bound: i64) -> Position {
        let state = &self.sides[side.index()];
        if bound <= state.root {
            return ROOT;
        }
        let reaches = |position: Position| match self.entries[position as usize].fact {
            Fact::AtLeast(_, reached) => reached >= bound,
            Fact::True(_) => false,
        };
        self.earliest(state.latest, reaches)
    }

    /// The earliest of a side's entries that is late enough, given one that is.
    #[inline]
    fn earliest(&self, mut position: Position, is_late: impl Fn(Position) -> bool) -> Position {
        loop {
            let Entry { previous, shortcut, .. } = self.entries[position as usize];
            if !is_late(previous) {
                return position;
            }
            position = if shortcut != previous && is_late(shortcut) { shortcut } else { previous };
        }
    }

    /// Gives a side's latest entry its shortcut. Shortcuts are spaced as in a Fenwick tree, so a
    /// walk over n entries takes log² n steps.
    #[cold]
    pub(super) fn add_shortcut(&mut self, side: Side) {
        let SideState { latest, streak, .. } = self.sides[side.index()];
        for _ in 0..streak.trailing_zeros() {
            let reached = self.entries[latest as usize].shortcut;
            self.entries[latest as usize].shortcut = self.entries[reached as usize].shortcut;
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
    pub(crate) fn root_high(&self, side: Side) -> i64 {
        !self.root_low(!side)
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

    /// The entry that settled a literal, which must not be open.
    #[inline]
    pub(crate) fn time_of(self, lit: Lit) -> Position {
        self.trail.booleans[lit.boolean()].position
    }

    /// `None` if the literal was open.
    #[inline]
    pub(crate) fn value_of(self, lit: Lit) -> Option<bool> {
        let was_settled = |_: &bool| self.trail.booleans[lit.boolean()].position < self.position;
        self.trail.value_of(lit).filter(was_settled)
    }

    #[inline]
    pub(crate) fn low(self, side: Side) -> i64 {
        let latest = self.trail.sides[side.index()].latest;
        if latest < self.position {
            return self.trail.low(side);
        }
        let first_unknown = self.trail.earliest(latest, |position| position >= self.position);
        self.trail.bound_from(side, self.trail.entries[first_unknown as usize].previous)
    }

    #[inline]
    pub(crate) fn high(self, side: Side) -> i64 {
        !self.low(!side)
    }

    #[inline]
    pub(crate) fn min(self, view: View) -> i64 {
        self.low(view.side) + view.offset
    }

    #[inline]
    pub(crate) fn max(self, view: View) -> i64 {
        self.high(view.side) + view.offset
    }
}

#[test]
fn a_creeping_bound_is_looked_up_in_few_steps() {
    let mut trail = Trail::new();
    let side = trail.add_integer(0, 1 << 20);
    trail.open_level();
    for bound in 1..=100_000 {
        trail.deduce(side.at_least(bound), super::Reason::Decision).unwrap();
    }

    for wanted in (1..=100_000).step_by(997) {
        let steps = std::cell::Cell::new(0);
        let is_late = |position| {
            steps.set(steps.get() + 1);
            position >= wanted
        };
        assert_eq!(trail.earliest(100_000, is_late), wanted);
        assert!(steps.get() <= 400);
        assert_eq!(trail.first_to_reach(side, wanted.into()), wanted);
        assert_eq!(trail.before(wanted).low(side), i64::from(wanted) - 1);
    }
}
