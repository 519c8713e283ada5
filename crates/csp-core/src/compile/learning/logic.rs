//! Clauses, parities and memberships.

use super::encoder::Encoder;
use crate::domain::Domain;
use crate::domain::interval::Interval;
use crate::flat::FirstRun;
use crate::learning::{Lit, Representation};
use crate::store::IntVar;

/// A set of a variable with up to this many values is stated by those, and otherwise by bounds.
/// Values prune holes, but take a literal each.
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
        }
        if trail.is_true(other) || trail.is_false(one) {
            return one;
        }

        let both = self.add_literal();
        self.clause(both, [one]);
        self.clause(both, [other]);
        self.clause(one, [!other, both]);
        both
    }

    /// A literal that is true just when the two differ.
    pub(super) fn xor(&mut self, one: Lit, other: Lit) -> Lit {
        let trail = &self.engine.trail;
        if !trail.is_open(one) {
            return if trail.is_true(one) { !other } else { other };
        }
        if !trail.is_open(other) {
            return self.xor(other, one);
        }
        if one.boolean() == other.boolean() {
            return Lit::constant(one != other);
        }

        let either = self.add_literal();
        self.parity(Lit::TRUE, vec![one, other, !either]);
        either
    }

    /// An odd number of the literals are true.
    pub(super) fn parity(&mut self, on: Lit, mut literals: Vec<Lit>) {
        while literals.len() > 3 {
            let mut halved = Vec::new();
            for pair in literals.chunks(2) {
                halved.push(match *pair {
                    [one, other] => self.xor(one, other),
                    _ => pair[0],
                });
            }
            literals = halved;
        }

        // A clause against each assignment with an even number true.
        for even in (0..1_u32 << literals.len()).filter(|bits| bits.count_ones() % 2 == 0) {
            let differs = |(&lit, at): (&Lit, u32)| if even >> at & 1 == 1 { !lit } else { lit };
            self.clause(on, literals.iter().zip(0..).map(differs));
        }
    }

    /// Makes a variable that is 0 or 1 the same as a literal, with no Boolean of its own if it has
    /// none yet.
    pub(super) fn tie(&mut self, var: IntVar, lit: Lit) {
        if self.is_untied(var) {
            let (low, _) = self.variables.declared(var.index()).bounds();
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
                Some(FirstRun { run, has_more: false }) if run.low == run.high => {
                    self.equals(var, run.low as i64)
                }
                Some(FirstRun { run, has_more: false }) if run.low == bounds.low => {
                    self.at_most(var, run.high)
                }
                _ => continue,
            };
            return Some(if is_inside { lit } else { !lit });
        }
        None
    }

    /// The variable is in the set: it is in none of the gaps that the set leaves within its bounds.
    pub(super) fn member(&mut self, on: Lit, var: IntVar, set: &Domain) {
        let bounds = self.bounds(var);
        let is_small = self.size(var) <= MOST_BY_VALUES;

        let mut has_inner_gap = false;
        for run in set.complement().runs() {
            let gap = bounds.meet(Interval::new(run.first, run.last));
            if gap.low > gap.high || !self.has_value_in(var, gap) {
                continue;
            }
            let is_inner = bounds.low < gap.low && gap.high < bounds.high;
            has_inner_gap |= is_inner;
            if is_inner && (is_small || gap.low == gap.high) {
                self.forbid_values(on, var, gap);
            } else {
                let sides = [self.at_most(var, gap.low - 1), self.at_least(var, gap.high + 1)];
                self.clause(on, sides);
            }
        }

        // With this clause, the literal turns false once none of the set's values is left.
        if is_small && has_inner_gap && on != Lit::TRUE {
            let inside = self.encode(var).into_iter().filter(|&(value, _)| set.contains(value));
            self.clause(on, inside.map(|(_, taken)| taken));
        }
    }

    /// Whether the declared domain has a value in a range, which is within the variable's bounds.
    fn has_value_in(&self, var: IntVar, range: Interval) -> bool {
        let runs = self.variables.declared(var.index()).runs();
        let [one, other] = [range.low, range.high].map(|end| var.raw(end as i64) as i64);
        let next = runs.get(runs.partition_point(|run| run.last < one.min(other)));
        next.is_some_and(|run| run.first <= one.max(other))
    }

    fn forbid_values(&mut self, on: Lit, var: IntVar, gap: Interval) {
        let values = if gap.low == gap.high { vec![gap.low as i64] } else { self.values(var) };
        for value in values {
            if gap.contains(value.into()) {
                let taken = self.equals(var, value);
                self.clause(on, [!taken]);
            }
        }
    }
}
