//! All-different, in constant time for each change. Its score is the number of repeats.

use rustc_hash::FxHashMap;

use crate::random::Rng;

use super::{Inputs, Pull, Rule};
use crate::propagation::budget::Budget;
use crate::propagation::limits::StopReason;
use crate::search::local::random::{Pool, shuffled};

/// The terms that have one value.
#[derive(Clone, Copy, Debug, Default)]
struct Slot {
    count: u32,
    /// The exclusive-or of their positions, which names the last one left. While there are none,
    /// it is the value's place in the list of free ones.
    link: u32,
}

#[derive(Debug)]
pub(crate) struct Distinct {
    exception: Option<i64>,
    /// The slots of the values from `first` on.
    first: i64,
    window: Vec<Slot>,
    elsewhere: FxHashMap<i64, Slot>,
    /// The window's unused values, listed only where a random value would seldom be one.
    free: Option<Vec<u32>>,
    repeats: i64,
    /// The terms that share their value.
    crowded: Pool,
}

impl Distinct {
    /// The terms are expected to keep to `first..=last`, though they need not.
    pub(crate) fn new(
        terms: usize,
        (first, last): (i64, i64),
        exception: Option<i64>,
        budget: &mut Budget,
    ) -> Result<Self, StopReason> {
        let span = last.abs_diff(first).saturating_add(1);
        let length = if span <= 16 * terms as u64 + 64 { span as u32 } else { 0 };
        let is_tight = span <= terms as u64 * 3 / 2;
        let mut window = vec![Slot::default(); length as usize];
        let free = is_tight.then(|| shuffled(length, budget)).transpose()?;
        for (&place, link) in free.iter().flatten().zip(0..) {
            budget.spend(1)?;
            window[place as usize].link = link;
        }
        let (elsewhere, crowded) = (FxHashMap::default(), Pool::new(terms));
        Ok(Self { exception, first, window, elsewhere, free, repeats: 0, crowded })
    }

    fn place(&self, value: i64) -> Option<usize> {
        let place = value.wrapping_sub(self.first) as u64;
        (place < self.window.len() as u64).then_some(place as usize)
    }

    fn enter(&mut self, position: usize, value: i64) {
        let slot = match self.place(value) {
            Some(place) => {
                if let (Some(free), Slot { count: 0, link }) = (&mut self.free, self.window[place])
                {
                    self.window[free[free.len() - 1] as usize].link = link;
                    free.swap_remove(link as usize);
                    self.window[place].link = 0;
                }
                &mut self.window[place]
            }
            None => self.elsewhere.entry(value).or_default(),
        };
        if slot.count > 0 {
            self.repeats += 1;
            self.crowded.change(position, false, true);
            self.crowded.change(slot.link as usize, false, slot.count == 1);
        }
        *slot = Slot { count: slot.count + 1, link: slot.link ^ position as u32 };
    }

    fn leave(&mut self, position: usize, value: i64) {
        let place = self.place(value);
        let slot = match place {
            Some(place) => &mut self.window[place],
            None => self.elsewhere.entry(value).or_default(),
        };
        *slot = Slot { count: slot.count - 1, link: slot.link ^ position as u32 };
        if slot.count > 0 {
            self.repeats -= 1;
            self.crowded.change(position, true, false);
            self.crowded.change(slot.link as usize, slot.count == 1, false);
        } else if let (Some(place), Some(free)) = (place, &mut self.free) {
            slot.link = free.len() as u32;
            free.push(place as u32);
        } else if place.is_none() {
            self.elsewhere.remove(&value);
        }
    }
}

impl Rule for Distinct {
    fn update(&mut self, position: usize, old: Option<i64>, new: i64) {
        if let Some(old) = old.filter(|&it| Some(it) != self.exception) {
            self.leave(position, old);
        }
        if Some(new) != self.exception {
            self.enter(position, new);
        }
    }

    fn value(&self, _: &Inputs<'_>) -> i64 {
        self.repeats
    }

    fn is_eager(&self) -> bool {
        true
    }

    fn culprit(&self, inputs: &Inputs<'_>, _: Pull, rng: &mut Rng) -> (usize, Pull) {
        (self.crowded.pick(rng).unwrap_or_else(|| inputs.any(rng)), Pull::Either)
    }

    fn hint(&self, _: usize, _: &Inputs<'_>, rng: &mut Rng) -> Option<i64> {
        // The list is in no order, so its end is as good as all of it, and stays in the cache.
        const END: usize = 256;
        let free =
            self.free.as_ref().and_then(|it| rng.one_of(&it[it.len().saturating_sub(END)..]));
        free.map(|place| self.first + i64::from(place)).or(self.exception)
    }

    fn trades(&self) -> bool {
        self.free.is_some()
    }

    fn holder(&self, value: i64) -> Option<usize> {
        let slot = self.window[self.place(value)?];
        (slot.count == 1).then_some(slot.link as usize)
    }
}
