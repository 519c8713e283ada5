//! What has happened to the domains, kept until propagation and the search have reacted to it.

use std::ops::Range;
use std::sync::Arc;

use crate::domain::bitmap;

/// A kind of change to a domain. A variable that becomes fixed has them all.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Event {
    /// One value is left.
    Fixed,
    /// The least value rose.
    Min,
    /// The least value rose, or the greatest fell.
    Bounds,
    /// Any value was removed.
    Any,
    /// The greatest value fell.
    Max,
}

impl Event {
    pub(crate) const KINDS: usize = 5;

    /// The same event, as the variable under a negated view has it.
    pub(crate) fn mirrored(self) -> Self {
        match self {
            Self::Min => Self::Max,
            Self::Max => Self::Min,
            other => other,
        }
    }
}

/// What one or more removals did to a domain. From the lowest bit up, the flags say that it lost a
/// value, that its minimum rose, that its maximum fell, and that it became fixed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Change(u8);

impl Change {
    const NONE: Self = Self(0);
    /// Values were lost, but neither bound.
    pub(super) const HOLE: Self = Self(1);
    /// One value is left, which raises every event.
    pub(super) const FIXED: Self = Self(0b1111);

    /// Changes of one *kind* have the same upper flags.
    pub(crate) const KINDS: usize = 8;

    pub(crate) fn of_kind(kind: usize) -> Self {
        Self(1 | (kind as u8) << 1)
    }

    #[inline]
    fn kind(self) -> usize {
        usize::from(self.0 >> 1) % Self::KINDS
    }

    #[inline]
    pub(super) fn new(min_rose: bool, max_fell: bool, is_fixed: bool) -> Self {
        Self(1 | u8::from(min_rose) << 1 | u8::from(max_fell) << 2 | u8::from(is_fixed) << 3)
    }

    /// For a one-word domain that shrank from `old` to `new`.
    #[inline]
    pub(super) fn between(old: u64, new: u64) -> Self {
        let lost = old ^ new;
        // Set below the lowest bit of `new` and clear at that bit. Above it, the same as `new`.
        let below_lowest = new.wrapping_sub(1);
        let min_rose = lost & below_lowest != 0;
        let max_fell = lost > new;
        let is_fixed = new & below_lowest == 0;
        Self::new(min_rose, max_fell, is_fixed)
    }

    /// This change and another, as one.
    #[inline]
    fn with(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    #[inline]
    fn is_fixed(self) -> bool {
        self.0 & 1 << 3 != 0
    }

    /// The events that the change raises, by number. [`Event`] is ordered so that these are a
    /// range.
    #[inline]
    pub(crate) fn events(self) -> Range<usize> {
        /// The first event, by the three upper flags: `Any` if none is set, `Min` if the minimum
        /// rose, `Bounds` if only the maximum fell, and `Fixed` if one value is left.
        const FIRST: [u8; Change::KINDS] = [3, 1, 2, 1, 0, 0, 0, 0];
        let first = usize::from(FIRST[self.kind()]);
        let max_fell_or_is_fixed = self.0 >= 1 << 2;
        first..Event::Max as usize + usize::from(max_fell_or_is_fixed)
    }
}

/// For each [kind](Change::KINDS) of change to one variable, a bit for each propagator that it wakes.
pub(crate) type WakeMasks = [u64; Change::KINDS];

/// The changes that propagation has yet to react to. Each list has room for every variable, and a
/// spare entry that saves hot loops a branch.
#[derive(Clone, Debug)]
pub(crate) struct Changes {
    /// A queue of newly fixed variables, live in `fixed_head..fixed_tail`. A variable is fixed
    /// once on a branch, so it never outgrows its room.
    pub(super) fixed: Box<[u32]>,
    fixed_head: usize,
    pub(super) fixed_tail: usize,
    /// Whether any propagator watches for events. If not, only that queue is kept.
    pub(super) is_watched: bool,
    /// By variable. With these, a change adds to `woken`, and is not listed.
    wake_masks: Option<Arc<[WakeMasks]>>,
    woken: u64,
    /// A bit for each variable that has changed. It is of use only if there are at most 64.
    pub(crate) shrunk: u64,
    /// The variables changed since propagators were last woken, up to `changed_count`.
    changed: Box<[u32]>,
    changed_count: usize,
    by_variable: Box<[Change]>,
}

impl Changes {
    pub(super) fn new(variables: usize) -> Self {
        Self {
            fixed: vec![0; variables + 1].into(),
            fixed_head: 0,
            fixed_tail: 0,
            is_watched: false,
            wake_masks: None,
            woken: 0,
            shrunk: 0,
            changed: vec![0; variables + 1].into(),
            changed_count: 0,
            by_variable: vec![Change::NONE; variables].into(),
        }
    }

    pub(crate) fn record_events(&mut self) {
        self.is_watched = true;
    }

    pub(crate) fn wake_by_masks(&mut self, masks: Arc<[WakeMasks]>) {
        self.is_watched = true;
        self.wake_masks = Some(masks);
    }

    /// The propagators that the masks have woken since the last call.
    #[inline]
    pub(crate) fn take_woken(&mut self) -> u64 {
        std::mem::take(&mut self.woken)
    }

    /// Queues the variable if it became fixed, and records the change if any propagator watches.
    #[inline(always)]
    pub(super) fn raise(&mut self, index: usize, change: Change) {
        self.fixed[self.fixed_tail] = index as u32;
        self.fixed_tail += usize::from(change.is_fixed());
        if self.is_watched {
            self.record(index, change);
        }
    }

    #[inline(always)]
    pub(super) fn record(&mut self, index: usize, change: Change) {
        self.shrunk |= bitmap::bit(index);
        if let Some(masks) = &self.wake_masks {
            self.woken |= masks[index][change.kind()];
            return;
        }
        let earlier = self.by_variable[index];
        self.by_variable[index] = earlier.with(change);
        self.changed[self.changed_count] = index as u32;
        self.changed_count += usize::from(earlier == Change::NONE);
    }

    #[inline]
    pub(crate) fn has_fixed(&self) -> bool {
        self.fixed_head < self.fixed_tail
    }

    #[inline]
    pub(crate) fn next_fixed(&mut self) -> Option<usize> {
        if !self.has_fixed() {
            return None;
        }
        self.fixed_head += 1;
        Some(self.fixed[self.fixed_head - 1] as usize)
    }

    #[inline]
    pub(crate) fn next_change(&mut self) -> Option<(usize, Change)> {
        self.changed_count = self.changed_count.checked_sub(1)?;
        let index = self.changed[self.changed_count] as usize;
        let change = std::mem::replace(&mut self.by_variable[index], Change::NONE);
        Some((index, change))
    }

    /// Forgets whatever propagation has not reacted to.
    #[inline]
    pub(crate) fn discard(&mut self) {
        self.fixed_head = 0;
        self.fixed_tail = 0;
        self.woken = 0;
        self.shrunk = 0;
        while self.next_change().is_some() {}
    }
}

/// The variables that have changed or been restored since the search last asked.
#[derive(Clone, Debug)]
pub(super) struct Touched {
    pub(super) listed: Vec<u32>,
    pub(super) is_listed: Vec<bool>,
    /// The log has been read up to here, as it was after this many compactions.
    pub(super) read_to: usize,
    pub(super) compactions: u64,
}

impl Touched {
    #[inline]
    pub(super) fn add(&mut self, index: usize) {
        if !self.is_listed[index] {
            self.is_listed[index] = true;
            self.listed.push(index as u32);
        }
    }
}
