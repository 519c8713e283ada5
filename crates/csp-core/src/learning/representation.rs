//! What stands in the engine for a variable of the flat form.

use super::fact::{Fact, Lit, Side};
use super::trail::Trail;
use super::values::{ValueLiteral, Values};
use crate::store::{Decision, IntVar};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Representation {
    /// The variable is `low`, or one more if the literal is true. A constant has a false literal.
    Boolean {
        lit: Lit,
        low: i64,
    },
    Integer(Side),
}

impl Representation {
    #[inline]
    pub(crate) fn bounds(self, trail: &Trail) -> (i64, i64) {
        match self {
            Self::Boolean { lit, low } => {
                (low + i64::from(trail.is_true(lit)), low + i64::from(!trail.is_false(lit)))
            }
            Self::Integer(side) => (trail.low(side), trail.high(side)),
        }
    }

    pub(crate) fn root_bounds(self, trail: &Trail) -> (i64, i64) {
        let root = trail.at_root();
        match self {
            Self::Boolean { lit, low } => {
                (low + i64::from(root.is_true(lit)), low + i64::from(!root.is_true(!lit)))
            }
            Self::Integer(side) => (trail.root_low(side), trail.root_high(side)),
        }
    }

    /// The fact that the variable is at least a bound, which may lie outside its range.
    pub(crate) fn at_least(self, bound: i128) -> Fact {
        match (self, i64::try_from(bound)) {
            (Self::Boolean { lit, low }, _) if bound == i128::from(low) + 1 => lit.into(),
            (Self::Boolean { low, .. }, _) => Lit::constant(bound <= low.into()).into(),
            (Self::Integer(side), Ok(bound)) => side.at_least(bound),
            (Self::Integer(_), Err(_)) => Lit::constant(bound < 0).into(),
        }
    }

    pub(crate) fn at_most(self, bound: i128) -> Fact {
        !self.at_least(bound + 1)
    }

    /// The fact that a view of the variable is at least a bound.
    pub(crate) fn view_at_least(self, view: IntVar, bound: i128) -> Fact {
        let above = bound - i128::from(view.offset());
        if view.is_negated() { self.at_most(-above) } else { self.at_least(above) }
    }

    /// The literal that is true just if the variable has the value, if there is one.
    pub(crate) fn literal(self, value: i64, values: &Values) -> Option<Lit> {
        match self {
            Self::Boolean { lit, low } if value == low => Some(!lit),
            Self::Boolean { lit, low } if low.checked_add(1) == Some(value) => Some(lit),
            Self::Boolean { .. } => Some(Lit::FALSE),
            Self::Integer(side) => values.literal(side, value),
        }
    }

    /// Two facts that together say just what a decision does. `None` for a hole with no literal.
    pub(crate) fn facts(self, decision: Decision, values: &Values) -> Option<[Fact; 2]> {
        let only = match decision {
            Decision::AtLeast(bound) => self.at_least(bound.into()),
            Decision::AtMost(bound) => self.at_most(bound.into()),
            Decision::NotEqual(value) => (!self.literal(value, values)?).into(),
            Decision::Equal(value) => match self.literal(value, values) {
                Some(lit) => lit.into(),
                None => return Some([self.at_least(value.into()), self.at_most(value.into())]),
            },
        };
        Some([only, Fact::ALWAYS])
    }

    /// The values strictly within its bounds that have a literal.
    pub(crate) fn inner_values<'a>(self, trail: &Trail, values: &'a Values) -> &'a [ValueLiteral] {
        match (self, self.bounds(trail)) {
            (Self::Integer(side), (low, high)) if low < high => {
                let above = values.literals_from(side, low + 1);
                &above[..above.partition_point(|literal| literal.value < high)]
            }
            _ => &[],
        }
    }

    /// Adds the facts that say what is left of its domain.
    pub(crate) fn describe(self, trail: &Trail, values: &Values, facts: &mut Vec<Fact>) {
        let (low, high) = self.bounds(trail);
        match self.literal(low, values).filter(|&lit| trail.is_true(lit)) {
            Some(taken) => facts.push(taken.into()),
            None => facts.extend([self.at_least(low.into()), self.at_most(high.into())]),
        }
        for literal in self.inner_values(trail, values) {
            if trail.is_false(literal.lit) {
                facts.push(Fact::True(!literal.lit));
            }
        }
    }
}
