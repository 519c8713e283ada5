//! The literals `x == v`, and the gaps of declared domains. Any number of an integer's values may
//! have a literal.
//!
//! 1. A value that is taken sets both bounds, and the other values are gone.
//! 2. The values that a bound has passed are gone.
//! 3. A bound skips over gaps, and over values that are gone.
//! 4. A value at which the bounds meet is taken.

use super::fact::{Fact, Lit, Side};
use super::subscribers::{Subscriber, Subscribers};
use super::trail::{Deduced, Past, Reason, Trail};
use crate::domain::Domain;

/// Both lists ascend.
#[derive(Clone, Debug, Default)]
struct SideValues {
    literals: Vec<(i64, Lit)>,
    /// The first and last of each run of values that were never there.
    gaps: Vec<(i64, i64)>,
}

impl SideValues {
    /// The place of the first literal at or above a value.
    #[inline]
    fn slot(&self, value: i64) -> usize {
        let guess = self.literals.first().map_or(0, |it| value.wrapping_sub(it.0) as usize);
        match self.literals.get(guess) {
            Some(found) if found.0 == value => guess,
            _ => self.literals.partition_point(|it| it.0 < value),
        }
    }

    #[inline]
    fn gap_at(&self, value: i64) -> Option<(i64, i64)> {
        let next = self.gaps.get(self.gaps.partition_point(|gap| gap.1 < value));
        next.copied().filter(|gap| gap.0 <= value)
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Values {
    by_side: Vec<SideValues>,
}

impl Values {
    pub(super) fn add_integer(&mut self, domain: &Domain) {
        let gaps = domain.runs().windows(2).map(|it| (it[0].last + 1, it[1].first - 1));
        let mirrored = gaps.clone().rev().map(|(first, last)| (!last, !first)).collect();
        self.by_side.push(SideValues { literals: Vec::new(), gaps: gaps.collect() });
        self.by_side.push(SideValues { literals: Vec::new(), gaps: mirrored });
    }

    /// Those values of a side that have a literal, ascending from `first`.
    #[inline]
    pub(crate) fn literals_from(&self, side: Side, first: i64) -> &[(i64, Lit)] {
        let own = &self.by_side[side.index()];
        &own.literals[own.slot(first)..]
    }

    pub(crate) fn literal(&self, side: Side, value: i64) -> Option<Lit> {
        let next =
            self.literals_from(side, value).first().filter(|it| it.0 == value).map(|it| it.1);
        next.or_else(|| self.by_side[side.index()].gap_at(value).map(|_| Lit::FALSE))
    }

    /// Whether each value between a side's bounds has a literal, or was never there.
    pub(crate) fn has_all(&self, side: Side, trail: &Trail) -> bool {
        let (own, mut value) = (&self.by_side[side.index()], trail.low(side));
        while self.literal(side, value).is_some() {
            value = own.gap_at(value).map_or(value, |it| it.1);
            if value >= trail.high(side) {
                return true;
            }
            value += 1;
        }
        false
    }

    pub(super) fn value_in(&self, side: Side, slot: u32) -> i64 {
        self.by_side[side.index()].literals[slot as usize].0
    }

    /// Rule 1. Returns the number of values that it looked at.
    pub(super) fn take(
        &self,
        side: Side,
        value: i64,
        lit: Lit,
        trail: &mut Trail,
    ) -> Deduced<usize> {
        let (low, high, reason) = (trail.low(side), trail.high(side), Reason::Taken(lit));
        trail.deduce(side.at_least(value), reason)?;
        trail.deduce(side.at_most(value), reason)?;
        let mut count = 0;
        for &(other, its_lit) in self.literals_from(side, low).iter().take_while(|it| it.0 <= high)
        {
            count += 1;
            if other != value {
                trail.deduce(!its_lit, reason)?;
            }
        }
        Ok(count)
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
        let own = &self.by_side[side.index()];
        if own.literals.is_empty() && own.gaps.is_empty() {
            return Ok(());
        }
        let low = trail.low(side);
        for (&(value, lit), slot) in own.literals.iter().zip(0..).skip(own.slot(old)) {
            if value < low {
                trail.deduce(!lit, Reason::Passed { side, slot })?;
                continue;
            } else if value == low && low == trail.high(side) {
                return trail.deduce(lit, Reason::Fixed { side, slot });
            }
            break;
        }
        self.skip(side, trail)
    }

    fn skip(&self, side: Side, trail: &mut Trail) -> Deduced {
        let (own, high) = (&self.by_side[side.index()], trail.high(side));
        let mut bound = trail.low(side);
        let mut literals = own.literals[own.slot(bound)..].iter().peekable();
        // The literal of `i64::MAX` is that of a bound, so it is never skipped.
        while bound <= high {
            bound = match literals.next_if(|it| it.0 == bound) {
                Some(&(_, lit)) if trail.is_false(lit) => bound + 1,
                Some(_) => break,
                None => match own.gap_at(bound) {
                    Some((_, last)) => last + 1,
                    None => break,
                },
            };
        }
        trail.deduce(side.at_least(bound), Reason::Skipped(side))
    }

    pub(super) fn explain_skip(
        &self,
        side: Side,
        needed: i64,
        past: Past<'_>,
        premises: &mut Vec<Fact>,
    ) {
        let old = past.low(side);
        let weakest = self.by_side[side.index()].gap_at(old).map_or(old, |gap| gap.0);
        premises.push(side.at_least(weakest));
        let skipped = self.literals_from(side, old).iter().take_while(|it| it.0 < needed);
        premises.extend(skipped.map(|&(_, lit)| Fact::True(!lit)));
    }

    pub(super) fn add_literal(
        &mut self,
        (side, value): (Side, i64),
        offered: Option<Lit>,
        trail: &mut Trail,
        subscribers: &mut Subscribers,
    ) -> Lit {
        let (low, high) = (trail.low(side), trail.high(side));
        if value < low || high < value {
            return Lit::FALSE;
        } else if let Some(lit) = self.literal(side, value) {
            return lit;
        }
        let offered = offered.filter(|&lit| trail.is_open(lit));
        let lit = if low == high {
            return Lit::TRUE;
        } else if value == low || value == high {
            let (side, bound) = if value == low { (!side, !low) } else { (side, high) };
            offered
                .filter(|&lit| trail.adopt(lit, side, bound))
                .unwrap_or_else(|| trail.literal_for(side.at_least(bound)))
        } else {
            offered.unwrap_or_else(|| trail.add_boolean())
        };
        for (side, value) in [(side, value), (!side, !value)] {
            let own = &mut self.by_side[side.index()];
            own.literals.insert(own.slot(value), (value, lit));
        }
        subscribers.add_to_literal(lit, Subscriber::Takes(side, value));
        subscribers.add_to_literal(!lit, Subscriber::Loses(side, value));
        lit
    }
}
