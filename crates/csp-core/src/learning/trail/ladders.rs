//! The literals of bounds. A bound gets one only when a clause needs it.
//!
//! Those of a side stand in order on its *ladder*. They have no entries or reasons of their own:
//! they are true just while the bound is at or above them.
//!
//! One that is made during the search is *transient*: once no clause has it, its Boolean is reused for
//! another bound. So only clauses may keep such a literal. All else keeps its meaning, or leaves it out.

use super::{Boolean, Position, ROOT, Trail, Truth};
use crate::learning::fact::{Fact, Lit, Side};

impl Trail {
    /// The bound that a literal stands for, or else just the literal.
    #[inline(always)]
    pub(crate) fn meaning(&self, lit: Lit) -> Fact {
        let Boolean { side, bound, .. } = self.booleans[lit.boolean()];
        match (side, lit.is_positive()) {
            (Side::ZERO, _) => Fact::True(lit),
            (_, true) => side.at_least(bound),
            (_, false) => side.at_most(bound - 1),
        }
    }

    pub(crate) fn meaning_of(&self, fact: Fact) -> Fact {
        if let Fact::True(lit) = fact { self.meaning(lit) } else { fact }
    }

    /// After compiling. Every Boolean that is made from now on is transient.
    pub(crate) fn end_compiling(&mut self) {
        self.first_transient = self.booleans();
    }

    /// How many Booleans were compiled. They come first, and never change their meaning.
    pub(crate) fn compiled_booleans(&self) -> usize {
        self.first_transient.min(self.booleans())
    }

    pub(crate) fn is_transient(&self, lit: Lit) -> bool {
        lit.boolean() >= self.first_transient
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
        if let Some(lit) = self.rung(side, bound) {
            return lit;
        }
        let spare = self.spare.pop().map(|boolean| Lit::new(boolean as usize, true));
        let positive = spare.unwrap_or_else(|| self.add_boolean());
        // So a false Boolean always means the low values.
        let lit = if side.is_mirrored() { !positive } else { positive };
        self.attach(lit, side, bound);
        lit
    }

    fn rung(&self, side: Side, bound: i64) -> Option<Lit> {
        let state = &self.sides[side.index()];
        if bound <= state.root || bound > !self.sides[(!side).index()].root {
            return Some(Lit::constant(bound <= state.root));
        }
        let found = state.ladder.binary_search_by_key(&bound, |rung| rung.0);
        found.ok().map(|at| state.ladder[at].1)
    }

    /// At the root, makes a plain and open literal that of a bound that has none. Returns whether it
    /// could.
    pub(crate) fn adopt(&mut self, lit: Lit, side: Side, bound: i64) -> bool {
        let is_free = self.is_open(lit)
            && self.meaning(lit) == Fact::True(lit)
            && self.rung(side, bound).is_none();
        if is_free {
            self.attach(lit, side, bound);
        }
        is_free
    }

    fn attach(&mut self, lit: Lit, side: Side, bound: i64) {
        self.set_open(lit);
        for (lit, side, bound) in [(lit, side, bound), (!lit, !side, -bound)] {
            if lit.is_positive() {
                let boolean = &mut self.booleans[lit.boolean()];
                (boolean.side, boolean.bound) = (side, bound);
            }
            let ladder = &mut self.sides[side.index()].ladder;
            ladder.insert(ladder.partition_point(|rung| rung.0 < bound), (bound, lit));
            if self.low(side) >= bound {
                self.sides[side.index()].climbed += 1;
                self.set_true(lit, self.first_to_reach(side, bound));
            }
        }
    }

    #[inline(always)]
    pub(super) fn set_open(&mut self, lit: Lit) {
        self.truths[lit.index()] = Truth::Unknown;
        self.truths[(!lit).index()] = Truth::Unknown;
    }

    /// Makes the literals true that a bound has risen past.
    #[inline]
    pub(super) fn climb(&mut self, side: Side, bound: i64, position: Position) {
        let state = &mut self.sides[side.index()];
        let rungs = state.ladder[state.climbed as usize..].iter();
        for &(_, lit) in rungs.take_while(|rung| rung.0 <= bound) {
            self.truths[lit.index()] = Truth::True;
            self.truths[(!lit).index()] = Truth::False;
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
        for &(_, lit) in rungs.take_while(|rung| rung.0 > bound) {
            self.truths[lit.index()] = Truth::Unknown;
            self.truths[(!lit).index()] = Truth::Unknown;
            on_open(lit);
            state.climbed -= 1;
        }
    }

    /// At the root, sets aside for reuse the Booleans of bounds that are not needed.
    pub(in crate::learning) fn drop_rungs(&mut self, is_needed: impl Fn(usize) -> bool) {
        for index in 0..self.sides.len() {
            let mut ladder = std::mem::take(&mut self.sides[index].ladder);
            for (_, lit) in ladder.extract_if(.., |rung| !is_needed(rung.1.boolean())) {
                if lit.is_positive() {
                    // So that nothing branches on it.
                    self.set_true(lit, ROOT);
                    self.spare.push(lit.boolean() as u32);
                }
            }
            let climbed = ladder.partition_point(|rung| rung.0 <= self.bounds[index]);
            self.sides[index].climbed = climbed as u32;
            self.sides[index].ladder = ladder;
        }
    }
}
