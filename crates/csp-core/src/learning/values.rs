//! The literals `x == v`, and the gaps of declared domains, kept in step with the bounds of `x`.
//!
//! Any number of an integer's values may have a literal. A value is *taken* if its literal is true,
//! and *gone* if that is false.
//!
//! 1. A value that is taken sets both bounds, and the other values are gone.
//! 2. The values that a bound has passed are gone.
//! 3. A bound skips over gaps, and over values that are gone.
//! 4. A value at which the bounds meet is taken.

use super::fact::{Fact, Lit, Side};
use super::subscribers::{Subscriber, Subscribers};
use super::trail::{Deduced, Past, Reason, Trail};
use crate::domain::Domain;

/// A value of a side, and the literal that is true just if the side has it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ValueLiteral {
    pub(crate) value: i64,
    pub(crate) lit: Lit,
}

/// A run of values that the declared domain lacks.
#[derive(Clone, Copy, Debug)]
struct DomainGap {
    first: i64,
    last: i64,
}

/// Both lists ascend. A literal's place in its list is its *slot*.
#[derive(Clone, Debug, Default)]
struct SideValues {
    literals: Vec<ValueLiteral>,
    gaps: Vec<DomainGap>,
}

impl SideValues {
    /// The slot of the first literal at or above a value.
    #[inline]
    fn slot(&self, value: i64) -> usize {
        // Where every value has a literal, the slot is the distance from the first.
        let guess =
            self.literals.first().map_or(0, |first| value.wrapping_sub(first.value) as usize);
        match self.literals.get(guess) {
            Some(found) if found.value == value => guess,
            _ => self.literals.partition_point(|literal| literal.value < value),
        }
    }

