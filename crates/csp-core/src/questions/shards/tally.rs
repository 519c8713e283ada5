//! What a shard has finished.

use std::ops::Range;

use super::Shard;

/// The finished units of one [`Shard`], and the solutions in them: all that a checkpoint needs.
///
/// A unit is known here by the round in which it was dealt. Units are started in order, so the
/// finished rounds make a few ranges however many there are.
///
/// ```
/// use csp_core::shards::{Shard, Tally};
///
/// let mut tally = Tally::new(Shard::new(1, 2)?, 100);
/// tally.record(0..20, 7)?;
/// tally.record(30..45, 5)?;
/// assert_eq!(tally.pending(), [20..30, 45..50]);
/// assert_eq!((tally.solutions(), tally.is_complete()), (12, false));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Tally {
    shard: Shard,
    units: u64,
    /// Ascending, with a gap between neighbours.
    finished: Vec<Range<u64>>,
    solutions: u64,
}

/// Why a [`Tally`] cannot record some work.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum TallyError {
    /// The range of rounds is empty, or goes past the shard's last.
    #[error("a range of finished units is empty or outside the shard")]
    Outside,
    /// One of the rounds is finished already.
    #[error("a unit is finished twice")]
    Repeated,
    /// The solutions do not fit 64 bits.
    #[error("the number of solutions does not fit 64 bits")]
    Overflow,
}

impl Tally {
    /// Nothing finished, of a shard of work that has `units` in all.
    pub fn new(shard: Shard, units: u64) -> Self {
        Self { shard, units, finished: Vec::new(), solutions: 0 }
    }

    /// Whose work it records.
    pub fn shard(&self) -> Shard {
        self.shard
    }

    /// The number of units in all the shards together.
    pub fn units(&self) -> u64 {
        self.units
    }

    /// The number of units in this shard.
    pub fn rounds(&self) -> u64 {
        self.shard.rounds(self.units)
    }

    /// The finished rounds, ascending.
    pub fn finished(&self) -> &[Range<u64>] {
        &self.finished
    }

    /// The number of finished rounds.
    pub fn finished_rounds(&self) -> u64 {
        self.finished.iter().map(|range| range.end - range.start).sum()
    }

    /// The solutions in the finished units.
    pub fn solutions(&self) -> u64 {
        self.solutions
    }

    /// Whether every unit of the shard is finished.
    pub fn is_complete(&self) -> bool {
        self.finished_rounds() == self.rounds()
    }

    /// The part of the shard's units that is finished, from 0 to 1.
    pub fn progress(&self) -> f64 {
        if self.is_complete() { 1.0 } else { self.finished_rounds() as f64 / self.rounds() as f64 }
    }

    /// The rounds that are not finished, ascending.
    pub fn pending(&self) -> Vec<Range<u64>> {
        let mut gaps = Vec::new();
        let mut start = 0;
        for finished in &self.finished {
            gaps.push(start..finished.start);
            start = finished.end;
        }
        gaps.push(start..self.rounds());
        gaps.retain(|gap| !gap.is_empty());
        gaps
    }

    /// Adds finished rounds, and the solutions in them. It also rebuilds a saved tally.
    ///
    /// # Errors
    ///
    /// If the rounds are not all pending, or the sum overflows. Nothing is recorded then.
    pub fn record(&mut self, rounds: Range<u64>, solutions: u64) -> Result<(), TallyError> {
        if rounds.is_empty() || rounds.end > self.rounds() {
            return Err(TallyError::Outside);
        }
        let place = self.finished.partition_point(|range| range.end <= rounds.start);
        if self.finished.get(place).is_some_and(|next| next.start < rounds.end) {
            return Err(TallyError::Repeated);
        }
        self.solutions = self.solutions.checked_add(solutions).ok_or(TallyError::Overflow)?;

        self.finished.insert(place, rounds);
        self.join_to_next(place);
        if place > 0 {
            self.join_to_next(place - 1);
        }
        Ok(())
    }

    /// Makes one range of two finished ones, if there is no gap between them.
    fn join_to_next(&mut self, place: usize) {
        if let Some(next) = self.finished.get(place + 1)
            && next.start == self.finished[place].end
        {
            let next = self.finished.remove(place + 1);
            self.finished[place].end = next.end;
        }
    }
}
