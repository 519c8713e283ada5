//! What has happened to the domains, kept for those who must react to it.

/// A kind of change to a domain. Each kind includes those listed before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Event {
    /// One value is left.
    Fixed,
    /// The least or the greatest value changed.
    Bounds,
    /// Any value was removed.
    Any,
}

impl Event {
    pub(crate) const KINDS: usize = 3;

    /// The event of a one-word domain that shrank from `old` to `new`.
    #[inline]
    pub(super) fn between(old: u64, new: u64) -> Self {
        let lost = old ^ new;
        if new & (new - 1) == 0 {
            Self::Fixed
        } else if lost > new || lost.trailing_zeros() < new.trailing_zeros() {
            Self::Bounds
        } else {
            Self::Any
        }
    }
}

/// Variables, each listed once with the strongest event that it has had.
#[derive(Clone, Debug)]
pub(super) struct EventList {
    variables: Vec<u32>,
    strongest: Vec<Option<Event>>,
}

impl EventList {
    fn new(variables: usize) -> Self {
        Self { variables: Vec::new(), strongest: vec![None; variables] }
    }

    #[inline]
    pub(super) fn add(&mut self, index: usize, event: Event) {
        let strongest = &mut self.strongest[index];
        if strongest.is_none() {
            self.variables.push(index as u32);
        }
        *strongest = Some(strongest.map_or(event, |earlier| earlier.min(event)));
    }

    #[inline]
    fn pop(&mut self) -> Option<(usize, Event)> {
        let index = self.variables.pop()? as usize;
        Some((index, self.strongest[index].take()?))
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Changes {
    /// A queue of newly fixed variables, live in `fixed_head..fixed_tail`. A variable is fixed
    /// once on a branch, so it never outgrows its slots; a spare one saves hot loops a branch.
    pub(super) fixed: Vec<u32>,
    fixed_head: usize,
    pub(super) fixed_tail: usize,
    /// Events since propagators were last woken. `None` while no propagator watches any.
    events: Option<EventList>,
    /// Variables changed or restored since a heuristic last looked. `None` until one asks.
    pub(super) touched: Option<EventList>,
}

impl Changes {
    pub(super) fn new(variables: usize) -> Self {
        let fixed = vec![0; variables + 1];
        Self { fixed, fixed_head: 0, fixed_tail: 0, events: None, touched: None }
    }

    pub(crate) fn record_events(&mut self) {
        self.events = Some(EventList::new(self.fixed.len()));
    }

    pub(crate) fn record_touched(&mut self) {
        self.touched.get_or_insert_with(|| EventList::new(self.fixed.len()));
    }

    /// Whether anyone needs more than the queue of fixed variables.
    #[inline]
    pub(super) fn is_recording(&self) -> bool {
        self.events.is_some() || self.touched.is_some()
    }

    #[inline]
    pub(super) fn raise(&mut self, index: usize, event: Event) {
        if event == Event::Fixed {
            self.fixed[self.fixed_tail] = index as u32;
            self.fixed_tail += 1;
        }
        self.record(index, event);
    }

    #[inline]
    pub(super) fn record(&mut self, index: usize, event: Event) {
        if let Some(events) = &mut self.events {
            events.add(index, event);
        }
        self.touch(index);
    }

    #[inline]
    pub(crate) fn touch(&mut self, index: usize) {
        if let Some(touched) = &mut self.touched {
            touched.add(index, Event::Any);
        }
    }

    #[inline]
    pub(crate) fn next_fixed(&mut self) -> Option<usize> {
        (self.fixed_head < self.fixed_tail).then(|| {
            self.fixed_head += 1;
            self.fixed[self.fixed_head - 1] as usize
        })
    }

    #[inline]
    pub(crate) fn next_event(&mut self) -> Option<(usize, Event)> {
        self.events.as_mut()?.pop()
    }

    pub(crate) fn next_touched(&mut self) -> Option<usize> {
        Some(self.touched.as_mut()?.pop()?.0)
    }

    /// Forgets whatever propagation has not reacted to.
    #[inline]
    pub(crate) fn discard(&mut self) {
        (self.fixed_head, self.fixed_tail) = (0, 0);
        while self.next_event().is_some() {}
    }
}