    #[inline]
    fn gap_at(&self, value: i64) -> Option<DomainGap> {
        let next = self.gaps.get(self.gaps.partition_point(|gap| gap.last < value));
        next.copied().filter(|gap| gap.first <= value)
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Values {
    by_side: Vec<SideValues>,
}

impl Values {
    pub(super) fn add_integer(&mut self, domain: &Domain) {
        let mut gaps = Vec::new();
        for runs in domain.runs().windows(2) {
            gaps.push(DomainGap { first: runs[0].last + 1, last: runs[1].first - 1 });
        }
        let mut mirrored_gaps = Vec::new();
        for gap in gaps.iter().rev() {
            mirrored_gaps.push(DomainGap { first: !gap.last, last: !gap.first });
        }
        self.by_side.push(SideValues { literals: Vec::new(), gaps });
        self.by_side.push(SideValues { literals: Vec::new(), gaps: mirrored_gaps });
    }

    /// At the root, the literal of `side == value`. If there is none yet, an open literal that is
    /// `offered` becomes it where that can be, and otherwise one is made.
    pub(super) fn add_literal(
        &mut self,
        side: Side,
        value: i64,
        offered: Option<Lit>,
        trail: &mut Trail,
        subscribers: &mut Subscribers,
    ) -> Lit {
        let low = trail.low(side);
        let high = trail.high(side);
        if value < low || high < value {
            return Lit::FALSE;
        }
        if let Some(lit) = self.literal(side, value) {
            return lit;
        }
        if low == high {
            return Lit::TRUE;
        }

        // At either end of the domain, a value says the same as a bound, and they share a literal.
        let offered = offered.filter(|&lit| trail.is_open(lit));
        let lit = if value == low {
            trail.adopt_or_make(offered, !side, !low)
        } else if value == high {
            trail.adopt_or_make(offered, side, high)
        } else {
            offered.unwrap_or_else(|| trail.add_boolean())
        };

        for (side, value) in [(side, value), (!side, !value)] {
            let values = &mut self.by_side[side.index()];
            values.literals.insert(values.slot(value), ValueLiteral { value, lit });
        }
        subscribers.add_to_literal(lit, Subscriber::Takes(side, value));
        subscribers.add_to_literal(!lit, Subscriber::Loses(side, value));
        lit
    }

    /// The values of a side that have a literal, ascending from `first`.
    #[inline]
    pub(crate) fn literals_from(&self, side: Side, first: i64) -> &[ValueLiteral] {
        let values = &self.by_side[side.index()];
        &values.literals[values.slot(first)..]
    }

    /// The literal of `side == value`, if there is one. A value in a gap has the false literal.
    pub(crate) fn literal(&self, side: Side, value: i64) -> Option<Lit> {
        match self.literals_from(side, value).first() {
            Some(next) if next.value == value => Some(next.lit),
            _ => self.by_side[side.index()].gap_at(value).map(|_| Lit::FALSE),
        }
    }

    /// Whether each value from `first` to `last` has a literal, or is in a gap.
    pub(crate) fn has_all_between(&self, side: Side, first: i64, last: i64) -> bool {
        let mut value = first;
        while value <= last && self.literal(side, value).is_some() {
            if let Some(gap) = self.by_side[side.index()].gap_at(value) {
                value = gap.last;
            }
            if value >= last {
                return true;
            }
            value += 1;
        }
        value > last
    }

    /// The first value from `bound` on that is neither gone nor in a gap. It is beyond the side's bounds if there is none.
    #[inline]
    pub(crate) fn first_possible(&self, side: Side, mut bound: i64, trail: &Trail) -> i64 {
        let values = &self.by_side[side.index()];
        let high = trail.high(side);
        let mut literals = values.literals[values.slot(bound)..].iter().peekable();

        // The literal of `i64::MAX` is that of a bound, so it is never skipped, and nothing
        // overflows.
        while bound <= high {
            if let Some(literal) = literals.next_if(|literal| literal.value == bound) {
                if !trail.is_false(literal.lit) {
                    break;
                }
                bound += 1;
            } else if let Some(gap) = values.gap_at(bound) {
                bound = gap.last + 1;
            } else {
                break;
            }
        }
        bound
    }

    pub(super) fn value_in(&self, side: Side, slot: u32) -> i64 {
        self.by_side[side.index()].literals[slot as usize].value
    }

    /// Rule 1, for a value whose literal has become true. Returns how many values it looked at.
    pub(super) fn take(
        &self,
        side: Side,
        value: i64,
        lit: Lit,
        trail: &mut Trail,
    ) -> Deduced<usize> {
        let old_low = trail.low(side);
        let old_high = trail.high(side);
        let reason = Reason::Taken(lit);
        trail.deduce(side.at_least(value), reason)?;
        trail.deduce(side.at_most(value), reason)?;

        let mut values_read = 0;
        for other in self.literals_from(side, old_low) {
            if other.value > old_high {
                break;
            }
            values_read += 1;
            if other.value != value {
                trail.deduce(!other.lit, reason)?;
            }
        }
        Ok(values_read)
    }

    /// Rule 3, for a value that has gone.
    #[inline]
    pub(super) fn lose(&self, side: Side, value: i64, trail: &mut Trail) -> Deduced {
        if value == trail.low(side) {
            self.skip(side, trail)?;
        } else if value == trail.high(side) {
            self.skip(!side, trail)?;
        }
        Ok(())
    }

    /// Rules 2 to 4, for a bound that has risen from `old`.
    #[inline]
    pub(super) fn follow_bound(&self, side: Side, old: i64, trail: &mut Trail) -> Deduced {
        let values = &self.by_side[side.index()];
        if values.literals.is_empty() && values.gaps.is_empty() {
            return Ok(());
        }

        let low = trail.low(side);
        let from_old = values.literals.iter().zip(0..).skip(values.slot(old));
        for (&ValueLiteral { value, lit }, slot) in from_old {
            if value < low {
                trail.deduce(!lit, Reason::Passed { side, slot })?;
            } else if value == low && low == trail.high(side) {
                return trail.deduce(lit, Reason::Fixed { side, slot });
            } else {
                break;
            }
        }
        self.skip(side, trail)
    }

    /// Rule 3: raises a bound to the first value that is neither gone nor in a gap.
    fn skip(&self, side: Side, trail: &mut Trail) -> Deduced {
        let bound = self.first_possible(side, trail.low(side), trail);
        trail.deduce(side.at_least(bound), Reason::Skipped(side))
    }

    /// The premises of rule 3: the old bound, and that the values from there up to `needed` are
    /// gone.
    pub(super) fn explain_skip(
        &self,
        side: Side,
        needed: i64,
        past: Past<'_>,
        premises: &mut Vec<Fact>,
    ) {
        let old = past.low(side);
        // Any bound within a gap says as much as the gap's first value does.
        let weakest = self.by_side[side.index()].gap_at(old).map_or(old, |gap| gap.first);
        premises.push(side.at_least(weakest));

        let above = self.literals_from(side, old).iter();
        let skipped = above.take_while(|literal| literal.value < needed);
        premises.extend(skipped.map(|literal| Fact::True(!literal.lit)));
    }
}
