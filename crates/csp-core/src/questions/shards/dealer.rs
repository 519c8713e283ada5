//! Hands out a shard's pending units, and passes over those that propagation refutes.
//!
//! Nearly all assignments over the declared domains can be hopeless. What is deduced from a unit's
//! first values holds for its neighbours too, so those are dismissed a whole range at a time.

use std::ops::Range;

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
    /// Descending, so that the next is last.
    pending: Vec<Range<u64>>,
    /// At each depth: the first unit with the last values seen above it, and what they leave.
    path: Vec<(u64, Option<Domains>)>,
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
        let hopeful = self.refute_from(unit, narrow)?;
        let next = self.shard.rounds(hopeful).clamp(start + 1, end);
        self.pending.pop();
        self.pending.extend((next < end).then_some(next..end));
        Ok(Some(if hopeful == unit { Deal::Open(start) } else { Deal::Refuted(start..next) }))
    }

    /// The end of a range of refuted units that starts at `unit`, and may be empty.
    fn refute_from(&mut self, unit: u64, narrow: Narrow<'_>) -> Result<u64, StopReason> {
        for (depth, digit) in self.division.digits.iter().enumerate() {
            let first = unit - unit % digit.cycle();
            if self.path.get(depth).is_none_or(|&(known, _)| known != first) {
                let left = match narrow(unit, depth)?.deduce() {
                    Deduction::Remaining(left) => Some(left),
                    Deduction::NoSolution => None,
                    Deduction::Stopped(reason) => return Err(reason),
                };
                self.path.truncate(depth);
                self.path.push((first, left));
            }
            let value = digit.value_in(unit);
            match self.path[depth].1.as_ref().and_then(|left| left.at_or_above(digit.var, value)) {
                Some(next) if next == value => {}
                Some(next) => return Ok(first + digit.position_of(next) * digit.worth),
                None => return Ok(first + digit.cycle()),
            }
        }
        Ok(unit)
    }
}
