//! The disequalities between two one-word variables, as masks.

use crate::domain::bitmap::{self, WORD_BITS};
use crate::store::Layouts;

/// All disequalities from one one-word variable to another, merged. Each forbids the target's bit
/// at some distance from the bit that the source is fixed to.
#[derive(Clone, Copy, Debug)]
pub(super) struct MaskArc {
    pub(super) target: u32,
    /// Bit `d` forbids the bit `d` places higher.
    above: u64,
    /// Bit `63 - d` forbids the bit `d` places lower.
    below: u64,
}

impl MaskArc {
    pub(super) fn new(target: u32) -> Self {
        Self { target, above: 0, below: 0 }
    }

    pub(super) fn forbid(&mut self, distance: i8) {
        if distance >= 0 {
            self.above |= 1 << distance;
        } else {
            self.below |= 1 << (63 + distance);
        }
    }

    /// Both masks in one, to be rotated, if the domains are narrow enough that whatever wraps
    /// around falls outside the target's.
    pub(super) fn as_ring(&self, source: usize, layouts: &Layouts) -> Option<u64> {
        let source_width = layouts.width(source) as usize;
        let target_width = layouts.width(self.target as usize) as usize;
        let above = self.above & bitmap::through_bit(target_width);
        let below = self.below & bitmap::from_bit(63 - source_width);
        (source_width + target_width < WORD_BITS).then_some(above | below << 1)
    }

    #[inline]
    pub(super) fn forbidden(&self, source_bit: u32) -> u64 {
        (self.above << source_bit) | (self.below >> (63 - source_bit))
    }
}
