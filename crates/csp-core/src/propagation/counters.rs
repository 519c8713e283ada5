//! Running totals that the engine adds to when a two-valued variable is fixed. Their propagator is
//! woken only once a total has passed its mark, and then once for many additions.
//!
//! `magic_sequence` takes three times as long without them, and `market_split` nearly twice.

use super::Trailed;
use super::queue::{Queue, QueueEntry};
use crate::domain::bitmap;
use crate::store::CellTrail;

/// Adds `amount` to `total`, and wakes the propagator if that is then above `mark`. Above `limit`,
/// the propagator's constraint is broken, and nothing more need run.
#[derive(Clone, Copy, Debug)]
pub(crate) struct FixingCounter {
    pub(crate) total: Trailed,
    pub(crate) amount: i64,
    pub(crate) mark: i64,
    pub(crate) limit: i64,
}

/// A variable's index, doubled, plus the bit of the value that it is fixed to.
pub(crate) type Key = u32;

/// An error has a propagator whose limit has been passed.
#[inline(always)]
pub(super) fn add_up(
    counters: &[(FixingCounter, QueueEntry)],
    trail: &mut CellTrail,
    queue: &mut Queue,
) -> Result<(), usize> {
    let addition =
        |(counter, _): &(FixingCounter, QueueEntry)| (counter.total.cell, counter.amount);
    if let Queue::Mask(queue) = queue {
        let mut woken = 0;
        let mut broken = 0;
        trail.add_to_each(counters, addition, |&(counter, entry), sum| {
            let propagator = bitmap::bit(entry.propagator());
            woken |= if sum > counter.mark { propagator } else { 0 };
            broken |= if sum > counter.limit { propagator } else { 0 };
        });
        queue.push_all(woken);
        return bitmap::ones(broken).next().map_or(Ok(()), Err);
    }

    trail.add_to_each(counters, addition, |_, _| ());
    for &(counter, entry) in counters {
        let sum = trail.get(counter.total.cell as usize) as i64;
        if sum > counter.limit {
            return Err(entry.propagator());
        }
        if sum > counter.mark {
            queue.push(entry, trail);
        }
    }
    Ok(())
}
