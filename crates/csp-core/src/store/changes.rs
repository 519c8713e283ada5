//! What has happened to the domains, kept for those who must react to it.

use std::ops::Range;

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

/// What one or more removals did to a domain, as flags.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Change(u8);

impl Change {
    const NONE: Self = Self(0);
    pub(super) const HOLE: Self = Self(1);

    #[inline]
    pub(super) fn new(min_rose: bool, max_fell: bool, is_fixed: bool) -> Self {
        Self(1 | u8::from(min_rose) << 1 | u8::from(max_fell) << 2 | u8::from(is_fixed) << 3)
    }

    /// For a one-word domain that shrank from `old` to `new`.
    #[inline]
    pub(super) fn between(old: u64, new: u64) -> Self {
        let (lost, below_lowest) = (old ^ new, new.wrapping_sub(1));
        Self::new(lost & below_lowest != 0, lost > new, new & below_lowest == 0)
    }

    /// The events that it is, by number. They are ordered so that these are always neighbours.
    #[inline]
    pub(crate) fn events(self) -> Range<usize> {
        const FIRST: [u8; 8] = [3, 1, 2, 1, 0, 0, 0, 0];
        let reaches_max = self.0 >= 4;
        FIRST[usize::from(self.0 >> 1) % 8].into()..Event::Max as usize + usize::from(reaches_max)
    }
}

/// Each list has a slot for every variable, and spare ones that save hot loops a branch.
#[derive(Clone, Debug)]
pub(crate) struct Changes {
    /// A queue of newly fixed variables, live in `fixed_head..fixed_tail`. A variable is fixed
    /// once on a branch, so it never outgrows its slots.
    pub(super) fixed: Box<[u32]>,
    fixed_head: usize,
    pub(super) fixed_tail: usize,
    /// Whether any propagator watches for events. If not, only that queue is kept.
    pub(super) is_watched: bool,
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
            changed: vec![0; variables + 1].into(),
            changed_count: 0,
            by_variable: vec![Change::NONE; variables].into(),
        }
    }

    pub(crate) fn record_events(&mut self) {
        self.is_watched = true;
    }

    #[inline]
    pub(super) fn raise(&mut self, index: usize, change: Change) {
        self.fixed[self.fixed_tail] = index as u32;
        self.fixed_tail += usize::from(change.0 >> 3);
        if self.is_watched {
            self.record(index, change);
        }
    }

    #[inline]
    pub(super) fn record(&mut self, index: usize, change: Change) {
        let earlier = self.by_variable[index];
        self.by_variable[index] = Change(earlier.0 | change.0);
        self.changed[self.changed_count] = index as u32;
        self.changed_count += usize::from(earlier == Change::NONE);
    }

    #[inline]
    pub(crate) fn next_fixed(&mut self) -> Option<usize> {
        (self.fixed_head < self.fixed_tail).then(|| {
            self.fixed_head += 1;
            self.fixed[self.fixed_head - 1] as usize
        })
    }

    #[inline]
    pub(crate) fn next_change(&mut self) -> Option<(usize, Change)> {
        self.changed_count = self.changed_count.checked_sub(1)?;
        let index = self.changed[self.changed_count] as usize;
        Some((index, std::mem::replace(&mut self.by_variable[index], Change::NONE)))
    }

    /// Forgets whatever propagation has not reacted to.
    #[inline]
    pub(crate) fn discard(&mut self) {
        self.fixed_head = 0;
        self.fixed_tail = 0;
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
        if !std::mem::replace(&mut self.is_listed[index], true) {
            self.listed.push(index as u32);
        }
    }
}
