//! Clauses, parities and memberships.

use super::encoder::Encoder;
use crate::domain::Domain;
use crate::domain::interval::Interval;
use crate::learning::{Lit, Representation};
use crate::store::IntVar;

/// A set of a variable with up to this many values is stated by those, and otherwise by bounds.
const MOST_BY_VALUES: u64 = 64;

impl Encoder {
    pub(super) fn add_literal(&mut self) -> Lit {
        self.engine.trail.add_boolean()
    }

    /// A literal that is true just when both are.
    pub(super) fn both(&mut self, one: Lit, other: Lit) -> Lit {
        let trail = &self.engine.trail;
        if trail.is_true(one) || trail.is_false(other) || one == other {
            return other;
        } else if trail.is_true(other) || trail.is_false(one) {
            return one;
        }
        let both = self.add_literal();
        self.clause(both, [one]);
        self.clause(both, [other]);
        self.clause(one, [!other, both]);
        both
    }

    pub(super) fn xor(&mut self, one: Lit, other: Lit) -> Lit {
        let trail = &self.engine.trail;
        if !trail.is_open(one) {
            return if trail.is_true(one) { !other } else { other };
        } else if !trail.is_open(other) {
            return self.xor(other, one);
        } else if one.boolean() == other.boolean() {
            return Lit::constant(one != other);
        }
        let either = self.add_literal();
        self.parity(Lit::TRUE, vec![one, other, !either]);
        either
    }

    /// An odd number are true.
    pub(super) fn parity(&mut self, on: Lit, mut literals: Vec<Lit>) {
        while literals.len() > 3 {
            let pair = |it: &[Lit]| it.iter().copied().reduce(|a, b| self.xor(a, b));
            literals = literals.chunks(2).filter_map(pair).collect();
        }
        // A clause against each assignment with an even number true.
        for even in (0..1_u32 << literals.len()).filter(|it| it.count_ones() % 2 == 0) {
            let differs = |(&lit, at): (&Lit, u32)| if even >> at & 1 == 1 { !lit } else { lit };
            self.clause(on, literals.iter().zip(0..).map(differs));
        }
    }

    /// Makes a variable that is 0 or 1 the same as a literal, with no Boolean of its own if it has
    /// none yet.
    pub(super) fn tie(&mut self, var: IntVar, lit: Lit) {
        if self.is_untied(var) {
            let low = self.variables.declared(var.index()).bounds().0;
            let lit = if var.is_negated() { !lit } else { lit };
            self.representations[var.index()] = Some(Representation::Boolean { lit, low });
        } else {
            let own = self.literal(var);
            self.parity(Lit::TRUE, vec![own, !lit]);
        }
    }

    pub(super) fn is_untied(&self, var: IntVar) -> bool {
        self.representations[var.index()].is_none() && self.variables.width(var) == 1
    }

    /// The literal of a membership that is just of one value or one bound, or is the opposite.
    pub(super) fn member_literal(&mut self, var: IntVar, set: &Domain) -> Option<Lit> {
        let bounds = self.variables.bounds(var);
        for (set, is_inside) in [(set, true), (&set.complement(), false)] {
            let lit = match self.variables.first_run(var, set) {
                None => Lit::FALSE,
                Some((run, false)) if run.low == run.high => self.equals(var, run.low as i64),
                Some((run, false)) if run.low == bounds.low => self.at_most(var, run.high),
                _ => continue,
            };
            return Some(if is_inside { lit } else { !lit });
        }
        None
    }

    pub(super) fn member(&mut self, on: Lit, var: IntVar, set: &Domain) {
        let (bounds, outside) = (self.bounds(var), set.complement());
        let gaps = outside.runs().iter().map(|run| bounds.meet(Interval::new(run.first, run.last)));
        let is_small = self.size(var) <= MOST_BY_VALUES;
        let mut has_inner_gap = false;
        for Interval { low, high } in gaps.filter(|gap| gap.low <= gap.high) {
            let runs = self.variables.declared(var.index()).runs();
            let [one, other] = [low, high].map(|it| var.raw(it as i64) as i64);
            let next = runs.get(runs.partition_point(|run| run.last < one.min(other)));
            if next.is_none_or(|run| run.first > one.max(other)) {
                continue;
            }
            let is_inner = bounds.low < low && high < bounds.high;
            has_inner_gap |= is_inner;
            if is_inner && (is_small || low == high) {
                let gone = if low == high { vec![low as i64] } else { self.values(var) };
                for value in gone.into_iter().filter(|&it| (low..=high).contains(&it.into())) {
                    let taken = self.equals(var, value);
                    self.clause(on, [!taken]);
                }
            } else {
                let sides = [self.at_most(var, low - 1), self.at_least(var, high + 1)];
                self.clause(on, sides);
            }
        }
        if is_small && has_inner_gap && on != Lit::TRUE {
            let inside = self.encode(var).into_iter().filter(|it| set.contains(it.0));
            self.clause(on, inside.map(|it| it.1));
        }
    }
}
