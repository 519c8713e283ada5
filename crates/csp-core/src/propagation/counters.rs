//! Running totals that the engine adds to when a two-valued variable is fixed. Their propagator is
//! woken only once a total has passed its mark, and then once for many additions.
//!
//! `magic_sequence` takes three times as long without them, and `market_split` nearly twice.

use super::Trailed;
use super::queue::{Queue, QueueEntry};
use crate::domain::bitmap;
use crate::store::CellTrail;

/// Adds `amount` to `total`, and wakes the propagator if that is then above `mark`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct FixingCounter {
    pub(crate) total: Trailed,
    pub(crate) amount: i64,
    pub(crate) mark: i64,
}

/// A variable's index, doubled, plus the bit of the value that it is fixed to.
pub(crate) type Key = u32;

#[inline(always)]
pub(super) fn add_up(
    counters: &[(FixingCounter, QueueEntry)],
    trail: &mut CellTrail,
    queue: &mut Queue,
) {
    let addition =
        |(counter, _): &(FixingCounter, QueueEntry)| (counter.total.cell, counter.amount);
    if let Queue::Mask(queue) = queue {
        let mut woken = 0;
        trail.add_to_each(counters, addition, |&(counter, entry), sum| {
            woken |= if sum > counter.mark { bitmap::bit(entry.propagator()) } else { 0 };
        });
        return queue.push_all(woken);
    }

    trail.add_to_each(counters, addition, |_, _| ());
    for &(counter, entry) in counters {
        if trail.get(counter.total.cell as usize) as i64 > counter.mark {
            queue.push(entry, trail);
        }
    }
}
