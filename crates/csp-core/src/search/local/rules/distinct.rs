//! All-different, in constant time for each change. Its score is the number of repeats.

use rustc_hash::FxHashMap;

use super::{BlamedInput, Inputs, Pull, Rule};
use crate::propagation::budget::Budget;
use crate::propagation::limits::StopReason;
use crate::random::Rng;
use crate::search::local::random::{Pool, shuffled};

/// Values get a table if there are at most so many for each term, and so many besides. A wider
/// table would be mostly empty, so a hash map stands in.
const VALUES_PER_TERM: u64 = 16;
const SPARE_VALUES: u64 = 64;

/// The terms that have one value.
#[derive(Clone, Copy, Debug, Default)]
struct Holders {
    count: u32,
    /// The exclusive-or of their positions, which names the last one left. While there are none,
    /// it is the value's place in the list of free ones.
    link: u32,
}

#[derive(Debug)]
pub(crate) struct Distinct {
    exception: Option<i64>,
    first: i64,
    /// The holders of the values from `first` on.
    window: Vec<Holders>,
    /// The holders of the values outside the window.
    elsewhere: FxHashMap<i64, Holders>,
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
        first: i64,
        last: i64,
        exception: Option<i64>,
        budget: &mut Budget,
    ) -> Result<Self, StopReason> {
        let span = last.abs_diff(first).saturating_add(1);
        let has_window = span <= VALUES_PER_TERM * terms as u64 + SPARE_VALUES;
        let length = if has_window { span as u32 } else { 0 };
        let mut window = vec![Holders::default(); length as usize];

        // In a solution, at most a third of the values are then unused.
        let is_tight = span <= terms as u64 * 3 / 2;
        let mut free = None;
        if is_tight {
            let places = shuffled(length, budget)?;
            for (&place, link) in places.iter().zip(0..) {
                budget.spend(1)?;
                window[place as usize].link = link;
            }
            free = Some(places);
        }

        Ok(Self {
            exception,
            first,
            window,
            elsewhere: FxHashMap::default(),
            free,
            repeats: 0,
            crowded: Pool::new(terms),
        })
    }

    /// The value's place in the window, if it has one.
    fn place(&self, value: i64) -> Option<usize> {
        let place = value.wrapping_sub(self.first) as u64;
        (place < self.window.len() as u64).then_some(place as usize)
    }

    /// Takes a value of the window off the list of free ones, if it is there.
    #[inline]
    fn claim(&mut self, place: usize) {
        let Holders { count, link } = self.window[place];
        if let Some(free) = &mut self.free
            && count == 0
        {
            let last_free = free[free.len() - 1];
            self.window[last_free as usize].link = link;
            free.swap_remove(link as usize);
            self.window[place].link = 0;
        }
    }

    fn enter(&mut self, position: usize, value: i64) {
        let holders = match self.place(value) {
            Some(place) => {
                self.claim(place);
                &mut self.window[place]
            }
            None => self.elsewhere.entry(value).or_default(),
        };
        if holders.count > 0 {
            self.repeats += 1;
            self.crowded.put(position, true);
            if holders.count == 1 {
                self.crowded.put(holders.link as usize, true);
            }
        }
        *holders = Holders { count: holders.count + 1, link: holders.link ^ position as u32 };
    }

    fn leave(&mut self, position: usize, value: i64) {
        let place = self.place(value);
        let holders = match place {
            Some(place) => &mut self.window[place],
            None => self.elsewhere.entry(value).or_default(),
        };
        *holders = Holders { count: holders.count - 1, link: holders.link ^ position as u32 };
        if holders.count > 0 {
            self.repeats -= 1;
            self.crowded.put(position, false);
            if holders.count == 1 {
                self.crowded.put(holders.link as usize, false);
            }
        } else if let (Some(place), Some(free)) = (place, &mut self.free) {
            holders.link = free.len() as u32;
            free.push(place as u32);
        } else if place.is_none() {
            self.elsewhere.remove(&value);
        }
    }
}

impl Rule for Distinct {
    fn update(&mut self, position: usize, old: Option<i64>, new: i64) {
        if let Some(old) = old
            && Some(old) != self.exception
        {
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

    fn blame(&self, inputs: &Inputs<'_>, _: Pull, rng: &mut Rng) -> BlamedInput {
        BlamedInput::either_way(self.crowded.pick(rng).unwrap_or_else(|| inputs.any(rng)))
    }

    fn hint(&self, _: usize, _: &Inputs<'_>, rng: &mut Rng) -> Option<i64> {
        /// The list is in no order, so its end is as good as all of it, and stays in the cache.
        const END: usize = 256;

        let free = self.free.as_deref().unwrap_or_default();
        match rng.one_of(&free[free.len().saturating_sub(END)..]) {
            Some(place) => Some(self.first + i64::from(place)),
            None => self.exception,
        }
    }

    fn favours_swaps(&self) -> bool {
        self.free.is_some()
    }

    fn holder(&self, value: i64) -> Option<usize> {
        let holders = self.window[self.place(value)?];
        (holders.count == 1).then_some(holders.link as usize)
    }
}
