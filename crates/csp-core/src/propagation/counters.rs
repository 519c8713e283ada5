//! Running totals that the engine adds to when a two-valued variable is fixed. Their propagator is
//! woken only once a total has passed its mark, and then once for many additions.
//!
//! `magic_sequence` takes three times as long without them, and `market_split` nearly twice.

use super::Trailed;
use super::queue::{Queue, QueueEntry};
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
    for &(FixingCounter { total, amount, mark }, entry) in counters {
        let sum = trail.get(total.cell()) as i64 + amount;
        trail.set(total.cell(), sum as u64);
        if sum > mark {
            queue.push(entry, trail);
        }
    }
}
