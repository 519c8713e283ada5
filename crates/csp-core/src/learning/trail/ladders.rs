//! The literals of bounds, made lazily (Feydy and Stuckey, 2009): a bound gets one only when a
//! clause needs it.
//!
//! The literals of a side stand in order on its *ladder*, as *rungs*. They have no entries or
//! reasons of their own: each is true just while the side's bound is at or above it.
//!
//! A literal that is made during the search is *transient*: once no clause has it, its Boolean is
//! reused for another bound. So only clauses may keep such a literal. Anything else must keep the
//! bound that it means, or leave it out.

use super::records::Rung;
use super::{Boolean, LitTruth, Position, ROOT, Trail};
use crate::learning::fact::{Fact, Lit, Side};

impl Trail {
    /// The bound that a literal stands for, or else just the literal.
    #[inline(always)]
    pub(crate) fn meaning(&self, lit: Lit) -> Fact {
        let Boolean { side, bound, .. } = self.booleans[lit.boolean()];
        if side == Side::ZERO {
            Fact::True(lit)
        } else if lit.is_positive() {
            side.at_least(bound)
        } else {
            side.at_most(bound - 1)
        }
    }

    pub(crate) fn meaning_of(&self, fact: Fact) -> Fact {
        if let Fact::True(lit) = fact { self.meaning(lit) } else { fact }
    }

    /// Marks the end of compiling. Every Boolean that is made from now on is transient.
    pub(crate) fn end_compiling(&mut self) {
        self.first_transient = self.booleans();
    }

    /// How many Booleans were compiled. They come first, and never change their meaning.
    pub(crate) fn compiled_booleans(&self) -> usize {
        self.first_transient.min(self.booleans())
    }

    #[cfg(test)]
    pub(in crate::learning) fn has_spare_booleans(&self) -> bool {
        !self.spare.is_empty()
    }

    /// The literal of a fact, which is made if there is none.
    pub(crate) fn literal_for(&mut self, fact: Fact) -> Lit {
        let (side, bound) = match fact {
            Fact::True(lit) => return lit,
            Fact::AtLeast(side, bound) => (side, bound),
        };
        if let Some(lit) = self.existing_literal(side, bound) {
            return lit;
        }

        let positive = match self.spare.pop() {
            Some(boolean) => Lit::new(boolean as usize, true),
            None => self.add_boolean(),
        };
        // Whichever side asks, a false Boolean means the integer's low values.
        let lit = if side.is_mirrored() { !positive } else { positive };
        self.attach(lit, side, bound);
        lit
    }

    /// The literal of a bound, if it has one. A bound that the root settles has a constant.
    fn existing_literal(&self, side: Side, bound: i64) -> Option<Lit> {
        let state = &self.sides[side.index()];
        if bound <= state.root {
            return Some(Lit::TRUE);
        }
        if bound > self.root_high(side) {
            return Some(Lit::FALSE);
        }
        let place = state.ladder.binary_search_by_key(&bound, |rung| rung.bound).ok()?;
        Some(state.ladder[place].lit)
    }

    /// At the root, makes a plain and open literal stand for a bound that has none. Returns whether
    /// it could.
    pub(crate) fn adopt(&mut self, lit: Lit, side: Side, bound: i64) -> bool {
        let is_free = self.is_open(lit)
            && self.meaning(lit) == Fact::True(lit)
            && self.existing_literal(side, bound).is_none();
        if is_free {
            self.attach(lit, side, bound);
        }
        is_free
    }

    /// At the root, the literal of a bound: the `offered` one, if that can be adopted.
    pub(in crate::learning) fn adopt_or_make(
        &mut self,
        offered: Option<Lit>,
        side: Side,
        bound: i64,
    ) -> Lit {
        if let Some(lit) = offered {
            let is_adopted = self.adopt(lit, side, bound);
            if is_adopted {
                return lit;
            }
        }
        self.literal_for(side.at_least(bound))
    }

    /// Puts a literal on a side's ladder, and its negation on that of the mirrored side.
    fn attach(&mut self, lit: Lit, side: Side, bound: i64) {
        self.set_open(lit);
        // The negation of `x >= b` is `!x >= -b`.
        for (lit, side, bound) in [(lit, side, bound), (!lit, !side, -bound)] {
            if lit.is_positive() {
                let boolean = &mut self.booleans[lit.boolean()];
                boolean.side = side;
                boolean.bound = bound;
            }

            let ladder = &mut self.sides[side.index()].ladder;
            let place = ladder.partition_point(|rung| rung.bound < bound);
            ladder.insert(place, Rung { bound, lit });

            if self.low(side) >= bound {
                self.sides[side.index()].climbed += 1;
                self.set_true(lit, self.first_to_reach(side, bound));
            }
        }
    }

    #[inline(always)]
    pub(super) fn set_open(&mut self, lit: Lit) {
        self.truths[lit.index()] = LitTruth::Open;
        self.truths[(!lit).index()] = LitTruth::Open;
    }

    /// Makes the literals true that a bound has risen past.
    #[inline]
    pub(super) fn climb(&mut self, side: Side, bound: i64, position: Position) {
        let state = &mut self.sides[side.index()];
        let rungs = state.ladder[state.climbed as usize..].iter();
        for &Rung { lit, .. } in rungs.take_while(|rung| rung.bound <= bound) {
            self.truths[lit.index()] = LitTruth::True;
            self.truths[(!lit).index()] = LitTruth::False;
            self.booleans[lit.boolean()].position = position;
            self.literals.push(lit);
            state.climbed += 1;
        }
    }

    /// Opens the literals that a bound has fallen below.
    #[inline]
    pub(super) fn descend(&mut self, side: Side, bound: i64, mut on_open: impl FnMut(Lit)) {
        let state = &mut self.sides[side.index()];
        let rungs = state.ladder[..state.climbed as usize].iter().rev();
        for &Rung { lit, .. } in rungs.take_while(|rung| rung.bound > bound) {
            self.truths[lit.index()] = LitTruth::Open;
            self.truths[(!lit).index()] = LitTruth::Open;
            on_open(lit);
            state.climbed -= 1;
        }
    }

    /// At the root, sets aside for reuse the Booleans of bounds that are not needed.
    pub(in crate::learning) fn drop_rungs(&mut self, is_needed: impl Fn(usize) -> bool) {
        for index in 0..self.sides.len() {
            let mut ladder = std::mem::take(&mut self.sides[index].ladder);
            for Rung { lit, .. } in ladder.extract_if(.., |rung| !is_needed(rung.lit.boolean())) {
                // Each Boolean is on two ladders, and is set aside once.
                if lit.is_positive() {
                    // It is made true so that the search does not branch on it.
                    self.set_true(lit, ROOT);
                    self.spare.push(lit.boolean() as u32);
                }
            }
            let climbed = ladder.partition_point(|rung| rung.bound <= self.bounds[index]);
            self.sides[index].climbed = climbed as u32;
            self.sides[index].ladder = ladder;
        }
    }
}
