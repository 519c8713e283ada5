//! Hands out a shard's pending units, and passes over those that propagation refutes.
//!
//! Nearly all assignments over the declared domains can be hopeless. What is deduced from a unit's
//! first values holds for its neighbours too, so those are dismissed a whole range at a time.

use std::ops::Range;

use super::division::Digit;
use super::{Division, Shard, Tally};
use crate::propagation::limits::StopReason;
use crate::questions::{Deduction, Solver};
use crate::store::Domains;

pub(super) enum Deal {
    /// This round's unit needs a search.
    Open(u64),
    /// These rounds' units have no solution.
    Refuted(Range<u64>),
}

/// Gives a solver with a unit's first so many values, and with what is left of the limits.
pub(super) type Narrow<'a> = &'a dyn Fn(u64, usize) -> Result<Solver, StopReason>;

pub(super) struct Dealer<'a> {
    division: &'a Division,
    shard: Shard,
    /// The rounds that are still to deal. They descend, so that the next is last.
    pending: Vec<Range<u64>>,
    /// For each digit, what was deduced from the digits before it in the last unit that was tried.
    path: Vec<DeducedPrefix>,
}

/// What follows from the values of a unit's first few digits.
struct DeducedPrefix {
    /// The first unit that has those values.
    first_unit: u64,
    /// `None` if they have no solution.
    remaining: Option<Domains>,
}

impl DeducedPrefix {
    /// The least value that is left to the next digit, from `value` up.
    fn at_or_above(&self, digit: &Digit, value: i64) -> Option<i64> {
        self.remaining.as_ref()?.at_or_above(digit.var, value)
    }
}

impl<'a> Dealer<'a> {
    pub(super) fn new(division: &'a Division, tally: &Tally) -> Self {
        let pending = tally.pending().into_iter().rev().collect();
        Self { division, shard: tally.shard(), pending, path: Vec::new() }
    }

    /// `None` once all are dealt.
    pub(super) fn deal(&mut self, narrow: Narrow<'_>) -> Result<Option<Deal>, StopReason> {
        let Some(Range { start, end }) = self.pending.last().cloned() else { return Ok(None) };
        let unit = self.shard.unit(start);
        let first_hopeful = self.refute_from(unit, narrow)?;

        let next = self.shard.rounds(first_hopeful).clamp(start + 1, end);
        self.pending.pop();
        if next < end {
            self.pending.push(next..end);
        }
        Ok(Some(if first_hopeful == unit { Deal::Open(start) } else { Deal::Refuted(start..next) }))
    }

    /// The end of a range of refuted units that starts at `unit`, and may be empty.
    fn refute_from(&mut self, unit: u64, narrow: Narrow<'_>) -> Result<u64, StopReason> {
        for (depth, digit) in self.division.digits.iter().enumerate() {
            let first_unit = unit - unit % digit.cycle();
            let is_known = self.path.get(depth).is_some_and(|known| known.first_unit == first_unit);
            if !is_known {
                let remaining = match narrow(unit, depth)?.deduce() {
                    Deduction::Remaining(remaining) => Some(remaining),
                    Deduction::NoSolution => None,
                    Deduction::Stopped(reason) => return Err(reason),
                };
                self.path.truncate(depth);
                self.path.push(DeducedPrefix { first_unit, remaining });
            }

            let value = digit.value_in(unit);
            match self.path[depth].at_or_above(digit, value) {
                Some(next) if next == value => {}
                Some(next) => return Ok(first_unit + digit.position_of(next) * digit.place_value),
                None => return Ok(first_unit + digit.cycle()),
            }
        }
        Ok(unit)
    }
}
